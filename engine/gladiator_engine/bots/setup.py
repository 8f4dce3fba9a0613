"""Writes a bot file's settings into the record that compiled code reads."""

import math

import numpy as np
from msgspec.structs import replace

from gladiator_engine.bots import state
from gladiator_engine.bots.definition import Action, Bot, Table
from gladiator_engine.bots.features import MEASURES, function_number
from gladiator_engine.bots.layout import TableLayout, layout_of
from gladiator_engine.bots.measures.registry import SIDES
from gladiator_engine.bots.reacting import PACE_TICKS
from gladiator_engine.bots.rewards import REWARDS
from gladiator_engine.bots.state import (
    NO_SIDE,
    ActionCommands,
    ActionTable,
    Aiming,
    Binning,
    Fighter,
    PastObservation,
    RewardPart,
)
from gladiator_engine.compiled.records import assign, attach
from gladiator_engine.game import controls, items
from gladiator_engine.game.observation import MAX_MOBS, Observation, SeenMob
from gladiator_engine.game.rules import TICKS_PER_SECOND, rule_values
from gladiator_engine.game.species import mob_kind, species_under
from gladiator_engine.plugins.registry import plugin_code

_TARGETS = {
    None: state.SAME_RULE,
    "nearest": state.NEAREST,
    "weakest": state.WEAKEST,
    "same": state.SAME_TARGET,
    "next": state.NEXT_TARGET,
    "guard": state.GUARD,
}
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
_USES = {
    None: controls.USE_UP,
    False: controls.USE_UP,
    True: controls.USE_DOWN,
    "tap": controls.USE_DOWN | controls.USE_UP,
}
_ITEMS = {
    None: state.SAME_ITEM,
    "hand": items.PLAIN,
    "sword": items.SWORD,
    "axe": items.AXE,
    "bow": items.BOW,
    "shield": items.SHIELD,
    "block": items.BLOCK,
    "food": items.FOOD,
    "potion": items.DRINK,
    "splash_potion": items.SPLASH,
}
_STEPS = {"south": (0, 1), "west": (-1, 0), "north": (0, -1), "east": (1, 0)}


def set_up_fighter(fighter: Fighter, bot: Bot, *, rules: str, turn_speed: float) -> None:
    """Leaves the fight in progress as it is, so it also serves to change settings mid-run."""
    layout, timing = layout_of(bot), bot.timing
    added = plugin_code(bot).values()  # first, as it may be refused
    built_in = [MEASURES[one.measure] for one in layout.features if one.measure not in bot.plugins.measures]
    fields = {name for code in added for name in code.names}
    sprints = any(action.sprint for table in bot.tables.values() for action in table.actions.values())
    tracks = sprints or bot.aim.predict or "history" in fields or any(one.tracked for one in built_in)
    assign(
        fighter,
        tracking=state.EVERY_TICK if tracks else state.NEVER,
        reads_grid="grid" in fields or any(one.grid for one in built_in),
        sprints=sprints,
        decision_ticks=timing.ticks,
        irregular=timing.action_lag or timing.late_share > 0,
        late_share=timing.late_share,
        action_lag=timing.action_lag,
        rest=timing.rest,
    )
    fighter.memory.attacks_charge = bool(rule_values(rules)["attacks_charge"])
    if fighter.reaction.ticks != timing.reaction:
        assign(fighter.reaction, ticks=timing.reaction, count=0)
        attach(fighter.reaction, "noticed", Observation.many(min(1, timing.reaction)))
        kept = timing.reaction and timing.reaction + PACE_TICKS + 1
        attach(fighter.reaction, "past", PastObservation.many(kept))
        attach(fighter.reaction, "past_mobs", SeenMob.many(kept * MAX_MOBS))
    rewards = RewardPart.many(len(bot.reward))
    for record, (part, price) in zip(rewards, bot.reward.items(), strict=True):
        record.price = price
        if part not in bot.plugins.rewards:
            record.function = list(REWARDS).index(part)
    features = Binning.many(len(layout.features))
    for binning, feature in zip(features, layout.features, strict=True):
        assign(binning, edge_count=len(feature.up_to), up_to=feature.up_to)
        if feature.measure not in bot.plugins.measures:
            side = MEASURES[feature.measure].side or feature.table
            assign(binning, function=function_number(feature.measure), side=side)
    tables = ActionTable.many(len(layout.tables))
    for row, shape in zip(tables, layout.tables, strict=True):
        table = bot.tables[shape.name]
        _set_up_table(row, table, shape)
        heeded = bot.reward if table.rewards is None else table.rewards
        row.ignored = sum(1 << index for index, part in enumerate(bot.reward) if part not in heeded)
    for name, array in (("rewards", rewards), ("features", features), ("tables", tables)):
        attach(fighter, name, array, shared=True)
    link_plugins(fighter, bot)
    _set_up_aim(fighter.aiming, bot, rules, turn_speed)


