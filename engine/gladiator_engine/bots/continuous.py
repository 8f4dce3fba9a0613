"""Continuous actions: a number from -1 to 1 for each control, in place of a choice from each table."""

from gladiator_engine.bots.state import NO_SIDE, SAME_ITEM, SAME_RULE, ActionTable, Fighter, Step
from gladiator_engine.compiled.jit import kernel
from gladiator_engine.compiled.records import attach, raw
from gladiator_engine.game.controls import (
    ATTACK_DOWN,
    ATTACK_UP,
    JUMP,
    MOVE,
    PITCH,
    STRAFE,
    TURN,
    USE_DOWN,
    USE_UP,
)
from gladiator_engine.game.items import BOW, SWORD

_ALWAYS_SENT = MOVE | STRAFE | TURN | PITCH | JUMP


def set_up_continuous(fighter: Fighter) -> None:
    """The tables still give states. Their actions, and the automatic aim, no longer do anything."""
    tables = raw(ActionTable.many(len(fighter.tables)))
    tables[:] = fighter.tables
    commands = tables["commands"]
    commands["controls"]["sent"], commands["followers"] = 0, 1
    commands["wields"], commands["targeting"], commands["compass_side"] = SAME_ITEM, SAME_RULE, False
    commands["side"] = NO_SIDE
    attach(fighter, "tables", tables)
    fighter.continuous, fighter.sprints = True, False
    fighter.aiming.yaw.automatic = fighter.aiming.pitch.automatic = False


@kernel
def take_inputs(fighter: Fighter, step: Step) -> None:
    """The step's inputs become the only action of the first table."""
    action, inputs = fighter.tables[0].commands[0], step.inputs
    controls, move, strafe = action.controls, inputs[0], inputs[1]
    controls.move, controls.strafe, controls.jump = move, strafe, inputs[4] > 0
    controls.turn, controls.pitch = inputs[2], inputs[3]
    if inputs[6] > max(inputs[5], 0.0):
        controls.sent, action.wields = _ALWAYS_SENT | USE_DOWN, BOW
    elif inputs[5] > 0:
        controls.sent, action.wields = _ALWAYS_SENT | USE_UP | ATTACK_DOWN | ATTACK_UP, SWORD
    else:
        controls.sent, action.wields = _ALWAYS_SENT | USE_UP, SAME_ITEM
    if abs(strafe) > abs(move):
        action.side = 1 if strafe > 0 else 3
    else:
        action.side = 0 if move > 0 else 2 if move < 0 else NO_SIDE
