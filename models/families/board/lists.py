"""Cut a written solution into its moves: from a game record, or from a list as people type it."""

import re

from saitan.models.families.board import japanese
from saitan.models.families.board.japanese import MARKS
from saitan.models.families.board.records import kif
from saitan.models.reading.moves import plain_text, words

SIGN_OF_A_RECORD = re.compile(
    r"(?m)^[ \t]*(手合割|手数--|\|.*\|)"  # a heading, or a row of a board
    r"|\(\s*\d+:\d+"  # a clock
)
AROUND_THE_MOVES = re.compile(
    r"(?im)^.*\bmoves\b"  # position startpos moves
    r"|^[ \t]*(\*|[^\s\d]+:).*"  # a comment, or a header such as 先手:
    r"|まで.*|\d{1,4}手目?|→"
)
SPACE_INSIDE_A_MOVE = re.compile(rf"([同{MARKS}])\s+")
BEFORE_A_MARK = re.compile(f"(?=[{MARKS}])")
NO_MOVE = re.compile(rf"(?i)\d{{1,3}}|[->]+|[△☖▽]?(パス|pass)|{kif.ENDINGS}")


def split_moves(text: str) -> list[str]:
    if SIGN_OF_A_RECORD.search(text):
        written = [move for _, move in kif.main_line(text)]
    else:
        written = _typed_words(text)
    return [move for move in written if not NO_MOVE.fullmatch(move)]


def _typed_words(text: str) -> list[str]:
    text = AROUND_THE_MOVES.sub(" ", plain_text(text))
    text = SPACE_INSIDE_A_MOVE.sub(r"\1", text)
    text = BEFORE_A_MARK.sub(" ", text)
    written = []
    for word in words(text):
        run_together = [] if word.isascii() else japanese.moves_run_together(word)
        written += run_together or [word]
    return written
