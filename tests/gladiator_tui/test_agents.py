"""Agents that users write in Python, through the commands and the functions."""

import csv
import io
import re
import time
import zipfile
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gladiator_tui
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.live.demo import Demo
from gladiator_engine.live.following import Follower
from gladiator_engine.live.worker import Worker
from gladiator_engine.runs.plans import plan_evaluation, plan_training
from gladiator_engine.runs.policies import load_policy
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options
from gladiator_tui import Agent, GladiatorError, evaluate, train
from gladiator_tui.reports.groups import read_groups
from tests.malmo_support import serving

DOUBLE_Q = (Path(__file__).parents[2] / "examples/double_q.py").read_text()
pytestmark = pytest.mark.filterwarnings("ignore:(Recorder|Masked) has no state")

SHORT = ("--seed", 1, "--mission", "duel", "--mob", "zombie")


@pytest.fixture
def mine(tmp_path, monkeypatch, compiled):
    """Double Q-learning, which leaves a file behind whenever its code is run."""
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(DOUBLE_Q + "\nopen('ran', 'w').close()\n")
    return "mine.py"


class Recorder(Agent):
    settings = {"Rate": 0.5, "name": "Mixed", "layers": (8, 8), "greedy": False, "epsilon": 0.25}  # noqa: RUF012

    def start(self):
        self.steps = []

    def act(self, observation):
        return self.action_space.sample()

    def learn(self, step):
        self.steps.append(step)


@settings(max_examples=8)
@given(st.integers(0, 2**40), st.sampled_from(["vector", "state", "full", "raw"]), st.booleans())
def test_an_agent_sees_and_earns_what_the_environment_gives(seed, observation, jitter):
    agent, options = (
        Recorder(),
        {"mob": "skeleton", "armed": True, "jitter": jitter, "observation": observation},
    )
    _, fights = train(agent, fights=2, seed=seed, **options)
    env = gymnasium.make("Gladiator/Duel-v0", **options)
    seen, _ = env.reset(seed=seed)
    for step in agent.steps:
        np.testing.assert_equal(step.observation, seen)
        seen, *outcome, _ = env.step(step.action)
        np.testing.assert_equal([step.next_observation, step.reward, *step[4:]], [seen, *outcome])
        seen = env.reset()[0] if any(outcome[1:]) else seen
    assert len(agent.steps) == fights["decisions"].sum()


def test_settings_keep_their_names_and_kinds():
    agent = Recorder()
    train(agent, fights=1, set=["rate=1", "name=Other Case", "layers=[4]", "greedy=True"])
    assert agent.settings == {
        "Rate": 1.0,
        "name": "Other Case",
        "layers": (4,),
        "greedy": True,
        "epsilon": 0.25,
    }
    assert Recorder.settings["Rate"] == 0.5


@pytest.mark.parametrize(
    ("setting", "message"), [("rat=1", "'Rate'"), ("rate=fast", "same kind"), ("learner.alpha=1", "Unknown")]
)
def test_a_setting_that_the_agent_lacks_is_refused(setting, message):
    with pytest.raises(GladiatorError, match=message):
        train(Recorder, fights=1, set=[setting])


def test_evaluating_neither_learns_nor_explores_nor_starts_afresh():
    agent = Recorder()
    policy, _ = train(agent, fights=1)
    learned = len(agent.steps)
    assert evaluate(agent, fights=1)["epsilon"] == evaluate(policy, fights=1)["epsilon"] == 0
    assert (len(agent.steps), agent.settings["epsilon"], agent.learning) == (learned, 0.25, False)


def test_a_function_is_an_agent():
    assert evaluate(lambda observation: [1, 1], mob="zombie", fights=20, seed=1)["kills"].all()
    assert not evaluate(lambda observation: [0, 0], mob="zombie", fights=5, seed=1)["kills"].any()


def test_double_q_learning_learns_and_is_scored_from_its_run(gladiator, mine):
    arena = ("--seed", 1, "--fights", 30)
    gladiator.json("train", "--bot", mine, "--seed", 1, "--fights", 150, "--out", "run")
    untrained = gladiator("eval", mine, *arena)
    assert "--from" in untrained.stderr
    before, after = (gladiator.json("eval", mine, *arena, *more) for more in ((), ("--from", "run")))
    assert after["overall"]["mean_kills"] > before["overall"]["mean_kills"] + 2


