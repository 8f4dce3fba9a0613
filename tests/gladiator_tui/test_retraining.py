"""The recipes of the shipped networks, cut short."""

import sys
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

import gladiator_tui
from gladiator_engine.runs.recipes import recipes_of
from gladiator_tui.commands.retrain import retrain

needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is not installed")


def trained(name, ticks, path):
    from gladiator_tui.training.rounds import Training

    recipe = recipes_of(name)[0]
    lessons = tuple(replace(lesson, worlds=lesson.worlds // 8) for lesson in recipe.lessons)
    training = Training(replace(recipe, ticks=ticks, lessons=lessons), replace(recipe.network, batch=1024), 3)
    assert ticks / 2 < sum(training.rounds()) <= ticks
    training.save(path)
    return path


@needs_torch
def test_the_recipe_of_veteran_learns(tmp_path):
    def wins(ticks):
        path = trained("veteran", ticks, tmp_path / f"{ticks}.policy")
        return (gladiator_tui.evaluate(path, mission="duel", fights=240, seed=1)["outcome"] == "win").mean()

    assert wins(20_000) < 0.3 < 0.6 < wins(1_200_000)


@needs_torch
def test_self_play_repeats_for_a_seed(tmp_path):
    first, again = (
        gladiator_tui.load_policy(trained("fencer", 60_000, tmp_path / name)).network
        for name in ("first.policy", "again.policy")
    )
    assert first.sample and first.layers[-1][0].any()
    assert all((one[0] == other[0]).all() for one, other in zip(first.layers, again.layers, strict=True))


@pytest.mark.parametrize(
    ("torch", "remedy"),
    [(None, "install torch"), (SimpleNamespace(__version__="2.9.1+cpu"), "install -U torch")],
)
def test_retrain_says_that_a_network_needs_pytorch(monkeypatch, tmp_path, torch, remedy):
    monkeypatch.setitem(sys.modules, "torch", torch)
    with pytest.raises(gladiator_tui.GladiatorError, match=remedy):
        retrain("veteran", out=tmp_path / "trained")
    assert not (tmp_path / "trained").exists()
