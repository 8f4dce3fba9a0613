"""The comparisons, on made-up fights whose answers are known."""

import json

import numpy as np
from msgspec.structs import astuple
from pytest import approx

from benchmarks.fidelity.cases import OWN_COPY
from gladiator_engine.fights.results import Result
from gladiator_engine.game.outcomes import TIMEOUT
from gladiator_engine.studies import measured
from gladiator_engine.studies.experiments import ARENA_BOTS, MOBS
from gladiator_engine.studies.findings import findings_as_reported, findings_as_run
from gladiator_engine.studies.published import DUELS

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


def test_our_figures_stand_beside_the_studys_and_the_games():
    kills = np.arange(10)[:, None] + 10 + 10 * SPREAD
    played = {"gladiator-2017": fights(10, 50, kills=kills), "dumb": duels("dumb", health=-2)}
    found = findings_as_run(played | {"full draws": duels("general", seconds=1)})
    assert astuple(found.arena["kills"][9]) == (19, 10, 28, 11.5, measured.ARENA["kills"][9])
    assert astuple(found.dumb["zombie"]["health"]) == approx(
        (18, 17.05, 18.95, 20, measured.DUMB["zombie"]["health"])
    )
    assert astuple(found.full_draws["wolf"]["seconds"])[::3] == (4.3, 3.3)
    assert found.full_draws["wolf"]["seconds"].game is found.arena["reward"][0].game is None


def test_the_games_figures_are_those_that_were_measured():
    learning, scenarios = (
        json.loads((OWN_COPY / "combat" / f"{n}.json").read_bytes()) for n in ("learning", "duels")
    )
    assert len(learning["kills"]) == measured.ARENA_SEEDS
    for measure, means in measured.ARENA.items():
        assert means == approx(np.mean(learning[measure], axis=0), rel=0.003)
    for bot, by_mob in (("random", measured.DUMB), ("draws", measured.FULL_DRAWS)):
        for mob, means in by_mob.items():
            figures = scenarios["scenarios"][f"duels-{bot}-{mob}"]["game"]["1.8"]["figures"]
            assert means == approx(
                {"health": figures["health"][1], "seconds": figures["ticks"][1] / 20}, abs=0.0051
            )


def test_timeouts_count_as_unfinished():
    played = {"gladiator-2017": fights(10, 50), "dumb": duels("dumb"), "full draws": duels("general")}
    played["dumb"]["outcome"][:, :3] = TIMEOUT
    assert findings_as_run(played).dumb["wolf"]["unfinished"].mean == 3


def test_an_answer_falls_either_way_or_is_unclear():
    played = {bot: fights(1, 50, kills=kills) for bot, kills in zip(ARENA_BOTS, (5, 9, 1, 5), strict=True)}
    played["gladiator"] = fights(10, 50, kills=np.arange(-4, 6)[:, None] + 3 * SPREAD)
    played |= {
        "general": fights(10, 12, health=19 + SPREAD, ticks=100),
        "specialist": fights(10, 12, health=19, ticks=80),
        "dumb": fights(10, 12, health=15, ticks=90),
    }
    answers = {(one.bot, one.rival, one.measure): one for one in findings_as_reported(played).answers}
    assert [one.beats for one in answers.values()] == [
        *("no", "yes", "unclear"),
        *("yes", "no", "yes", "yes", "unclear", "no"),
    ]
    difference = answers["general", "dumb", "health"].difference
    assert (difference.low, difference.high) == approx((4 - 0.2824, 4 + 0.2824), abs=1e-3)  # t = 2.086

    played |= {"general-long": played["specialist"], "specialist-long": played["dumb"]}
    assert [(one.after_fights, one.beats) for one in findings_as_reported(played).answers[-2:]] == [
        (120_000, "yes")
    ] * 2