def test_resuming_is_exact(gladiator, mine):
    Path(mine).write_text(DOUBLE_Q + "\n    def learn(self, step, learn=learn):\n        learn(self, step)\n"
        "        self.settings['epsilon'] *= 0.999\n")  # fmt: skip
    gladiator.json("train", "--bot", mine, *SHORT, "--fights", 12, "--out", "whole")
    gladiator.json("train", "--bot", mine, *SHORT, "--fights", 5, "--out", "parts")
    gladiator.json("train", "--bot", mine, "--resume", "parts", "--fights", 7)
    for what in ((), ("--tables",)):
        assert gladiator("export", "whole", *what).stdout == gladiator("export", "parts", *what).stdout
    tables = list(csv.DictReader(io.StringIO(gladiator("export", "whole", "--tables").stdout)))
    q = load_policy(Path("whole")).policy.arrays["q"].mean(0).ravel()
    assert q.any() and [float(row["value"]) for row in tables] == pytest.approx(q, rel=1e-6)


def test_a_run_brings_no_code_with_it(gladiator, mine):
    gladiator.json("train", "--bot", mine, *SHORT, "--fights", 3, "--out", "run")
    Path("ran").unlink()
    assert "mine.py" in gladiator.error("eval", "run") and "--from run" in gladiator.error("eval", "run")
    assert "--bot mine.py" in gladiator.error("train", "--json", "--resume", "run")
    assert "--bot mine.py" in gladiator.error("train", "--json", "--from", "run")
    gladiator("report", "run", "--out", "page.html")
    follower = Follower(Path("run"))
    follower._prepare()
    follower._ready = True
    follower.step()
    follower.publish()
    shown = follower.snapshot
    assert (shown.history.last_fight, shown.frame.fight, len(shown.replays)) == (3, 3, 1)
    assert "watch mine.py --from run" in shown.notes[0]
    assert not Path("ran").exists()


def test_a_pickled_state_is_refused(mine):
    train(mine, fights=1, out="run")
    np.save(content := io.BytesIO(), np.array([print], object))
    with zipfile.ZipFile("run/checkpoint.policy", "a") as archive:
        archive.writestr("state/other.npy", content.getvalue())
    with pytest.raises(GladiatorError, match="damaged"):
        evaluate(mine, start_from="run")


def test_an_exception_saves_the_run_and_shows_only_the_users_frames(gladiator, mine):
    ending = "\n    def learn(self, step, ends=[]):\n        ends += [1] * step.terminated\n"
    ending += "        1 / (4 - len(ends))\n"
    Path(mine).write_text(DOUBLE_Q + ending)
    process = gladiator.start("train", "--headless", "--bot", mine, "--out", "run")
    _, errors = process.communicate(timeout=300)
    assert process.returncode == 1 and errors.count('File "') == 1
    assert all(part in errors for part in ("mine.py", "1 / (4 - len(ends))", "ZeroDivisionError", "fight 4"))
    assert load_policy(Path("run")).fights == 4


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def act(observation):\n    return [9, 0]", r"\[9, 0\] is not an action"),
        ("def act(observation):\n    pass", "None is not an action"),
        ("def act(observation) return 1", "SyntaxError"),
        ("import sys; sys.exit()", "SystemExit"),
        ("x = 1", "needs a subclass"),
        ("from gladiator_tui import Agent\nclass A(Agent): pass", "no method act"),
        ("from gladiator_tui import Agent\nclass A(Agent): pass\nclass B(Agent): pass", "A and B"),
        ("observation = 'stat'\ndef act(observation): pass", "'state'"),
        ("settings = {'f': print}\ndef act(observation): pass", "A setting must be"),
        (DOUBLE_Q.replace('{"q": self.q}', '{"q": {1: 2}}'), "not an array"),
        (DOUBLE_Q.replace("def restore", "def other"), "both of state and restore"),
        (DOUBLE_Q + "    def __init__(self):\n        self.rng = np.random.default_rng(0)", "sets self.rng"),
        (DOUBLE_Q.replace("self.q = np", "self.rng = self.q = np"), "sets self.rng"),
        (DOUBLE_Q + "    actions = 'continuous'", "Leave out values"),
        ("def act(observation): pass\ndef learn(step): pass", "learn would never be called"),
    ],
)
def test_a_mistake_in_an_agent_is_named(mine, code, message):
    Path(mine).write_text(code)
    with pytest.raises(GladiatorError, match=message):
        train(mine, fights=1)


def test_prints_stay_out_of_the_json(gladiator, mine):
    Path(mine).write_bytes(
        b"\xef\xbb\xbfprint('loaded')\r\ndef act(observation):\r\n    print('x')\r\n    return 1, 1\r\n"
    )
    assert gladiator.json("eval", mine, "--fights", 2)["fights"] == 2


