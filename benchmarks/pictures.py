"""The renderer, through each way in. The pillars stand on every fourth block of the duel's room."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import gymnasium

from benchmarks.environments import single_rate, vector_rate
from benchmarks.measuring import Figure, against_yardstick, gladiator, one_core, rate_of
from gladiator_engine.missions.files import find_mission
from gladiator_engine.pictures.frames import picture_of
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options

WORLDS = 16


def write_pillars(folder: Path) -> str:
    duel = find_mission("duel")
    start = plan_evaluation("random", Options(mission="duel")).setup.scenario().stage.start
    x0, y, z0 = int(start.x), int(start.y), int(start.z)
    pillars = "".join(
        f'<DrawCuboid x1="{x}" y1="{y}" z1="{z}" x2="{x}" y2="{y + 3}" z2="{z}" type="stone"/>'
        for x in range(x0 - 10, x0 + 11, 4)
        for z in range(z0 - 10, z0 + 11, 4)
    )
    (path := folder / "pillars.xml").write_text(duel.xml.replace("</DrawingD", f"{pillars}</DrawingD"))
    return str(path)


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        for name, mission in (("duel", "duel"), ("pillars", write_pillars(Path(folder)))):
            options = {"mission": mission, "mob": "zombie", "observation": "pixels"}
            rate = partial(single_rate, gymnasium.make("Gladiator/Duel-v0", **options))
            yield against_yardstick(f"64 × 64 pixels: {name}", rate, 0.08)
            rate = partial(vector_rate, "Gladiator/Duel-v0", WORLDS, **options)
            yield against_yardstick(f"64 × 64 pixels, {WORLDS} worlds: {name}", rate, 0.08)
        series = Run(plan_evaluation("champion", Options(mission="horde", seed=1)), explain=True).series
        series.advance(ticks=60)
        for size in ((120, 80), (640, 360)):
            draw = partial(picture_of, series.scenario.stage, series.frame(), "behind", *size)
            yield Figure("a frame of the horde, {} × {}".format(*size), 1000 / rate_of(draw), "ms")
        with one_core():
            fight = "champion", "--mission", "horde", "--seed", 1, "--seconds", 10
            _, seconds = gladiator("record", *fight, "--out", Path(folder) / "horde.gif")
        yield Figure("record: 10 seconds at 640 × 360", seconds, "s", at_most=10)
