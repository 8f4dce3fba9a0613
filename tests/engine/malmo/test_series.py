"""A bot against a game on real sockets, by both routes."""

import math
import socket
import socketserver
import sys
import threading
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.files import load_bot, with_settings
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.outcomes import DEATH, TIMEOUT
from gladiator_engine.game.rules import POISONED
from gladiator_engine.game.species import mob_kind
from gladiator_engine.game.stage import Placement
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.addresses import SPEED_WARNING, MalmoSettings
from gladiator_engine.malmo.client.client import Timeouts
from gladiator_engine.malmo.client.version import rules_of
from gladiator_engine.malmo.game import MalmoGame, _answer
from gladiator_engine.malmo.server.session import Session
from gladiator_engine.missions.files import MissionFiles, find_mission
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_engine.sim.effects import add_effect
from tests.malmo_support import (
    OFFICIAL_PYTHON,
    entity,
    make_mission,
    needs_official,
    said,
    serving,
    wait_until,
)

SHORT = make_mission(entity("Zombie", 0.5, 4, 15), ending='<ServerQuitFromTimeUp timeLimitMs="1500"/>')


@pytest.fixture(params=["direct", pytest.param("official", marks=needs_official)])
def python(request):
    return OFFICIAL_PYTHON if request.param == "official" else None


@contextmanager
def series_at(port, python=None, bot="charge", mission=SHORT, listen=None, speed=25, **options):
    game, policy = MalmoSettings.parse(f"127.0.0.1:{port}", python, listen), Policy.untrained(load_bot(bot))
    scenario = build_scenario(mission, **options)
    series = Series(MalmoGame(scenario, game, mission), TabularAgent(policy, learning=True), 1)
    series.game.speed, series.game.client.timeouts = (
        speed,
        Timeouts(warning=0.5, silence=1.5, ending=0.5, retry=0.1),
    )
    _answer.prepare()
    with closing(series.game):
        yield series


def play_until(series, condition):
    results = []

    def step():
        while True:
            results.extend(series.advance())
            if condition() or not series.in_fight or series.game.problem:
                return condition()

    wait_until(step, 20)
    return results


