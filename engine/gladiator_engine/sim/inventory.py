"""The player's items: wear, arrows and armour."""

from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.game.items import ARROWS, BOOTS_SLOT, HELMET_SLOT, NO_ITEM, SLOTS, item_id
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.players import ItemTraits, Player

_ARROW = item_id("arrow")
_STACK_SIZE = 64


@inlined
def item_in(world: World, player: Player, slot: int) -> ItemTraits:
    return world.items[player.inventory[slot].kind]


@kernel
def wear_item(world: World, player: Player, slot: int, wear: int) -> None:
    stack, durability = player.inventory[slot], item_in(world, player, slot).durability
    stack.wear += wear
    if 0 < durability < stack.wear:
        use_up(player, slot)


@kernel
def use_up(player: Player, slot: int) -> None:
    stack = player.inventory[slot]
    stack.count, stack.wear = stack.count - 1, 0
    if stack.count <= 0:
        stack.kind = NO_ITEM
        if player.using == slot:  # a shield has broken
            player.using = player.client.using = NOBODY
    player.inventory_changed = True


@kernel
def arrow_slot(world: World, player: Player) -> int:
    for slot in range(SLOTS):
        if item_in(world, player, slot).use == ARROWS:
            return slot
    return NOBODY


@kernel
def pick_up_arrow(player: Player) -> bool:
    """Onto a stack if there is one with room, else into the first empty slot."""
    for wanted in (_ARROW, NO_ITEM):
        for slot in range(BOOTS_SLOT):
            stack = player.inventory[slot]
            if stack.kind == wanted and stack.count < _STACK_SIZE:
                stack.kind, stack.count = _ARROW, stack.count + 1
                player.inventory_changed = True
                return True
    return False


@kernel
def wear_armour(world: World, player: Player, amount: float) -> tuple[float, float]:
    """By a hit of that size. Returns the points and the toughness that met it."""
    points = toughness = 0.0
    for slot in range(BOOTS_SLOT, HELMET_SLOT + 1):
        piece = item_in(world, player, slot)
        if piece.armour > 0:
            points, toughness = points + piece.armour, toughness + piece.toughness
            wear = amount / 4 if world.plain_armour else amount * piece.armour / 25
            wear_item(world, player, slot, max(1, int(wear)))
    return points, toughness


@kernel
def held_by(world: World, creature: Creature) -> int:
    if not creature.is_player:
        return creature.weapon
    player = world.players[creature.index]
    return player.inventory[player.slot].kind
