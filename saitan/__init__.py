"""Saitan finds the shortest solution of a one-player move puzzle, and proves that none is shorter.

The names in `__all__`, and those of `saitan.testing`, are the whole public interface. They load on
first use, so that importing the package costs nothing and checking a proof imports no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from saitan.checker import Check, check
    from saitan.comparing import compare
    from saitan.comparison import Comparison
    from saitan.exploring import Exploration, explore
    from saitan.models.catalog import load
    from saitan.models.defined import Move, define
    from saitan.models.errors import InputError, InternalError
    from saitan.models.puzzle import Puzzle
    from saitan.models.task import Task
    from saitan.proving import prove
    from saitan.results import Interrupted, Result
    from saitan.solvers.formulations.formulation import Formulation
    from saitan.verifying import Verification, verify

__version__ = "0.1.0"
__all__ = [
    "Check",
    "Comparison",
    "Exploration",
    "Formulation",
    "InputError",
    "InternalError",
    "Interrupted",
    "Move",
    "Puzzle",
    "Result",
    "Task",
    "Verification",
    "check",
    "compare",
    "define",
    "explore",
    "load",
    "prove",
    "verify",
]

_HOMES = {
    "checker": ("Check", "check"),
    "comparing": ("compare",),
    "comparison": ("Comparison",),
    "exploring": ("Exploration", "explore"),
    "models.catalog": ("load",),
    "models.defined": ("Move", "define"),
    "models.errors": ("InputError", "InternalError"),
    "models.puzzle": ("Puzzle",),
    "models.task": ("Task",),
    "proving": ("prove",),
    "results": ("Interrupted", "Result"),
    "solvers.formulations.formulation": ("Formulation",),
    "verifying": ("Verification", "verify"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "testing":
            return import_module("saitan.testing")
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"saitan.{module}"), name)
        raise AttributeError(f"module 'saitan' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
