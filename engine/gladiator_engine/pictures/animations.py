"""A fight as an animated GIF, a picture for each tick."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image

from gladiator_engine.bots.definition import Bot
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.frames import Frame
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.game.stage import Stage
from gladiator_engine.paths import user_path
from gladiator_engine.pictures.camera import view_named
from gladiator_engine.pictures.captions import COLOURS, ValuesPanel, draw_status
from gladiator_engine.pictures.frames import picture_of
from gladiator_engine.runs.run import Run

SECONDS, WIDTH, HEIGHT = 30.0, 640, 360
SMALLEST_SIDE, LARGEST_SIDE = 16, 4096
MAX_PIXELS = 1 << 30  # in all its pictures, each of which takes a byte of memory
MAX_SECONDS = 3600
_LAST_PICTURE_MS = 1000
_SAMPLES = 16  # pictures from which the colours are chosen


@dataclass(frozen=True)
class Format:
    view: str = "first"
    width: int = WIDTH
    height: int = HEIGHT
    seconds: float = SECONDS  # a longer fight is cut off
    values: bool = False  # adds the Q-values on the right

    def __post_init__(self) -> None:
        view_named(self.view)
        for side in (self.width, self.height):
            if not (isinstance(side, int | np.integer) and SMALLEST_SIDE <= side <= LARGEST_SIDE):
                raise GladiatorError(
                    f"A width or height must be from {SMALLEST_SIDE} to {LARGEST_SIDE} pixels, not {side!r}."
                )
        longest = min(MAX_SECONDS, MAX_PIXELS // (self.width * self.height * TICKS_PER_SECOND))
        if not (isinstance(self.seconds, int | float | np.number) and self.seconds > 0):
            raise GladiatorError(f"seconds must be a number above 0, not {self.seconds!r}.")
        if self.seconds > longest:
            raise GladiatorError(
                f"At {self.width} × {self.height}, an animation may last {longest} seconds. "
                "Ask for fewer seconds, or a smaller size."
            )

    def cut(self, frames: Iterable[Frame]) -> list[Frame]:
        return list(islice(frames, max(1, round(self.seconds * TICKS_PER_SECOND))))


def gif_path(name: str | os.PathLike[str]) -> Path:
    """Only a GIF is ever replaced, so a slip cannot cost a policy."""
    if (path := user_path(name)).suffix.casefold() != ".gif":
        raise GladiatorError(f"An animation is a GIF, so its name must end in .gif, unlike {path}.")
    return path


def next_fight(run: Run) -> Iterator[Frame]:
    """A frame for each tick. The run must explain itself."""
    ended = False
    while not ended:
        ended = len(run.advance(ticks=1, fights=1)) > 0
        if frame := run.series.frame():
            yield frame


def gif_of(
    stage: Stage,
    frames: Sequence[Frame],
    bot: Bot,
    form: Format,
    progress: Callable[[int], None] = lambda done: None,
) -> bytes:
    panel = ValuesPanel(bot, form.height) if form.values else None

    def picture(frame: Frame) -> Image.Image:
        image = Image.fromarray(picture_of(stage, frame, form.view, form.width, form.height))
        draw_status(image, frame)
        return panel.beside(image, frame) if panel else image

    def pictures() -> Iterator[Image.Image]:
        for done, frame in enumerate(frames):
            progress(done)
            yield picture(frame).quantize(palette=palette, dither=Image.Dither.NONE)

    palette = _palette_of([picture(frame) for frame in frames[:: max(1, len(frames) // _SAMPLES)]])
    durations = [1000 // TICKS_PER_SECOND] * (len(frames) - 1) + [_LAST_PICTURE_MS]
    file, rest = io.BytesIO(), pictures()
    next(rest).save(
        file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False
    )
    return file.getvalue()


def _palette_of(samples: Sequence[Image.Image]) -> Image.Image:
    """One for the whole animation, so that colours do not flicker. A small mob counts as much as a wall."""
    codes = np.concatenate([np.asarray(one.convert("RGBX"))[::2, ::2].view("<u4").ravel() for one in samples])
    distinct = np.unique(codes & 0xFFFCFCFC).astype("<u4").view(np.uint8).reshape(1, -1, 4)[..., :3]
    chosen = Image.fromarray(distinct).quantize(256 - len(COLOURS), Image.Quantize.MAXCOVERAGE)
    chosen.putpalette([*(part for colour in COLOURS for part in colour), *(chosen.getpalette() or ())])
    return chosen