def test_watching_changes_no_fight_and_shows_values_and_prints(mine, wait_for):
    Path(mine).write_text(
        DOUBLE_Q.replace("        self.q = np", "        print('[hello]')\n        self.q = np")
    )
    options = Options(seed=1, mission="duel", mob="zombie")
    _, alone = train(mine, fights=6, seed=1, mission="duel", mob="zombie")
    with Run(plan_training(mine, options), explain=True) as run:
        worker = Worker(run, fights=6, shown=True)
        worker._prepare()
        worker._ready = True
        for step in range(10_000):
            worker.greedy = step % 3 == 0
            worker.step()
            if run.series.fights_done == 6:
                break
        worker.publish()
        shown = worker.snapshot
        assert run.totals.total("reward") == pytest.approx(alone["reward"].sum())
        assert shown.has_values and shown.has_map and shown.output == ("[hello]",)
        assert any(any(decision.choices[0].values) for decision in shown.decisions)
        assert any(0 in decision.choices[0].visits for decision in shown.decisions)
        worker.nudge_epsilon(0.05)
        assert (run.series.agent.policy.code.settings["epsilon"], str(run.changes[-1])) == (
            0.15,
            "epsilon=0.15",
        )


def test_a_sweep_searches_its_settings(gladiator, mine):
    words = ("--bot", mine, "--seeds", 1, "--fights", 2, "--eval-fights", 2, "--jobs", 1, *SHORT)
    summary = gladiator.json("sweep", "alpha=0.1,0.5", *words, "--out", "sweep")
    assert not summary["failed"] and len(summary["ranking"]) == 2
    assert "--bot mine.py" in gladiator.error("sweep", "--resume", "sweep")
    assert "--set alpha=" in gladiator("sweep", "--resume", "sweep", "--bot", mine).stdout
    Path(mine).write_text(DOUBLE_Q.replace("< 0.5", "< 0.9"))
    assert "has changed since" in gladiator.error("sweep", "--resume", "sweep", "--bot", mine)


def test_it_fights_through_malmo(gladiator, mine):
    Path(mine).write_text("def act(observation):\n    return 1, 1")
    with serving() as server:
        game = ("--malmo", f"127.0.0.1:{server.address.port}", "--speed", 5)
        assert gladiator.json("eval", mine, *SHORT, "--fights", 1, *game)["overall"]["wins"] == 1


def test_a_tabular_bot_starts_from_what_was_learned_elsewhere(mine):
    first, _ = train("general", fights=50, seed=1, out="run")
    second, _ = train("general", fights=1, seed=1, start_from="run", mission="horde", set={"alpha": 0})
    assert first.values["attack"].any() and (second.values["attack"] == first.values["attack"]).all()
    assert plan_training(None, Options(), "run").policy.bot.name == "general"
    with pytest.raises(GladiatorError, match=r"differ in .*features"):
        train("specialist", fights=1, start_from="run")
    with pytest.raises(GladiatorError, match="only one of them"):
        train(mine, fights=1, start_from=first)
    with pytest.raises(GladiatorError, match="--from is for"):
        plan_evaluation("champion", Options(), "run")
    assert gladiator_tui.load_policy("run").values["attack"].any()


def test_the_tutorials_agent_beats_the_random_one_that_it_starts_as(mine):
    page = (Path(__file__).parents[2] / "docs/tutorial-agent.md").read_text("utf-8")
    first, *additions = re.findall(r"(?s)```python\n(.*?)```", page)
    Path(mine).write_text(first)
    at_random = evaluate(mine, fights=30, seed=1)["kills"].mean()
    Path(mine).write_text("\n".join([first, *additions]))
    train(mine, fights=300, seed=1, out="run")
    assert evaluate(mine, start_from="run", fights=30, seed=1)["kills"].mean() > 2 * at_random


def test_the_scripted_example_wins(mine):
    script = Path(__file__).parents[2] / "examples/scripted.py"
    fights = evaluate(script, mob="zombie,spider,skeleton", armed=True, fights=30, seed=1)
    assert (fights["outcome"] == "win").mean() > 0.9


def test_an_agent_may_keep_data_under_the_names_of_optional_methods(compiled):
    class Keeper(Agent):
        values = None

        def act(self, observation):
            self.state = self.restore = observation
            return 1, 1

    assert len(train(Keeper, fights=2)[1]) == 2


def test_the_keyword_bot_supplies_an_agents_actions_and_masks(compiled):
    masks = []

    class Masked(Recorder):
        def act(self, observation):
            masks.append(self.action_mask)
            return self.action_space.sample(self.action_mask)

    train(agent := Masked(), bot="general", fights=1, mob="zombie", seed=1)
    env = gymnasium.make("Gladiator/Duel-v0", bot="general", mob="zombie")
    _, info = env.reset(seed=1)
    for mask, step in zip(masks, agent.steps, strict=True):
        assert mask.tolist() == info["action_mask"].tolist()
        *_, info = env.step(step.action)
    assert len({mask.tobytes() for mask in masks}) > 1
    assert "gladiator" in repr(train(bot="gladiator", fights=1)[0])
    with pytest.raises(GladiatorError, match="bot goes with an agent's class"):
        train("general", bot="gladiator", fights=1)


