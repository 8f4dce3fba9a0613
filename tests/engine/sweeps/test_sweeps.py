import multiprocessing
import shutil
import socket
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from gladiator_engine.bots.files import load_bot
from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options
from gladiator_engine.sweeps import search
from gladiator_engine.sweeps.cluster import RayPool
from gladiator_engine.sweeps.designing import design_sweep
from gladiator_engine.sweeps.jobs import attempt
from gladiator_engine.sweeps.pools import LocalPool
from gladiator_engine.sweeps.records import Trial, write_trial
from gladiator_engine.sweeps.search import TrialChooser, seed_for
from gladiator_engine.sweeps.space import Choices, Range, parse_space
from gladiator_engine.sweeps.summary import summary_of
from gladiator_engine.sweeps.sweep import Sweep


class HerePool:
    """Runs jobs in this process, the newest first."""

    size = 1

    def __init__(self):
        self.waiting, self.seen = [], []

    def submit(self, job):
        self.waiting.append(job)
        self.seen.append(job)

    def finished(self, timeout):
        return [(job := self.waiting.pop(), attempt(job))]


def design(*space, **budget):
    budget = {"seeds": 2, "fights": 12, "eval_fights": 12} | budget
    return design_sweep("general", space, Options(seed=1), **budget)[0]


def test_lists_and_ranges():
    texts = ["Alpha = .01..0.5:log", "n=1..8", "reward.taken=-20..-1", "gamma=0.9, .9,1", "rule=sarsa"]
    assert parse_space(load_bot("general"), [*texts, "features.health.up_to=[2,12],[5, 15]"]) == (
        Range("alpha", 0.01, 0.5, whole=False, log=True),
        Range("n", 1, 8, whole=True, log=False),
        Range("reward.taken", -20, -1, whole=False, log=False),
        Choices("gamma", ("0.9", "1")),
        Choices("rule", ("sarsa",)),
        Choices("features.health.up_to", ("[2,12]", "[5, 15]")),
    )


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        ("", "Name from 1"),
        ("alpha", "no values"),
        ("alhpa=0,1", "Did you mean 'alpha'"),
        ("alpha=0.5..2", "alpha"),
        ("alpha=0.5..0.1", "lower number"),
        ("alpha=0...5", "two dots"),
        ("alpha=0..1:log", "above 0"),
        ("n=1.5..3", "int"),
        ("rule=none..sarsa", "not a number"),
        ("rule=sarsa,sarse", "Did you mean 'sarsa'"),
        ("n=1,2 learner.n=3", "twice"),
        ("rules=1.8,1.11.2", "cannot be searched"),
    ],
)
def test_a_mistake_shows_before_the_search(texts, reason):
    with pytest.raises(GladiatorError, match=reason):
        parse_space(load_bot("general"), texts.split())


def searched(plan, score):
    chooser, done = TrialChooser(plan), {}
    while trial := chooser.propose(done):
        done[trial.number] = Trial(trial.number, trial.settings, (score(trial.settings),))
    return [trial.settings for trial in done.values()]


@pytest.mark.parametrize("trials", [None, 23, 500])
def test_no_combination_is_tried_twice(trials):
    tried = searched(design("n=1..8", "gamma=0.8,0.9,1", trials=trials), lambda settings: int(settings["n"]))
    assert len({tuple(settings.values()) for settings in tried}) == len(tried) == min(24, trials or 24)


@pytest.mark.parametrize(("score", "sign"), [("kills", -1), ("seconds", 1)])
def test_the_search_closes_in_on_the_best(score, sign):
    tried = searched(design("alpha=0..1", score=score), lambda one: sign * abs(float(one["alpha"]) - 0.8))
    assert sum(abs(float(settings["alpha"]) - 0.8) < 0.15 for settings in tried[-20:]) >= 14


def test_a_score_is_that_of_train_and_then_eval(train, tmp_path):
    plan, pool = design("n=2,3", score="damage"), HerePool()
    with Sweep.create(plan, tmp_path / "sweep") as sweep:
        sweep.run(pool)
    folder = train("run", 12, seed=seed_for(plan, search.TRAINING, 1), settings=["n=3"])
    with Run(plan_evaluation(str(folder), Options(seed=seed_for(plan, search.EVALUATION, 1)))) as run:
        run.advance(fights=12)
    assert sweep.trials[2].scores[1] == pytest.approx(run.summary()["overall"]["mean_damage_taken"])
    searching, fresh = (
        {s for j in pool.seen if j.keep == keep for s in (j.seed, j.eval_seed)} for keep in (0, 1)
    )
    assert (len(searching), len(fresh), searching & fresh) == (4, 16, set())


