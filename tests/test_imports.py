"""The shape of the source: imports run one way, in no circle, and few files name an engine."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from support import ROOT

from saitan.solvers.engine import ENGINES

LAYERS = [  # each may import only itself and those after it
    "saitan.__main__",
    "saitan.cli",
    "saitan",
    "saitan.testing",
    "saitan.api",
    "saitan.experiments",
    "saitan.lean",
    "saitan.output",
    "saitan.exploring",
    "saitan.proving",
    "saitan.output.data",
    "saitan.jobs",
    "saitan.processes",
    "saitan.certificates",
    "saitan.solvers",
    "saitan.models",
    "saitan.version",
    "saitan.certificates.checker",
]
# A Result can draw itself, and loads the drawing code when it is asked to.
UPWARDS = {"saitan.proving.result": {"saitan.output.saving"}}
FAMILY = r"families\.(board|hanoi|sliding|sokoban)"


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    dotted = ".".join(parts).removesuffix(".__init__")
    return dotted if parts[0] == "saitan" else f"saitan.{dotted}"


MODULES = {
    module_name(path): path
    for folder in ("saitan", "models", "solvers")
    for path in (ROOT / folder).rglob("*.py")
    if path.resolve().is_relative_to(ROOT.resolve() / folder)
}


def nodes(module):
    return ast.walk(ast.parse(MODULES[module].read_text("utf-8")))


def imports(module):
    """Every module of the project that it imports: at the top, lazily, or only for types."""
    found = set()
    for node in nodes(module):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            # Only the checker's imports are relative, so that it runs wherever it is copied.
            assert not node.level or "certificates.checker" in module, module
            package = module_name(MODULES[module].with_name("__init__.py"))
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                inner = f"{source}.{alias.name}"
                found.add(inner if inner in MODULES else source)
    return (found & MODULES.keys()) - UPWARDS.get(module, set())


def layer(module):
    homes = [name for name in LAYERS if f"{module}.".startswith(f"{name}.")]
    return LAYERS.index(max(homes, key=len))


def test_imports_run_one_way():
    pairs = [(module, other) for module in MODULES for other in imports(module)]
    assert len(pairs) > 300
    assert [(module, other) for module, other in pairs if layer(other) < layer(module)] == []


def test_no_import_runs_in_a_circle():
    graph = {module: imports(module) for module in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_what_checks_the_compiled_search_shares_no_code_with_it():
    checkers = ("certificates.checker", "solvers.symbolic", "solvers.reference")
    reached = [module for module in MODULES if module.removeprefix("saitan.").startswith(checkers)]
    assert len(reached) > 20
    for module in reached:
        reached += imports(module).difference(reached)
    assert [module for module in reached if module.startswith("saitan.solvers.search")] == []


def test_only_the_kernels_import_numba():
    importing = {
        module.rpartition(".")[0]
        for module, path in MODULES.items()
        if re.search(r"(?m)^\s*(import|from) (numba|llvmlite)", path.read_text("utf-8"))
    }
    assert importing == {"saitan.solvers.search.kernels"}


def test_only_their_own_folders_and_tables_know_the_families():
    knowing = {
        module
        for module in MODULES
        if not module.startswith(("saitan.models.families", "saitan.solvers.hanoi"))
        and any(re.search(FAMILY, name) for name in imports(module))
    }
    generic = ("saitan.solvers", "saitan.proving", "saitan.api", "saitan.models.drawing")
    assert [module for module in knowing if module.startswith(generic)] == []


def test_only_the_table_and_the_lineup_name_an_engine():
    naming = {
        module
        for module in MODULES
        for node in nodes(module)
        if isinstance(node, ast.Constant) and node.value in ENGINES
    }
    assert naming == {"saitan.solvers.engine", "saitan.proving.lineup"}
