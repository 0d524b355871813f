"""A limit on the work of grounding. It counts steps, so that every machine gives one answer."""

from saitan.models.errors import InputError

MAX_STEPS = 30_000_000


class Budget:
    def __init__(self) -> None:
        self.steps = 0

    def spend(self, steps: int) -> None:
        """Call this before the work, so that a hopeless amount is refused at once."""
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise InputError(
                f"it is too large: grounding takes over {MAX_STEPS:,} steps, the limit"
            )
