"""The methods of a comparison: labelled ones, and those from `formulations` and `engines`."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError, at, quoted
from saitan.models.formats import fields
from saitan.models.formats.text import read_text
from saitan.models.formats.toml import read_toml
from saitan.proving.arguments import as_text, checked_settings, engine_names, one_or_many
from saitan.proving.lineup import SOLVER
from saitan.solvers.bounded.formulations import DEFAULT, FORMULATIONS
from saitan.solvers.bounded.loop import MAX_HORIZON
from saitan.solvers.bounded.sat import ALL_CLAUSES
from saitan.solvers.engine import ENGINES, Takes
from saitan.solvers.settings import Settings

Table = Mapping[str, Any]
"""A method's keys, or the options that all methods share."""
MethodsLike = Mapping[str, Table] | str | Path | Iterable[str | Path]

OPTIONS = ("formulation", "rules", "schedule", "params", "sat_solver")
KEYS = ("engine", *OPTIONS)
EXAMPLE = 'a label in brackets, such as [plain], with keys under it, such as formulation = "basic"'


def chosen_methods(
    labelled: MethodsLike | None, formulations: object, engines: Iterable[str] | None, shared: Table
) -> tuple[dict[str, Settings], list[str], frozenset[Path]]:
    """Each label's settings, notes on what has no effect, and the methods files that were read."""
    shared = {key: value for key, value in shared.items() if value is not None}
    with at("params"):
        _checked_params(shared.get("params", {}))
    if isinstance(shared.get("schedule"), Iterator):  # the first method would use it up
        shared["schedule"] = list(islice(shared["schedule"], MAX_HORIZON + 1))
    tables = {} if labelled is None else _tables(labelled)
    methods = {}
    for label, (table, file) in tables.items():
        with at(f"{file}: [{label}]" if file else f"method {label!r}"):
            methods[label] = _labelled(table, shared, file)

    if isinstance(formulations, Mapping):
        raise InputError("formulations must be a list, not a dict; `methods` takes a dict")
    specs = one_or_many(formulations)
    with at("engines"):
        names = [fields.typed(name, str) for name in one_or_many(engines)]
    notes = [*_repeats(map(as_text, specs)), *_repeats(names)]
    if specs or names or not methods:
        for label, settings in _named(specs, engine_names(names), shared):
            if label in methods:
                raise InputError(f"two different entries are both named {label}")
            methods[label] = settings
    notes += _unused(shared, methods, {label: table for label, (table, _) in tables.items()})
    return methods, notes, frozenset(file.absolute() for _, file in tables.values() if file)


def options_taken(engine: str) -> tuple[str, ...]:
    """The keys that a method of this engine may have."""
    takes = ENGINES[engine].takes
    if Takes.OPTIONS not in takes:
        return ()
    solver_option = "sat_solver" if Takes.SAT_SOLVER in takes else "params"
    return "formulation", "rules", "schedule", solver_option


def takes_a_seed(method: Settings) -> bool:
    """Whether the method's engine takes CP-SAT's parameters, of which the seed is one."""
    return "params" in options_taken(method.engines[0])


# Methods with labels.


def _tables(given: MethodsLike) -> dict[str, tuple[Table, Path | None]]:
    """Each label's keys, with the file that they are from."""
    if isinstance(given, Mapping):
        with at("methods"):
            return {label: (table, None) for label, table in _checked_tables(given).items()}
    found: dict[str, tuple[Table, Path | None]] = {}
    for name in one_or_many(given) or [given]:
        if not isinstance(name, str | Path):
            raise InputError(
                f"methods: expected a dict from labels to dicts, or a file, not {quoted(name)}"
            )
        with at(name):
            for label, table in _checked_tables(read_toml(read_text(Path(name)))).items():
                if label in found:
                    raise InputError(f"the label {label} is in {found[label][1]} too")
                found[label] = table, Path(name)
    return found


def _checked_tables(given: Table) -> dict[str, Table]:
    if not given:
        raise InputError(f"there is no method; a method is {EXAMPLE}")
    tables: dict[str, Table] = {}
    for written, table in given.items():
        with at("a label"):
            label = fields.printable(written)
        if label in tables:
            raise InputError(f"the label {label} is repeated")
        if not isinstance(table, Mapping):
            raise InputError(f"{label} is not a method; a method is {EXAMPLE}")
        with at(f"[{label}]"):
            tables[label] = _checked_keys(label, table)
    return tables


def _checked_keys(label: str, table: Mapping[Any, Any]) -> Table:
    keys = {str(key).strip().lower().replace("-", "_"): value for key, value in table.items()}
    if len(keys) < len(table):
        raise InputError("a key is repeated, in another spelling")
    for key, value in keys.items():
        if key not in KEYS and isinstance(value, Mapping) and set(value) <= set(KEYS):
            raise InputError(
                f'a dot nests tables: write [{key}], or ["{label}.{key}"] for a label with a dot'
            )
    fields.keys(keys, (), KEYS)
    return {key: value for key, value in keys.items() if value is not None}


