"""What `train` and `eval` say, choose and refuse, besides their figures."""

import signal
import subprocess

import pytest

from gladiator_engine.malmo.addresses import SPEED_WARNING
from gladiator_engine.runs.policies import load_policy
from gladiator_tui.headless import describe
from tests.malmo_support import cuboid, make_mission, serving

pytestmark = pytest.mark.usefixtures("compiled")


def test_a_copy_of_horde_gets_the_policy_for_hordes(gladiator, tmp_path):
    for kind in ("xml", "toml"):
        (tmp_path / f"mine.{kind}").write_text(gladiator("list", f"horde.{kind}").stdout)
    summary = gladiator.json("eval", "champion", "--mission", "mine.xml", "--seed", 1)
    assert summary["overall"]["win_rate"] == 1
    text = describe(summary, learning=False)
    assert "policy champion-horde-1.11.2" in text and "broke off" not in text
    assert "broke off 3 more" in describe(summary | {"broken_off": 3}, learning=False)


def test_what_is_dropped_is_said_in_a_new_run_and_a_resumed_one(gladiator, tmp_path):
    drawing = cuboid((-2000, 4, -2000), (2000, 100, 2000), "stone") + cuboid((-9, 4, -9), (9, 9, 9), "air")
    handlers = '<ContinuousMovementCommands/><RewardForSendingCommand reward="-1"/>'
    (tmp_path / "big.xml").write_text(make_mission(drawing, handlers=handlers).xml)
    (tmp_path / "big.toml").write_text("keep_away = 2\nspread = true")
    for words in (("--mission", "big.xml", "--out", "run"), ("--resume", "run")):
        said = gladiator("train", "--json", "--fights", 1, *words).stderr
        assert "ends it at a barrier" in said and "not <RewardForSendingCommand>" in said
        assert "keep_away in big.toml does nothing" in said


def test_check_takes_the_opponents(gladiator, tmp_path):
    (tmp_path / "day.xml").write_text(make_mission(conditions="").xml)
    assert "A skeleton burns in daylight" in gladiator("check", "day.xml", "--mob", "skeleton").stdout


def test_a_speed_without_a_screen_or_a_game_is_refused(gladiator):
    assert "--speed" in gladiator.error("eval", "dumb", "--speed", 2)
    assert "--speed" in gladiator.error("train", "--headless", "--speed", 2)
    assert gladiator.json("train", "--fights", 1, "--speed", "max")["fights"] == 1


def test_the_games_rules_pick_the_policy_and_are_recorded(gladiator, tmp_path):
    (tmp_path / "short.xml").write_text(make_mission(ending='<ServerQuitFromTimeUp timeLimitMs="1000"/>').xml)
    with serving() as server:
        game = ("--malmo", server.address, "--fights", 1, "--speed", 10, "--mission", "short.xml")
        result = gladiator("eval", "marksman", *game)
        assert "policy marksman-arena-1.11.2" in result.stdout and SPEED_WARNING in result.stderr
        assert "plays 1.11.2 rules" in gladiator.error("eval", "marksman", *game, "--rules", "1.8")
        assert "--jitter" in gladiator.error("eval", "marksman", *game, "--jitter")
        gladiator.json("train", "--bot", "marksman", "--out", "run", *game)
        assert load_policy(tmp_path / "run").setup.rules == "1.11.2"
        gladiator.json("train", "--bot", "marksman", "--out", "old", "--fights", 1, "--mission", "short.xml")
        assert gladiator.json("train", "--resume", "old", *game)["rules"] == "1.11.2"
        assert "rules,1.11.2" in gladiator("export", "old", "--changes").stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_second_signal_ends_a_fight_that_would_last_for_days(gladiator, tmp_path, number):
    cell = cuboid((-1, 3, -1), (1, 6, 1), "bedrock") + cuboid((0, 4, 0), (0, 5, 0), "air")
    room = cuboid((-9, 4, -9), (9, 9, 9), "bedrock") + cuboid((-8, 4, -8), (8, 8, 8), "air")
    ending = '<ServerQuitFromTimeUp timeLimitMs="9999999999"/>'
    (tmp_path / "long.xml").write_text(make_mission(room + cell, ending=ending).xml)
    (tmp_path / "long.toml").write_text("count = 20\nplaces = [{ x = 5, y = 4, z = 5 }]")
    process = gladiator.start("train", "--headless", "--mission", "long.xml", "--out", "run")
    assert "until Ctrl+C" in process.stderr.readline()
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(2)
    process.send_signal(number)
    assert "Finishing fight 1 before stopping" in process.stderr.readline()
    process.send_signal(number)
    assert process.wait(30) == 128 + number
    assert load_policy(tmp_path / "run").fights == 0
