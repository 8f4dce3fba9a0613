"""The sparring partners, and what they are made of: conditions, sprinting and a reaction time."""

import numpy as np
import pytest

import gladiator_tui
from gladiator_engine.bots.files import load_bot
from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options

STYLES = ("rusher", "strafer", "jumper", "archer")
SCRIPT = """
[learner]
rule = "none"
epsilon = 0
[features]
reach = { up_to = [2, 3], labels = ["Close", "in reach", "far"] }
[tables.action.actions]
"""


def series_of(bot, versus, **options):
    return Run(plan_evaluation(bot, Options(versus=[versus], seed=1, **options)), explain=True).series


def script(folder, actions):
    (folder / "script.toml").write_text(SCRIPT + actions)
    return str(folder / "script.toml")


@pytest.mark.parametrize("rules", ["1.8", "1.11.2"])
@pytest.mark.parametrize("style", STYLES)
def test_each_beats_a_random_player_and_does_better_with_perfect_reactions(style, rules):
    def wins(bot, versus):
        return (
            gladiator_tui.evaluate(bot, versus=versus, rules=rules, fights=200, seed=1)["outcome"] == "win"
        ).mean()

    assert wins(style, "random") > 0.7
    assert wins(f"{style}-perfect", style) > 0.5


@pytest.mark.parametrize("style", STYLES)
def test_each_fights_in_its_style(style):
    series, ticks = series_of(style, "charge"), []
    body = series.game.world.players[0].client.body
    for _ in range(3000):
        series.advance(ticks=1)
        drawing = "drawing" in series.frame().player.marks
        ticks.append((body.sprinting, body.sideways != 0, body.jumping, drawing))
    sprints, strafes, jumps, draws = np.mean(ticks, axis=0)
    assert (jumps > 0.3, draws > 0.3) == (style == "jumper", style == "archer")
    assert (style != "rusher" or sprints > 0.3) and (style != "strafer" or min(sprints, strafes) > 0.25)


def test_a_sprint_starts_from_rest_with_move_alone(tmp_path):
    series = series_of(script(tmp_path, "run = { sprint = true }"), "random")
    series.advance(ticks=7)
    assert not series.game.world.players[0].client.body.sprinting
    series.advance(ticks=1)
    assert series.game.world.players[0].client.body.sprinting


def test_a_wound_is_noticed_after_the_reaction_time():
    series, real, noticed = series_of("rusher", "charge", settings=["timing.reaction=7"]), [], []
    while not len(series.advance(ticks=1)):
        real.append(series.game.seen.mobs[0].life)
        noticed.append(series.fighter.memory.mobs[0].life)
    assert min(real) < 20 and noticed[7:] == real[:-7]


def test_the_first_action_that_fits_is_taken_and_equal_conditions_tie(tmp_path):
    actions = (
        "a = { when = { reach = 'close' } }\nb = { when = { reach = ['CLOSE', 'in reach'] } }\nc = {}\nd = {}"
    )
    values = gladiator_tui.load_policy(script(tmp_path, actions)).values["action"]
    assert [np.flatnonzero(row == row.max()).tolist() for row in values] == [[0], [1], [2, 3]]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("a = { when = { reach = 'near' } }", "bin of reach"),
        ("a = { when = { health = 'far' } }", "feature of this table"),
        ("a = { sprint = true, move = 0.5 }", "full speed"),
    ],
)
def test_a_script_that_cannot_be_followed_is_refused(action, message, tmp_path):
    with pytest.raises(GladiatorError, match=message):
        load_bot(script(tmp_path, action))


def test_a_bot_based_on_another_changes_only_what_it_names(tmp_path):
    (tmp_path / "slow.toml").write_text('Based_On = "Rusher"\n[Timing]\nreaction = 9')
    slow, rusher = load_bot(str(tmp_path / "slow.toml")), load_bot("rusher")
    assert (slow.name, slow.timing.reaction, slow.timing.ticks, slow.tables) == ("slow", 9, 2, rusher.tables)
