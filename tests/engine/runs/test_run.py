import io
import shutil
import sys

import numpy as np
import pytest

from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.files import load_bot
from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs import exporting
from gladiator_engine.runs.folders import checkpoint_stamp, is_training, list_runs
from gladiator_engine.runs.headers import Change
from gladiator_engine.runs.plans import plan_evaluation, plan_training
from gladiator_engine.runs.policies import load_policy, save_policy
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.saved import read_run
from gladiator_engine.runs.setup import Options

pytestmark = pytest.mark.usefixtures("compiled")


def play(run, fights):
    last = run.series.fights_done + fights
    while run.series.fights_done < last:
        run.advance(fights=last - run.series.fights_done)


def content(folder):
    run, text = read_run(folder), io.StringIO()
    exporting.write_fights(run, text)
    exporting.write_aggregates(run, text)
    return text.getvalue(), run.saved.policy.cells.tobytes(), run.progress.epsilon


def new_run(folder, **options):
    return Run.create(plan_training("general", Options(seed=1, **options)), folder)


@pytest.mark.parametrize(
    ("bot", "fights", "options"),
    [
        *((bot, 10, {}) for bot in built_in_bots() if not load_bot(bot).is_network),
        ("general", 500, {"settings": ["epsilon_decay=0.999", "alpha_decay=0.99", "rule=sarsa"]}),
        ("specialist", 250, {"armed": True, "jitter": True, "rules": "1.8"}),
        ("general", 100, {"mob": "ghast+creeper,blaze+witch+zombie", "count": 2, "armed": True}),
        ("general", 50, {"mission": "horde", "mob": "creeper,zombie"}),
    ],
)
def test_resuming_gives_the_same_as_not_stopping(train, bot, fights, options):
    whole, parts = train("whole", fights, bot, **options), train("parts", fights * 3 // 5, bot, **options)
    for _ in range(2):
        with Run.resume(parts) as run:
            play(run, fights // 5)
    assert content(parts) == content(whole)


def test_resuming_is_exact_where_the_log_keeps_aggregates(train, small_log):
    whole, parts = train("whole", 1003), train("parts", 195)
    for fights in (5, 44, 6, 333, 420):
        with Run.resume(parts) as run:
            play(run, fights)
    assert len(read_run(whole).log.spans)
    assert content(parts) == content(whole)


def test_closing_finishes_the_fight(train, tmp_path):
    with new_run(tmp_path / "cut") as run:
        play(run, 4)
        run.advance(ticks=3)
    assert content(run.folder) == content(train("whole", 5))


def test_changes_are_kept_on_resume(tmp_path):
    def begin(run):
        play(run, 20)
        run.advance(ticks=7)
        run.change(["epsilon=0.6", "Alpha=0.05", "reward.dealt=3", "epsilon_decay=0.9"])
        run.change_opponents("wolf+zombie,ghast", 2, True)
        play(run, 10)

    with new_run(tmp_path / "whole") as whole:
        begin(whole)
        play(whole, 30)
    with new_run(tmp_path / "parts") as parts:
        begin(parts)
    with Run.resume(parts.folder) as parts:
        play(parts, 30)
    assert content(parts.folder) == content(whole.folder)
    assert parts.series.agent.epsilon == pytest.approx(0.6 * 0.9**40)
    assert set(parts.summary()["by_mob"]) == {"wolf+zombie", "ghast"}
    assert parts.changes[1] == Change(21, 7, "alpha", "0.05")
    assert parts.changes[4] == Change(22, 0, "mob", "wolf+zombie,ghast")


def test_a_refused_change_changes_nothing(tmp_path):
    with new_run(tmp_path / "run") as run:
        for bad in ("gamma=2", "features.health.up_to=[1]", "alhpa=0"):
            with pytest.raises(GladiatorError):
                run.change(["alpha=0.9", bad])
        with pytest.raises(GladiatorError, match="zombie"):
            run.change_opponents("zombi", None, False)
        assert (run.series.agent.bot.learner.alpha, run.changes, run.setup.mobs) == (0.3, [], None)


def test_options_given_on_resume_become_changes(train):
    with Run.resume(train("run", 3), Options(seed=1, mob="wolf", settings=["n=2"]), bot="general") as run:
        play(run, 1)
    assert [(c.fight, str(c)) for c in read_run(run.folder).progress.changes] == [(4, "mob=wolf"), (4, "n=2")]


@pytest.mark.parametrize("other", [{"seed": 2}, {"mission": "arena"}, {"rules": "1.8"}, {"bot": "dumb"}])
def test_another_seed_mission_or_bot_is_refused(train, other):
    folder, (option,) = train("run", 3, settings=["alpha=0.1"]), other
    with pytest.raises(GladiatorError, match=f"--{option}"):
        Run.resume(folder, Options() if option == "bot" else Options(**other), bot=other.get("bot"))
    Run.resume(folder, bot="general").close()


def test_going_back_keeps_the_newer_policy(tmp_path):
    with new_run(tmp_path / "run") as run:
        play(run, 10)
        early, early_cells = run.save_policy("early"), run.series.agent.policy.cells.copy()
        play(run, 10)
        late_cells = run.series.agent.policy.cells.copy()
        assert run.save_policy("early").name == "early-2.policy"
        newer = run.restore(early)
        with pytest.raises(GladiatorError, match="cannot name"):
            run.save_policy("../outside")
    assert not np.array_equal(early_cells, late_cells)
    assert np.array_equal(load_policy(newer).policy.cells, late_cells)
    assert np.array_equal(load_policy(run.folder).policy.cells, early_cells)


def test_it_saves_between_fights_and_can_be_read_meanwhile(tmp_path, monkeypatch):
    monkeypatch.setattr("gladiator_engine.runs.run.SAVE_EVERY", 0)
    with new_run(tmp_path / "run") as run:
        stamp = checkpoint_stamp(run.folder)
        run.advance(ticks=5)
        run.checkpoint()
        assert checkpoint_stamp(run.folder) == stamp
        run.advance()
        assert checkpoint_stamp(run.folder) != stamp
        assert read_run(run.folder).progress.fights == 1 == list_runs(tmp_path)[0].fights
        assert is_training(run.folder)
        with pytest.raises(GladiatorError, match="in use"):
            Run.resume(run.folder)
    assert not is_training(run.folder)


def test_nothing_is_overwritten(train, tmp_path):
    folder = train("run", 3)
    before = content(folder)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "settings.json").write_text("mine")
    for place, reason in ((folder, "--resume"), ("notes", "not empty"), ("notes/settings.json", "is a file")):
        with pytest.raises(GladiatorError, match=reason):
            new_run(tmp_path / place)
    assert content(folder) == before
    assert [path.read_text() for path in (tmp_path / "notes").iterdir()] == ["mine"]
    (tmp_path / "empty").mkdir()
    assert content(train("empty", 3)) == before


def test_an_interrupt_between_playing_and_logging_leaves_the_last_checkpoint(train, tmp_path):
    with pytest.raises(KeyboardInterrupt), Run.resume(train("run", 5)) as run:
        run.series.advance(fights=3)
        raise KeyboardInterrupt
    assert content(run.folder) == content(train("five", 5))


def test_unnamed_runs_get_their_own_folders_and_empty_ones_go(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with new_run(None) as first, new_run(None) as second, new_run(None):
        play(first, 1)
        play(second, 2)
    assert sorted(listing.fights for listing in list_runs()) == [1, 2]
    assert len(list((tmp_path / "runs").iterdir())) == 2


def test_a_run_needs_neither_its_bot_file_nor_its_place(train, tmp_path):
    bot = shutil.copy(built_in_bots()["general"], tmp_path / "mine.toml")
    moved = train("run", 6, str(bot)).rename(tmp_path / "moved")
    bot.unlink()
    with Run.resume(moved) as run:
        play(run, 6)
    assert content(moved) == content(train("whole", 12))


def test_evaluation_leaves_the_policy_alone_and_cannot_be_resumed(train, tmp_path):
    folder = train("run", 24, mob="wolf", rules="1.8")
    with Run.create(plan_evaluation(str(folder), Options(seed=5)), tmp_path / "scored") as run:
        play(run, 10)
    summary = run.summary()
    assert (summary["epsilon"], summary["rules"], list(summary["by_mob"])) == (0, "1.8", ["wolf"])
    assert content(run.folder)[1] == content(folder)[1]
    with pytest.raises(GladiatorError, match="evaluation"):
        Run.resume(run.folder)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let open files be deleted")
@pytest.mark.parametrize("fate", ["deleted", "replaced", "moved", "emptied", "unlocked", "other checkpoint"])
def test_a_run_whose_folder_is_no_longer_its_own_saves_elsewhere(train, tmp_path, fate):
    folder = train("run", 10)
    with Run.resume(folder) as run:
        play(run, 5)
        if fate in ("deleted", "replaced"):
            shutil.rmtree(folder)
        elif fate == "moved":
            folder.rename(tmp_path / "moved")
        elif fate == "other checkpoint":
            shutil.copy(train("other", 3, seed=2) / "checkpoint.policy", folder)
        else:
            for path in folder.glob("[!.]*" if fate == "emptied" else ".lock"):
                path.unlink()
        if fate in ("replaced", "moved"):
            train("run", 3, seed=2)
        theirs = files_in(folder)
        assert run.notice is None
        assert run.save_policy("kept").parent.parent == tmp_path / "run-recovered"
        play(run, 5)
    assert files_in(folder) == theirs
    assert run.folder == tmp_path / "run-recovered" and str(run.folder) in run.notice
    assert content(run.folder) == content(train("whole", 20))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let open files be deleted")
def test_an_empty_run_that_fails_removes_no_other_run(train, tmp_path):
    with pytest.raises(KeyboardInterrupt), new_run(tmp_path / "run"):
        shutil.rmtree(tmp_path / "run")
        theirs = files_in(train("run", 3))
        raise KeyboardInterrupt
    assert files_in(tmp_path) == theirs


def test_a_policy_is_not_saved_over_a_runs_own_files(train, tmp_path):
    with Run.resume(train("run", 3)) as run:
        kept = run.save_policy()
    before, saved = files_in(run.folder), load_policy(run.folder)
    for name in ("checkpoint.policy", "policies/../fights.rows", "settings.json", ".lock", kept):
        with pytest.raises(GladiatorError, match="part of a run"):
            save_policy(run.folder / name, saved)
    assert files_in(run.folder) == before
    for path in 2 * [tmp_path / "checkpoint.policy", run.folder / "mine.policy"]:
        save_policy(path, saved)
        assert load_policy(path).fights == 3


@pytest.mark.parametrize(
    "setting",
    [
        "features.health.measure=food",
        "features.health.up_to=[5,15]",
        "features.extra.measure=food",
        "tables.TABLE.actions.ACTION.strafe=0.5",
        "tables.TABLE.actions.ACTION.jump=true",
        "tables.TABLE.sticky=STICKY",
        "shared=true",
    ],
)
def test_learned_tables_never_take_a_new_meaning(train, setting):
    folder = train("run", 3)
    name, table = next(iter(load_policy(folder).policy.bot.tables.items()))
    for word, value in {
        "TABLE": name,
        "ACTION": next(iter(table.actions)),
        "STICKY": not table.sticky,
    }.items():
        setting = setting.replace(word, str(value).lower())
    other, options = train("other", 3, settings=[setting]), Options(settings=[setting])
    for attempt in (lambda: Run.resume(folder, options), lambda: plan_evaluation(str(folder), options)):
        with pytest.raises(GladiatorError, match="cannot change"):
            attempt()
    with Run.resume(folder) as run:
        with pytest.raises(GladiatorError, match="cannot change"):
            run.change([setting])
        with pytest.raises(GladiatorError, match="other features or actions"):
            run.restore(other / "checkpoint.policy")
        run.change(["features.health.labels=['a','b','c']", "reward.dealt=3", "gamma=0.5"])
        assert ("a", "b", "c") in [feature.labels for feature in run.series.agent.policy.layout.features]


def test_a_change_of_game_is_logged(train):
    folder = train("run", 3)
    settings = folder / "settings.json"
    settings.write_text(settings.read_text().replace('"minecraft": false', '"minecraft": true'))
    for _ in range(2):
        Run.resume(folder).close()
    assert read_run(folder).progress.changes == (Change(4, 0, "game", "simulator"),)
