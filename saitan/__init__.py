"""Saitan finds the shortest solution of a one-player move puzzle, and proves that none is shorter.

The names in `__all__`, and those of `saitan.testing`, are the whole public interface. They load on
first use, so that importing the package costs nothing and checking a proof imports no solver.
"""

import pkgutil
from typing import TYPE_CHECKING

from saitan.version import __version__ as __version__

if TYPE_CHECKING:
    from saitan.api.batch import batch as batch
    from saitan.api.check import Check as Check
    from saitan.api.check import check as check
    from saitan.api.compare import compare as compare
    from saitan.api.comparison import Comparison as Comparison
    from saitan.api.exploration import Exploration as Exploration
    from saitan.api.exploration import Group as Group
    from saitan.api.exploration import Hardest as Hardest
    from saitan.api.explore import explore as explore
    from saitan.api.export import export as export
    from saitan.api.export import reduced as reduced
    from saitan.api.prove import prove as prove
    from saitan.api.solve import HorizonResult as HorizonResult
    from saitan.api.solve import solve as solve
    from saitan.api.verify import Verification as Verification
    from saitan.api.verify import verify as verify
    from saitan.experiments.methods import MethodsLike as MethodsLike
    from saitan.models.catalog import load as load
    from saitan.models.errors import ClusterError as ClusterError
    from saitan.models.errors import InputError as InputError
    from saitan.models.errors import InternalError as InternalError
    from saitan.models.families.declared.define import Move as Move
    from saitan.models.families.declared.define import define as define
    from saitan.models.families.declared.positions import Copy as Copy
    from saitan.models.families.function_puzzle.puzzle import from_rules as from_rules
    from saitan.models.outline import Outline as Outline
    from saitan.models.puzzle import Puzzle as Puzzle
    from saitan.models.task import Action as Action
    from saitan.models.task import Task as Task
    from saitan.models.task import Variable as Variable
    from saitan.output.medians import Medians as Medians
    from saitan.processes.limits import Progress as Progress
    from saitan.processes.stops import Interrupted as Interrupted
    from saitan.proving.arguments import ScheduleLike as ScheduleLike
    from saitan.proving.preparing import PuzzleLike as PuzzleLike
    from saitan.proving.preparing import Source as Source
    from saitan.proving.result import EngineResult as EngineResult
    from saitan.proving.result import Result as Result
    from saitan.proving.result import Run as Run
    from saitan.solvers.bounded.formulations.basic import Basic as Basic
    from saitan.solvers.bounded.formulations.formulation import Formulation as Formulation
    from saitan.solvers.bounded.pruning.rule import Rule as Rule
    from saitan.solvers.bounded.sat.command import CommandLike as CommandLike
    from saitan.solvers.engine import Horizon as Horizon

_MODULES = {
    "api.batch": ("batch",),
    "api.check": ("Check", "check"),
    "api.compare": ("compare",),
    "api.comparison": ("Comparison",),
    "api.exploration": ("Exploration", "Group", "Hardest"),
    "api.explore": ("explore",),
    "api.export": ("export", "reduced"),
    "api.prove": ("prove",),
    "api.solve": ("HorizonResult", "solve"),
    "api.verify": ("Verification", "verify"),
    "experiments.methods": ("MethodsLike",),
    "models.catalog": ("load",),
    "models.errors": ("ClusterError", "InputError", "InternalError"),
    "models.families.function_puzzle.puzzle": ("from_rules",),
    "models.families.declared.define": ("Move", "define"),
    "models.families.declared.positions": ("Copy",),
    "models.outline": ("Outline",),
    "models.puzzle": ("Puzzle",),
    "models.task": ("Action", "Task", "Variable"),
    "output.medians": ("Medians",),
    "processes.limits": ("Progress",),
    "processes.stops": ("Interrupted",),
    "proving.arguments": ("ScheduleLike",),
    "proving.preparing": ("PuzzleLike", "Source"),
    "proving.result": ("EngineResult", "Result", "Run"),
    "solvers.bounded.formulations.basic": ("Basic",),
    "solvers.bounded.formulations.formulation": ("Formulation",),
    "solvers.bounded.pruning.rule": ("Rule",),
    "solvers.bounded.sat.command": ("CommandLike",),
    "solvers.engine": ("Horizon",),
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name == "testing":
            return pkgutil.resolve_name("saitan.testing:")
        if name in _MODULE_OF:
            return pkgutil.resolve_name(f"saitan.{_MODULE_OF[name]}:{name}")
        raise AttributeError(f"module 'saitan' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
