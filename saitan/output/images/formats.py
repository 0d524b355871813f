"""The sheet as a PNG, and the plan as a GIF."""

import io
from collections.abc import Iterator
from itertools import chain
from typing import Any

from PIL import Image

from saitan.models.drawing.look import UNIT, as_scene
from saitan.models.drawing.scene import Placed, Scene
from saitan.models.puzzle import Puzzle
from saitan.output import sheet
from saitan.output.images.fonts import Fonts
from saitan.output.images.painter import Painter
from saitan.proving.result import Result

SHEET_ZOOM = 1.5  # so that it is sharp on a dense screen
MAX_PIXELS = 60_000_000  # of a sheet
SIDE = 440  # the longer side of an animation's board, in pixels
MAX_POSITIONS = 300
PALETTE_SAMPLES = 8  # frames from which the palette is chosen
MAX_GLIDING_MOVES = 100  # in a longer plan the pieces jump
GLIDE = (0.2, 0.5, 0.8)  # how far a piece has come in the frames between two positions
GLIDE_MS, HOLD_MS, QUICK_MS, END_MS = 50, 550, 200, 2000


def check_fonts(puzzle: Puzzle[Any]) -> None:
    """Raises InputError if the start cannot be drawn."""
    painter = Painter(1, Fonts())
    start = as_scene(puzzle.view.scene(puzzle.plain.start))
    painter.place(painter.paper(1, 1), start.ground + start.pieces, 0, 0)


def png(result: Result) -> bytes:
    laid_out = sheet.of_result(result)
    zoom = min(SHEET_ZOOM, (MAX_PIXELS / sheet.WIDTH / laid_out.height) ** 0.5)
    fonts = Fonts()
    writer, painter = Painter(zoom, fonts), Painter(zoom * laid_out.scale, fonts)
    image = writer.paper(sheet.WIDTH, laid_out.height)
    for text in laid_out.texts:
        writer.write(image, text)
    for x, y, scene in laid_out.panels:
        painter.place(image, scene.ground + scene.pieces, zoom * x, zoom * y)
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def gif(result: Result) -> bytes:
    stills = list(_stills(result))
    width = UNIT * max(scene.width for _, scene, _ in stills)
    height = UNIT * max(scene.height for _, scene, _ in stills)
    zoom = min(SIDE / max(width, height), 2)
    fonts = Fonts()
    writer, painter = Painter(1, fonts), Painter(zoom, fonts)
    room = zoom * width + 2 * sheet.MARGIN
    foot = zoom * height + sheet.MARGIN

    def frame(caption: str, scene: Scene) -> Image.Image:
        image = writer.paper(room, foot + sheet.LINE_HEIGHT + sheet.MARGIN)
        painter.place(image, scene.ground + scene.pieces, sheet.MARGIN, sheet.MARGIN)
        writer.write(image, sheet.caption_at(caption, room / 2, foot + sheet.MARGIN, room))
        return image

    # With one palette, a frame stores only what has changed.
    samples = [
        frame(caption, scene) for caption, scene, _ in stills[:: -len(stills) // PALETTE_SAMPLES]
    ]
    strip = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for i, sample in enumerate(samples):
        strip.paste(sample, (0, i * sample.height))
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE)
    frames = (frame(caption, scene) for caption, scene, _ in stills)
    first, *others = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    durations = [duration for _, _, duration in stills]
    durations[0] = durations[-1] = END_MS
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=others, duration=durations, loop=0)
    return file.getvalue()


def _stills(result: Result) -> Iterator[tuple[str, Scene, int]]:
    """Each frame's caption and scene, and the milliseconds for which it stays."""
    puzzle, moves = result._subject, result.moves or ()
    glides = len(moves) <= MAX_GLIDING_MOVES
    for caption, before, position in sheet.shown_positions(puzzle, moves, MAX_POSITIONS):
        old, new = puzzle.view.scene(before), puzzle.view.scene(position)
        if glides and isinstance(old, Scene) and isinstance(new, Scene) and old != new:
            yield from ((caption, _interpolated(old, new, part), GLIDE_MS) for part in GLIDE)
        yield caption, as_scene(new, old), HOLD_MS if glides else QUICK_MS


def _interpolated(old: Scene, new: Scene, part: float) -> Scene:
    """A frame between two scenes. A piece at a new place glides from a like piece's old place."""
    still = set(old.pieces).intersection(new.pieces)
    gone = [piece for piece in old.pieces if piece not in still]
    moving = []
    for shape, x, y in (piece for piece in new.pieces if piece not in still):
        alike = (piece for piece in gone if piece.shape == shape)
        outlined = (piece for piece in gone if piece.shape.outline == shape.outline)
        was = next(chain(alike, outlined), Placed(shape, x, y))
        gone = [piece for piece in gone if piece != was]
        moving.append(Placed(was.shape, was.x + part * (x - was.x), was.y + part * (y - was.y)))
    return new._replace(pieces=(*(p for p in new.pieces if p in still), *moving))
