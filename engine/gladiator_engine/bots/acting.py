"""Turns a chosen action into Malmo commands."""

from gladiator_engine.bots.senses import USE_OF_ITEM, clearance_on, set_targeting
from gladiator_engine.bots.state import NO_SIDE, SAME_ITEM, SAME_LOOK, SAME_RULE, ActionCommands, Memory
from gladiator_engine.compiled.jit import inlined
from gladiator_engine.game.controls import CROUCH, HOTBAR, JUMP, MOVE, PITCH, STEP, STRAFE, TURN, Controls
from gladiator_engine.game.items import HOTBAR_SLOTS
from gladiator_engine.game.observation import Observation


@inlined
def carry_out(command: ActionCommands, memory: Memory, seen: Observation, controls: Controls) -> None:
    """Adds to `controls`, so that several tables act at once."""
    own = command.controls
    controls.sent |= own.sent
    if own.sent & MOVE:
        controls.move, memory.sprinting.sprint = own.move, command.sprint
    controls.strafe = own.strafe if own.sent & STRAFE else controls.strafe
    controls.turn = own.turn if own.sent & TURN else controls.turn
    controls.pitch = own.pitch if own.sent & PITCH else controls.pitch
    controls.jump = own.jump if own.sent & JUMP else controls.jump
    controls.crouch = own.crouch if own.sent & CROUCH else controls.crouch
    if own.sent & STEP:
        controls.step_x, controls.step_z = own.step_x, own.step_z
    if own.sent & HOTBAR:
        controls.slot, memory.slot, memory.held = own.slot, own.slot, USE_OF_ITEM[seen.hotbar[own.slot]]
    memory.look = memory.look if command.look == SAME_LOOK else command.look
    if command.targeting != SAME_RULE:
        set_targeting(memory, seen, command.targeting)
    if command.wields != SAME_ITEM:
        for slot in range(HOTBAR_SLOTS):
            if USE_OF_ITEM[seen.hotbar[slot]] == command.wields:
                controls.sent |= HOTBAR
                controls.slot, memory.slot, memory.held = slot, slot, command.wields
                break


@inlined
def runs_into_wall(command: ActionCommands, seen: Observation) -> bool:
    if command.side == NO_SIDE:
        return False
    return (seen.clearance[command.side] if command.compass_side else clearance_on(seen, command.side)) == 0
