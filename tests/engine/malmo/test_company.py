"""Bots that meet through Malmo's protocol, each in a game of its own. `gladiator serve` is those games."""

from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.outcomes import DEATH, WIN
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.addresses import Address, MalmoSettings
from gladiator_engine.missions.files import find_mission
from gladiator_engine.runs.games import series_for
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.setup import Options
from tests.malmo_support import OFFICIAL_PYTHON, entity, make_mission, needs_official, serving, with_agents

IDLE = '[learner]\nrule = "none"\n[features]\nhealth = {}\n[tables.only.actions]\nstand = {}\nwait = {}\n'


@pytest.fixture
def idle(tmp_path):
    (tmp_path / "idle.toml").write_text(IDLE)
    return str(tmp_path / "idle.toml")


@contextmanager
def meeting(addresses, bot, python=None, **options):
    game = MalmoSettings.parse(",".join(map(str, addresses)), python)
    series = series_for(plan_evaluation(bot, Options(seed=1, **options)), game, False, None)
    series.game.speed = 12
    with closing(series.game):
        yield series


@pytest.mark.parametrize("python", [None, pytest.param(OFFICIAL_PYTHON, marks=needs_official, id="official")])
def test_whoever_strikes_wins_from_either_role(python, idle):
    with serving(agents=2) as server:
        for bot, other, outcome in (("rusher", idle, WIN), (idle, "rusher", DEATH)):
            with meeting(server.addresses, bot, python, versus=[other]) as series:
                results = series.run(2)
                assert results["outcome"].tolist() == [outcome] * 2 and series.game.broken_off == 0
                assert series.others[0].frame().outcome == ("death" if outcome == WIN else "win")


def test_allies_see_each_other_and_beat_a_mob(tmp_path, idle):
    mission = with_agents(make_mission(entity("Zombie", 0.5, 4, 8)), 'x="-6.5" y="4" z="-9.5"')
    (tmp_path / "two.xml").write_text(mission.xml)
    (tmp_path / "two.toml").write_text("teams = [1, 1]")
    options = {"mission": str(tmp_path / "two.xml"), "versus": [idle]}
    with serving(agents=2) as server, meeting(server.addresses, "rusher", **options) as series:
        assert series.run(1)["outcome"].tolist() == [WIN]
        assert [mob.marks for mob in series.frame().mobs if mob.key == "player"] == [("ally",)]


def test_both_roles_start_where_a_varied_fight_puts_them(tmp_path, idle):
    (tmp_path / "two.xml").write_text(find_mission("pit").xml.replace("60000", "300"))
    (tmp_path / "two.toml").write_text('[vary]\nstart = true\npillars = 6\narrows = "1-20"')
    options = {"mission": str(tmp_path / "two.xml"), "versus": [idle]}
    simulated = series_for(plan_evaluation(idle, Options(seed=1, **options)), None, False, None)
    with serving(agents=2) as server, meeting(server.addresses, idle, **options) as series:
        for _ in range(2):
            series.run(1), simulated.run(1)
            for ours, theirs in zip((series, *series.others), (simulated, *simulated.others), strict=True):
                one, other = (
                    [at.x, at.z, at.arrows, *at.clearance] for at in (ours.game.seen, theirs.game.seen)
                )
                assert one == pytest.approx(other)


def test_no_game_stays_reserved_when_another_is_busy():
    with serving(agents=2) as server, meeting(server.addresses, "rusher", mission="pit") as series:
        first, second = server.addresses
        assert wire.ask(second, f"{wire.RESERVE}{wire.VERSION}:60000:other", 5) == wire.OK
        series.game.client.timeouts = replace(series.game.client.timeouts, busy=0.1)
        with pytest.raises(GladiatorError, match="or one of the others has been busy"):
            series.run(1)
        assert wire.ask(first, wire.CANCEL, 5).startswith(wire.ERROR)
        assert wire.ask(second, wire.CANCEL, 5) == wire.OK


def test_each_agent_needs_an_address():
    roles = MalmoSettings.parse("box:1, 2,other", listen="me:20").roles()
    assert [one.address for one in roles] == [Address("box", 1), Address("box", 2), Address("other", 10000)]
    assert [one.listen.port for one in roles] == [20, 24, 28]
    with pytest.raises(GladiatorError, match="twice"):
        MalmoSettings.parse("box:1,1")
    for ports, mission, cause in (([1], "pit", r"--malmo 127\.0\.0\.1:1,2"), ([1, 2], "duel", "one address")):
        with pytest.raises(GladiatorError, match=cause), meeting(ports, "rusher", mission=mission):
            pass


def test_a_fight_that_one_role_leaves_is_broken_off_and_the_next_is_played(idle):
    with serving(agents=2) as server, meeting(server.addresses, "rusher", versus=[idle]) as series:
        game = series.game
        game.client.timeouts = replace(game.client.timeouts, warning=1, retry=0.1)
        while game.seen.tick < 5:
            series.advance(ticks=1)
        game.clients[1].link.send(["quit"])
        assert series.run(1)["outcome"].tolist() == [WIN] and game.broken_off > 0
