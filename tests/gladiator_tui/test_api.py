import copy
import csv
import io
import subprocess
import sys

import numpy as np
import pytest

import gladiator_tui
from gladiator_tui import GladiatorError, evaluate, load_policy, train
from gladiator_tui.cli import exit_code_of
from tests.malmo_support import make_mission


def test_training_returns_a_row_for_each_fight_and_named_tables():
    policy, fights = train("general", fights=24, seed=1, set={"epsilon": 0.5})
    assert fights["fight"].tolist() == list(range(1, 25))
    assert fights["mob"][[0, 11, 12]].tolist() == ["blaze", "zombie_pigman", "blaze"]
    assert set(fights["epsilon"]) == {0.5}
    assert policy.values["movement"].shape == (84, 5)
    assert policy.visits["attack"].sum() == fights["decisions"].sum()
    assert policy.features["attack"]["health"] == ("Low", "Med", "Hi")


def test_a_policy_is_the_same_from_memory_a_file_and_a_run(tmp_path):
    policy, _ = train(fights=50, seed=2, mob="zombie", out=tmp_path / "run")
    policy.save(tmp_path / "mine.policy")
    before, wanted = policy.values["attack"].copy(), evaluate(policy, seed=3)
    assert len(wanted) == 100
    np.testing.assert_equal(policy.values["attack"], before)
    for source in (tmp_path / "run", tmp_path / "mine.policy"):
        np.testing.assert_equal(load_policy(source).values, policy.values)
        assert evaluate(source, seed=3).tolist() == wanted.tolist()


@pytest.mark.parametrize("options", [{"fights": 0}, {"fights": 1.5}, {"fights": 1, "set": {"alfa": 1}}])
def test_a_mistake_leaves_no_run_behind(options, tmp_path):
    with pytest.raises(GladiatorError):
        train(out=tmp_path / "run", **options)
    assert not list(tmp_path.glob("run/*"))


def test_offers_only_what_it_documents():
    assert not hasattr(gladiator_tui, "Run")


def test_the_rows_have_the_columns_of_export(tmp_path, capsys):
    _, fights = train("random", fights=3, seed=1, out=tmp_path / "run")
    exit_code_of(["export", str(tmp_path / "run")])
    exported = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert fights.dtype.names == tuple(exported[0])
    assert fights["killed_by"].tolist() == [row["killed_by"] for row in exported] == ["bite"] * 3


def test_settings_may_be_any_text_arrays_or_nested():
    health = {"up_to": np.array([3, 9]), "labels": ("é", "😀", '"')}
    policy, _ = train(fights=1, mob=np.array(["zombie"]), set={"features": {"health": health}})
    assert policy.features["attack"]["health"] == health["labels"]


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    train(fights=1, out="~/run")[0].save("~/mine.policy")
    assert sorted(path.name for path in (tmp_path / "home").iterdir()) == ["mine.policy", "run"]


def test_edits_to_a_copied_policy_are_its_own(tmp_path):
    policy, _ = train(fights=1, seed=1)
    twin = copy.deepcopy(policy)
    twin.values["attack"].fill(7)
    twin.save(tmp_path / "twin.policy")
    assert (load_policy(tmp_path / "twin.policy").values["attack"] == 7).all()
    assert not (policy.values["attack"] == 7).all()


def test_an_argument_of_the_wrong_kind_is_explained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trained = train(fights=1)
    for mistake in (
        lambda: evaluate(trained),
        lambda: train(trained[0], fights=1),
        lambda: trained[0].save("."),
    ):
        with pytest.raises(GladiatorError):
            mistake()


def test_an_array_that_is_assigned_reaches_the_policy(tmp_path):
    policy, _ = train(fights=1, seed=1)
    new = {
        name: np.random.default_rng(1).random(own.shape, np.float32) for name, own in policy.values.items()
    }
    before = evaluate(policy, fights=12, seed=1).tolist()
    policy.values["attack"] = new["attack"]
    policy.values = {"movement": new["movement"]}
    policy.values["attack"] *= 1
    policy.save(tmp_path / "mine.policy")
    np.testing.assert_equal(load_policy(tmp_path / "mine.policy").values, new)
    assert evaluate(policy, fights=12, seed=1).tolist() != before


@pytest.mark.parametrize(
    "change",
    [
        lambda policy: policy.values.update(attack=np.zeros(3)),
        lambda policy: policy.values.update(atack=policy.values["attack"]),
        lambda policy: policy.values.update(attack=policy.values["attack"] * np.nan),
        lambda policy: policy.visits.update(attack=policy.visits["attack"] - 0.5),
        lambda policy: policy.values.pop("attack"),
        lambda policy: policy.actions.update(attack=("wait",)),
        lambda policy: policy.features["attack"].clear(),
        lambda policy: setattr(policy, "epsilon", 0.5),
    ],
)
def test_a_change_that_cannot_reach_the_policy_is_refused(change):
    with pytest.raises(GladiatorError):
        change(train(fights=1, seed=1)[0])


def test_the_keywords_of_load_policy_apply_to_a_file_too(tmp_path):
    train(fights=1, seed=1)[0].save(tmp_path / "mine.policy")
    assert evaluate(load_policy(tmp_path / "mine.policy", mission="horde"), fights=1)["mob"] == "zombie"


def test_what_is_left_out_of_a_mission_is_a_warning(tmp_path):
    (tmp_path / "rain.xml").write_text(make_mission(conditions="<Weather>rain</Weather>").xml)
    with pytest.warns(UserWarning, match="always clear") as caught:
        evaluate(train(fights=1, mob="wolf", mission=tmp_path / "rain.xml")[0], fights=1)
    assert [warning.filename for warning in caught] == [__file__] * 2


def test_dir_lists_the_functions():
    assert set(gladiator_tui.__all__) <= set(dir(gladiator_tui))


def test_a_users_files_may_have_the_names_of_our_folders(tmp_path, gladiator):
    (tmp_path / "missions").mkdir()
    for name in ("engine.py", "missions/__init__.py"):
        (tmp_path / name).write_text("MINE = 1")
    code = "import engine, missions, gladiator_tui as g; g.train(fights=engine.MINE + missions.MINE)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=gladiator.environment, check=True)
