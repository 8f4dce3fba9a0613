import math
import pickle
import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import gladiator_tui
from gladiator_engine.bots import rewards
from gladiator_engine.bots.files import load_bot, with_settings
from gladiator_engine.bots.measures import registry
from gladiator_engine.bots.state import Estimates, Memory, Track
from gladiator_engine.bots.unused import unused_settings
from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.observation import Observation, SeenMob, SeenProjectile
from gladiator_engine.live.following import Follower
from gladiator_engine.live.replay_files import ReplayWorker, save_replay
from gladiator_engine.live.worker import Worker
from gladiator_engine.plugins import loading
from gladiator_engine.plugins.loading import load_plugin
from gladiator_engine.plugins.registry import ADDED
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options

ROOT = Path(__file__).parents[3]
PLUGIN, BOT = ROOT / "examples" / "extras.py", ROOT / "examples" / "extras.toml"
HEAD = "import math, numpy, gladiator_tui\nEDGES = [1, 2.5]\n@gladiator_tui.reward\ndef mine(memory, seen):\n"
STANDING = {"tables": {"t": {"actions": {"wait": {}}}}}


def forget_plugins():
    ADDED.clear()
    loading._LOADED.clear()


@pytest.fixture(autouse=True)
def _no_plugins_left():
    yield
    forget_plugins()


@pytest.fixture
def fight(tmp_path, series_of):
    """Of a bot that is paid by a function with that body, which begins on line 5."""

    def run(body):
        (tmp_path / "mine.py").write_text(HEAD + "".join(f"    {line}\n" for line in body.split("\n")))
        load_plugin(str(tmp_path / "mine.py"))
        return series_of(STANDING | {"reward": {"mine": 1}}, mobs="zombie").run(1)[0]

    return run


def test_a_copy_of_built_in_functions_gives_the_same_fights(series_of):
    @gladiator_tui.measure(4, 8, 10, 12)
    def my_charge(memory, seen):
        return ticks_since_swing(memory.history, seen)

    @gladiator_tui.reward
    def My_Dealt(memory, seen):
        return memory.dealt

    def ticks_since_swing(history, seen):
        return seen.tick - history.swung_at

    def trained(measure, part):
        table = {"actions": {"wait": {}, "swing": {"attack": "tap"}}}
        bot = {
            "features": {"health": {}, measure: {}},
            "reward": {"taken": -1, part: 2},
            "tables": {"t": table},
        }
        series = series_of(bot, mobs="zombie")
        rows = series.run(20)
        return rows.tobytes(), series.agent.policy.cells.tobytes()

    assert trained("my_charge", "my_dealt") == trained("charge", "dealt") != trained("food", "dealt")


def test_a_changed_constant_is_obeyed(series_of):
    @gladiator_tui.reward
    def wage(memory, seen):
        return rate

    for rate in (1, 3):
        row = series_of(STANDING | {"reward": {"wage": 1}}).run(1)[0]
        assert row["reward"] == rate * row["decisions"]


def test_the_built_in_decorators_refuse_a_function_from_outside():
    """It would be given a number in the cached machine code that belongs to another."""
    for decorator in (registry.measure(1), rewards.reward):
        with pytest.raises(GladiatorError, match="Add it with @gladiator_tui"):
            decorator(lambda memory, seen: 0)