def link_plugins(fighter: Fighter, bot: Bot) -> None:
    """Addresses hold in one process only, so a fighter that has been unpickled needs this again."""
    added = plugin_code(bot)
    for record, part in zip(fighter.rewards, bot.reward, strict=True):
        if code := added.get(("reward", part)):
            record.function = -code.address
    for binning, (name, feature) in zip(fighter.features, bot.features.items(), strict=True):
        if code := added.get(("measure", feature.measure or name)):
            binning.function = -code.address


def _set_up_aim(aiming: Aiming, bot: Bot, rules: str, turn_speed: float) -> None:
    aim = bot.aim
    heights = [species.height for species in species_under(rules)]
    for mob, height in aim.heights.items():
        heights[mob_kind(mob)] = height
    ticks_held = 1 if aim.every == "tick" else bot.timing.ticks
    full_turn_at = aim.full_turn_at or turn_speed / TICKS_PER_SECOND * ticks_held
    assign(
        aiming,
        every_tick=aim.every == "tick",
        degrees_per_tick=turn_speed / TICKS_PER_SECOND,
        gain=1 / max(full_turn_at, 1e-9),
        trust_in_sight=min(1.0, 0.15 * ticks_held),
        remembers=aim.full_turn_at == 0,
        dead_at=-math.inf if aim.corpses else 0,
        predicts=aim.predict,
        sight_delay=aim.sight_delay,
        eye=aim.eye,
        sword_height=aim.sword_height,
        bow_height=aim.bow_height,
    )
    attach(aiming, "heights", np.array(heights, float), shared=True)
    aiming.yaw.automatic = aim.yaw and turn_speed > 0
    aiming.pitch.automatic = aim.pitch and turn_speed > 0


def _set_up_table(record: ActionTable, table: Table, shape: TableLayout) -> None:
    assign(
        record,
        offset=shape.offset,
        action_count=len(shape.actions),
        feature_count=len(shape.features),
        features=shape.features,
        place_values=[math.prod(shape.bin_counts[index + 1 :]) for index in range(len(shape.features))],
    )
    actions = [replace(one, move=1.0) if one.sprint else one for one in table.actions.values()]
    for command, name, action in zip(record.commands, table.actions, actions, strict=False):
        command.sprint = bool(action.sprint)
        _set_up_command(command, action, [action] if table.sticky else actions)
        command.followers = sum(
            1 << i for i, other in enumerate(actions) if not other.after or name in other.after
        )


def _set_up_command(command: ActionCommands, action: Action, replaced: list[Action]) -> None:
    """An action resets each input that an action it replaces may have set."""
    sent = _ATTACKS[action.attack]
    for name, bit in _INPUTS.items():
        if any(getattr(other, name) is not None for other in replaced):
            sent |= bit
            setattr(command.controls, name, getattr(action, name) or 0)
    if any(other.use is not None for other in replaced):
        sent |= _USES[action.use]
    if action.slot is not None:
        sent |= controls.HOTBAR
        command.controls.slot = action.slot
    looks = any(other.look is not None for other in replaced)
    command.look = state.SAME_LOOK if not looks else state.NO_LOOK if action.look is None else action.look
    if action.step:
        sent |= controls.STEP
        command.controls.step_x, command.controls.step_z = _STEPS[action.step]
    command.controls.sent, command.targeting = sent, _TARGETS[action.target]
    assign(command, wields=_ITEMS[action.item], side=_side_of(action), compass_side=bool(action.step))


def _side_of(action: Action) -> int:
    if action.step:
        return list(_STEPS).index(action.step)
    if action.side:
        return SIDES.index(action.side)
    move, strafe = action.move or 0, action.strafe or 0
    if abs(strafe) > abs(move):
        return SIDES.index("right" if strafe > 0 else "left")
    return SIDES.index("front" if move > 0 else "back") if move else NO_SIDE
