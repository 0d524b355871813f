"""The position inside an address of lishogi's or lichess's editor. Nothing is ever fetched."""

import re
from urllib.parse import unquote

from saitan.models.errors import InputError, quoted

ADDRESS = re.compile(r"(?i)https?://.*|(\w+\.)?li(shogi|chess)\.org/.*")
EDITOR = re.compile(
    r"(?i)(https?://)?(\w+\.)?li(shogi|chess)\.org/(editor|analysis)"
    r"(/(?P<variant>standard|fromPosition|chess960|dobutsu|[a-z]*shogi)(?=[/?#]|$))?"
    r"(/(?P<path>[^?#]*))?"
    r"(\?(?P<query>[^#]*))?"
    r"(#.*)?"
)
USUAL_VARIANTS = ("standard", "fromposition", "minishogi", "chess960")  # pieces move as usual
# In a query a plus sign may stand for a space. On the board it marks a promoted piece.
FIELDS_AFTER_PLUS = re.compile(r"(?P<board>.*)(?P<fields>\+[bw]\+[-\w]+(\+.*)?)")


def is_address(line: str) -> bool:
    return ADDRESS.fullmatch(line) is not None


def position_in(address: str) -> str | None:
    """The SFEN or FEN that an address spells out, if it does."""
    found = EDITOR.fullmatch(address)
    if not found:
        return None
    query = _parameters(found["query"] or "")
    in_query = query.get("sfen") or query.get("fen") or ""
    position = (found["path"] or "").rstrip("/") or _plus_as_space(in_query)
    if not position:
        return None

    variant = found["variant"] or query.get("variant") or "standard"
    if variant.lower() not in USUAL_VARIANTS:
        raise InputError(f"the address is of {quoted(variant)}, whose pieces move in other ways")
    if "moves" in query or "usi" in query:
        raise InputError("the address has moves after its position: give the SFEN that you mean")
    return unquote(position).strip()


def _parameters(query: str) -> dict[str, str]:
    """A query's values, still encoded. `parse_qs` would take the plus off a promoted piece."""
    parameters = {}
    for parameter in query.split("&"):
        name, _, value = parameter.partition("=")
        parameters[name] = value
    return parameters


def _plus_as_space(value: str) -> str:
    found = FIELDS_AFTER_PLUS.fullmatch(value)
    if not found:
        return value
    return found["board"] + found["fields"].replace("+", " ")
