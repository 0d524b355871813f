"""Find the user's own Python files that some code of theirs imports.

Saved work is keyed by the bytes of these files, and an executor's workers are sent copies of them.
"""

import ast
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import saitan.models
import saitan.solvers
import saitan.version


def is_users_file(file: Path) -> bool:
    """Whether the file is neither Saitan's, nor Python's, nor an installed package's."""
    return not any(map(file.resolve().is_relative_to, _installed()))


@cache
def _installed() -> list[Path]:
    own = [saitan.version.__file__, saitan.models.__file__, saitan.solvers.__file__]
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    folders = [*(Path(file).parent for file in own), *map(Path, libraries)]
    return [folder.resolve() for folder in folders]


def with_imports(files: Sequence[Path]) -> tuple[Path, ...]:
    """The files, and each of the user's that they import, even from inside a function."""
    roots = [files[0].parent, *(Path(entry).resolve() for entry in sys.path)]
    roots = [root for root in roots if is_users_file(root)]
    found = [file for file in dict.fromkeys(files) if file.is_file()]
    for file in found:  # it grows as it is read
        for imported in _imported_by(file, roots):
            if imported not in found and imported.is_file() and is_users_file(imported):
                found.append(imported)
    return (found[0], *sorted(found[1:]))


def _imported_by(file: Path, roots: Sequence[Path]) -> Iterator[Path]:
    """Every file that an import statement in `file` could mean."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError, OSError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _files_named(alias.name, roots)
        elif isinstance(node, ast.ImportFrom):
            where = file.parents[node.level - 1 : node.level] if node.level else roots
            for alias in node.names:
                yield from _files_named(f"{node.module or ''}.{alias.name}", where)


def _files_named(dotted: str, roots: Iterable[Path]) -> Iterator[Path]:
    for root in roots:
        folder = root
        for name in filter(None, dotted.split(".")):
            yield folder / f"{name}.py"
            folder /= name
            yield folder / "__init__.py"
