"""The studies' scripts, as they ran."""

from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.files import load_bot
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game import controls as bits
from gladiator_engine.game.outcomes import DEATH, SELF_DESTRUCT
from gladiator_engine.game.rules import BLAST, RULE_SETS
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_engine.studies import scripts
from gladiator_engine.studies.experiments import MOBS, as_run
from gladiator_engine.studies.published import DUELS


def series(bot, mission="duel", rules="1.8", mobs="zombie", **options):
    scenario = build_scenario(find_mission(mission), rules=rules, mobs=mobs)
    return Series(
        SimulatedGame(scenario), TabularAgent(Policy.untrained(bot), learning=bot.learns), 1, **options
    )


def test_gladiator_2017_summons_at_a_decision_and_sleeps_through_it():
    playing, log = series(load_bot("gladiator-2017"), "arena", explain=True), []
    while len(log) < 3000:
        playing.advance(decisions=1)
        if playing.in_fight:
            log.append(
                (int(playing.game.seen.tick), int(playing.fighter.controls.sent), playing.frame().decision)
            )
    summons = [(now, then) for now, then in pairwise(log) if now[1] & bits.SUMMON and then[0] > now[0]]
    assert len(summons) > 10
    for (tick, sent, decision), (next_tick, _, following) in summons:
        assert next_tick - tick in (24, 25) and not sent & bits.TURN
        assert decision.bins[-1] == 0 and following.reward["further"] == 10 * following.bins[-1]
    assert not any(sent & (bits.ATTACK_UP | bits.PITCH) for _, sent, _ in log)
    late = [(now[2], then[2]) for now, then in pairwise(log) if then[2].number > 1]
    assert all(then.reward["late_injury"] == -8 * now.bins[0] * now.bins[5] for now, then in late)


def test_gladiator_2017_starts_and_ends_where_the_study_did():
    kills = np.mean([as_run()["gladiator-2017"](seed)["kills"].mean(axis=1) for seed in range(6)], axis=0)
    assert kills[0] == approx(1.9, abs=0.8) and kills[-1] == approx(11.5, rel=0.5)  # seeds differ widely


def test_dumb_leaves_a_strafe_in_force():
    playing, both = series(scripts.dumb(against_spiders=False)), 0
    for _ in range(200):
        playing.advance(decisions=1)
        sent = playing.fighter.controls.sent
        assert bool(sent & bits.MOVE) != bool(sent & bits.STRAFE) or not playing.in_fight
        both += (
            playing.game.world.players[0].client.strafe * playing.game.world.players[0].client.forward != 0
        )
    assert both > 20


def test_full_draws_take_about_as_long_as_the_studys_best_bot():
    seconds = as_run()["full draws"](1)["ticks"].mean(axis=0) / 20
    assert (abs(seconds - [DUELS["general"][mob].seconds for mob in MOBS]) <= 1.5).sum() >= 9


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_fight_outlasts_the_report_of_a_creepers_blast(rules):
    fights = series(load_bot("dumb"), rules=rules, mobs="creeper").run(500)
    blown_up = fights[np.isin(fights["outcome"], (SELF_DESTRUCT, DEATH))]
    assert (blown_up["damage_by"][:, BLAST] > 0).mean() > 0.5
    assert (20 - blown_up["health"]) == approx(blown_up["damage_taken"], abs=1e-4)
