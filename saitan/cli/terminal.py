"""Results go to stdout; progress and notes go to stderr. No control character goes to either."""

import json
import re
import sys
import textwrap
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, Any

from saitan.version import JSON_FORMAT

if TYPE_CHECKING:
    from rich.progress import Progress as Display
    from rich.progress import TaskID

    from saitan.processes.limits import Progress

WIDTH = 100
LABEL_WIDTH = 10
PIECES_PER_WRITE = 1024

# The control characters but the tab, and Unicode's marks that break a line or turn it around.
CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

# The sources of progress that are Saitan's own phases. The others are engines, and ALWAYS_SHOWN.
PHASES = {
    "reading",
    "checking the options",
    "compiling",
    "reducing",
    "justifying",
    "starting",
    "building",
    "solving",
    "explaining",
    "replaying",
    "listing",
    "grouping",
    "counting again",
    "waiting",
    "checking",
    "certificate",
    "check",
    "search",
}
ALWAYS_SHOWN = ("note", "answer")
QUIET_START = 2  # seconds of a run before a log shows a phase
LOG_EVERY = 10  # seconds
PHASE_IS_OVER = 2  # seconds of silence


def visible(line: str) -> str:
    """The line with each control character spelt out, as `\\x1b`, so that no terminal obeys it."""
    return CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), line)


def say(*texts: str) -> None:
    """Print results. Each text is a line, or several."""
    for text in texts:
        for line in text.split("\n"):
            sys.stdout.write(visible(line) + "\n")
    sys.stdout.flush()


def say_json(data: dict[str, Any]) -> None:
    say(json.dumps({"format": JSON_FORMAT, **data}))


def reader_has_gone() -> bool:
    """Whether stdout has failed, as it does once `head` has read its lines."""
    return getattr(sys.stdout, "failure", None) is not None


def stream(pieces: Iterator[str]) -> None:
    """Print Saitan's own text, however long, until it ends or stdout fails."""

    def next_batch() -> str:
        return "".join(islice(pieces, PIECES_PER_WRITE))

    sys.stdout.writelines(iter(next_batch, ""))


def note(text: str) -> None:
    _tell(f"note: {text}")


def log(line: str) -> None:
    """A line of a solver's own log."""
    _tell(line)


def complain(message: str, *details: str) -> None:
    """Say why the command failed, with any further lines."""
    _tell(f"saitan: {message}", *details)


def _tell(*lines: str) -> None:
    for line in lines:
        sys.stderr.write(visible(line) + "\n")


def labelled(label: str, text: str) -> str:
    """A paragraph after a label. It is wrapped only on a terminal, so `grep` finds it whole."""
    lead = f"{label}:".ljust(LABEL_WIDTH) + " "
    text = visible(text)  # a line break in a path must not begin a line of the report
    if not sys.stdout.isatty():
        return lead + text
    indent = " " * (LABEL_WIDTH + 1)
    return textwrap.fill(text, WIDTH, initial_indent=lead, subsequent_indent=indent)


def table(rows: Iterable[Sequence[str]], gap: int = 2, right: Sequence[int] = ()) -> list[str]:
    """Lines with the cells in columns. The columns numbered in `right` are aligned that way."""
    from rich.cells import cell_len  # `--help` has no need of it

    rows = list(rows)
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = []
        for column, cell in enumerate(row):
            room = " " * (widths[column] - cell_len(cell))
            cells.append(room + cell if column in right else cell + room)
        lines.append((" " * gap).join(cells).rstrip())
    return lines


def side_by_side(blocks: Sequence[str]) -> list[str]:
    """Blocks of text next to each other, or one under another if that would be too wide."""
    from rich.cells import cell_len

    columns = [block.split("\n") for block in blocks]
    lines = table(zip_longest(*columns, fillvalue=""), gap=5)
    if all(cell_len(line) <= WIDTH for line in lines):
        return lines
    return "\n\n".join(blocks).split("\n")


@contextmanager
def progress() -> Iterator["Progress"]:
    """A Progress: live lines on a terminal, and otherwise notes and an occasional line."""
    if not sys.stderr.isatty():
        yield _Log().show
        return
    from rich.console import Console
    from rich.progress import Progress as Display
    from rich.progress import SpinnerColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    spinner = SpinnerColumn("line" if console.options.ascii_only else "dots")
    text = TextColumn("{task.description}", markup=False)
    columns = spinner, TimeElapsedColumn(), text
    # What is printed meanwhile must go above the live lines, but only if it is for the terminal.
    shares_the_screen = sys.stdout.isatty()
    display = Display(*columns, console=console, transient=True, redirect_stdout=shares_the_screen)
    with display:
        yield _LiveLines(display).show


class _Log:
    """Progress for a file or a pipe: enough lines to show that the run is alive."""

    def __init__(self) -> None:
        self.began = time.monotonic()
        self.last_line = self.began
        self.sources_shown: set[str] = set()

    def show(self, who: str, text: str) -> None:
        now = time.monotonic()
        is_new_phase = who in PHASES and who not in self.sources_shown
        if (
            who in ALWAYS_SHOWN
            or now >= self.last_line + LOG_EVERY
            or (is_new_phase and now >= self.began + QUIET_START)
        ):
            self.last_line = now
            self.sources_shown.add(who)
            _tell(_progress_line(who, text))


class _LiveLines:
    """Progress for a terminal. Notes, answers and horizons are printed above the live lines."""

    def __init__(self, display: "Display") -> None:
        self.display = display
        self.lines: dict[str, TaskID] = {}
        self.last_heard: dict[str, float] = {}

    def show(self, who: str, text: str) -> None:
        line = visible(_progress_line(who, text))
        self.last_heard[who] = time.monotonic()
        self._remove_finished_phases()
        if who in ALWAYS_SHOWN or text.startswith("horizon"):
            self.display.console.print(line, style="bold" if who == "answer" else "dim")
        elif who in self.lines:
            self.display.update(self.lines[who], description=line)
        else:
            self.lines[who] = self.display.add_task(line, total=None)

    def _remove_finished_phases(self) -> None:
        for phase in PHASES & self.lines.keys():
            if time.monotonic() > self.last_heard[phase] + PHASE_IS_OVER:
                self.display.remove_task(self.lines.pop(phase))


def _progress_line(who: str, text: str) -> str:
    heading = "first answer" if who == "answer" else who
    return f"{heading}: {text}"
