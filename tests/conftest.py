import json
import os
from collections import namedtuple

import pytest
from hypothesis import HealthCheck, settings

from saitan.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("SAITAN_EXAMPLES", 80)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Outcome(namedtuple("Outcome", "code out err")):
    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        code = main([str(word) for word in words])
        return Outcome(code, *capsys.readouterr())

    return run
