"""What docs/tutorial.md promises."""

import re
from pathlib import Path

from gladiator_engine.live.maps import map_of
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options

TUTORIAL = Path(__file__).parents[3] / "docs" / "tutorial.md"
FORWARD, BACK = 0, 1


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
            kills.append(run.series.run(300)["kills"][-150:].mean())
    assert kills[1] > 1.1 * kills[0]
