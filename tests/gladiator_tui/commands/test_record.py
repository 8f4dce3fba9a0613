from pathlib import Path

import pytest
from PIL import Image, ImageSequence

OLD = Path(__file__).parents[2] / "fixtures" / "version-1"
SMALL = ("--width", 96, "--height", 64)


def milliseconds(gif):
    return sum(picture.info["duration"] for picture in ImageSequence.Iterator(gif))


def test_a_fight_plays_at_real_time_and_a_seed_repeats_it(gladiator, tmp_path):
    fight = ("champion", "--mob", "zombie", "--seed", 3)
    said = gladiator("record", *fight, *SMALL, "--out", "a.gif").stdout
    gladiator("record", *fight, *SMALL, "--out", "b.GIF")
    assert "win, seed 3" in said and (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.GIF").read_bytes()
    seconds = float(said.split(": ")[1].split()[0])
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.size == (96, 64) and gif.n_frames > 20
        assert milliseconds(gif) == round(1000 * seconds) + 950


@pytest.mark.parametrize("name", ["simulator.replay", "malmo.replay"])
def test_an_old_replay_with_its_values(gladiator, tmp_path, name):
    gladiator("record", OLD / name, "--out", "a.gif", "--view", "Above", "--values", "--seconds", 0.5)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.width > 640 and gif.height == 360 and gif.n_frames > 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("champion", "--view", "behnd"), "behind"),
        (("champion", "--width", 0), "16 to 4096"),
        (("champion", "--seconds", "nan"), "above 0"),
        (("champion", "--seconds", 1000), "may last 233 seconds"),
        (("champion", "--values", "--seconds", 1, *SMALL), "need a height"),
        (("nobody",), "nobody"),
        ((OLD / "malmo.replay", "--mob", "zombie"), "as it was"),
    ],
)
def test_a_refusal_leaves_the_old_file(gladiator, tmp_path, words, cause):
    (tmp_path / "a.gif").write_text("old")
    assert cause in gladiator.error("record", *words, "--out", "a.gif")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_only_a_gif_is_written(gladiator):
    assert ".gif" in gladiator.error("record", "champion", "--out", "best.policy")
