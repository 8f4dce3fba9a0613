from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gladiator_engine.bots.files import load_bot
from gladiator_engine.errors import GladiatorError
from gladiator_engine.ranking import jobs
from gladiator_engine.ranking.entries import read_entries
from gladiator_engine.ranking.jobs import Limits
from gladiator_engine.ranking.pairings import attempt
from gladiator_engine.ranking.playing import play_until
from gladiator_engine.ranking.ranking import Ranking
from gladiator_engine.ranking.ratings import Ratings
from gladiator_engine.ranking.summary import interval_of, lead_of, summary_of
from gladiator_engine.ranking.terms import MISSION_LISTS, set_terms
from gladiator_engine.runs.setup import Options


class HerePool:
    size = 1

    def submit(self, job):
        self.job = job

    def finished(self, timeout):
        return [(self.job, attempt(self.job))]


def ranked(*names, missions=("duel",), settings=(), fights=24, **more):
    terms = set_terms(missions, Options(seed=1, settings=settings), fights=fights, **more)
    ranking = Ranking(read_entries([str(name) for name in names], terms), terms, Limits())
    ranking.run(HerePool())
    return summary_of(ranking)


def scores(summary):
    return {Path(row["name"]).stem: row["score"] for row in summary["ranking"]}


def test_an_entry_brings_neither_its_rules_nor_its_timing_nor_its_aim(compiled, tmp_path):
    plain = '[tables.a.actions]\ngo = { move = 1, attack = "tap" }\n[learner]\nrule = "none"\n'
    (tmp_path / "plain.toml").write_text(plain)
    (tmp_path / "old.toml").write_text(f'rules = "1.8"\nmission = "arena"\n{plain}')
    (tmp_path / "quick.toml").write_text(f"{plain}[timing]\nticks = 1\n")
    (tmp_path / "level.toml").write_text(f"{plain}[aim]\npitch = false\n")
    equal = ranked(tmp_path, score="seconds")
    assert len(equal["ranking"]) == 4 and len(set(scores(equal).values())) == 1
    assert {row["rank"] for row in equal["ranking"]} == {1}
    assert sorted(key for row in equal["ranking"] for key in row["replaced"]) == ["aim.pitch", "timing.ticks"]
    own = scores(ranked(tmp_path, score="seconds", allow=["Timing"]))
    assert own["quick"] != own["plain"] == own["level"] == scores(equal)["plain"]
    assert scores(ranked(tmp_path, score="seconds", settings=["timing.ticks=1"]))["plain"] == own["quick"]
    assert scores(ranked(tmp_path, score="seconds", allow=["aim"]))["level"] != own["plain"]


def test_a_bot_that_turns_by_itself_still_does():
    aim = set_terms([], Options()).applied_to(load_bot("marksman")).aim
    assert (aim.yaw, aim.pitch) == (False, True)


def test_missions_count_equally_and_do_not_change_each_others_fights(compiled, monkeypatch):
    monkeypatch.setitem(MISSION_LISTS, "both", ("arena", "duel"))
    summary, alone = ranked("charge", "random", missions=["both"]), scores(ranked("charge", "random"))
    assert summary["score"] == "points"
    assert max(row["by_mission"]["arena"] for row in summary["ranking"]) == pytest.approx(100)
    for row in summary["ranking"]:
        assert row["by_mission"]["duel"] == alone[row["name"]]
        assert row["score"] == pytest.approx(np.mean(list(row["by_mission"].values())))


@pytest.mark.parametrize("budget", [1, 777, 30_001])
def test_a_budget_is_spent_to_the_tick_and_from_nothing(train, monkeypatch, budget):
    spent = []

    def counting(series, *more, **limits):
        rows = list(play_until(series, *more, **limits))
        if series.agent.learning:
            spent.append(sum(one["ticks"].sum() for one in rows) + series.in_fight * series.game.seen.tick)
        return rows

    monkeypatch.setattr(jobs, "play_until", counting)
    summary = ranked(train("run", 200), "general", budget=budget, seeds=2, score="seconds")
    assert spent == [budget] * 4
    first, second = summary["ranking"]
    assert first["by_seed"] == second["by_seed"] and len(set(first["by_seed"])) == 2


