"""The commands and their flags."""

from argparse import Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from typing import Any, NoReturn

from saitan.models.errors import InputError, quoted
from saitan.version import __version__

PUZZLE = (
    "a built-in name (see `saitan list`), a .toml, .sas or .pddl file, "
    "a board of Rush Hour or tiles, or a file of levels"
)
RANGE = "hanoi:3..9 stands for each size from 3 to 9"
FORMULATION = "a name or FILE.py:Class, with any +RULE or +FILE.py:Rule after it"
EPILOG = """\
examples:
  saitan prove shogi-swap
  saitan prove start.txt --goal goal.txt -o replay.html
  saitan verify hanoi:2 --moves "A>B A>C B>C"

exit codes: 0 yes, 1 a definite no, 2 bad input, 3 undecided, 4 a check failed, 130 interrupted"""


class _Single(Action):
    """Stores the last value of a flag, and keeps them all in `every_value`, for a note."""

    def __call__(
        self, parser: ArgumentParser, args: Namespace, value: Any, flag: str | None = None
    ) -> None:
        setattr(args, self.dest, value)
        if flag is not None:
            every_value = vars(args).setdefault("every_value", {})
            every_value.setdefault(self.option_strings[-1], []).append(value)


def overridden(args: Namespace) -> list[str]:
    """A note for each flag or parameter that was given again with another value."""
    every_value = dict(getattr(args, "every_value", {}))
    for param in getattr(args, "param", ()):
        name, _, value = param.partition("=")
        every_value.setdefault(f"--param {name.strip()}", []).append(value)
    return [
        f"{flag} is given more than once; only the last value, {quoted(values[-1])}, is used"
        for flag, values in every_value.items()
        if len(set(values)) > 1
    ]


class _Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a longer flag is added.
        super().__init__(allow_abbrev=False, formatter_class=RawDescriptionHelpFormatter, **options)
        self.register("action", None, _Single)

    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments: ") and "-" not in message:
            message += "; a goal position needs --goal before it"
        raise InputError(f"{message} (see `{self.prog} --help`)")