@pytest.mark.parametrize(
    ("body", "each"),
    [
        ("return EDGES[seen.tick * 0 + 1] + math.floor(math.pi) + max(abs(-1), round(0.2))", 6.5),
        ("n = 0\nfor i, mob in enumerate(seen.mobs):\n    n += i == 3\nreturn n + len(seen.hotbar)", 10),
        ("return sum(seen.clearance) >= min(seen.clearance[0], 0) and 2 in (1, 2)", 1),
    ],
)
def test_plain_python_is_compiled(fight, body, each):
    row = fight(body)
    assert row["reward"] == each * row["decisions"]


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("x = 1\nreturn seen.helth", 6, "no field 'helth'"),
        ("x = 1\nreturn lief", 6, "lief"),
        ("x = 1\nreturn seen.life + 'a'", 6, "cannot be compiled"),
        ("x = 1\nimport os\nreturn 1", 6, "cannot be compiled"),
        ("x = 1\nreturn (1 +", 6, "never closed"),
        ("x = 1\nreturn len([mob.x for mob in seen.mobs])", 6, "cannot make lists"),
        ("x = 1\nreturn sum(mob.x for mob in seen.mobs)", 6, "cannot be compiled"),
        ("x = 1\nreturn sum(seen.clearance + 1)", 6, ""),
        ("if seen.life > 5:\n    return 1", 3, "must return a number"),
        ("return mine(memory, seen)", 3, "calls itself"),
        ("x = 1\nseen.life = 20\nreturn 1", 6, "only read"),
        ("mob = seen.mobs[0]\nmob.life -= 1\nreturn 1", 6, "only read"),
        ("x = 1\nmemory.last_actions[0] = 99\nreturn 1", 6, "only read"),
        ("free = seen.clearance\nfree += 1\nreturn 1", 6, "only read"),
        ("x = 1\nseen.hotbar.fill(0)\nreturn 1", 6, ".fill"),
        ("x = 1\nnumpy.negative(seen.hotbar, seen.hotbar)\nreturn 1", 6, "may call"),
        ("x = 1\nreturn seen.mobs[seen.tick * 1000].x", 6, "IndexError"),
        ("x = 1\nreturn seen.hotbar[-10]", 6, "IndexError"),
        ("x = 1\nreturn EDGES[seen.tick]", 6, "IndexError"),
        ("x = 1\nreturn 1 / memory.kills", 6, "ZeroDivisionError"),
        ("x = 1\nreturn min(seen.hotbar[:0])", 6, "ValueError"),
        ("x = 1\nassert seen.life < 0, 'alive'\nreturn 1", 6, "AssertionError: alive"),
        ("x = 1\nwhile seen.life > 0: x += 1\nreturn x", 6, "does not end"),
        ("return math.sqrt(-seen.life)", 3, "gave nan"),
        ("return math.inf", 3, "beyond"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(fight, body, line, cause):
    with pytest.raises(GladiatorError, match=rf"mine\.py, line {line}: .*{re.escape(cause)}") as caught:
        fight(body)
    assert len(str(caught.value).partition(": ")[2]) < 300


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("@g.measure(1)\ndef Health(memory, seen): return 1", "line 2: 'health' is a built-in measure"),
        ("@g.reward\ndef dealt(memory, seen): return 1", "built-in reward"),
        ("@g.reward\ndef healthy(memory, seen): return 1", "extras.py has a reward 'healthy' already"),
        ("@g.measure\ndef mine(memory, seen): return 1", "needs its bins"),
        ("@g.measure()\ndef mine(memory, seen): return 1", "2 to 64 bins"),
        ("@g.measure(2, 1)\ndef mine(memory, seen): return 1", "must rise"),
        ("@g.measure(1, labels=['a'])\ndef mine(memory, seen): return 1", "2 bins but 1 labels"),
        ("@g.reward\ndef mine(seen): return 1", "two arguments"),
        ("def mine(memory, seen): return 1", "adds nothing"),
        ("\nimport nowhere", "line 3: ModuleNotFoundError"),
    ],
)
def test_a_bad_plugin_is_refused(tmp_path, source, cause):
    load_plugin(str(PLUGIN))
    (tmp_path / "bad.py").write_text(f"import gladiator_tui as g\n{source}", "utf-8-sig", newline="\r\n")
    with pytest.raises(GladiatorError, match=cause):
        load_plugin(str(tmp_path / "bad.py"))


def test_a_fault_in_a_helper_names_the_helper_and_a_refused_change_changes_nothing(series_of):
    def helper(seen):
        return seen.hotbar[seen.tick]

    @gladiator_tui.reward
    def mine(memory, seen):
        return helper(seen)

    @gladiator_tui.reward
    def broken(memory, seen):
        return seen.nothing

    series = series_of(STANDING | {"reward": {"mine": 1}})
    with pytest.raises(GladiatorError, match="no field"):
        series.retune(with_settings(series.agent.bot, ["reward.broken=1"]))
    assert list(series.agent.bot.reward) == ["mine"]
    with pytest.raises(GladiatorError, match=f"line {helper.__code__.co_firstlineno + 1}: IndexError"):
        series.run(1)


def test_a_fault_in_a_fight_loses_none_of_those_before_it(compiled, tmp_path):
    @gladiator_tui.reward
    def mine(memory, seen):
        return 1 / (memory.target_kind - 2)  # the third mob is a creeper

    with pytest.raises(GladiatorError, match="ZeroDivisionError"):
        gladiator_tui.train(fights=9, set={"reward.mine": 1}, out=tmp_path / "run")
    assert "after 2 fights" in repr(gladiator_tui.load_policy(tmp_path / "run"))
    with pytest.raises(GladiatorError, match="ZeroDivisionError"):
        gladiator_tui.train(fights=9, mob="creeper", set={"reward.mine": 1}, out=tmp_path / "empty")
    assert not (tmp_path / "empty").exists()


