import base64
import io
import sys

import numpy as np
import pytest
from lxml import html
from PIL import Image

import gladiator_tui

BOT = """
[features.distance]
measure = "distance"
up_to = [3]
labels = ["<b>near", "far"]

[tables.main]
features = ["distance"]

[tables.main.actions]
"<i>wait" = {}
hit = { attack = "tap" }

[reward]
hit = 1
"""


def test_a_policy_shows_its_best_actions_and_labels_stay_text(tmp_path):
    (tmp_path / "bot.toml").write_text(BOT)
    policy, _ = gladiator_tui.train(tmp_path / "bot.toml", fights=1, mob="zombie", seed=1)
    policy.values["main"] = np.array([[1, 2], [4, 3]])
    page = html.fromstring(policy._repr_html_())
    rows = [[cell.text_content() for cell in row] for row in page.iter("tr")]
    assert rows[1:] == [["<b>near", "hit2"], ["far", "<i>wait4"]]


def test_a_fight_plays_inline_and_is_the_one_that_evaluate_plays(tmp_path):
    fight = {"mob": "zombie", "seed": 2}
    animation = gladiator_tui.record("champion", width=64, height=48, view="behind", **fight)
    (row,) = gladiator_tui.evaluate("champion", fights=1, **fight)
    gif = base64.b64decode(html.fromstring(animation._repr_html_()).get("src").partition(",")[2])
    animation.save(tmp_path / "a.gif")
    assert gif == (tmp_path / "a.gif").read_bytes() and animation.outcome == row["outcome"]
    assert row["ticks"] - 10 < Image.open(io.BytesIO(gif)).n_frames <= row["ticks"]


def test_a_function_can_be_recorded_but_has_no_values():
    def act(observation):
        return np.zeros(2, int)

    assert gladiator_tui.record(act, seconds=0.5, width=32, height=32).outcome is None
    with pytest.raises(gladiator_tui.GladiatorError, match="no Q-values"):
        gladiator_tui.record(act, seconds=0.5, values=True)


def test_rows_and_their_run_give_the_same_table(tmp_path):
    pandas = pytest.importorskip("pandas")
    _, rows = gladiator_tui.train(fights=30, seed=1, out=tmp_path / "run")
    direct, saved = map(gladiator_tui.to_pandas, (rows, tmp_path / "run"))
    assert direct["outcome"].tolist() == rows["outcome"].tolist()
    pandas.testing.assert_frame_equal(direct, saved, check_dtype=False, check_like=True)


def test_without_pandas_the_remedy_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(gladiator_tui.GladiatorError, match="pip install pandas"):
        gladiator_tui.to_pandas("run")
