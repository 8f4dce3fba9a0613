"""Fights with several players, through the public interface."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import gladiator_tui
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.recording import recorded_fight
from gladiator_engine.game.outcomes import DEATH, TIMEOUT, WIN
from gladiator_engine.missions.checking import check_mission, differences_in_minecraft
from gladiator_engine.missions.files import find_mission
from gladiator_engine.runs.plans import plan_evaluation, plan_training
from gladiator_engine.runs.pool import FIRST_RATING, MOST_SELVES, SelfPlayPool, elo_from
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.saved import read_run
from gladiator_engine.runs.setup import Options

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

LEARNER = """
import numpy as np
import gladiator_tui

class Learner(gladiator_tui.Agent):
    bot = "gladiator"
    observation = "state"

    def start(self):
        self.counts = np.ones(5)

    def act(self, observation):
        return int(self.rng.choice(5, p=self.counts / self.counts.sum()))

    def learn(self, step):
        self.counts[step.action] += step.reward > 10

    def state(self):
        return {"counts": self.counts}

    def restore(self, state):
        self.counts = state["counts"]
"""


def mission_for(folder: Path, players: int, toml: str, seconds: int = 60) -> str:
    """The pit, with that many players in two rows."""
    head, agent, _ = find_mission("pit").xml.replace("60000", f"{seconds}000").split("  <AgentSection")
    agents = [
        "<AgentSection"
        + agent.replace("Red", f"P{role}")
        .replace('x="12.5"', f'x="{8.5 + 3 * (role // 2)}"')
        .replace('z="18.5" yaw="180"', 'z="6.5" yaw="0"' if role % 2 else 'z="18.5" yaw="180"')
        for role in range(players)
    ]
    (folder / "many.xml").write_text(head + "".join(agents) + "</Mission>")
    (folder / "many.toml").write_text(toml)
    return str(folder / "many.xml")


def evaluation(bot, *versus, explain=False, **options):
    return Run(plan_evaluation(bot, Options(versus=versus, **{"seed": 1} | options)), explain=explain)


def outcomes_of(series, fights):
    """A row for each fight, and a column for each player."""
    rows = []
    for _ in range(fights):
        series.run(1)
        rows.append([int(side.fighter.memory.outcome) for side in (series, *series.others)])
    return np.array(rows)


@pytest.mark.parametrize(("rules", "jitter"), [("1.8", False), ("1.11.2", True)])
def test_a_bot_against_itself_wins_half_of_its_fights(rules, jitter):
    series = evaluation("rusher", "self", rules=rules, jitter=jitter).series
    won = lost = 0
    while series.fights_done < 20_000:
        own = series.advance(fights=min(4000, 20_000 - series.fights_done))["outcome"]
        other = series.others[0].match.results["outcome"][: len(own)]
        assert set(zip(own.tolist(), other.tolist(), strict=True)) <= {
            *((WIN, DEATH), (DEATH, WIN), (TIMEOUT, TIMEOUT))
        }
        won, lost = won + (own == WIN).sum(), lost + (other == WIN).sum()
    assert max(abs(won / 20_000 - 0.5), abs(lost / 20_000 - 0.5)) < 1.96 * math.sqrt(0.25 / 20_000)


def test_results_are_keyed_player_and_versus_brings_the_pit():
    rows = gladiator_tui.evaluate("rusher-perfect", versus="random", fights=20, seed=1)
    assert set(rows["mob"]) == {"player"} and set(rows["outcome"]) == {"win"}
    assert set(rows["kills"]) == {1} and rows["damage_dealt"].min() >= 20
    rows = gladiator_tui.evaluate("random", versus="rusher-perfect", fights=20, seed=1)
    assert set(rows["outcome"]) == {"death"} and set(rows["killed_by"]) == {"player"}


def test_of_eight_players_the_last_team_standing_wins(tmp_path):
    mission = mission_for(tmp_path, 8, "teams = ['a', 'b', 'A', 'b', 'a', 'b', 'a', 'b']")
    versus = ["random", "rusher-perfect"] * 3 + ["random"]
    outcomes = outcomes_of(evaluation("rusher-perfect", *versus, mission=mission, jitter=True).series, 10)
    assert (outcomes[:, 1::2] == DEATH).all() and (outcomes[:, ::2] == WIN).any(axis=1).all()


def test_allies_fight_the_mobs_and_never_aim_at_each_other(tmp_path):
    mission = mission_for(tmp_path, 3, "mobs = 'zombie'\ncount = 2")
    series, targets = evaluation("rusher", mission=mission, explain=True).series, set()
    while not len(results := series.advance(ticks=1)):
        for frame in (side.frame() for side in (series, *series.others)):
            targets |= set() if frame.target is None else {frame.mobs[frame.target].key}
            assert all(("ally" in mob.marks) == (mob.key == "player") for mob in frame.mobs if mob.life)
    assert targets == {"zombie"} and series.mob_keys == ["zombie"]
    assert (results["outcome"][0], results["kills"][0]) == (WIN, 2)


def test_a_fight_goes_on_after_the_first_player_has_died(tmp_path):
    mission = mission_for(tmp_path, 3, "")
    outcomes = outcomes_of(evaluation("random", "rusher", mission=mission).series, 20)
    assert (outcomes[:, 0] == DEATH).any() and ((outcomes == WIN).sum(axis=1) == 1).all()


@pytest.mark.parametrize("versus", ["archer-perfect", "agent.py"])
def test_a_replay_plays_both_sides_again(versus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("agent.py").write_text(LEARNER)
    series = evaluation("strafer", versus, explain=True, jitter=True).series
    results = series.run(3)
    series.advance(ticks=30)
    for index, result in enumerate(results):
        again = recorded_fight(series, results, index).series().run(1)[0]
        names = ["fight", "outcome", "ticks", "health", "damage_dealt", "damage_taken"]
        assert again[names] == result[names]


def train_in_parts(folder, bot, versus, parts, mission):
    options = Options(versus=versus, mission=mission, seed=3, jitter=True)
    for index, fights in enumerate(parts):
        code = bot if bot.endswith(".py") else None
        again = Options(versus=[name for name in versus if name.endswith(".py")])
        run = (
            Run.resume(folder, again, bot=code) if index else Run.create(plan_training(bot, options), folder)
        )
        with run:
            while run.fights_played < fights:
                run.advance(fights=fights - run.fights_played, ticks=7001)
    saved = read_run(folder)
    rows = np.concatenate(list(saved.log.parts()))[["fight", "outcome", "ticks", "reward"]]
    return rows.tolist(), saved.saved.policy.cells.tobytes(), run.ratings


@pytest.mark.parametrize(
    ("bot", "versus", "parts"),
    [
        ("gladiator", "self", (500, 523, 177)),
        ("gladiator", "strafer", (7, 13)),
        ("gladiator", "agent.py", (3, 4)),
        ("agent.py", "self", (30, 490, 40)),
    ],
)
def test_a_run_resumes_exactly(bot, versus, parts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("agent.py").write_text(LEARNER)
    mission = mission_for(tmp_path, 2, "scatter = 2", seconds=3 if bot.endswith(".py") else 10)
    whole = train_in_parts(tmp_path / "whole", bot, [versus], [sum(parts)], mission)
    assert whole == train_in_parts(tmp_path / "parts", bot, [versus], parts, mission)
    assert len(whole[2]) == (sum(parts) // 500 + 1 if versus == "self" else 0)


def test_a_run_keeps_its_opponent_but_never_its_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gladiator_tui.train("gladiator", versus="rusher", fights=50, seed=1)[0].save("first.policy")
    gladiator_tui.train("gladiator", versus="first.policy", fights=2, out="second")
    Path("first.policy").unlink()
    assert plan_evaluation("second", Options()).rivals[0].saved.policy.cells["visits"].any()

    Path("agent.py").write_text(LEARNER + "\nopen('ran', 'w').close()")
    gladiator_tui.train("gladiator", versus="agent.py", fights=1, out="third")
    Path("ran").unlink()
    for attempt in (lambda: Run.resume(Path("third")), lambda: gladiator_tui.evaluate("third")):
        with pytest.raises(GladiatorError, match=r"add --versus agent\.py"):
            attempt()
    assert not Path("ran").exists()


def test_another_opponent_on_resuming_is_logged(tmp_path):
    gladiator_tui.train("gladiator", versus="rusher", fights=5, out=tmp_path / "run")
    with Run.resume(tmp_path / "run", Options(versus=["Self"])) as run:
        run.advance(fights=1)
    assert [(one.fight, str(one)) for one in run.changes] == [(6, "versus=self")]
    assert read_run(tmp_path / "run").saved.setup.versus == ("self",)


def test_functions_play_both_sides():
    def charge(observation):
        return 0

    rows = gladiator_tui.evaluate(charge, bot="charge", versus=lambda seen: [0, 0], fights=2, seed=1)
    assert len(rows) == 2 and rows["damage_dealt"].min() > 0


def test_self_play_rates_a_learner_above_its_untrained_self():
    with Run(plan_training("gladiator", Options(mission="pit", seed=1))) as run:
        while run.fights_played < 1600:
            run.advance(fights=1600)
    assert "plays the other side too" in run.plan.notes[0]
    assert run.ratings[0].elo == FIRST_RATING and run.ratings[-1].elo > FIRST_RATING + 50


def test_the_pool_is_bounded_and_spans_the_whole_run():
    pool, saved = SelfPlayPool({}), gladiator_tui.load_policy("charge")._saved
    for fights in range(0, 100_000, 500):
        pool.add(replace(saved, fights=fights), 1000)
    kept = [one.rating.fights for one in SelfPlayPool(pool.members()).selves]
    assert len(kept) == MOST_SELVES and (kept[0], kept[-1]) == (0, 99_500) and np.diff(kept).max() < 20_000


def test_elo_follows_the_usual_scale():
    assert elo_from(50, 100, [1200]) == 1200
    assert elo_from(100_000, 110_000, [1000]) == pytest.approx(1400, abs=0.2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mission": "duel", "versus": "rusher"}, "has one agent"),
        ({"versus": ["rusher", "archer"]}, "give --versus once"),
        ({"versus": "rushr"}, "rusher"),
        ({"versus": "gladiator"}, "trained first"),
        ({"versus": "self", "count": 2}, "has no mobs"),
        ({"versus": "rusher", "versus_from": "rusher"}, r"for a \.py file"),
    ],
)
def test_options_that_cannot_be_obeyed_are_refused(options, message):
    with pytest.raises(GladiatorError, match=message):
        gladiator_tui.evaluate("rusher", fights=1, **options)


@pytest.mark.parametrize(
    ("players", "toml", "message"),
    [
        (2, "teams = [1]", "one entry for each agent"),
        (2, "scatter = 9", "level floor"),
        (3, "teams = [1, 1, 2]\nswap_places = true", "same size"),
        (9, "", "holds 8 agents"),
    ],
)
def test_a_mission_that_cannot_be_obeyed_is_refused(players, toml, message, tmp_path):
    with pytest.raises(GladiatorError, match=message):
        gladiator_tui.evaluate("rusher", fights=1, mission=mission_for(tmp_path, players, toml))


def test_every_agent_is_checked(tmp_path):
    pit = find_mission("pit")
    assert check_mission(pit) == [] and "will differ" in differences_in_minecraft(pit)[0]
    (tmp_path / "m.xml").write_text(pit.xml.replace('y="4" z="6.5"', 'y="3" z="6.5"'))
    [finding] = check_mission(find_mission(tmp_path / "m.xml"))
    assert "inside a block" in finding.text and 'z="6.5"' in pit.xml.splitlines()[finding.line - 1]


def test_the_plain_hurt_timer_slows_a_clicking_race(tmp_path):
    def ticks(toml):
        mission = mission_for(tmp_path, 2, toml)
        return gladiator_tui.evaluate("rusher-perfect", mission=mission, rules="1.8", fights=20)[
            "ticks"
        ].mean()

    assert ticks("plain_hurt_timer = true") > ticks("") + 20


def test_a_policy_from_python_is_never_taken_for_another_of_its_name(tmp_path):
    blank = gladiator_tui.train("champion", fights=1)[0]
    policy, _ = gladiator_tui.train("gladiator", versus=blank, fights=1, out=tmp_path)
    assert plan_evaluation(policy._saved, Options()).setup.versus == ("fencer",)
    shipped = gladiator_tui.load_policy("champion")._saved
    with Run.resume(tmp_path, Options(versus=[shipped])) as run:
        assert np.array_equal(run.series.others[0].agent.policy.cells, shipped.policy.cells)


def test_naming_its_code_again_gives_a_runs_opponent_what_it_had_learned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("agent.py").write_text(LEARNER)
    learned, _ = gladiator_tui.train("agent.py", fights=1, seed=1, mission="horde")
    gladiator_tui.train("gladiator", versus="agent.py", versus_from=learned, fights=1, out="run")
    [rival] = plan_evaluation("run", Options(versus=["agent.py"])).rivals
    assert rival.saved.policy.code and rival.saved.policy.arrays["counts"].sum() > 5
