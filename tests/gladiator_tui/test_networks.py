"""A network wherever a policy can go. tests/engine/networks has how it plays."""

import re
from contextlib import closing
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import gladiator_tui
from gladiator_engine.bots import vectors
from gladiator_engine.environments import full
from gladiator_engine.live.following import Follower
from gladiator_engine.live.replay import ReplayRecorder
from gladiator_engine.live.replay_files import ReplayWorker, save_replay
from gladiator_engine.malmo.addresses import MalmoSettings
from gladiator_engine.pictures.animations import next_fight
from gladiator_engine.runs.games import series_for
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options
from gladiator_tui import GladiatorError, evaluate, save_network
from tests.malmo_support import serving
from tests.monitor_support import watching
from tests.network_support import random_layers

NET = "net.policy"


@pytest.fixture(autouse=True)
def swordsman(tmp_path, monkeypatch):
    """It walks up and swings, but only while "full" shows it a wall."""
    monkeypatch.chdir(tmp_path)
    weights = np.zeros((8, full.WIDTH))
    weights[np.ix_([1, 6], [full.NAMES.index(f"wall_{way}") for way in range(full.DIRECTIONS)])] = 20
    save_network(NET, [(weights, np.array([1, 0, 0, 0, 0, 1, 0, 0]))], observation="full", mission="arena")


def test_it_fights_through_malmo_with_the_grid():
    with serving() as server:
        game = MalmoSettings.parse(str(server.addresses[0]), None)
        series = series_for(plan_evaluation(NET, Options(seed=1, mob="spider")), game)
        series.game.speed = 12
        with closing(series.game):
            while not series.fighter.memory.total_dealt and not series.fights_done:
                series.advance(ticks=1)
            assert series.fighter.memory.total_dealt > 0


def test_it_meets_another_player_through_malmo():
    with serving(agents=2) as server:
        game = MalmoSettings.parse(",".join(map(str, server.addresses)), None)
        series = series_for(plan_evaluation("rusher", Options(seed=1, versus=[NET])), game)
        series.game.speed = 12
        with closing(series.game):
            assert series.run(1)["damage_taken"][0] > 0


def test_a_replay_shows_the_fight_and_the_logits_again():
    save_network(NET, random_layers(vectors.WIDTH, 30, 8), sample=True)
    with Run(plan_evaluation(NET, Options(seed=1, mob="zombie")), explain=True) as run:
        frames, recorder = list(next_fight(run)), ReplayRecorder()
        recorder.add_fights(run._latest, run.series)
    again = recorder.replays[-1].frames
    assert [again[index] for index in range(len(again))] == frames


async def test_the_monitor_shows_its_preferences_also_in_a_replay_file():
    logits = np.log([0.62, 0.2, 0.1, 0.05, 0.03, 0.11, 0.88, 0.01])
    save_network(NET, [(np.zeros((8, vectors.WIDTH)), logits)], mob="zombie")
    run = Run(plan_evaluation(NET, Options(seed=1)), explain=True)
    async with watching(run, size=(120, 40)) as user:
        await user.press(".")
        await user.sees("62%", "88%", "preferred")
        assert re.search(r"▶ stand .* 62%", user.text) and not re.search("─ state|3 Policy|ε", user.text)
        await user.press("+")
        await user.sees("no epsilon")
        await user.press("t")
        await user.sees("reward")
        assert "gamma" not in user.text
    recorder = ReplayRecorder()
    recorder.add_fights(run.series.run(1), run.series)
    async with watching(ReplayWorker(save_replay(recorder.replays[-1], run.setup, None)), (120, 40)) as user:
        await user.sees("62%", "88%")


def test_a_run_keeps_it_as_its_policy_or_as_its_opponent():
    gladiator_tui.train(fights=2, versus=NET, out="against")
    with Run.create(plan_evaluation(NET, Options(seed=1)), Path("scored")) as run:
        run.advance(fights=2)
    expected = evaluate(NET, fights=2, seed=3).tolist()
    Path(NET).unlink()
    assert evaluate("scored", fights=2, seed=3).tolist() == expected
    assert Follower(Path("against"))._shown_series().others[0].agent.policy.network.widths == [full.WIDTH, 8]


def test_it_takes_a_reaction_time():
    usual, late = (evaluate(NET, fights=3, seed=1, set={"timing.reaction": n}).tolist() for n in (0, 10))
    assert usual != late


