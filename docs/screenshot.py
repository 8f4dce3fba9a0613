"""Takes the README's screenshot of a real run: python -m docs.screenshot

Textual's own SVG loads a font from the web and leaves gaps between blocks, so this draws those as shapes.
"""

import asyncio
import tempfile
from collections import defaultdict
from html import escape
from pathlib import Path

from gladiator_engine.fights.frames import Frame
from gladiator_engine.live.worker import Worker
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options
from gladiator_tui.monitor.app import Monitor
from gladiator_tui.monitor.drawing.scene import BRAILLE, DOT_BITS

COLUMNS, ROWS, WIDTH, HEIGHT = 124, 38, 8, 16
BOT, FIGHTS = "champion", 602  # the next fight is against a creeper
SHAPES = {  # as paths from a cell's top left corner
    "█": "h8v16h-8z", "▀": "h8v8h-8z", "▄": "m0 8h8v8h-8z", "▇": "m0 2h8v13h-8z", "▏": "m0 2h1v13h-1z",
    "─": "m0 8h8v1h-8z", "━": "m0 7h8v3h-8z", "╸": "m0 7h4v3h-4z", "│": "m4 0h1v16h-1z",
    "┤": "m4 0h1v16h-1v-7h-4v-1h4z", "┊": "m4 2h1v3h-1zm0 8h1v3h-1z",
    "╭": "m4 16v-4q0-4 4-4v1q-3 0-3 3v4z", "╮": "m0 8q5 0 5 4v4h-1v-4q0-3-4-3z",
    "╰": "m4 0v5q0 4 4 4v-1q-3 0-3-3v-5z", "╯": "m0 9q5 0 5-4v-5h-1v5q0 3-4 3z",
}  # fmt: skip


def is_worth_showing(frame: Frame | None) -> bool:
    return bool(frame and frame.tick > 20 and frame.projectiles and 4 < frame.mobs[0].life < 20)


def svg_of(app: Monitor) -> str:
    grounds, blocks, shapes = (defaultdict[str, str](str) for _ in range(3))  # paths, by colour
    texts = []
    for row, strip in enumerate(app.screen._compositor.render_strips()):
        x, y = 0, row * HEIGHT
        for text, style, _ in strip.simplify():
            assert style and style.color and style.bgcolor
            ink, width = style.color.get_truecolor().hex, WIDTH * len(text)
            grounds[style.bgcolor.get_truecolor().hex] += f"M{x} {y}h{width}v{HEIGHT}h-{width}z"
            letters = {}
            for left, character in zip(range(x, x + width, WIDTH), text, strict=True):
                if character in SHAPES:
                    (blocks if character in "█▀▄" else shapes)[ink] += f"M{left} {y}{SHAPES[character]}"
                elif (dots := ord(character) - BRAILLE) in range(256):
                    on = [(j, i) for i, bits in enumerate(DOT_BITS) for j in (0, 1) if dots & bits[j]]
                    shapes[ink] += "".join(f"M{left + 1 + 4 * j} {y + 1 + 4 * i}h2v2h-2z" for j, i in on)
                elif character != " ":
                    letters[left] = character
            weight = ' font-weight="bold"' * bool(style.bold)
            spans = "".join(f'<tspan x="{left}">{escape(letter)}</tspan>' for left, letter in letters.items())
            texts += [f'<text y="{y + 12.5}" fill="{ink}"{weight}>{spans}</text>'] * bool(letters)
            x += width
    crisp = (*grounds.items(), *blocks.items())
    width, height = COLUMNS * WIDTH + 24, ROWS * HEIGHT + 24
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-12 -12 {width} {height}" font-size="13"',
            """ font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace">""",
            f'<rect x="-12" y="-12" width="{width}" height="{height}" rx="10" fill="#14161c"/>',
            *(f'<path shape-rendering="crispEdges" fill="{ink}" d="{d}"/>' for ink, d in crisp),
            *(f'<path fill="{ink}" d="{d}"/>' for ink, d in shapes.items()),
            *texts,
            "</svg>\n",
        ]
    )


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = Run.create(plan_training(BOT, Options(seed=1)), Path(folder), explain=True)
        while run.series.fights_done < FIGHTS:
            run.advance(fights=FIGHTS - run.series.fights_done)
        app = Monitor(Worker(run, speed=1, shown=True))
        async with app.run_test(size=(COLUMNS, ROWS)):
            while not is_worth_showing(app.main.snapshot.frame):
                await asyncio.sleep(0.02)
            Path(__file__).with_suffix(".svg").write_text(svg_of(app), "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