def test_a_failed_trial_costs_only_itself_and_more_trials_can_follow(compiled, tmp_path):
    space = ("features.health.up_to=[2,12],[1,5,9]", "features.health.labels=[],['a','b','c']")
    options = Options(seed=1, settings=["features.health.labels=[]"])
    plan = design_sweep("general", space, options, trials=2, seeds=1, fights=5, eval_fights=5)[0]
    with Sweep.create(plan, tmp_path / "sweep") as sweep:
        sweep.run(HerePool())
    with Sweep.resume(sweep.folder, trials=4) as sweep:
        sweep.run(HerePool())
    summary = summary_of(sweep)
    assert len(summary["ranking"]) == 3 and summary["fresh"]
    assert ["4 bins but 3 labels" in one["error"] for one in summary["failed"]] == [True]
    with pytest.raises(GladiatorError, match="--resume"):
        Sweep.create(plan, sweep.folder)


def test_a_job_is_run_again_if_its_process_dies_but_not_for_ever(compiled, tmp_path, wait_for):
    here, others = HerePool(), set(multiprocessing.active_children())
    with Sweep.create(design("n=2"), tmp_path / "sweep") as sweep:
        sweep.run(here)

    def kill_worker():
        for child in set(multiprocessing.active_children()) - others:
            child.kill()

    with closing(LocalPool(1)) as pool:
        pool.submit(replace(here.seen[0], fights=10**12))
        ((_, outcome),) = wait_for(lambda: kill_worker() or pool.finished(0.1))
        assert "died 3 times" in outcome.error
        pool.submit(here.seen[0])
        kill_worker()
        ((_, outcome),) = wait_for(lambda: pool.finished(0.1))
        assert outcome.score == sweep.trials[1].scores[0]


def test_an_address_without_a_cluster_is_refused_at_once():
    pytest.importorskip("ray")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(GladiatorError, match="No Ray cluster answers"):
            RayPool(f"127.0.0.1:{deaf.getsockname()[1]}", 1)
    with pytest.raises(GladiatorError, match="HOST:PORT"):
        RayPool("locale", 1)


def test_rays_refusal_says_that_this_machine_must_be_a_node(monkeypatch):
    ray = pytest.importorskip("ray")

    def refuse(*_, **__):
        raise ConnectionError("no node here")

    monkeypatch.setattr(ray, "init", refuse)
    with (
        socket.create_server(("127.0.0.1", 0)) as head,
        pytest.raises(GladiatorError, match="ray start --address"),
    ):
        RayPool(f"127.0.0.1:{head.getsockname()[1]}", 1)


def resumed(folder, trials=None):
    with Sweep.resume(folder, trials) as sweep:
        sweep.run(HerePool())
    return sweep


def test_resuming_keeps_edits_to_the_best_bot_and_replaces_an_unedited_one(compiled, tmp_path):
    with Sweep.create(design("reward.taken=-9..0", score="reward", trials=1), tmp_path / "sweep") as sweep:
        sweep.run(HerePool())
    best = sweep.folder / "best.toml"
    first = best.read_text()
    write_trial(sweep.folder, Trial(1, sweep.trials[1].settings, (-1e9, -1e9)))  # so that another wins
    assert resumed(sweep.folder, 4).best_bot == best and best.read_text() != first
    best.write_text(first)  # an edit, though it is an earlier winner
    for _ in range(2):
        sweep = resumed(sweep.folder)
        assert best.read_text() == first and "best-2.toml" in sweep.notices[0]
        winner = load_bot(summary_of(sweep)["best_bot"])
        assert winner.reward["taken"] == float(sweep.ranking()[0].settings["reward.taken"])
    with pytest.raises(GladiatorError, match="--trials cannot be less"):
        Sweep.resume(sweep.folder, 2)
    assert len(resumed(sweep.folder).trials) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let open files be deleted")
def test_a_sweep_whose_folder_is_replaced_goes_on_elsewhere(compiled, tmp_path):
    folder = tmp_path / "sweep"

    def replace_folder():
        if len(sweep.trials) == 1 and not (folder / "theirs").exists():
            shutil.rmtree(folder)
            with Sweep.create(design("gamma=0,1"), folder):
                (folder / "theirs").touch()

    with Sweep.create(design("n=1,2,3,4,5,6,7"), folder) as sweep:
        sweep.run(HerePool(), replace_folder)
    assert {path.name for path in folder.iterdir()} == {".lock", "sweep.json", "theirs"}
    assert (
        sweep.best_bot == tmp_path / "sweep-recovered" / "best.toml" and "sweep-recovered" in sweep.notices[0]
    )
    with Sweep.resume(sweep.folder) as again:
        assert again.trials == sweep.trials and len(again.trials) == 7


@pytest.mark.parametrize(
    ("bot", "score", "reason"),
    [
        ("gladiator", "wins", "no fight is won"),
        ("gladiator", "seconds", "no fight is won"),
        ("dumb", None, "not learn"),
    ],
)
def test_a_search_that_could_tell_nothing_is_refused(bot, score, reason):
    with pytest.raises(GladiatorError, match=reason):
        design_sweep(bot, ["alpha=0.1,0.2"], Options(), score=score)
