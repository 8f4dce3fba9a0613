"""The comparisons, on made-up fights whose answers are known."""

import numpy as np
from pytest import approx

from engine.fights.results import Result
from engine.game.outcomes import TIMEOUT
from engine.studies.experiments import ARENA_BOTS, MOBS
from engine.studies.findings import judge_as_reported, judge_as_run
from engine.studies.published import ARENA, DUELS

SEEDS = 21
SPREAD = np.linspace(-1, 1, SEEDS)[:, None, None]


def fights(rows, columns, **values):
    made = np.zeros((SEEDS, rows, columns), Result.dtype)
    for name, value in values.items():
        made[name] = np.rint(value) if made.dtype[name].kind == "i" else value
    return made


def duels(bot, health=0.0, seconds=0.0):
    """Means that lie evenly within 1 of the published ones, moved by the given amounts."""
    published = np.array([DUELS[bot][mob][:2] for mob in MOBS]).T
    return fights(10, 12, health=published[0] + health + SPREAD, ticks=20 * (published[1] + seconds + SPREAD))


def as_run(actions=0, health=0.0, seconds=0.0):
    kills, decisions = (np.array(ARENA[name])[:, None] for name in ("kills", "decisions"))
    played = {
        "gladiator-2017": fights(
            10, 50, kills=kills + 2 * SPREAD, decisions=decisions + actions + 100 * SPREAD
        ),
        "dumb": duels("dumb", health, seconds),
        "full draws": duels("general", 0, seconds),
    }
    return {one.name: (one.agreeing, one.out_of, one.met) for one in judge_as_run(played).targets}


def test_fights_like_the_published_ones_meet_every_target():
    assert list(as_run(actions=85, health=0.9, seconds=-0.9).values()) == [
        (10, 10, True),
        (10, 10, True),
        (12, 12, True),
        (8, 8, True),
        (12, 12, True),
    ]


def test_each_target_has_its_own_margin():
    assert as_run(actions=95)["arena decisions"] == (0, 10, False)
    assert as_run(health=-0.97)["dumb health"] == (0, 12, False)
    assert [as_run(seconds=1.4)[name][2] for name in ("dumb seconds", "full-draw seconds")] == [False, True]
    assert not as_run(seconds=1.6)["full-draw seconds"][2]


def test_timeouts_count_as_unfinished():
    played = {"gladiator-2017": fights(10, 50), "dumb": duels("dumb"), "full draws": duels("general")}
    played["dumb"]["outcome"][:, :3] = TIMEOUT
    assert judge_as_run(played).dumb["wolf"]["unfinished"].mean == 3


def test_an_answer_falls_either_way_or_is_unclear():
    played = {bot: fights(1, 50, kills=kills) for bot, kills in zip(ARENA_BOTS, (5, 9, 1, 5), strict=True)}
    played["gladiator"] = fights(10, 50, kills=np.arange(-4, 6)[:, None] + 3 * SPREAD)
    played |= {
        "general": fights(10, 12, health=19 + SPREAD, ticks=100),
        "specialist": fights(10, 12, health=19, ticks=80),
        "dumb": fights(10, 12, health=15, ticks=90),
    }
    answers = {(one.bot, one.rival, one.measure): one for one in judge_as_reported(played).answers}
    assert [one.beats for one in answers.values()] == [
        *("no", "yes", "unclear"),
        *("yes", "no", "yes", "yes", "unclear", "no"),
    ]
    difference = answers["general", "dumb", "health"].difference
    assert (difference.low, difference.high) == approx((4 - 0.2824, 4 + 0.2824), abs=1e-3)  # t = 2.086

    played |= {"general-long": played["specialist"], "specialist-long": played["dumb"]}
    assert [(one.after_fights, one.beats) for one in judge_as_reported(played).answers[-2:]] == [
        (120_000, "yes")
    ] * 2
