"""The manual's vindicator, added as one row to a copy of the engine."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium

import gladiator_engine
import gladiator_tui

ROOT = Path(__file__).parents[3]
SCRIPT = """
import gymnasium, gladiator_tui

for bot, count in (("general", 1), ("champion-horde", 6)):
    (policy, zombies), (new_policy, newcomers) = (
        gladiator_tui.train(bot, mob=mob, count=count, armed=True, fights=300, seed=1)
        for mob in ("zombie", "vindication_illager")
    )
    assert set(newcomers["mob"]) != set(zombies["mob"]) and newcomers.dtype.names == zombies.dtype.names
    assert newcomers["damage_taken"].mean() > zombies["damage_taken"].mean()
    new_policy.save(f"{bot}.policy")
for name in ("Duel", "Horde", "Arena"):
    env = gymnasium.make(f"Gladiator/{name}-v0", mob="vindication_illager")
    assert env.observation_space.contains(env.reset(seed=0)[0])
    print(env.observation_space, env.action_space)
"""


def test_the_new_mob_fights_with_its_own_figures_and_changes_no_space_or_format(tmp_path):
    row = re.search(r' +Species\("vindication_illager".*\n', (ROOT / "docs/architecture.md").read_text())[0]
    engine = shutil.copytree(Path(gladiator_engine.__file__).parent, tmp_path / "engine/gladiator_engine")
    shutil.copytree(ROOT / "missions", tmp_path / "missions")
    species = engine / "game/species.py"
    species.write_text(species.read_text().replace(")\n# fmt: on", f"{row})\n# fmt: on"))
    settings = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (engine.parent, ROOT)))}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, env=settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr

    envs = [gymnasium.make(f"Gladiator/{name}-v0") for name in ("Duel", "Horde", "Arena")]
    assert done.stdout == "".join(f"{env.observation_space} {env.action_space}\n" for env in envs)
    assert len(gladiator_tui.evaluate(tmp_path / "general.policy", mob="zombie", fights=5)) == 5
