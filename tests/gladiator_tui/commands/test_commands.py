import csv
import io
import json
import signal
import sys

import pytest

from gladiator_engine.bots.files import load_bot
from gladiator_engine.missions.files import find_mission
from gladiator_engine.runs.policies import load_policy
from gladiator_engine.runs.saved import read_run
from gladiator_tui.cli import COMMANDS, exit_code_of

pytestmark = pytest.mark.usefixtures("compiled")


@pytest.fixture
def here(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, which is quicker."""
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0):
        assert exit_code_of([str(word) for word in words]) == code
        return capsys.readouterr()

    return run


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_300_fights_and_200_more_export_the_same_as_500(here):
    start = ("train", "--headless", "--seed", 7, "--set", "epsilon_decay=0.99")
    here(*start, "--fights", 500, "--out", "whole")
    here(*start, "--fights", 300, "--out", "parts")
    summary = json.loads(here("train", "--json", "--resume", "parts", "--fights", 200).out)
    assert here("export", "parts").out == here("export", "whole").out
    assert here("export", "parts", "--tables").out == here("export", "whole", "--tables").out

    rows = rows_of(here("export", "parts").out)
    assert [int(row["fight"]) for row in rows] == list(range(1, 501))
    assert (summary["seed"], summary["fights"], summary["run"]) == (7, 200, "parts")
    assert summary["epsilon"] == pytest.approx(0.2 * 0.99**500)
    for count in ("decisions", "ticks"):
        assert summary[count] == sum(int(row[count]) for row in rows[300:])
    blazes, blaze = [row for row in rows[300:] if row["mob"] == "blaze"], summary["by_mob"]["blaze"]
    assert blaze["wins"] == sum(row["outcome"] == "win" for row in blazes)
    assert blaze["mean_health"] == pytest.approx(sum(float(row["health"]) for row in blazes) / len(blazes))
    for row in rows:
        causes = [key for key in row if key.startswith("damage_") and key[7:] not in ("dealt", "taken")]
        assert sum(float(row[key]) for key in causes) == pytest.approx(float(row["damage_taken"]), abs=1e-3)
        assert bool(row["killed_by"]) == (row["outcome"] == "death")


def test_eval_plays_100_greedy_fights_a_mob(here, train, tmp_path):
    trained = json.loads(here("train", "--json", "--fights", 24).out)
    words = ("--mob", "Cave Spider,zombie+Skeleton", "--seed", 3, "--json")
    first = json.loads(here("eval", trained["policy"], *words).out)
    assert {mob: one["fights"] for mob, one in first["by_mob"].items()} == {
        "cave_spider": 100,
        "skeleton+zombie": 100,
    }
    assert (first["epsilon"], first["run"], first["policy"]) == (0, None, trained["policy"])
    assert (
        json.loads(here("eval", trained["run"], *words, "--out", "scored").out)["by_mob"] == first["by_mob"]
    )
    assert len(rows_of(here("export", "scored").out)) == 200
    assert json.loads(here("eval", "dumb", "--fights", 5, "--json").out)["epsilon"] == 1
    assert "zombie_pigman" in here("eval", "dumb", "--fights", 24).out


def test_tables_are_exported_with_their_states_named_and_labels_as_text(here, train):
    folder = train("run", 50, settings=['features.health.labels=["=1+1", "-3", "a,b"]'])
    rows, policy = rows_of(here("export", folder, "--tables").out), load_policy(folder).policy
    assert [float(row["value"]) for row in rows] == pytest.approx(policy.cells["value"].tolist())
    assert {row["health"] for row in rows} == {"'=1+1", "-3", "a,b"}
    assert list(rows[5 * 84 + 7 * 58].values())[:6] == ["attack", "58", "Bow", "a,b", "draw 2", "sword"]


def test_export_says_which_fights_are_aggregates(here, train, small_log):
    printed = here("export", train("run", 305))
    assert "201 to 260" in printed.err
    assert [int(row["fight"]) for row in rows_of(printed.out)] == [*range(1, 201), *range(261, 306)]
    assert sum(int(row["fights"]) for row in rows_of(here("export", "run", "--aggregates").out)) == 60


def test_list_prints_files_that_work(here, tmp_path):
    for name, file in (("general", "b.toml"), ("arena", "m.xml"), ("arena.toml", "m.toml")):
        (tmp_path / file).write_text(here("list", name).out)
    assert load_bot("b.toml").tables == load_bot("general").tables
    assert find_mission("m.xml").opponents == find_mission("arena").opponents
    run = json.loads(here("train", "--json", "--bot", "b.toml", "--mission", "m.xml", "--fights", 2).out)[
        "run"
    ]
    assert all(word in here("list").out for word in ("specialist", "horde", "zombie_pigman", run, "m.xml"))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("train --bot genral", "Did you mean 'general'"),
        ("train --headless --mission arean", "Did you mean 'arena'"),
        ("train --headless --mob zombi", "Did you mean 'zombie'"),
        ("train --headless --rules 1.11", "Did you mean '1.11.2'"),
        ("train --headless --set alhpa=0.1", "Did you mean 'alpha'"),
        ("train --headless --set alpha=7", "alpha"),
        ("train --headless --seed -1", "seed"),
        ("train --headless --count 0", "between 1 and 32"),
        ("train --headless --speed fast", "--speed"),
        ("train --headless --paused", "--paused"),
        ("train --headless --listen 127.0.0.1:1", "--malmo"),
        ("train --headless --resume runn", "Did you mean 'run'"),
        ("train --headless --resume run --out other", "--out"),
        ("train --headless --out run", "--resume"),
        ("train --headless --out damaged.policy/run", "Cannot write"),
        ("train", "--headless"),
        ("watch dumb", "terminal"),
        ("eval general", "trained first"),
        ("eval dunb", "Did you mean 'dumb'"),
        ("eval damaged.policy", "damaged.policy is damaged"),
        ("eval missing.policy", "No such file"),
        (f"eval {'x' * 5000}", "too long"),
        (f"watch {'x' * 5000}", "too long"),
        ("export .", "is not a run"),
        ("report run --out run/checkpoint.policy", "is not a page"),
        ("list areena", "Did you mean 'arena'"),
        ("list \x1b[2J", "Unknown"),
    ],
    ids=lambda text: text[:45],
)
def test_a_mistake_gets_a_short_message_and_leaves_nothing(here, train, tmp_path, words, expected):
    train("run", 1)
    (tmp_path / "damaged.policy").write_bytes((tmp_path / "run/checkpoint.policy").read_bytes()[:-30])
    before = sorted(tmp_path.rglob("*"))
    printed = here(*words.split(), code=1)
    assert expected in printed.err and "\x1b" not in printed.err
    assert printed.err.count("\n") == 1 and not printed.out
    assert sorted(tmp_path.rglob("*")) == before


def test_a_mistyped_command_or_option_gets_the_nearest(here):
    assert "train" in here("trian", code=2).err
    assert "--fights" in here("train", "--fihgts", 1, code=2).err
    assert "--fights" in here("train", "--fights", 0, code=2).err


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(here, command):
    assert f"gladiator {command}" in here(command, "--help").out


def test_help_and_headless_training_load_no_more_than_they_need(gladiator):
    environment = gladiator.environment | {"PYTHONPROFILEIMPORTTIME": "1"}
    for words, unwanted in (
        (["train", "--help"], {"numba", "textual"}),
        (["--json", "--fights", 1], {"textual", "matplotlib", "optuna"}),
    ):
        loaded = {line.split()[-1] for line in gladiator(*words, env=environment).stderr.splitlines()}
        assert "cyclopts" in loaded and not loaded & unwanted


@pytest.mark.skipif(sys.platform == "win32", reason="sends Unix signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_saves_and_prints_the_summary(gladiator, tmp_path, wait_for, name):
    def heed_signals():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    process = gladiator.start("train", "--json", "--out", "run", preexec_fn=heed_signals)
    wait_for(lambda: any(log.stat().st_size for log in tmp_path.glob("run/fights.rows")))
    process.send_signal(getattr(signal, name))
    out, err = process.communicate(timeout=60)
    assert process.returncode == 128 + getattr(signal, name), err
    assert json.loads(out)["fights"] == read_run(tmp_path / "run").progress.fights > 0


def test_a_closed_pipe_is_quiet(gladiator, train):
    process = gladiator.start("export", train("run", 3000))
    assert process.stdout.readline().startswith("fight,mob,outcome")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


@pytest.mark.parametrize(
    ("words", "code", "expected"),
    [
        ("train --headless --bot mine", 1, "Did you mean 'mine.toml'"),
        ("train --headless --mission mine", 1, "Did you mean 'mine.xml'"),
        ("check mine.xml", 1, "mine.toml: This is a bot, but its name makes it the opponents of mine.xml"),
        ("train --headless --bot run", 1, "use --resume"),
        ("train --headless --bot run/checkpoint.policy", 1, "use --resume"),
        ("export run/checkpoint.policy", 1, "Name the run's folder"),
        ("report search", 1, "This is a sweep"),
        ("eval run --set epsilon=0.5", 1, "greedy fights"),
        ("train --epsilon-decay=0.5", 2, "--set epsilon_decay=VALUE"),
        ("eval run --set rules=1.8", 1, "use --rules"),
        ("train --headless --resume run --set mission=arena", 1, "only to a new run"),
        ("train --alpha 0.5", 2, "--set alpha=VALUE"),
        ("train --mob zombie skeleton", 2, "'skeleton' belongs to no option"),
    ],
)
def test_a_near_miss_gets_its_remedy(here, train, tmp_path, words, code, expected):
    train("run", 1)
    (tmp_path / "mine.toml").write_text(here("list", "general").out, "utf-8")
    (tmp_path / "mine.xml").write_text(here("list", "duel.xml").out, "utf-8")
    (tmp_path / "search").mkdir()
    (tmp_path / "search/sweep.json").write_text("{}")
    assert expected in here(*words.split(), code=code).err


def test_a_name_may_begin_with_a_tilde(here, tmp_path):
    (tmp_path / "~a bot.toml").write_text(here("list", "general").out, "utf-8")
    (tmp_path / "~a pit.xml").write_text(here("list", "duel.xml").out, "utf-8")
    files = ("--bot", "~a bot.toml", "--mission", "~a pit.xml")
    assert "1 fight and" in here("train", "--headless", "--fights", 1, "--out", "~a run", *files).out
    here("train", "--headless", "--fights", 1, "--resume", "~a run", *files)
    here("eval", "~a run", "--fights", 1)
    assert len(rows_of(here("export", "~a run").out)) == 2


def test_a_folder_that_is_no_run_does_not_hide_a_built_in_bot(here, tmp_path):
    (tmp_path / "champion").mkdir()
    assert json.loads(here("eval", "champion", "--fights", 1, "--json").out)["bot"] == "champion"


def test_help_is_also_a_word(gladiator):
    assert "gladiator eval" in gladiator("help", "eval").stdout


def test_a_bot_with_its_own_mission_resumes_by_another_path(here, tmp_path):
    (tmp_path / "pit.xml").write_text(here("list", "duel.xml").out, "utf-8")
    (tmp_path / "mine.toml").write_text(here("list", "general").out.replace('"duel"', '"pit.xml"'), "utf-8")
    words = ("train", "--json", "--fights", 1, "--bot")
    assert json.loads(here(*words, "mine.toml", "--out", "run").out)["mission"] == "pit.xml"
    assert json.loads(here(*words, tmp_path / "mine.toml", "--resume", "run").out)["run_fights"] == 2
