"""A file gives the same result however it was saved."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, EXAMPLES

import saitan
from saitan.models.errors import InputError
from saitan.models.formats.text import BEGINNING, decode, read_beginning, read_lines, tidy

CAMP = "9/9/9/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL"
DIAGRAM = (DATA / "swap-start.txt").read_text("utf-8")
SAVED = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932", "euc_jp"])
@pytest.mark.parametrize("text", ["A→C", "A>C", "A→B A→C B→C", "A→B\nA→C\nB→C\n"])
def test_a_short_list_of_signs_is_read_rightly(encoding, text):
    assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_valid_utf8_is_read_as_utf8_whatever_it_declares(text):
    for whole in (text, f'<?xml version="1.0" encoding="cp932"?>{text}Hanoï à côté'):
        assert decode(whole.encode()) == tidy(whole)


@pytest.mark.parametrize("first", ["a" * BEGINNING, "あ" * BEGINNING, "あい\n" * BEGINNING])
def test_a_large_file_in_utf8_is_read_as_utf8(tmp_path, first):
    (tmp_path / "a.txt").write_bytes(f"{first}\ncôté\n".encode())
    assert list(read_lines(tmp_path / "a.txt"))[-1] == "côté"


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Le petit garçon", "cp1252"),
        ("Chloé", "cp1252"),
        ("Renée Roé", "cp1252"),
        ("はじめの倉庫、その１", "cp932"),
    ],
)
def test_a_sokoban_title_in_a_legacy_encoding(tmp_path, title, encoding):
    (tmp_path / "a.sok").write_bytes(f"Title: {title}\n#####\n#@$.#\n#####\n".encode(encoding))
    assert saitan.load(tmp_path / "a.sok").title == title


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp"])
@pytest.mark.parametrize("name", ["a.sok", "a.txt"])
def test_japanese_titles_leave_the_levels_as_they_are(tmp_path, encoding, name):
    text = "レベル\n#####\n#@$.#\n#####\n\nファイト\n######\n#@ $.#\n######\n"
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert saitan.load(tmp_path / name, level=2).source["start"][1] == "#@ $.#"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04\x00\x00\x00\x00\xff\xd8\x81", "binary file"),
        ("A>C".encode("utf-16-le"), "UTF-16 without a BOM"),
        (DIAGRAM.encode("utf-16-be"), "UTF-16 without a BOM"),
        (b'<?xml version="1.0" encoding="koi8-r"?>\x81 ', "not text in UTF-8"),
    ],
)
def test_bytes_that_are_no_text_are_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        decode(data)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_an_empty_file_logs_nothing(caplog, encoding):
    assert decode("".encode(encoding)) == ""
    assert not caplog.records


def test_a_built_in_puzzle_does_not_import_the_decoder():
    script = "import saitan, sys; saitan.load('klotski'); sys.exit('bs4' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_large_file_that_cannot_be_opened_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="cannot read it"):
        read_beginning(tmp_path / "gone.txt")
