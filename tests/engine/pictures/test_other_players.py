"""Another player is drawn with what it holds, both from a frame and from a live world."""

import numpy as np
from msgspec.structs import replace

from gladiator_engine.pictures.frames import picture_of
from gladiator_engine.pictures.worlds import WorldCamera
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options


def test_an_archer_is_seen_drawing_its_bow_and_an_ally_looks_different():
    series = Run(plan_evaluation("rusher", Options(versus=["archer"], seed=1)), explain=True).series
    series.advance(ticks=22)
    frame, stage = series.frame(), series.scenario.stage
    (archer,) = frame.mobs
    assert (archer.held, archer.marks) == ("bow", ("drawing",))

    def picture(*mobs):
        return picture_of(stage, replace(frame, mobs=mobs), "first", 320, 240)

    live = WorldCamera(stage, 320, 240).picture(series.game.world)
    assert np.array_equal(picture(archer), live)
    assert not np.array_equal(picture(), live)
    for change in ({"held": "air"}, {"marks": ()}, {"marks": ("drawing", "ally")}):
        assert not np.array_equal(picture(replace(archer, **change)), live)