def parser() -> ArgumentParser:
    top = _Parser(
        prog="saitan",
        description="Find the shortest solution of a move puzzle, and prove that none is shorter.",
        epilog=EPILOG,
    )
    top.add_argument("--version", action="version", version=f"saitan {__version__}")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    prove = _command(commands, "prove.prove", "find a shortest solution and prove it shortest")
    _puzzle(prove)
    _methods(prove)
    _one_formulation(prove)
    prove.add_argument("--steps", action="store_true", help="draw the position after each move")
    prove.add_argument("--certificate", metavar="FILE", help="write a proof for `saitan check`")
    _output(prove, ".html, .svg, .png, .gif, .plan, .json; shogi: .kif; Sokoban: .lurd, .txt, .sok")
    _limits(prove)
    _cross_check_time(prove)

    _solve_flags(_command(commands, "solve.solve", "is there a solution of at most T moves?"))

    verify = _command(
        commands, "commands.verify", "check a solution, and say how near the shortest it is"
    )
    _puzzle(verify)
    verify.add_argument("--moves", required=True, metavar="FILE_OR_TEXT", help="the solution")
    _limits(verify, "60")

    check = _command(commands, "commands.check", "re-check a certificate, with no solver")
    check.add_argument("certificate", metavar="CERTIFICATE")
    check.add_argument("--puzzle", help=f"reject a proof of anything but this: {PUZZLE}")
    _goal(check)
    _reading(check)
    check.set_defaults(second=None)
    _limits(check)

    explore = _command(
        commands, "explore.explore", "count the positions and the shortest solutions"
    )
    _puzzle(explore)
    explore.add_argument(
        "--all", type=int, default=0, metavar="N", help="list the first N solutions"
    )
    about = "only count the shortest solutions, without visiting every position"
    explore.add_argument("--count", action="store_true", help=about)
    about = "measure each position by its distance to the goal, and draw the hardest"
    explore.add_argument("--hardest", action="store_true", help=about)
    about = "group the shortest solutions by their moves, in any order"
    explore.add_argument("--distinct", action="store_true", help=about)
    _output(explore, ".png, .svg, .csv, .json, or .toml for a hardest start")
    _limits(explore)

    compare = _command(commands, "commands.compare", "race formulations and engines")
    compare.add_argument("puzzles", nargs="+", metavar="PUZZLE", help=f"{PUZZLE}; {RANGE}")
    compare.add_argument("--horizon", type=int, metavar="T", help="race on this one horizon")
    _reading(compare)
    _methods(compare)
    about = f"{FORMULATION}; repeat for more (default: every built-in one)"
    compare.add_argument("--formulation", action="append", metavar="NAME", help=about)
    about = "a table for each label, with its engine, formulation, rules, schedule and params"
    compare.add_argument("--methods", action="append", metavar="FILE.toml", help=about)
    compare.add_argument(
        "--seeds", type=int, metavar="N", help="runs of each method with a solver (default: 1)"
    )
    _output(compare, ".csv, .json, .md, .tex, .png or .svg; a run that has one resumes")
    _resume(compare)
    _limits(compare, "60 for each run")

    _batch_flags(_command(commands, "batch.batch", "prove many puzzles, on every core"))

    about = "write a puzzle as a file or for other solvers, or its proof for Lean"
    export = _command(commands, "commands.export", about, json=False)
    _puzzle(export)
    export.add_argument(
        "--horizon", type=int, metavar="T", help="for .cnf and .pbtxt: at most T moves"
    )
    export.add_argument("--formulation", metavar="NAME", help=f"for .pbtxt: {FORMULATION}")
    about = "for .cnf: this formulation's own clauses, with a variable map"
    export.add_argument("--clauses-of", metavar="FORMULATION", help=about)
    about = ".toml, .sas, .cnf, .pbtxt, or .lean for a search of up to a million states"
    export.add_argument("-o", "--output", required=True, metavar="FILE", help=about)

    _lecture(commands.add_parser("hanoi", help="the Tower of Hanoi: a theorem and a lecture"))
    _command(commands, "listing.list_", "list the puzzles, engines and formulations")
    return top


def _solve_flags(solve: ArgumentParser) -> None:
    _puzzle(solve)
    add = solve.add_argument
    add("--horizon", type=int, required=True, metavar="T", help="at most this many moves")
    _one_formulation(solve)
    _params(solve)
    add("--log", action="store_true", help="send CP-SAT's log to stderr")
    about = "if there is none, name a minimal set of goal facts that cannot be met together"
    add("--why", action="store_true", help=about)
    _limits(solve)


def _batch_flags(batch: ArgumentParser) -> None:
    about = f"names and files; a collection stands for all its levels, and {RANGE}"
    batch.add_argument("puzzles", nargs="+", metavar="PUZZLE_OR_COLLECTION", help=about)
    about = "the goal of each position, or of each line of tiles"
    batch.add_argument("--goal", metavar="POSITION", help=about)
    _reading(batch)
    _methods(batch)
    _one_formulation(batch)
    batch.add_argument("--count", action="store_true", help="also count the shortest solutions")
    _output(batch, ".csv or .jsonl; a run that has one resumes")
    _resume(batch)
    _limits(batch, "none; it is for each puzzle")
    _cross_check_time(batch)
    batch.epilog = "exit codes: 0 all decided, 2 some refused, 3 some undecided, 4 a check failed"


def _resume(command: ArgumentParser) -> None:
    about = "also reuse saved work that ran your own code, if its files have not changed"
    command.add_argument("--resume", action="store_true", help=about)


def _cross_check_time(command: ArgumentParser) -> None:
    about = "how long the other engines get once one has a proof (default: by their pace)"
    command.add_argument("--cross-check-time", type=float, metavar="SECONDS", help=about)


