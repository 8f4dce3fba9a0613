"""The comparison with the game, on made-up measurements whose verdicts are known."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fidelity import __main__ as command
from benchmarks.fidelity import curves, figures, scenarios
from benchmarks.fidelity.bots import BOTS
from benchmarks.fidelity.cases import OWN_COPY
from benchmarks.fidelity.comparing import compare_list, compare_means, compare_medians, compare_number
from benchmarks.fidelity.setups import NotSimulated
from benchmarks.fidelity.traces import Trace
from gladiator_engine.game.rules import RULE_SETS
from gladiator_engine.game.species import SUMMONABLE

BITTEN = {
    "room": "hall",
    "mobs": [["zombie", 15.5, 4, 18, 0]],
    "player": {"kind": "pinned", "x": 15.5, "z": 20.5},
    "ticks": 200,
}
FALLS = {
    "spec": {"players": [{"x": 9, "z": 9}], "script": [[[2, 6, 2], "A", "hurt", "$source", 3]], "ticks": 5},
    "runs": 6,
    "inputs": ["source"],
    "outputs": ["changes(A.health)", "loss(A.health)", "A.mood@1"],
    "rows": [
        {"in": ["fall"], "1.8": [[[0, 20], [2, 17], [4, 14]], 7, 1]},
        {"in": ["boredom"], "1.8": [[[0, 20]], 0, 1]},
    ],
}


def scenario(spec, **numbers):
    return {"spec": spec, "game": {"1.8": {"runs": 200, "figures": numbers}}}


@pytest.fixture
def run(tmp_path, capsys):
    """Gives the exit code and the lines printed."""
    bites = {
        "right": scenario(BITTEN, damage_per_hurt_tick=[200, 3, 0], damage=[19, 999, 0]),
        "wrong": scenario(BITTEN, damage_per_hurt_tick=[200, 3.1, 0], blast_tick=[200, 9, 0]),
        "strange": scenario(BITTEN | {"weather": "rain"}, damage=[200, 3, 0]),
    }
    for name, data in (("a", {"scenarios": bites}), ("b", {"tables": {"falls": FALLS}})):
        (tmp_path / name).mkdir()
        (tmp_path / name / "file.json").write_text(json.dumps(data, indent=1), "utf-8-sig", newline="\r\n")
    return lambda *words: (command.main([str(tmp_path), *words]), capsys.readouterr().out.splitlines())


def test_it_prints_what_differs_and_counts_what_is_not_simulated(run):
    code, (*differences, lacking, last) = run()
    assert [line.split(": ")[0] for line in differences] == [
        "1.8 wrong damage_per_hurt_tick",
        "1.8 wrong blast_tick",
        "1.8 falls[fall] loss(A.health)",
    ]
    assert lacking.startswith("5 figures are not simulated") and "weather" in lacking
    assert (code, last) == (0, "3 of 5 figures differ")
    assert run("--only", "right", "--only", "falls")[1][-1] == "1 of 3 figures differ"


def test_a_check_fails_only_on_a_difference_that_is_not_listed(run, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "KNOWN", known := tmp_path / "known.txt")
    known.write_text("1.8 wrong blast_tick\n1.8 falls[fall] loss(A.health)\n")
    assert run("--check", "--only", "falls")[0] == 0
    code, lines = run("--check")
    assert code == 1 and "NEW DIFFERENCE: 1.8 wrong damage_per_hurt_tick" in lines


@pytest.mark.parametrize("words", [("--only", "nothing"), ("--runs", "3"), ("--accept",)])
def test_bad_options_are_refused(run, words):
    with pytest.raises(SystemExit, match="2"):
        run(*words)


def test_a_mean_may_be_off_by_four_errors_and_a_hundredth():
    ours = np.resize([-1.0, 1.0], 600)
    allowed = 4 * np.sqrt(2**2 / 100 + 1 / 599) + 0.5
    verdicts = [
        compare_means((100, 50, 2), ours + 50 + share * allowed) for share in (0.99, -0.99, 1.01, -1.01)
    ]
    assert [verdict.differs for verdict in verdicts] == [False, False, True, True]


def test_medians_numbers_and_lists():
    ours = np.linspace(0, 1, 600)
    assert [compare_medians(game, ours, 200, 0).differs for game in (0.65, 0.68, None)] == [False, True, True]
    rare, steady = np.array([np.nan, np.nan, 1]), np.array([2, 2, 9])
    assert not compare_number(None, rare).differs and not compare_number(2.0009, steady).differs
    assert compare_number(2.002, steady).differs and compare_number(None, steady).differs
    assert [compare_list([[1, 2]], [run]).differs for run in ([[1, 2]], [[2, 2]], [], [[1, 2]] * 2)] == [
        0,
        1,
        1,
        1,
    ]


def test_every_combat_figure_is_simulated():
    """Otherwise a difference could hide among what is not."""
    for file in (OWN_COPY / "combat").glob("*.json"):
        for one in json.loads(file.read_bytes()).get("scenarios", {}).values():
            rules, game = next(iter(one["game"].items()))
            verdicts = scenarios.judge_scenario(one["spec"], rules, game, 2, 0)
            assert not [verdict for verdict in verdicts.values() if isinstance(verdict, NotSimulated)]


PLACE = st.floats(8, 22)
WHERE = {"x": PLACE, "z": PLACE}
PLAYERS = [
    {"kind": st.sampled_from(["pinned", "free"]), "yaw": st.floats(-180, 180)},
    {"kind": st.just("circle"), "radius": st.floats(1, 5), "speed": st.floats(0, 0.3)},
    {
        "kind": st.just("line"),
        "to_x": PLACE,
        "to_z": PLACE,
        "wait": st.integers(0, 50),
        "speed": st.floats(0, 0.3),
    },
    {"kind": st.just("bot"), "bot": st.sampled_from(BOTS)},
]
TICKS = st.integers(1, 40)
SPECS = st.fixed_dictionaries(
    {
        "room": st.just("hall"),
        "player": st.one_of([st.fixed_dictionaries(WHERE | player) for player in PLAYERS]),
        "mobs": st.lists(
            st.tuples(st.sampled_from(SUMMONABLE), PLACE, st.just(4), PLACE, PLACE), min_size=1, max_size=4
        ),
        "ticks": st.integers(1, 150),
    },
    optional={
        "armed": st.booleans(),
        "difficulty": st.sampled_from(["easy", "hard"]),
        "items": st.just({"0": "bow", "1": "arrow"}) | st.just({"0": "stone_axe", "5": "stick"}),
        "blocks": st.just([["stone_slab:8", 5, 4, 5, 6, 4, 25]]),
        "strike": st.fixed_dictionaries({"first": TICKS, "every": TICKS}, optional={"most": TICKS}),
        "shoot": st.fixed_dictionaries(
            {"first": TICKS, "every": TICKS, "draw": TICKS}, optional={"aim_height": st.floats(0, 2)}
        ),
    },
)


@settings(max_examples=60)
@given(SPECS, st.sampled_from(RULE_SETS))
def test_any_scenario_gives_every_figure_and_repeats(spec, rules):
    names = [*(figures._FIGURES.keys() - {"withered_ticks", "hungry_ticks"}), "distance_77", "y_3"]

    def measure():
        runs = figures.Runs(trace)
        found = {name: figures.figure(name, runs) for name in names}
        return found | {name: curves.curve(name, runs) for name in ("mob_z", "arrow_y", "hurt_on")}

    trace = Trace(scenarios.setup_of(spec), rules)
    measure()
    trace.run(3, 1)
    first = measure()
    trace.run(3, 1)
    np.testing.assert_equal(measure(), first)
    assert all(len(values) == 3 for values in first.values())
    assert (first["hurt_ticks"] <= first["ticks"]).all() and (first["ticks"] <= spec["ticks"]).all()
