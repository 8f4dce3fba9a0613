import re
from dataclasses import replace
from pathlib import Path

import gymnasium
import pytest

from gladiator_engine.python_agents.errors import AgentError
from gladiator_tui.monitor.panels.notes import RunNotesPanel
from tests.monitor_support import new_run, watching

LEARNER = """
import numpy as np, gladiator_tui

class Learner(gladiator_tui.Agent):
    bot, observation = "gladiator", "state"
    settings = {"epsilon": 0.3, "loud": False, "layers": [8, 8]}

    def act(self, observation):
        print("[b]\\x1b[2J", self.settings["loud"], self.settings["layers"])
        return 0

    def learn(self, step): ...

    def values(self, observation):
        return [np.arange(5) + 70.0]
"""
SCRIPT = 'open("ran", "w").close()\nobservation = "vector"\ndef act(observation):\n    return [0, 0]\n'


async def test_an_agent_with_values_is_shown_tuned_and_heard():
    Path("mine.py").write_text(LEARNER)
    async with watching(new_run(bot="mine.py", played=1), size=(120, 40)) as user:
        await user.press("escape", ".", "+")
        await user.sees("74.0", "─ log", "[b] False [8, 8]", "ε 0.35")
        await user.press("t", "down")
        await user.type("true")
        await user.press("down")
        await user.type("[4]")
        await user.press("enter")
        await user.until(lambda: user.snapshot.policy.bot.agent.settings["loud"])
        await user.press(".", "2")
        await user.sees("True [4]", "this fight", "decisions")
        assert "─ update" not in user.text
        await user.press("3")
        await user.sees("visited")


async def test_n_runs_a_file_only_when_it_is_started_and_panels_that_cannot_apply_are_gone():
    Path("script.py").write_text(SCRIPT)
    Path("other.py").write_text("raise SystemExit")
    async with watching(new_run()) as user:
        await user.press("n", "home")
        await user.sees("script.py", "An agent in Python")
        assert "other.py" not in user.text and not Path("ran").exists()
        await user.click("Train")
        await user.sees("script", "TRAINING", "this fight")
        assert not re.search("─ state|─ movement|3 Policy|ε", user.text)
        await user.press("3")
        await user.sees("A policy map needs")
        await user.press("t")
        await user.sees("Tune", "dealt")
        assert "alpha" not in user.text


async def test_an_exception_in_a_step_ends_the_monitor_as_it_does_at_speed():
    Path("broken.py").write_text("def act(observation):\n    return 1 / 0\n")
    with pytest.raises(AgentError, match="ZeroDivisionError"):
        async with watching(new_run(bot="broken.py")) as user:
            await user.press(".")
            await user.until(lambda: user.app.thread.error)


async def test_a_saved_run_does_not_bring_its_code():
    Path("script.py").write_text(SCRIPT)
    new_run(Path("runs/old"), bot="script.py", played=3).close()
    Path("ran").unlink()
    async with watching(new_run(Path("runs/new"))) as user:
        await user.press("n")
        await user.click("old  ")
        await user.sees("FOLLOWING", "script.py")
        assert not Path("ran").exists()


async def test_where_no_fight_can_be_won_the_first_curve_is_of_kills_even_before_any():
    Path("idle.py").write_text('bot = "gladiator"\ndef act(observation):\n    return 1\n')
    async with watching(new_run(bot="idle.py", played=2), size=(120, 40)) as user:
        await user.sees("kills over the run")


async def test_the_replay_of_an_environment_claims_no_reward():
    with gymnasium.make("Gladiator/Duel-v0", mob="zombie", out="runs/loop") as env:
        _, info = env.reset(seed=1)
        while "outcome" not in info:
            *_, info = env.step([1, 1])
    async with watching(new_run(Path("runs/new")), size=(120, 40)) as user:
        await user.press("n")
        await user.click("loop  ")
        await user.sees("FOLLOWING", "the fight begins")
        assert "reward so far" not in user.text and "reward 0.0" not in user.text


async def test_notes_may_arrive_while_their_panel_is_on_no_screen():
    async with watching(new_run()) as user:
        (panel := RunNotesPanel()).follow(replace(user.snapshot, notes=("A note.",)))
        assert panel.display
