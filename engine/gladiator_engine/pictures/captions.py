"""What an animation writes on and beside its pictures: health, kills and Q-values."""

from functools import cache

from PIL import Image, ImageDraw, ImageFont

from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.layout import layout_of
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.frames import Decision, Frame

COLOURS = _BACK, _TEXT, _DIM, _BAR, _CHOSEN, _HEALTH = (
    (24, 24, 32),
    (240, 240, 240),
    (160, 164, 176),
    (64, 88, 128),
    (248, 184, 48),
    (224, 56, 48),
)
_SMALLEST_TEXT = 8  # pixels
_LINE = 1.4  # times the size of the text


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def draw_status(image: Image.Image, frame: Frame) -> None:
    if (size := min(image.height, image.width) // 22) < _SMALLEST_TEXT:
        return
    pen, left, bottom = ImageDraw.Draw(image), size, image.height - size
    pen.rectangle((left - 2, bottom - size // 2 - 2, left + 8 * size + 2, bottom + 2), _BACK)
    if (share := frame.player.life / frame.player.full_life) > 0:
        pen.rectangle((left, bottom - size // 2, left + 8 * size * share, bottom), _HEALTH)
    words = f"Kills: {frame.kills}   {(frame.outcome or '').replace('_', ' ')}"
    pen.text((left, bottom - size), words, _TEXT, _font(size), "ls", stroke_width=1, stroke_fill=_BACK)


class ValuesPanel:
    """A bar for each action of each table, with the chosen one lit."""

    def __init__(self, bot: Bot, height: int) -> None:
        if bot.agent and not bot.agent.has_values:
            raise GladiatorError(f"{bot.name} has no Q-values to show: that takes a `values` method.")
        layout = layout_of(bot)
        lines = 1 + sum(1.3 + len(table.actions) for table in layout.tables)
        self._layout, self._height = layout, height
        self._is_network = bot.is_network
        self._size = min(max(_SMALLEST_TEXT, height // 24), int(height / lines / _LINE))
        if self._size < _SMALLEST_TEXT:
            least = int(lines * _LINE * _SMALLEST_TEXT) + 1
            raise GladiatorError(f"This bot's Q-values need a height of at least {least} pixels.")
        self._decision: Decision | None = None
        self._panel = self._drawn(None)

    def beside(self, image: Image.Image, frame: Frame) -> Image.Image:
        if frame.decision != self._decision:
            self._decision, self._panel = frame.decision, self._drawn(frame.decision)
        both = Image.new("RGB", (image.width + self._panel.width, self._height))
        both.paste(image)
        both.paste(self._panel, (image.width, 0))
        return both

    def _drawn(self, decision: Decision | None) -> Image.Image:
        size, font = self._size, _font(self._size)
        panel = Image.new("RGB", (18 * size, self._height), _BACK)
        pen, y = ImageDraw.Draw(panel), 0.0
        title = "Preferences" if self._is_network else "Q-values"
        for table, choice in zip(self._layout.tables, decision.choices if decision else (), strict=False):
            y += 1.3 * _LINE * size
            pen.text((size, y), f"{title}: {table.name}"[:30], _TEXT, font, "ls")
            values = choice.shares if self._is_network else choice.values
            least, most = (0, 1) if self._is_network else (min(values), max(values))
            for action, (name, value) in enumerate(zip(table.actions, values, strict=True)):
                y += _LINE * size
                chosen, share = action == choice.action, (value - least) / (most - least or 1)
                bar = 9.5 * size, y - 0.7 * size, (9.7 + 4 * share) * size, y
                if choice.allowed[action]:
                    pen.rectangle(bar, _CHOSEN if chosen else _BAR)
                pen.text((size, y), name[:16], _CHOSEN if chosen else _DIM, font, "ls")
                number = f"{value:.1f}" if abs(value) < 1000 else f"{value:.0f}"
                number = f"{value:.0%}" if self._is_network else number
                pen.text((17.3 * size, y), number, _CHOSEN if chosen else _DIM, font, "rs")
        return panel
