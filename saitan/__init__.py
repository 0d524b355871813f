"""Saitan finds the shortest solution of a one-player move puzzle, and proves that none is shorter.

The names in `__all__`, and those of `saitan.testing`, are the whole public interface. They load on
first use, so that importing the package costs nothing and checking a proof imports no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from saitan.api.compare import compare
    from saitan.api.comparison import Comparison
    from saitan.api.explore import Exploration, explore
    from saitan.api.prove import prove
    from saitan.api.results import Interrupted, Result
    from saitan.api.verify import Verification, verify
    from saitan.certificates.checker import Check, check
    from saitan.models.catalog import load
    from saitan.models.errors import InputError, InternalError
    from saitan.models.families.declared.python import Move, define
    from saitan.models.puzzle import Puzzle
    from saitan.models.task import Task
    from saitan.solvers.bounded.formulations.formulation import Formulation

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
    "certificates.checker": ("Check", "check"),
    "api.compare": ("compare",),
    "api.comparison": ("Comparison",),
    "api.explore": ("Exploration", "explore"),
    "models.catalog": ("load",),
    "models.families.declared.python": ("Move", "define"),
    "models.errors": ("InputError", "InternalError"),
    "models.puzzle": ("Puzzle",),
    "models.task": ("Task",),
    "api.prove": ("prove",),
    "api.results": ("Interrupted", "Result"),
    "solvers.bounded.formulations.formulation": ("Formulation",),
    "api.verify": ("Verification", "verify"),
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
