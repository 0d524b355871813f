"""Collections in XML (`.slc`): a `<Level>` for each level, and an `<L>` for each row."""

from dataclasses import dataclass, field
from xml.parsers import expat

from saitan.models.errors import InputError, quoted
from saitan.models.families.sokoban.importers.collection import MAX_LEVELS, fault_in


@dataclass
class LevelElement:
    line: int
    attributes: dict[str, str]
    """By their names in small letters."""
    rows: list[str] = field(default_factory=list)

    def fault(self) -> str:
        """Why it is no level, or nothing if it is one."""
        height = self.attributes.get("height")
        if height and height.strip().lstrip("0") != str(len(self.rows)):
            return f"its Height is {quoted(height)}, but it has {len(self.rows)} rows"
        return fault_in(self.rows)


def is_slc(text: str) -> bool:
    return text.lstrip().startswith("<") and "<sokobanlevels" in text.lower()


def level_elements(text: str) -> list[LevelElement]:
    """The levels in order, valid or damaged."""
    return _Reader(text).read()


class _Reader:
    """Unlike ElementTree, expat gives line numbers, and lets entities be refused."""

    def __init__(self, text: str) -> None:
        self.text = text.lstrip()  # XML allows nothing before its declaration
        self.blank_lines = text.count("\n", 0, len(text) - len(self.text))
        self.levels: list[LevelElement] = []
        self.open_tags: list[str] = []
        self.row_parts: list[str] = []
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self.row_parts.append
        self.parser.EntityDeclHandler = self._refuse_entity
        self.parser.SkippedEntityHandler = self._refuse_entity

    def read(self) -> list[LevelElement]:
        try:
            self.parser.Parse(self.text, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise InputError(f"line {self._line()}: this is not valid XML: {cause}") from None
        return self.levels

    def _line(self) -> int:
        return self.parser.CurrentLineNumber + self.blank_lines

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.lower()
        parent = self.open_tags[-1] if self.open_tags else ""
        if parent == "l" or (tag == "l" and parent != "level"):
            raise InputError(f"line {self._line()}: a row is an <L> of plain text in a <Level>")
        if tag == "level":
            if len(self.levels) == MAX_LEVELS:
                raise InputError(f"it has more than {MAX_LEVELS:,} levels, the limit")
            lowered = {key.lower(): value for key, value in attributes.items()}
            self.levels.append(LevelElement(self._line(), lowered))
        self.open_tags.append(tag)
        self.row_parts.clear()

    def _end(self, name: str) -> None:
        if self.open_tags.pop() == "l":
            self.levels[-1].rows.append("".join(self.row_parts))

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise InputError(
            f"line {self._line()}: the XML entity {quoted(name)} is not read, "
            "since entities can expand without limit"
        )
