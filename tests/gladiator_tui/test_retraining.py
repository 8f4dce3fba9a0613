"""The recipes of the shipped networks, cut short."""

import sys
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace

import gladiator_tui
from gladiator_engine.environments import full
from gladiator_engine.runs.recipes import Lesson, recipes_of
from gladiator_tui.commands.retrain import retrain

needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is not installed")


def trained(name, ticks, path, lessons=None):
    from gladiator_tui.training.rounds import Training

    recipe = recipes_of(name)[0]
    lessons = lessons or tuple(replace(lesson, worlds=lesson.worlds // 8) for lesson in recipe.lessons)
    training = Training(replace(recipe, ticks=ticks, lessons=lessons), replace(recipe.network, batch=1024), 3)
    assert ticks / 2 < sum(training.rounds()) <= ticks
    training.save(path)
    return path


@needs_torch
def test_the_recipe_of_veteran_learns(tmp_path):
    def wins(ticks, lessons=None):
        path = trained("veteran", ticks, tmp_path / f"{ticks}.policy", lessons)
        fights = gladiator_tui.evaluate(path, mission="duel", mob="zombie", fights=200, seed=1)
        return (fights["outcome"] == "win").mean()

    assert wins(20_000) < 0.3 and wins(400_000, (Lesson(worlds=32, mission="duel", mob="zombie"),)) > 0.9


@needs_torch
def test_self_play_repeats_for_a_seed(tmp_path):
    first, again = (
        gladiator_tui.load_policy(trained("fencer", 60_000, tmp_path / name)).network
        for name in ("first.policy", "again.policy")
    )
    assert first.sample and first.layers[-1][0].any()
    assert all((one[0] == other[0]).all() for one, other in zip(first.layers, again.layers, strict=True))


@needs_torch
def test_ignored_inputs_are_saved_with_no_weight(tmp_path):
    weights = gladiator_tui.load_policy(trained("fencer", 30_000, tmp_path / "a.policy")).network.layers[0][0]
    used = {name for name, column in zip(full.NAMES, weights.T, strict=True) if column.any()}
    assert {"health", "mob1_distance", "projectile_miss"} <= used and not {"mob2_distance", "spare1"} & used


@needs_torch
def test_the_saved_layers_take_plain_inputs_and_ignore_those_that_never_varied():
    import torch

    from gladiator_tui.training.model import Model

    torch.manual_seed(1)
    model, seen = Model(3, [8], [2]), torch.randn(200, 3) * torch.tensor([1, 0.02, 0]) + 0.5
    for part in seen.chunk(4):
        model.scaling.note(part)
    scaled = model.scaling.scaled(seen)
    assert scaled.mean(0).abs().max() < 1e-4 and scaled[:, 1].std() > 5 * seen[:, 1].std()
    weights, biases = model.layers(np.ones(3, bool))[0]
    assert np.allclose(seen.numpy() @ weights.T + biases, model.hidden[0](scaled).detach(), atol=0.01)
    assert not weights[:, 2].any()


@needs_torch
@pytest.mark.parametrize("shape", [(16, 40), (40, 16)])
def test_muon_steps_as_pytorchs_does(shape):
    import torch

    from gladiator_tui.training.muon import Muon

    torch.manual_seed(1)
    ours, theirs = (torch.ones(shape, requires_grad=True) for _ in range(2))
    optimisers = Muon([ours], 0.1), torch.optim.Muon([theirs], weight_decay=0.1, momentum=0.9)
    for _ in range(3):
        ours.grad = theirs.grad = torch.randn(shape)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 0.5
            optimiser.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - theirs.mean()).norm()  # PyTorch's rounds to 16 bits


@pytest.mark.parametrize(
    ("torch", "remedy"),
    [(None, "install torch"), (SimpleNamespace(__version__="2.9.1+cpu"), "install -U torch")],
)
def test_retrain_says_that_a_network_needs_pytorch(monkeypatch, tmp_path, torch, remedy):
    monkeypatch.setitem(sys.modules, "torch", torch)
    with pytest.raises(gladiator_tui.GladiatorError, match=remedy):
        retrain("veteran", out=tmp_path / "trained")
    assert not (tmp_path / "trained").exists()
