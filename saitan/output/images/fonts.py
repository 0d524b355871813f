"""Choose a font that has every character of a text, so that none is drawn as an empty box."""

import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

import matplotlib
from matplotlib.font_manager import findSystemFonts, get_font
from PIL import ImageFont

from saitan.models.drawing.look import Face
from saitan.models.errors import InputError, quoted

BUNDLED_FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
DEJAVU_FACES = {"sans": "Sans", "bold": "Sans-Bold", "serif": "Serif-Bold", "mono": "SansMono"}
# Parts of the names of Japanese fonts' files, best first. Others may draw kanji in Chinese forms.
JAPANESE = ("serifcjk-bold", "明朝", "yumin", "mincho", "ipaexm", "ipam", "cjk", "goth", "meiryo")
ALL_BOXES = "lastresort"  # this font has every character, each as a box


class Fonts:
    """The fonts of one picture. The system's are listed afresh, so a new install is found."""

    def __init__(self) -> None:
        self.sized = cache(ImageFont.truetype)

    def having(self, text: str, face: Face, size: float) -> ImageFont.FreeTypeFont:
        """The first font that has every character of the text. Raises InputError if none has."""
        default = str(BUNDLED_FONTS / f"DejaVu{DEJAVU_FACES[face]}.ttf")
        for path in self._candidates(default):
            if all(_has(path, character) for character in text):
                return self.sized(path, max(size, 1))
        lacking = "".join(dict.fromkeys(c for c in text if not _has(default, c)))
        if all(unicodedata.east_asian_width(c) in "WF" and c < "\U0001f000" for c in lacking):
            raise InputError(
                f"no installed font has {quoted(lacking)}; install a Japanese one, such as Noto "
                "Serif CJK (on Debian, apt install fonts-noto-cjk), or write .svg"
            )
        raise InputError(f"no installed font has all of {quoted(text)}; install one, or write .svg")

    def _candidates(self, default: str) -> Iterator[str]:
        yield default
        yield str(BUNDLED_FONTS / "DejaVuSans.ttf")
        yield from self._installed

    @cached_property
    def _installed(self) -> list[str]:
        def rank(path: str) -> tuple[list[bool], str]:
            return [part not in Path(path).name.lower() for part in JAPANESE], path

        return sorted((p for p in findSystemFonts() if ALL_BOXES not in p.lower()), key=rank)


@cache
def _has(path: str, character: str) -> bool:
    try:
        font = get_font(path)
    except (OSError, RuntimeError):  # a font of bitmaps, or a damaged one
        return False
    return font.scalable and font.get_char_index(ord(character)) != 0