def test_a_plugin_that_the_bot_does_not_use_is_named():
    load_plugin(str(PLUGIN))
    assert not list(unused_settings(load_bot(str(BOT)), True))
    assert "extras.py does nothing" in " ".join(unused_settings(load_bot("general"), True))


def test_an_environment_finds_its_plugin_again_in_another_process(compiled, gladiator):
    load_plugin(str(PLUGIN))
    env = gymnasium.make("Gladiator/Arena-v0", bot=str(BOT), observation="state").unwrapped
    env.reset(seed=1)
    script = "import pickle, sys, extras; print(pickle.load(sys.stdin.buffer).step([0, 0])[1])"
    paid = subprocess.check_output(
        [sys.executable, "-Bc", script], input=pickle.dumps(env), cwd=PLUGIN.parent, env=gladiator.environment
    )
    assert float(paid) == env.step([0, 0])[1] == pytest.approx(0.1)


def test_a_run_opens_without_its_plugin_and_resumes_exactly_with_it(compiled, gladiator, tmp_path):
    assert "--plugin" in gladiator.error("train", "--bot", BOT, "--headless")
    gladiator.json("train", "--plugin", PLUGIN, "--bot", BOT, "--fights", 3, "--seed", 1, "--out", "runs/a")
    assert "runs/a" in gladiator("list").stdout
    gladiator("report", "runs/a", "--out", "a.html")
    assert "several,winning" in gladiator("export", "runs/a", "--tables").stdout
    assert "Add --plugin extras.py" in gladiator.error("train", "--resume", "runs/a", "--headless")
    with pytest.raises(GladiatorError, match=r"'lead'.* Add --plugin extras\.py"):
        gladiator_tui.evaluate(tmp_path / "runs/a", fights=1)
    gladiator.json("train", "--plugin", PLUGIN, "--resume", "runs/a", "--bot", BOT, "--fights", 3)
    assert "Add --plugin extras.py" in Follower(tmp_path / "runs/a").snapshot.notes[0]
    resumed = gladiator_tui.load_policy(tmp_path / "runs/a")
    load_plugin(str(PLUGIN))
    assert np.array_equal(
        gladiator_tui.train(BOT, fights=6, seed=1)[0].values["attack"], resumed.values["attack"]
    )


def test_a_replay_opens_without_its_plugin(compiled, tmp_path):
    load_plugin(str(PLUGIN))
    run = Run(plan_training(str(BOT), Options(seed=1, mission="duel", mob="zombie")), explain=True)
    worker = Worker(run, fights=1, speed=math.inf, shown=True)
    worker.work(lambda snapshot: worker.stop() if snapshot.phase == "done" else None)
    path = save_replay(worker.snapshot.replays[0], run.setup, tmp_path)
    forget_plugins()
    shown = ReplayWorker(path, paused=True).snapshot
    assert shown.policy.layout.features[2].labels[shown.frame.decision.bins[2]] == "even"


def test_the_suggested_command_names_the_plugin(compiled, gladiator):
    said = gladiator("train", "--plugin", PLUGIN, "--bot", BOT, "--fights", 1, "--headless").stdout
    assert re.search(r"gladiator watch \S+ --plugin \S+extras\.py", said)


def test_a_sweep_takes_the_plugin_to_its_workers(compiled, gladiator, tmp_path):
    budget = ("--seeds", 1, "--fights", 1, "--eval-fights", 1, "--jobs", 1)
    gladiator.json("sweep", "temperature=1,2", "--plugin", PLUGIN, "--bot", BOT, *budget, "--out", "s")
    assert "Add --plugin extras.py" in gladiator.error("sweep", "--resume", "s")
    assert load_bot(str(tmp_path / "s" / "best.toml")).plugins.rewards["healthy"].file == "extras.py"


def test_the_manual_names_only_fields_that_exist_and_all_that_are_seen():
    manual = (ROOT / "docs" / "plugins.md").read_text("utf-8")
    cells = re.findall(r"^\| (`.*?) \|", manual, re.MULTILINE)
    named = {name for cell in cells for name in re.findall(r"(\w+)(?:\[\w+\])?`", cell)}
    seen = {name for record in (SeenMob, SeenProjectile) for name in record.dtype.names}
    others = {name for record in (Observation, Memory, Estimates, Track) for name in record.dtype.names}
    assert seen <= named <= seen | others