def test_one_shipped_file_serves_every_mission_and_rule_set(tmp_path, monkeypatch):
    monkeypatch.setattr("gladiator_engine.runs.shipped.FOLDER", tmp_path)
    Path(NET).rename("general.policy")
    plan = plan_evaluation("general", Options(mission="horde", rules="1.8"))
    assert plan.policy.network and (plan.setup.mission.name, plan.setup.rules) == ("horde", "1.8")


def test_what_needs_tables_says_so(gladiator):
    Path("empty.toml").write_text('[learner]\nrule = "network"\n[tables.only.actions]\nstand = {}\n')
    for refused in (
        lambda: gladiator_tui.train(fights=1, start_from=NET),
        lambda: gladiator_tui.train("general", fights=1, start_from=NET),
        lambda: gladiator_tui.train("empty.toml", fights=1),
        lambda: evaluate("empty.toml"),
        lambda: evaluate(NET, set={"epsilon": 0.1}),
        lambda: evaluate(NET, set={"rule": "none"}),
    ):
        with pytest.raises(GladiatorError, match="A neural network plays"):
            refused()
    assert "no tables" in gladiator.error("export", Path(NET).resolve(), "--tables")
    policy = gladiator_tui.load_policy(NET)
    assert not policy.values and f"of net, a {full.WIDTH}-8 relu network" in policy._repr_html_()


def test_its_actions_keep_their_meaning():
    with pytest.raises(GladiatorError, match="stand cannot change"):
        evaluate("veteran", set={"tables.move.actions.stand.move": 1})
    with pytest.raises(GladiatorError, match="charge holds no neural network"):
        evaluate("charge", set={"rule": "network"})


@pytest.mark.parametrize(
    ("bot", "stem", "name"),
    [
        ("veteran", "mine", "mine"),
        ("veteran", "veteran", "veteran"),
        ("fencer", "fencer-pit-1.11.2", "fencer"),
    ],
)
def test_it_is_named_after_its_file_and_not_the_bot_that_lends_its_actions(bot, stem, name):
    save_network(f"{stem}.policy", gladiator_tui.load_policy(bot).network.layers, observation="full", bot=bot)
    assert repr(gladiator_tui.load_policy(f"{stem}.policy")).startswith(f"<Policy of {name},")


def chosen_by(act, **keywords):
    return evaluate(act, fights=3, seed=1, mob="zombie", **keywords).tolist()


def test_a_sequential_of_pytorch_is_saved_as_it_is():
    torch = pytest.importorskip("torch")
    nn = torch.nn
    torch.manual_seed(1)
    hidden = nn.Sequential(nn.Linear(vectors.WIDTH, 20, bias=False), nn.Tanh())
    model = nn.Sequential(hidden, nn.Identity(), nn.Linear(20, 8))
    save_network(NET, model)

    def act(seen):
        return [int(part.argmax()) for part in model(torch.tensor(seen)).split([5, 3])]

    assert chosen_by(NET) == chosen_by(act)
    with pytest.raises(GladiatorError, match="has tanh"):
        save_network(NET, model, activation="relu")
    for other in (hidden, nn.Sequential(hidden, nn.LayerNorm(20), nn.Linear(20, 8)), nn.ModuleList(model)):
        with pytest.raises(GladiatorError, match="Sequential of Linear"):
            save_network(NET, other)


@pytest.mark.parametrize(
    ("algorithm", "bot"), [("PPO", "champion"), ("A2C", "general"), ("DQN", "gladiator")]
)
def test_a_model_of_stable_baselines_is_saved_as_it_is(algorithm, bot):
    library = pytest.importorskip("stable_baselines3")
    model = getattr(library, algorithm)("MlpPolicy", gymnasium.make("Gladiator/Duel-v0", bot=bot), seed=1)
    sizes = model.action_space.nvec if model.action_space.shape else [model.action_space.n]
    save_network(NET, model, bot=bot)
    series = Run(plan_evaluation(NET, Options(seed=1)), explain=True).series
    for _ in range(20):
        series.advance(decisions=1)
        best = [int(np.argmax(choice.values)) for choice in series.frame().decision.choices]
        assert (
            best
            == model.predict(series.match.outside.vector.copy(), deterministic=True)[0]
            .reshape(len(sizes))
            .tolist()
        )
