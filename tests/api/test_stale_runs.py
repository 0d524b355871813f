"""Code that can change without its fingerprint showing it is never resumed from."""

import sys

import pytest

import saitan
from saitan.api.resuming import fingerprints

ENCODING = """
import saitan
from distant_helper import SPARE

class Mine(saitan.Basic):
    def encode(self):
        super().encode()
        for _ in range(SPARE):
            self.model.new_bool_var("")
"""


def test_a_helper_that_was_edited_after_its_import_leaves_no_saved_run(tmp_path, monkeypatch):
    for folder in ("library", "experiment"):
        (tmp_path / folder).mkdir()
    (tmp_path / "experiment/mine.py").write_text(ENCODING)
    monkeypatch.syspath_prepend(tmp_path / "library")
    monkeypatch.chdir(tmp_path)

    def size_with(spare):
        (tmp_path / "library/distant_helper.py").write_text(f"SPARE = {spare}")
        found = saitan.compare("hanoi:1", formulations="experiment/mine.py:Mine", output="r.csv")
        return found.medians[0].variables

    plain = size_with(0)
    size_with(1000)  # Python still has the first helper
    del sys.modules["distant_helper"]  # as in a new session
    assert size_with(1000) == plain + 1000
    del sys.modules["distant_helper"]


@pytest.mark.parametrize("words", [["-m", "mine"], ["-c", "import mine"], [f"--use={__file__}"]])
def test_a_command_that_may_run_other_code_has_no_fingerprint(words):
    with pytest.raises(fingerprints.UnknowableError):
        fingerprints.of_command([sys.executable, *words])


def test_flags_and_numbers_leave_a_command_its_fingerprint():
    plain = fingerprints.of_command([sys.executable])
    assert fingerprints.of_command([sys.executable, "-q", "--seed=3", "-t", "1.5"]) == plain
