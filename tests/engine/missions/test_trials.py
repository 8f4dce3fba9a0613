import hashlib
import json
import re
import tomllib
from xml.etree.ElementTree import canonicalize

import pytest

from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.fights.built import room_in, with_players
from gladiator_engine.fights.referee import Referee, coming_layout, set_up_referee
from gladiator_engine.game.species import MOB_KEYS
from gladiator_engine.live.playing import plan_playing
from gladiator_engine.missions.files import TRIALS, MissionFiles, find_mission
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_engine.runs.plans import plan_evaluation, plan_training
from gladiator_engine.runs.setup import Options

# Never change a line. If a trial must change, raise the version in its TOML file, and add a line.
PUBLISHED = {
    ("timing", 1): "d1fbaad61bdf",
    ("distance", 1): "13285b58bd30",
    ("creeper", 1): "04dd282c4c49",
    ("dodging", 1): "2a6f1c8e8dec",
    ("cover", 1): "fb09c3364c3b",
    ("lava", 1): "a4c4bd5837b5",
    ("crowd", 1): "160e41232136",
    ("guarding", 1): "ec41303be3b1",
    ("rival", 1): "72449f6619d8",
    ("wilds", 1): "b441f98ff8ff",
}


def fingerprint(files):
    """Of the files without their comments and summary, the other player, and the first fights drawn."""
    table = tomllib.loads(files.opponents)
    about = "{http://ProjectMalmo.microsoft.com}About"
    parts = [canonicalize(files.xml, strip_text=True, exclude_tags=[about]), sorted(table.items())]
    if "versus" in table:
        bot = tomllib.loads(built_in_bots()[table["versus"]].read_text())
        parts.append({key: value for key, value in bot.items() if key != "description"})
    scenario, referees = build_scenario(files), Referee.many(1)
    set_up_referee(referees[0], scenario, range(len(scenario.lineups)))
    for fight in range(1, 25 if scenario.variety else 0):
        layout = coming_layout(referees[0], 1, fight)
        parts += [room_in(layout).boxes]
        parts += [
            (*vars(player.start).values(), player.inventory)
            for player in with_players(scenario.stage, layout).players
        ]
        parts += [(MOB_KEYS[mob.kind], *mob.item()[1:]) for mob in layout.mobs[: layout.mob_count]]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


@pytest.mark.parametrize("trial", TRIALS)
def test_a_trial_changes_only_with_its_version(trial):
    files = find_mission(trial)
    assert PUBLISHED.get((trial, tomllib.loads(files.opponents)["version"])) == fingerprint(files)


def test_the_fingerprint_sees_a_changed_fight_but_not_a_changed_comment():
    files = find_mission("timing")
    reworded = MissionFiles("timing", files.xml.replace("Wait for", "Await"), f"# Note\n{files.opponents}")
    assert reworded.xml != files.xml and fingerprint(reworded) == fingerprint(files)
    for changed in (
        MissionFiles("timing", files.xml.replace("wooden", "iron"), files.opponents),
        MissionFiles("timing", files.xml, files.opponents.replace("5-7", "5-8")),
    ):
        assert fingerprint(changed) != fingerprint(files)


def test_a_mission_brings_its_own_rival_unless_another_is_named():
    for plan in (
        plan_training("general", Options(mission="rival")),
        plan_evaluation("charge", Options(mission="rival")),
    ):
        assert plan.setup.versus == ("strafer",)
    assert plan_playing(Options(mission="rival")).setup.versus == ("strafer",)
    assert plan_evaluation("charge", Options(mission="rival", versus=["rusher"])).setup.versus == ("rusher",)


def test_a_ranking_scores_every_trial_by_wins_and_gives_its_version(gladiator, compiled):
    shown = gladiator(
        "rank", "rusher", "random", "--mission", "trials", "--fights", 12, "--seed", 1, "--out", "out"
    )
    summary = json.loads((gladiator.folder / "out" / "ranking.json").read_text())
    assert summary["score"] == "wins" and summary["versions"] == dict.fromkeys(TRIALS, 1)
    first, second = (row["by_mission"] for row in summary["ranking"])
    assert first["timing"] > 90 and second["timing"] < 20 and first["rival"] > second["rival"]
    assert "timing v1" in shown.stdout and re.search(r"entry +timing +distance", shown.stdout)