def test_a_folder_of_submissions(train, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    policy = (train("class/run", 5) / "checkpoint.policy").read_bytes()
    files = {
        "ada.policy": policy,
        "ada.toml": b"",
        "bob/agent.py": b"import helper\nbot = 'mine.toml'",
        "bob/agent.POLICY": policy,
        "bob/helper.py": b"",
        "bob/mine.toml": b"",
        "cy/notes.txt": b"",
        "di.policy": policy[:50],
        "ed.py": b"",
        "room.toml": b"",
        "room.xml": b"",
    }
    for name, content in files.items():
        Path("class", name).parent.mkdir(exist_ok=True)
        Path("class", name).write_bytes(content)
    entries = read_entries(["class", "class/*/agent.py", "./class/ada.policy"], set_terms([], Options()))
    errors = {Path(entry.name).relative_to("class").as_posix(): entry.error for entry in entries}
    assert (
        len(entries) == 6 and [errors[name] for name in ("ada.policy", "bob/agent.py", "run")] == [None] * 3
    )
    assert "holds no" in errors["cy"] and "damaged" in errors["di.policy"] and "you name" in errors["ed.py"]
    assert [entry.learned for entry in entries if entry.agent] == [str(Path("class/bob/agent.POLICY"))]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"score": "reward"}, "own rewards"),
        ({"missions": ["duel,pit"]}, "by itself"),
        ({"missions": ["pit"], "fights": 5}, "even"),
        ({"missions": ["pit"], "score": "kills"}, "Leave out --score"),
        ({"missions": ["pit"]}, "from 2"),
        ({"missions": ["duel,arena"], "score": "wins"}, "would rank nothing"),
        ({"missions": ["arena"], "score": "seconds"}, "would rank nothing"),
        ({"seeds": 3}, "--budget"),
        ({"allow": ["aims"]}, "Did you mean 'aim'"),
        ({"settings": ["alpha=0.1"]}, "only timing and aim"),
        ({"settings": ["timing.ticks=2"], "allow": ["timing"]}, "keeps its own"),
        ({"missions": ["duel,DUEL"]}, "Two missions"),
        ({"missions": ["duel,horde"], "fights": 10**6}, "Lower --fights"),
    ],
)
def test_terms_that_cannot_hold_are_refused(keywords, message):
    with pytest.raises(GladiatorError, match=message):
        ranked("random", **keywords)


def test_pairing_finds_a_lead_that_the_intervals_hide():
    theirs = np.tile([0.0, 100.0], 150).reshape(1, 1, -1)
    ours = theirs.copy()
    ours[..., :20] = 100
    assert interval_of(ours, "wins")[0] < interval_of(theirs, "wins")[1]
    assert lead_of(ours, theirs)["clear"] and not lead_of(theirs, ours)["clear"]
    assert lead_of(theirs, ours, higher_is_better=False)["clear"]
    ours[..., :10] = theirs[..., :10]  # five fights are too few
    assert not lead_of(ours, theirs)["clear"]


def test_seeds_that_happen_to_agree_make_no_lead_clear():
    ours, theirs = (
        100.0 * np.tile(np.array(won, bool), (2, 1, 1)) for won in ([1] * 5 + [0] * 4, [0] * 5 + [1] * 4)
    )
    lead = lead_of(ours, theirs)
    assert lead["ci95"][0] < 0 < lead["mean"] and not lead["clear"]
    ours[0] = 100
    assert lead_of(ours, theirs, most=100)["ci95"] == (-100, 100)


@pytest.mark.parametrize("shape", [(1, 3, 100), (5, 2, 20)])
def test_equal_entries_are_told_apart_one_time_in_twenty(shape):
    rng = np.random.default_rng(1)
    skill = rng.uniform(0.3, 0.7, (2000, 2, shape[0], 1, 1)) if shape[0] > 1 else 0.8  # the luck of training
    pairs = 100.0 * (rng.random((2000, 2, *shape)) < skill)
    clear = [lead_of(one, other)["clear"] or lead_of(other, one)["clear"] for one, other in pairs]
    assert 0.03 < np.mean(clear) < 0.07


@given(st.integers(1, 4), st.lists(st.booleans(), min_size=2, max_size=30))
def test_an_interval_of_wins_has_width_and_holds_the_score(seeds, wins):
    values = 100.0 * np.tile(wins, (seeds, 1, 1))
    low, high = interval_of(values, "wins")
    assert 0 <= low <= values.mean() <= high <= 100 and high - low > 1


def test_a_round_robin_is_fair_to_both_sides(tmp_path):
    for name in ("one", "two"):
        (tmp_path / f"{name}.toml").write_text('based_on = "rusher"')
    summary = ranked(tmp_path, "random", missions=["pit"])
    one, two, last = summary["ranking"]
    assert one["score"] == two["score"] and one["against"][two["name"]] == 50 and not one["lead"]["clear"]
    assert last["name"] == "random" and two["lead"]["clear"]
    assert np.mean(list(scores(summary).values())) == pytest.approx(1000)
    assert not ranked("rusher", "random", missions=["pit"], fights=4)["ranking"][0]["lead"]["clear"]


def test_a_round_robin_plays_what_the_budget_has_taught():
    little, much = (ranked("novice", "random", missions=["pit"], budget=n, seeds=2) for n in (1, 100_000))
    assert scores(much)["novice"] > scores(little)["novice"] + 50


def test_ratings_find_the_true_ones_within_their_intervals():
    rng, true = np.random.default_rng(1), np.array([1200, 1000, 950, 850])
    chance, upper = 1 / (1 + 10 ** ((true - true[:, None]) / 400)), np.triu(np.ones((4, 4)), 1)[..., None]
    covered = []
    for _ in range(100):
        wins = rng.binomial(2, chance[..., None], (4, 4, 50))
        ratings = Ratings((wins * upper + ((2 - wins) * upper).swapaxes(0, 1))[None])
        covered += [
            low < one < high for one, (low, high) in zip(true, map(ratings.interval, range(4)), strict=True)
        ]
    assert 0.9 < np.mean(covered) < 0.99


def test_an_entry_that_wins_everything_has_a_finite_rating():
    ratings = Ratings(np.triu(np.full((30, 30), 2.0), 1)[None, ..., None].repeat(50, -1))
    assert (np.diff(ratings.means) < 0).all()
    assert all(np.isfinite(ratings.interval(one)).all() for one in range(30))
