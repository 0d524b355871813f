"""The runs that `compare` has saved: a line of JSON for each, so that it can resume."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from saitan.models.errors import InputError
from saitan.running.verdict import Run
from saitan.solvers.engine import Horizon


def saved_runs(journal: Path) -> dict[str, Run]:
    runs = {}
    lines = journal.read_bytes().splitlines() if journal.is_file() else []
    for line in lines:
        with suppress(ValueError, TypeError, KeyError, AttributeError):  # a line cut by a crash
            entry = json.loads(line)
            key = entry.pop("key")
            horizons = tuple(Horizon(**horizon) for horizon in entry.pop("horizons"))
            entry.setdefault("cost", entry["length"])  # format 1 has only unit costs
            entry.setdefault("method", entry["formulation"] or entry["engine"])
            runs[key] = Run(**entry, horizons=horizons)
    return runs


def save_run(journal: Path, key: str, run: Run) -> None:
    public = {name: value for name, value in asdict(run).items() if not name.startswith("_")}
    try:
        with journal.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps({"key": key, **public}))  # a cut line must end first
    except OSError as error:
        raise InputError(f"{journal}: cannot write it: {error.strerror}") from None