def _one_formulation(command: ArgumentParser) -> None:
    command.add_argument("--formulation", metavar="NAME", help=f"{FORMULATION} (default: tuned)")
    command.add_argument("--seed", type=int, metavar="N", help="CP-SAT's random seed")


def _params(command: ArgumentParser) -> None:
    about = "a CP-SAT parameter"
    command.add_argument("--param", action="append", default=[], metavar="NAME=VALUE", help=about)


def _lecture(hanoi: ArgumentParser) -> None:
    parts = hanoi.add_subparsers(title="commands", metavar="COMMAND", required=True)
    _command(parts, "lecture.theorem", "prove 2^n-1 for every n")
    moves = _command(parts, "lecture.moves", "stream the recursive solution")
    gps = _command(parts, "lecture.gps", "solve it by means-ends analysis")
    tree = _command(parts, "lecture.tree", "draw the search tree and the state graph")
    for command in (moves, gps, tree):
        command.add_argument("discs", type=int, metavar="N", help="the number of discs")
    moves.add_argument("--at", type=int, metavar="K", help="only the K-th move and its position")
    for end in ("--start", "--goal"):
        gps.add_argument(end, metavar="PEGS", help="each disc's peg, smallest first, as in CAB")
    _limits(gps, "60")
    _output(tree, ".svg")
    table = _command(parts, "lecture.table", "the moves and the time for each n")
    table.add_argument(
        "discs", type=int, nargs="?", default=64, metavar="N", help="up to (default: 64)"
    )
    table.add_argument("--rate", type=float, default=1, help="moves a second (default: 1)")


def _command(commands: Any, run: str, about: str, json: bool = True) -> ArgumentParser:
    name = run.partition(".")[2].rstrip("_")
    command: ArgumentParser = commands.add_parser(name, help=about, description=about)
    command.set_defaults(run=run)
    if json:
        command.add_argument("--json", action="store_true", help="print the result as JSON")
    return command


def _puzzle(command: ArgumentParser) -> None:
    command.add_argument("puzzle", metavar="PUZZLE", help=PUZZLE)
    about = "for PDDL, the domain and the problem may both be named"
    command.add_argument("second", nargs="?", metavar="PROBLEM", help=about)
    _goal(command)
    _reading(command)


def _goal(command: ArgumentParser) -> None:
    about = "with this, PUZZLE is a position too: shogi, chess or tiles, as text or in a file"
    command.add_argument("--goal", metavar="POSITION", help=about)


def _reading(command: ArgumentParser) -> None:
    """The flags that say how to read a puzzle."""
    command.add_argument("--level", type=int, metavar="N", help="which of a collection, from 1")
    about = "what counts as a move, such as moves or pushes in Sokoban (default: the puzzle's own)"
    command.add_argument("--metric", metavar="NAME", help=about)
    command.add_argument(
        "--domain", metavar="FILE", help="for PDDL (default: the one beside the problem)"
    )
    command.add_argument(
        "--unit-cost", action="store_true", help="for SAS and PDDL: ignore action costs"
    )


def _methods(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--engine", action="append", metavar="NAME", help="see `saitan list`; repeat for more")
    about = "horizons to try: gallop (default), linear, a list like 12,21,22, FILE.py:function"
    add("--schedule", metavar="NAME", help=about)
    _params(command)
    about = "for --engine sat: a DIMACS solver, such as cadical, with any flags"
    add("--sat-solver", metavar="COMMAND", help=about)
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def _output(command: ArgumentParser, endings: str) -> None:
    command.add_argument(
        "-o", "--output", action="append", default=[], metavar="FILE", help=endings
    )


def _limits(command: ArgumentParser, seconds: str = "none") -> None:
    command.add_argument("--time-limit", type=float, metavar="SECONDS", help=f"default: {seconds}")
    about = "default: 4096, or half of the machine's if that is less"
    command.add_argument("--memory-limit", type=float, metavar="MB", help=about)
