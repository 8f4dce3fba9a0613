"""Writes a bot file's settings into the record that compiled code reads."""

import math

from engine.bots.definition import Action, Bot, Table
from engine.bots.features import MEASURES
from engine.bots.layout import TableLayout, layout_of
from engine.bots.rewards import REWARDS
from engine.bots.state import NO_LEARNING, NO_SIDE, Q_LEARNING, SARSA, ActionTable, Agent, Command
from engine.compiled.records import assign
from engine.game import controls, items
from engine.game.rules import TICKS_PER_SECOND
from engine.game.species import mob_kind, species_under

_RULES = {"q-learning": Q_LEARNING, "sarsa": SARSA, "none": NO_LEARNING}
_INPUTS = {
    "move": controls.MOVE,
    "strafe": controls.STRAFE,
    "turn": controls.TURN,
    "pitch": controls.PITCH,
    "jump": controls.JUMP,
    "crouch": controls.CROUCH,
}
_ATTACKS = {
    None: 0,
    "tap": controls.ATTACK_DOWN | controls.ATTACK_UP,
    "hold": controls.ATTACK_DOWN,
    "release": controls.ATTACK_UP,
}
_ITEMS = {None: items.PLAIN, "sword": items.SWORD, "axe": items.AXE, "bow": items.BOW, "shield": items.SHIELD}
_STEPS = {"south": (0, 1), "west": (-1, 0), "north": (0, -1), "east": (1, 0)}
_SIDES = ("front", "right", "back", "left")


def set_up_agent(agent: Agent, bot: Bot, *, rules: str, turn_speed: float, learning: bool) -> None:
    """Leaves epsilon and the fight in progress as they are, so it also serves to change settings mid-run."""
    layout, learner, timing = layout_of(bot), bot.learner, bot.timing
    assign(
        agent,
        rule=_RULES[learner.rule] if learning else NO_LEARNING,
        alpha=learner.alpha,
        gamma=learner.gamma,
        n=learner.n,
        epsilon_decay=learner.epsilon_decay if learning else 1.0,
        decision_ticks=timing.ticks,
        late_share=timing.late_share,
        action_lag=timing.action_lag,
        rest=timing.rest,
        feature_count=len(layout.features),
        table_count=len(layout.tables),
        reward_count=len(bot.reward),
        rewards=[list(REWARDS).index(part) for part in bot.reward],
        weights=list(bot.reward.values()),
    )
    for binning, feature in zip(agent.features, layout.features, strict=False):
        measure = list(MEASURES).index(feature.measure)
        assign(
            binning, measure=measure, table=feature.table, edge_count=len(feature.up_to), up_to=feature.up_to
        )
    for record, shape in zip(agent.tables, layout.tables, strict=False):
        _set_up_table(record, bot.tables[shape.name], shape)
    _set_up_aim(agent, bot, rules, turn_speed)


def _set_up_aim(agent: Agent, bot: Bot, rules: str, turn_speed: float) -> None:
    aim = bot.aim
    heights = [species.height for species in species_under(rules)]
    for mob, height in aim.heights.items():
        heights[mob_kind(mob)] = height
    assign(
        agent.aiming,
        every_tick=aim.every == "tick",
        degrees_per_tick=turn_speed / TICKS_PER_SECOND,
        full_turn_at=aim.full_turn_at,
        eye=aim.eye,
        sword_height=aim.sword_height,
        bow_height=aim.bow_height,
        heights=heights,
    )
    agent.aiming.yaw.automatic = aim.yaw and turn_speed > 0
    agent.aiming.pitch.automatic = aim.pitch and turn_speed > 0


def _set_up_table(record: ActionTable, table: Table, shape: TableLayout) -> None:
    assign(
        record,
        offset=shape.offset,
        action_count=len(shape.actions),
        feature_count=len(shape.features),
        features=shape.features,
        place_values=[math.prod(shape.bin_counts[index + 1 :]) for index in range(len(shape.features))],
    )
    actions = list(table.actions.values())
    for command, (name, action) in zip(record.commands, table.actions.items(), strict=False):
        _set_up_command(command, action, [action] if table.sticky else actions)
        command.followers = sum(
            1 << i for i, other in enumerate(actions) if not other.after or name in other.after
        )


def _set_up_command(command: Command, action: Action, replaced: list[Action]) -> None:
    """An action resets each input that an action it replaces may have set."""
    sent = _ATTACKS[action.attack]
    for name, bit in _INPUTS.items():
        if any(getattr(other, name) is not None for other in replaced):
            sent |= bit
            setattr(command.controls, name, getattr(action, name) or 0)
    if any(other.use is not None for other in replaced):
        sent |= controls.USE_DOWN if action.use else controls.USE_UP
    if action.step:
        sent |= controls.STEP
        command.controls.step_x, command.controls.step_z = _STEPS[action.step]
    command.controls.sent = sent
    assign(command, wields=_ITEMS[action.item], side=_side_of(action), compass_side=bool(action.step))


def _side_of(action: Action) -> int:
    if action.step:
        return list(_STEPS).index(action.step)
    if action.side:
        return _SIDES.index(action.side)
    move, strafe = action.move or 0, action.strafe or 0
    if abs(strafe) > abs(move):
        return _SIDES.index("right" if strafe > 0 else "left")
    return _SIDES.index("front" if move > 0 else "back") if move else NO_SIDE
