"""The runs of a comparison in its journal. One is used again only if nothing under it changed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from saitan.api.resuming import fingerprints
from saitan.api.resuming.fingerprints import UnknowableError
from saitan.experiments import journal
from saitan.experiments.runs import Cell, Method
from saitan.output.data import public_fields
from saitan.proving.result import Run
from saitan.solvers.engine import Horizon


class SavedRuns:
    """The part of a journal that belongs to some cells."""

    def __init__(self, path: Path, cells: Sequence[Cell], versions: Mapping[str, str]) -> None:
        self.path = path
        self.cells = cells
        self.versions = versions
        self.notes: list[str] = []
        """Why some runs cannot be saved."""
        self.puzzle_keys: dict[str, str] = {}
        self.method_keys: dict[str, str] = {}
        """By name and by label, for those whose runs can be saved."""
        for name, puzzle in {cell.puzzle.name: cell.puzzle for cell in cells}.items():
            try:
                self.puzzle_keys[name] = fingerprints.of_data(
                    [name, fingerprints.of_puzzle(puzzle)]
                )
            except UnknowableError as error:
                self.notes.append(f"the runs on {name} are not saved for resuming: {error}")
        self.labels_by_key: dict[str, list[str]] = {}
        for label, method in {cell.method.label: cell.method for cell in cells}.items():
            try:
                self.method_keys[label] = _method_key(method)
                self.labels_by_key.setdefault(self.method_keys[label], []).append(label)
            except UnknowableError as error:
                self.notes.append(f"the runs of {label} are not saved for resuming: {error}")

    def found(self) -> Iterator[tuple[Cell, Run]]:
        """Each cell that has a saved run, with that run. None of them has been checked."""
        with journal.saved(self.path) as entries:
            for cell in filter(self._can_be_saved, self.cells):
                entry = entries.get(self._key(cell))
                if entry is not None:
                    yield cell, _run_from(entry, cell)

    def add(self, cell: Cell, run: Run) -> None:
        is_worth_another_try = bool(run.stopped) and not run.timed_out
        if is_worth_another_try or not self._can_be_saved(cell):
            return
        with suppress(UnknowableError):
            # An engine's process reads some files afresh, and they may have been edited meanwhile.
            if _method_key(cell.method) == self.method_keys[cell.method.label]:
                fields = asdict(run)
                entry = {name: fields[name] for name in public_fields(run)}
                journal.append(self.path, self._key(cell), entry)

    def _can_be_saved(self, cell: Cell) -> bool:
        return cell.puzzle.name in self.puzzle_keys and cell.method.label in self.method_keys

    def _key(self, cell: Cell) -> str:
        """The label is no part of it, so that a method can be renamed without being run again."""
        what = self.puzzle_keys[cell.puzzle.name], self.method_keys[cell.method.label]
        how = cell.seed, float(cell.time_limit), cell.memory_limit
        twins = self._earlier_twins(cell.method)
        return fingerprints.of_data([what, how, twins, self.versions, fingerprints.of_saitan()])

    def _earlier_twins(self, method: Method) -> int:
        """Methods that differ only in their labels are each measured."""
        return self.labels_by_key[self.method_keys[method.label]].index(method.label)


def _method_key(method: Method) -> str:
    code = fingerprints.of_options(method.options)
    return fingerprints.of_data([method.engine, method.settings, code])


def _run_from(entry: journal.Entry, cell: Cell) -> Run:
    horizons = tuple(Horizon(**horizon) for horizon in entry["horizons"])
    fields = {**entry, **cell.description(), "horizons": horizons, "checked_by": None}
    for name in ("rules", "notes"):
        fields[name] = tuple(fields[name])
    return Run(**fields)
