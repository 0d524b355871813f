"""A file gives the same result however it was saved."""

import pytest
from support import DATA, EXAMPLES

import saitan
from saitan.models.errors import InputError
from saitan.models.reading.text import decode

CAMP = "9/9/9/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL"
DIAGRAM = (DATA / "swap-start.txt").read_text("utf-8")
SAVED = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-le": lambda text: text.encode("utf-16-le"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "shift-jis": lambda text: text.encode("cp932"),
    "euc-jp": lambda text: text.encode("euc_jp"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "padded": lambda text: ("\n" + text.replace("\n", "  \n") + "\n\n").encode(),
    "unended": lambda text: text.rstrip("\n").encode(),
}


@pytest.mark.parametrize("saved", SAVED)
def test_files_however_saved(tmp_path, saved):
    def file(name, text):
        (tmp_path / name).write_bytes(SAVED[saved](text))
        return tmp_path / name

    assert saitan.load(file("a.txt", DIAGRAM), goal=CAMP).source["start"] == CAMP
    puzzle = saitan.load(file("p.toml", (EXAMPLES / "corners.toml").read_text("utf-8")))
    assert puzzle.source["start"] == "BSB/S1S/RSR"
    assert puzzle.notation.split(decode(file("m.txt", "▲２二銀\n３一銀左\n").read_bytes())) == [
        "▲2二銀",
        "3一銀左",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp932", "euc_jp"])
@pytest.mark.parametrize(
    ("name", "text"), [("hanoi:1", "A→C"), ("hanoi:1", "A>C"), ("hanoi:2", "A→B\nA→C\nB→C\n")]
)
def test_a_list_too_short_to_decode_surely_is_right_or_refused(cli, tmp_path, encoding, name, text):
    (tmp_path / "moves.txt").write_bytes(text.encode(encoding))
    expected = 0 if decode(text.encode(encoding)) == text else 2
    assert cli("verify", name, "--moves", "moves.txt", "--time-limit", 0.01).code == expected


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(InputError, match="not text"):
        decode(b"PK\x03\x04\x00\x00\x00\x00\xff\xd8\x81")