def _labelled(table: Table, shared: Table, file: Path | None) -> Settings:
    with at("engine"):
        engine = fields.choice(table.get("engine", _implied_engine(table)), "engine", ENGINES)
    for key in table:
        if key != "engine" and key not in options_taken(engine):
            raise InputError(f"the {engine} engine takes no {key}")
    if not isinstance(table.get("formulation"), type):
        with at("formulation"):
            fields.typed(table.get("formulation", DEFAULT), str)
    with at("params"):
        params = {**shared.get("params", {}), **_checked_params(table.get("params", {}))}
    keys = {**shared, **table, "params": params}
    resolved = (
        {key: _with_paths_resolved(file, key, value) for key, value in table.items()}
        if file
        else {}
    )
    return _method(engine, keys, keys | resolved | {"params": params})


def _implied_engine(table: Table) -> str:
    """The first engine that takes all of the method's keys."""
    suitable = (name for name in (SOLVER, *ENGINES) if set(table) <= set(options_taken(name)))
    return next(suitable, SOLVER)


def _checked_params(params: object) -> Table:
    if not isinstance(params, Mapping):
        raise InputError(f"expected a table such as {{ symmetry_level = 2 }}, not {quoted(params)}")
    return params


def _with_paths_resolved(file: Path, key: str, value: Any) -> Any:
    """The value, with any relative paths in it resolved against the methods file's folder."""
    if key == "rules" and isinstance(value, list):
        return [_with_paths_resolved(file, key, item) for item in value]
    if not isinstance(value, str):
        return value
    if key == "sat_solver":
        begins_with_a_relative_path = re.match(r"[\w.][^\s:]*[/\\]", value)
        return f"{shlex.quote(str(file.parent))}/{value}" if begins_with_a_relative_path else value
    return re.sub(r"[^+]+\.py:", lambda name: str(file.parent / name[0].strip()), value)


# Methods that the arguments name.


def _named(
    specs: Sequence[Any], engines: Sequence[str], shared: Table
) -> Iterator[tuple[str, Settings]]:
    """A method for each solver with each formulation, and one for each other engine."""
    has_solver = any(map(options_taken, engines))
    if not engines or (specs and not has_solver):
        engines = (SOLVER, *engines)
    for engine in engines:
        if not options_taken(engine):
            yield engine, Settings((engine,))
            continue
        for spec in _each_once(specs) or _default_formulations(engine):
            label = as_text(spec) if engine == SOLVER else f"{engine} {as_text(spec)}"
            keys = {**shared, "formulation": spec}
            yield label, _method(engine, keys, keys)


def _default_formulations(engine: str) -> list[str]:
    return [ALL_CLAUSES] if "sat_solver" in options_taken(engine) else list(FORMULATIONS)


def _method(engine: str, written: Table, resolved: Table) -> Settings:
    """A method's Settings. `written` has its keys as typed, and `resolved` with paths resolved."""
    taken = options_taken(engine)
    if "sat_solver" in taken and "sat_solver" not in resolved:
        raise InputError(f"the {engine} engine needs a SAT solver, such as cadical")
    settings = checked_settings(engines=[engine], **{key: resolved.get(key) for key in taken})
    return replace(settings, as_written={key: as_text(written[key]) for key in settings.as_written})


def _each_once(specs: Sequence[Any]) -> list[Any]:
    return [spec for index, spec in enumerate(specs) if spec not in specs[:index]]


# What has no effect.


def _repeats(names: Iterable[str]) -> list[str]:
    repeated = [name for name, count in Counter(names).items() if count > 1]
    return [f"{name} is given more than once, and is run once" for name in repeated]


def _unused(
    shared: Table, methods: Mapping[str, Settings], tables: Mapping[str, Table]
) -> Iterator[str]:
    """Notes on the shared options that no method takes, or that each sets for itself."""
    for key, value in shared.items():
        labels = [label for label in methods if key in options_taken(methods[label].engines[0])]
        own = [tables.get(label, {}).get(key) for label in labels]
        why = "each method has its own" if labels else "no method's engine takes it"
        if key == "params":
            for name in value:
                if all(name in (params or {}) for params in own):
                    yield f"the parameter {name} is not used, since {why}"
        elif None not in own:
            yield f"the {key} is not used, since {why}"


def notes_on_a_horizon(methods: Mapping[str, Settings], horizon: int) -> Iterator[str]:
    """Refuse a race on one horizon that cannot be run, and note the schedules that it ignores."""
    if type(horizon) is not int or not 0 <= horizon <= MAX_HORIZON:
        raise InputError(f"the horizon must be from 0 to {MAX_HORIZON:,}, not {quoted(horizon)}")
    for label, method in methods.items():
        if not ENGINES[method.engines[0]].bounded:
            raise InputError(f"{label} has no horizons, so it cannot race on one")
        if "schedule" in method.as_written:
            yield f"the schedule of {label} is not used, since there is only one horizon"


def notes_on_seeds(methods: Mapping[str, Settings], seeds: int) -> Iterator[str]:
    """Notes on methods that ignore the seeds, or that may use more than one core."""
    for label, method in methods.items():
        params = method.params
        if seeds > 1 and not takes_a_seed(method):
            yield f"{label} takes no seed, so it is run once"
        if seeds > 1 and "random_seed" in params:
            yield f"{label} sets random_seed, so all of its runs have that one seed"
        if any(params.get(name, "1") != "1" for name in ("num_workers", "num_search_workers")):
            yield f"{label} may use several cores, so compare its CPU time"