def play(series, fights):
    return play_until(series, lambda last=series.fights_done + fights: series.fights_done == last)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def mock_game(reply):
    """A control port that answers each request with `reply(line)`, and does nothing else."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            if line := self.rfile.readline().decode():
                self.wfile.write(wire.framed(reply(line).encode()))

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as game:
        threading.Thread(target=game.serve_forever, args=(0.01,), daemon=True).start()
        yield game.server_address[1]
        game.shutdown()


def test_a_bot_learns_through_the_port(python):
    with (
        serving() as server,
        series_at(
            server.address.port, python, "general", find_mission("duel"), mobs="zombie,spider"
        ) as series,
    ):
        results = play(series, 2)
        assert [series.mob_keys[one["mob"]] for one in results] == ["zombie", "spider"]
        assert all(
            one["damage_dealt"] > 0 and one["decisions"] == math.ceil((one["ticks"] - 1) / 4)
            for one in results
        )
        assert series.agent.policy.values(0).any() and series.frame().outcome
    assert "ignored" not in said(server.log) and "refused" not in said(server.log)


def test_mobs_are_replaced_until_the_player_dies(python):
    with (
        serving() as server,
        series_at(server.address.port, python, mission=find_mission("arena"), count=3, speed=50) as series,
    ):
        assert [one["outcome"] for one in play(series, 2)] == [DEATH, DEATH]


def test_each_fight_starts_clean_in_a_reused_world(python):
    with serving() as server, series_at(server.address.port, python) as series:
        assert [(one["outcome"], one["ticks"]) for one in play(series, 1)] == [(TIMEOUT, 30)]
        wait_until(lambda: not server.snapshot.running)
        left = server._ports[0].game._state
        left.summon(mob_kind("zombie"), Placement(30, 4, 30))
        add_effect(left.agents[0].creature, POISONED, 9990, 1)
        [result] = play(series, 1)
        assert "Mobs left" in said(server.log)
        assert (result["kills"], result["damage_taken"], len(series.frame().mobs)) == (0, 0, 1)


def test_closing_ends_the_mission_at_once(python):
    with serving() as server:
        with series_at(server.address.port, python, mission=find_mission("arena"), speed=1) as series:
            play_until(series, lambda: series.game.seen.tick > 2)
        wait_until(lambda: not server.snapshot.running, 2)
        assert series.fights_done == series.game.broken_off == 0 and "lost" not in said(server.log)


def test_a_restarted_game_costs_only_the_fight_in_progress(python):
    port = free_port()
    with series_at(port, python, speed=5) as series:
        with serving(port):
            play_until(series, lambda: series.game.seen.tick > 2)
        assert play_until(series, lambda: "out of reach" in (series.game.problem or "")) == []
        with serving(port):
            assert [one["fight"] for one in play(series, 1)] == [1]
            assert (series.game.problem, series.game.broken_off) == (None, 1)


def test_a_hung_game_is_reported_and_outlived(python, monkeypatch):
    with serving() as server, series_at(server.address.port, python, speed=5) as series:
        play_until(series, lambda: series.game.seen.tick > 2)
        thaw = threading.Event()
        monkeypatch.setattr(server, "_sleep_until", lambda moment: thaw.wait())
        assert play_until(series, lambda: "gone silent" in (series.game.problem or "")) == []
        assert play_until(series, lambda: "busy" in series.game.problem) == []
        monkeypatch.undo()
        thaw.set()
        assert [(one["fight"], one["ticks"]) for one in play(series, 1)] == [(1, 30)]


@pytest.mark.parametrize("shown", [False, True])
def test_a_death_is_paid_once_whether_or_not_an_observation_shows_it(python, shown, monkeypatch):
    def tick(session, ordinary=Session.tick):
        if session.ticks == 25:
            session.agent.creature.health = 0.0
        done = ordinary(session)
        return done if shown or session.agent.alive else done._replace(observation={}, ending=wire.DIED)

    monkeypatch.setattr(Session, "tick", tick)
    with serving() as server, series_at(server.address.port, python, "general", speed=5) as series:
        settings = [f"reward.{name}=0" for name in series.agent.bot.reward] + ["reward.death=-7"]
        series.retune(with_settings(series.agent.bot, settings))
        results = play(series, 2)
        assert [(one["outcome"], one["health"], one["reward"]) for one in results] == [(DEATH, 0, -7)] * 2
        assert series.game.broken_off == 0 and series.agent.policy.values(0).min() < 0


def test_a_game_that_stays_busy_is_given_up_on(python):
    with mock_game(lambda line: wire.BUSY) as port, series_at(port, python) as series:
        series.game.client.timeouts = replace(series.game.client.timeouts, busy=1)
        with pytest.raises(GladiatorError, match="busy for 1 s"):
            play(series, 1)


def test_nothing_listening_says_how_to_start_malmo(python):
    with series_at(free_port(), python) as series, pytest.raises(GladiatorError, match="launchClient"):
        series.advance()


def test_a_refusal_shows_the_games_own_reason(python):
    def reply(line):
        return "MALMOERRORcvc-complex-type.2.4.a: no good" if "<MissionInit" in line else wire.OK

    with (
        mock_game(reply) as port,
        series_at(port, python) as series,
        pytest.raises(GladiatorError, match="no good"),
    ):
        play(series, 1)


def test_a_call_back_that_never_comes_is_diagnosed(python):
    with mock_game(lambda line: wire.OK) as port, series_at(port, python) as series:
        play_until(series, lambda: series.game.problem)
        assert "has not called back" in series.game.problem


def test_the_games_version_is_adopted_and_only_its_interface_is_listened_on():
    requests = []

    def reply(line):
        requests.append(line)
        return (
            wire.OK if '"0.36.0"' in line else f"{wire.WRONG_VERSION} (Got 0.37.0, expected 0.36.0 - check)"
        )

    with mock_game(reply) as port, series_at(port) as series:
        play_until(series, lambda: series.game.problem)
        assert len(requests) == 2 and "called back to 127.0.0.1, ports" in series.game.problem


@needs_official
def test_a_package_of_another_version_is_explained():
    with mock_game(lambda line: f"{wire.WRONG_VERSION} (expected MALMO_REQUEST_CLIENT:0.37.0:)") as port:  # noqa: SIM117
        with (
            series_at(port, OFFICIAL_PYTHON) as series,
            pytest.raises(GladiatorError, match=r"Malmo 0\.37\.0"),
        ):
            play(series, 1)


def test_an_interpreter_without_the_package_is_explained():
    with mock_game(str) as port, series_at(port, sys.executable) as series:  # noqa: SIM117
        with pytest.raises(GladiatorError, match="cannot load the official package"):
            series.advance()


def test_listen_fixes_the_ports():
    first = 20000 + free_port() % 10000  # below the ports that the system hands out
    with serving() as server, series_at(server.address.port, listen=f"127.0.0.1:{first}") as series:
        play(series, 2)
        for port in range(first, first + 3):
            socket.create_connection(("127.0.0.1", port)).close()
        with series_at(server.address.port, listen=f"127.0.0.1:{first}") as second:  # noqa: SIM117
            with pytest.raises(GladiatorError, match="Cannot listen"):
                second.advance()


def test_an_armed_wolf_is_refused_since_it_would_be_calm():
    with pytest.raises(GladiatorError, match="wolf"), series_at(free_port(), mobs="wolf", armed=True):
        pass


@pytest.mark.parametrize("rules", ["1.8", "1.11.2"])
def test_a_server_names_its_rules_and_stays_free(rules):
    with serving(rules=rules) as server:
        assert rules_of(MalmoSettings(server.address)) == rules
        assert wire.ask(server.address, f"{wire.RESERVE}0.36.0:100:", 5) == wire.OK
    assert server.snapshot.missions == 0


@pytest.mark.parametrize(
    ("version", "rules"), [("0.22.0", "1.8"), ("0.30.0", "1.11.2"), ("0.37.0", "1.11.2")]
)
def test_malmos_version_gives_its_rules(version, rules):
    with mock_game(
        lambda line: f"{wire.WRONG_VERSION} (Got {line}, expected {wire.RESERVE}{version}:"
    ) as port:
        assert rules_of(MalmoSettings.parse(str(port))) == rules


def test_the_rules_of_an_absent_game_are_not_guessed():
    with pytest.raises(GladiatorError, match="launchClient"):
        rules_of(MalmoSettings.parse(str(free_port())))


@pytest.mark.parametrize(("speed", "warning"), [(1, None), (16, SPEED_WARNING), (0.5, SPEED_WARNING)])
def test_another_speed_comes_with_a_warning(speed, warning):
    with series_at(free_port(), speed=speed) as series:
        assert series.game.warning == warning


def test_each_varied_fight_has_its_own_room_and_equipment_in_the_game(python):
    toml = '[vary]\nstart = true\nsize = "11-15"\npillars = "1-3"\nlava = 1\ncount = "1-3"\narrows = "1-64"'
    wilds = find_mission("wilds")
    mission = MissionFiles("mine.xml", wilds.xml.replace("120000", "400"), toml)
    agent = TabularAgent(Policy.untrained(load_bot("charge")), learning=False)
    simulated = Series(SimulatedGame(build_scenario(mission)), agent, 1)
    with serving() as server, series_at(server.address.port, python, mission=mission) as series:
        for _ in range(3):
            simulated.advance(ticks=1)
            while not (series.match.in_fight and series.game.seen.tick):
                series.advance(ticks=1)
            ours, theirs = series.game.seen, simulated.game.seen
            assert (ours.arrows, *ours.clearance) == (theirs.arrows, *theirs.clearance)
            assert (ours.x, ours.z, ours.yaw) == pytest.approx((theirs.x, theirs.z, theirs.yaw))
            assert len(series.frame().mobs) == len(simulated.frame().mobs)
            assert series.frame().room == simulated.frame().room is not None
            simulated.run(1), play(series, 1)
