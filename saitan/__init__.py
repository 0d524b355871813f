"""Saitan finds the shortest solution of a one-player move puzzle, and proves that none is shorter.

The names in `__all__`, and those of `saitan.testing`, are the whole public interface. They load on
first use, so that importing the package costs nothing and checking a proof imports no solver.
"""

import pkgutil
from typing import TYPE_CHECKING

from saitan.version import __version__ as __version__

if TYPE_CHECKING:
    from saitan.api.batch import batch
    from saitan.api.check import Check, check
    from saitan.api.compare import compare
    from saitan.api.exploration import Exploration
    from saitan.api.explore import explore
    from saitan.api.prove import prove
    from saitan.api.results import Comparison, Interrupted, Result
    from saitan.api.solve import HorizonResult, solve
    from saitan.api.verify import Verification, verify
    from saitan.models.catalog import load
    from saitan.models.errors import ClusterError, InputError, InternalError
    from saitan.models.families.declared.bare import from_rules
    from saitan.models.families.declared.python import Copy, Move, define
    from saitan.models.puzzle import Puzzle
    from saitan.models.task import Task
    from saitan.solvers.bounded.formulations.basic import Basic
    from saitan.solvers.bounded.formulations.formulation import Formulation
    from saitan.solvers.bounded.pruning.rule import Rule

__all__ = [
    "Basic",
    "Check",
    "ClusterError",
    "Comparison",
    "Copy",
    "Exploration",
    "Formulation",
    "HorizonResult",
    "InputError",
    "InternalError",
    "Interrupted",
    "Move",
    "Puzzle",
    "Result",
    "Rule",
    "Task",
    "Verification",
    "batch",
    "check",
    "compare",
    "define",
    "explore",
    "from_rules",
    "load",
    "prove",
    "solve",
    "verify",
]

_HOMES = {
    "Basic": "saitan.solvers.bounded.formulations.basic",
    "Check": "saitan.api.check",
    "ClusterError": "saitan.models.errors",
    "Comparison": "saitan.api.results",
    "Copy": "saitan.models.families.declared.python",
    "Exploration": "saitan.api.exploration",
    "Formulation": "saitan.solvers.bounded.formulations.formulation",
    "HorizonResult": "saitan.api.solve",
    "InputError": "saitan.models.errors",
    "InternalError": "saitan.models.errors",
    "Interrupted": "saitan.api.results",
    "Move": "saitan.models.families.declared.python",
    "Puzzle": "saitan.models.puzzle",
    "Result": "saitan.api.results",
    "Rule": "saitan.solvers.bounded.pruning.rule",
    "Task": "saitan.models.task",
    "Verification": "saitan.api.verify",
    "batch": "saitan.api.batch",
    "check": "saitan.api.check",
    "compare": "saitan.api.compare",
    "define": "saitan.models.families.declared.python",
    "explore": "saitan.api.explore",
    "from_rules": "saitan.models.families.declared.bare",
    "load": "saitan.models.catalog",
    "prove": "saitan.api.prove",
    "solve": "saitan.api.solve",
    "verify": "saitan.api.verify",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "testing":
            return pkgutil.resolve_name("saitan.testing:")
        if name in _HOMES:
            return pkgutil.resolve_name(f"{_HOMES[name]}:{name}")
        raise AttributeError(f"module 'saitan' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