def demo_of(run):
    return Demo(SimulatedGame(run.series.scenario), run.series.agent, 1)


def test_a_demo_leaves_the_variables_of_a_file_of_functions_alone(mine):
    Path(mine).write_text(
        "import math\ncount, seen = 0, []\n"
        "def note():\n    global count\n    count += 1\n    seen.append(count)\n"
        "def act(observation):\n    note()\n    return 1, int(count % 3 == len(seen) % 3 == 0)\n"
    )
    _, alone = train(mine, fights=3, seed=1)
    with Run(plan_training(mine, Options(seed=1))) as run:
        demo = demo_of(run)
        while run.fights_played < 3:
            run.advance(decisions=1)
            demo.step()
        assert run.totals.total("reward") == pytest.approx(alone["reward"].sum())


def test_a_demos_values_are_as_old_as_its_visits_and_catch_up_within_a_fight(mine):
    with Run(plan_training(mine, Options(seed=1))) as run:
        demo = demo_of(run)
        demo.step()
        while run.fights_played < 20:
            run.advance()
        demo.series.agent._catch_up_at, due = float("inf"), demo.series.agent._catch_up_at
        demo.step()
        assert not any((stale := demo.frame.decision.choices[0]).values) and not any(stale.visits)
        demo.series.agent._catch_up_at = min(due, time.monotonic())
        demo.step()
        assert any((fresh := demo.frame.decision.choices[0]).values) and any(fresh.visits)
        assert demo.series.fights_done == 0 and due < float("inf")


def test_a_report_tells_one_version_of_an_agent_from_another(mine):
    train(mine, fights=1, seed=1, out="first")
    train(mine, fights=1, seed=2, out="again")
    Path(mine).write_text(DOUBLE_Q.replace("< 0.5", "< 0.9"))
    train(mine, fights=1, seed=1, out="edited")
    groups, notes = read_groups([Path("first"), Path("again"), Path("edited")])
    assert not notes
    assert [(group.label, len(group.runs)) for group in groups] == [("mine (first)", 2), ("mine (edited)", 1)]


def test_the_next_command_does_not_ask_for_what_was_not_saved(gladiator, mine):
    Path(mine).write_text(DOUBLE_Q.partition("    def state")[0])
    assert (
        "watch run\n" in gladiator("train", "--headless", "--bot", mine, "--fights", 1, "--out", "run").stdout
    )


def test_settings_that_an_agent_adds_or_sets_at_its_start_are_resumed(mine):
    counting = (
        "        self.settings['starts'] = 1\n        self.settings['alpha'] = 0.5\n        self.q = np"
    )
    Path(mine).write_text(DOUBLE_Q.replace("        self.q = np", counting))
    with Run.create(plan_training(mine, Options(seed=1)), Path("run")) as run:
        run.series.agent.policy.code.settings.update(starts=7, alpha=0.3, added=2)
        while not run.fights_played:
            run.advance(fights=1)
    with Run.resume(Path("run"), bot=mine) as run:
        assert (
            run.series.agent.policy.code.settings.items() >= {"starts": 7, "alpha": 0.3, "added": 2}.items()
        )


def test_the_tables_that_show_an_agent_cannot_be_changed(mine):
    policy, _ = train(mine, fights=1)
    with pytest.raises(GladiatorError, match="Change the agent itself"):
        policy.values["action"] = np.zeros_like(policy.values["action"])
    with pytest.raises(ValueError, match="read-only"):
        policy.values["action"][0] = 1


def test_without_a_bot_training_takes_the_one_that_it_starts_from(compiled):
    learned, _ = train("gladiator", fights=1)
    assert "gladiator" in repr(train(start_from=learned, fights=1)[0])
    assert "general" in repr(train(fights=1)[0])


def test_an_agent_is_told_when_each_fight_starts(tmp_path):
    class Counter(Agent):
        def start(self):
            self.decisions = []

        def start_fight(self):
            self.decisions.append(0)

        def act(self, observation):
            self.decisions[-1] += 1
            return 1, 1

    rows = evaluate(agent := Counter(), fights=3, seed=1)
    assert agent.decisions == rows["decisions"].tolist()
    path, calls = tmp_path / "plain.py", tmp_path / "calls"
    path.write_text(f"def act(seen): return 1, 1\ndef start_fight(): open({str(calls)!r}, 'a').write('.')")
    evaluate(path, fights=3, seed=1)
    assert calls.read_text() == "..."
