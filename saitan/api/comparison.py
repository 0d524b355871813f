"""What `compare` returns, and the files that are written from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saitan.output import files
from saitan.output.data import as_json, json_text
from saitan.output.medians import Medians, medians
from saitan.proving.result import Run

if TYPE_CHECKING:
    from saitan.output.summary import Summary

COMPARISON_ENDINGS = (".csv", ".json", ".md", ".tex", *files.PLOT_ENDINGS)


@dataclass(frozen=True)
class Comparison:
    """Every run of a comparison. Its fields are the keys of `compare --json`."""

    runs: tuple[Run, ...]
    time_limit: float
    versions: Mapping[str, str]
    seeds: int = 1
    notes: tuple[str, ...] = ()
    """Notes on the arguments, such as options that had no effect."""
    medians: tuple[Medians, ...] = field(init=False)
    """The rows of the table."""
    _inputs: frozenset[Path] = field(default=frozenset(), repr=False, compare=False)
    """The files that were read, which `save` must not replace."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "medians", medians(self.runs, self.seeds))

    def to_json(self) -> dict[str, Any]:
        return as_json(self)

    def save(self, path: str | Path) -> None:
        """Write `.csv` (a row for each horizon), `.json`, `.md`, `.tex`, `.png` or `.svg`."""
        from saitan.output import plots, tables

        ending = files.writable(path, COMPARISON_ENDINGS).suffix.lower()
        files.distinct([path], self._inputs)
        if ending == ".json":
            files.write(path, json_text(self))
        elif ending == ".csv":
            files.write(path, tables.runs_csv(self.runs, self.time_limit, self.versions))
        elif ending == ".md":
            files.write(path, tables.markdown(self._summary()))
        elif ending == ".tex":
            files.write(path, tables.tex(self._summary()))
        else:
            files.write(path, plots.comparison(self.runs, self.time_limit, ending))

    def _summary(self) -> "Summary":
        from saitan.output.summary import summary

        return summary(self.runs, self.medians, self.time_limit, self.versions, self.notes)

    def _repr_html_(self) -> str:
        from saitan.output import plots, tables

        return tables.html(self._summary()) + plots.comparison_html(self.runs, self.time_limit)
