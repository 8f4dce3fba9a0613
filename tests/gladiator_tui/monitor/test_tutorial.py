"""What docs/tutorial.md promises."""

import re
from pathlib import Path

import numpy as np
import pytest

from gladiator_engine.game.outcomes import WIN
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.live.maps import map_of
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options
from tests.monitor_support import new_run, watching

TUTORIAL = Path(__file__).parents[3] / "docs" / "tutorial.md"
README = TUTORIAL.parents[1] / "README.md"
FORWARD, BACK = 0, 1


def first_command(page):
    command = re.search(r"gladiator train --bot (\w+) --mob (\w+) --speed (\d+)\n", page.read_text("utf-8"))
    assert command.start() == page.read_text("utf-8").index("gladiator train")
    return command.groups()


@pytest.mark.parametrize("seed", range(8))
def test_the_first_command_goes_from_losing_to_winning_within_half_a_minute(seed):
    bot, mob, speed = first_command(README)
    assert first_command(TUTORIAL) == (bot, mob, speed)
    with Run(plan_training(bot, Options(mob=mob, seed=seed))) as run:
        fights = run.series.run(1000)
    seconds, won = np.cumsum(fights["ticks"]) / TICKS_PER_SECOND / int(speed), fights["outcome"] == WIN
    assert seconds[-1] > 30 and won[seconds < 3].mean() <= 0.1
    assert won[seconds < 25][-50:].mean() >= 0.9 and won[seconds > 25].mean() >= 0.9


async def test_the_first_tab_shows_that_climb():
    bot, mob, _ = first_command(README)
    async with watching(new_run(bot=bot, mob=mob, played=400)) as user:
        await user.sees("win rate over the run", "wins 100%")
        top, bottom = (re.search(rf" {tick}┤(.*) │", user.text)[1] for tick in ("100%", " 0%"))
        assert top[:5].isspace() and " " not in top[-10:] and " " not in bottom[:5]


def test_the_bot_learns_and_a_new_reward_turns_it_round():
    def best_from_afar():
        held = (0, 1, 1, 1, 1, 0, 0, 0)  # unhurt, in the open
        return map_of(run.series.agent.policy, 0, 7, None, held).best[0, 4:].tolist()

    with Run(plan_training("gladiator", Options(seed=1))) as run:
        kills = run.series.run(1000)["kills"]
        assert kills[-50:].mean() > 1.7 * kills[:50].mean() and best_from_afar().count(FORWARD) > 4
        run.change(["reward.closer=-100"])
        assert run.series.run(200)["kills"][-50:].mean() < kills[-50:].mean() / 2
        assert best_from_afar().count(BACK) > 4


def test_the_duelist_gains_from_its_new_feature():
    bot, line = re.findall(r"```toml\n(.*?)```", TUTORIAL.read_text("utf-8"), re.DOTALL)
    kills = []
    for text in (bot, bot.replace("[features]\n", f"[features]\n{line}")):
        Path("duelist.toml").write_text(text, "utf-8")
        with Run(plan_training("duelist.toml", Options(seed=1))) as run:
            kills.append(run.series.run(500)["kills"][-250:].mean())
    assert kills[1] > 1.1 * kills[0]
