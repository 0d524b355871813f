"""What a certificate says. Apart from the puzzle, which is loaded afresh, none of it is trusted."""

from collections.abc import Iterator
from typing import Any

from saitan.certificates.checker.archive import Archive
from saitan.certificates.checker.justification import Facts, Justified, justify
from saitan.certificates.checker.rejection import Rejected, require
from saitan.models.errors import InputError
from saitan.models.formats import fields
from saitan.models.keys import from_keys
from saitan.models.puzzle import Puzzle

MOVES_PER_TICK = 256


class Claim:
    """A certificate's puzzle and manifest, with the archive that holds its larger evidence."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.tick = archive.tick
        self.manifest = archive.manifest()
        try:
            self.puzzle: Puzzle[Any] = from_keys(self.manifest["puzzle"])
            self.puzzle.name = fields.printable(self.manifest["name"])
        except InputError as error:
            raise Rejected(f"its puzzle does not load: {error}") from None

    @property
    def length(self) -> Any:
        """The number of moves in the best solution, or None for "unsolvable"."""
        return self.manifest["length"]

    @property
    def cost(self) -> Any:
        """The optimum, or None for "unsolvable". Where every move costs 1, it is the length."""
        if self.puzzle.has_costs:
            return self.manifest["cost"]
        return self.length

    @property
    def plan(self) -> Any:
        """The moves' names, or None."""
        return self.manifest["plan"]

    @property
    def evidence(self) -> Any:
        """A dict with the `kind`, and that kind's own keys."""
        return self.manifest["evidence"]

    def moves(self, position: Any) -> Iterator[tuple[str, Any]]:
        """The plain rules' moves. This calls `tick`, since even one position may have very many."""
        for count, move in enumerate(self.puzzle.plain.moves(position), 1):
            if count % MOVES_PER_TICK == 0:
                self.tick("moves from one position", count)
            yield move

    def checked_reduction(self) -> Justified:
        """Check the traps, and build the smaller Task that the evidence refers to."""
        justified = justify(self.puzzle.task, self._traps())
        justified.probe(self.puzzle, self.moves)
        return justified

    def _traps(self) -> list[Facts]:
        """The manifest's traps, with numbers in place of names."""
        task = self.puzzle.task
        # A trap is of use only if it removes an action, so a longer list could only waste time.
        require(len(self.manifest["traps"]) <= len(task.actions) + 2, "there are idle traps")
        variable_names = {variable.name for variable in task.variables}
        traps: list[Facts] = []
        for named in self.manifest["traps"]:
            self.tick("traps", len(traps))
            require(named.keys() <= variable_names, "a trap is not this puzzle's")
            trap = []
            for name, values in task.variables:
                trap.append({values.index(value) for value in named.get(name, ())})
            traps.append(trap)
        return traps
