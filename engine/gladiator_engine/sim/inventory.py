"""The player's items: wear, arrows and armour."""

from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.game.items import ARROWS, BOOTS_SLOT, HELMET_SLOT, NO_ITEM, SLOTS, item_id
from gladiator_engine.sim.state import NOBODY, ItemFigures, World

_ARROW = item_id("arrow")
_STACK_SIZE = 64


@inlined
def item_in(world: World, slot: int) -> ItemFigures:
    return world.things[world.player.inventory[slot].thing]


@kernel
def wear_item(world: World, slot: int, wear: int) -> None:
    stack, durability = world.player.inventory[slot], item_in(world, slot).durability
    stack.wear += wear
    if 0 < durability < stack.wear:
        use_up(world, slot)


@kernel
def use_up(world: World, slot: int) -> None:
    stack = world.player.inventory[slot]
    stack.count, stack.wear = stack.count - 1, 0
    if stack.count <= 0:
        stack.thing = NO_ITEM
        if world.player.using == slot:  # a shield has broken
            world.player.using = world.client.using = NOBODY
    world.player.inventory_changed = True


@kernel
def arrow_slot(world: World) -> int:
    for slot in range(SLOTS):
        if item_in(world, slot).use == ARROWS:
            return slot
    return NOBODY


@kernel
def pick_up_arrow(world: World) -> bool:
    """Onto a stack if there is one with room, else into the first empty slot."""
    for wanted in (_ARROW, NO_ITEM):
        for slot in range(BOOTS_SLOT):
            stack = world.player.inventory[slot]
            if stack.thing == wanted and stack.count < _STACK_SIZE:
                stack.thing, stack.count = _ARROW, stack.count + 1
                world.player.inventory_changed = True
                return True
    return False


@kernel
def absorb_with_armour(world: World, amount: float) -> float:
    """Under Malmo each point takes off a flat 4%, however big the hit."""
    points = 0
    for slot in range(BOOTS_SLOT, HELMET_SLOT + 1):
        piece = item_in(world, slot).armour
        if piece > 0:
            points += piece
            wear_item(world, slot, max(1, int(amount * piece / 25)))
    return amount * (1 - points / 25)
