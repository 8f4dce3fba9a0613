"""The player's items: wear, arrows and armour."""

from gladiator_engine.compiled.chance import uniform
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.compiled.records import overwrite
from gladiator_engine.game.enchantments import UNBREAKING
from gladiator_engine.game.items import ARMOUR, ARROWS, BOOTS_SLOT, HELMET_SLOT, NO_ITEM, SLOTS
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.items import ItemTraits, Stack
from gladiator_engine.sim.state.players import Player


@inlined
def item_in(world: World, player: Player, slot: int) -> ItemTraits:
    return world.items[player.inventory[slot].kind]


@kernel
def wear_item(world: World, player: Player, slot: int, wear: int) -> None:
    stack, item = player.inventory[slot], item_in(world, player, slot)
    if world.creatures[player.index].creative:
        return
    level = stack.enchantments[UNBREAKING]
    for _ in range(wear if level > 0 else 0):
        wear -= uniform(world.chance) < level / (level + 1) * (0.4 if item.use == ARMOUR else 1.0)
    stack.wear += wear
    if 0 < item.durability < stack.wear:
        use_up(player, slot)


@kernel
def use_up(player: Player, slot: int) -> None:
    stack = player.inventory[slot]
    stack.count, stack.wear = stack.count - 1, 0
    if stack.count <= 0:
        fill(stack, NO_ITEM, 0)
        if player.using == slot:  # a shield has broken
            player.using = player.client.using = NOBODY
    player.inventory_changed = True


@kernel
def use_arrow(player: Player, slot: int) -> None:
    if player.inventory[slot].count > 1:  # so that the whole inventory need not be looked at again
        player.inventory[slot].count -= 1
        player.seen.arrows -= 1
    else:
        use_up(player, slot)


@kernel
def arrow_slot(world: World, player: Player) -> int:
    if player.seen.arrows == 0 and not player.inventory_changed:
        return NOBODY
    for slot in range(SLOTS):
        if item_in(world, player, slot).use == ARROWS:
            return slot
    return NOBODY


@kernel
def fill(stack: Stack, kind: int, count: int) -> None:
    """With new, plain items."""
    stack.kind, stack.count, stack.wear, stack.label, stack.block = kind, count, 0, 0, 0
    for enchantment in range(len(stack.enchantments)):
        stack.enchantments[enchantment] = 0


@kernel
def are_alike(one: Stack, other: Stack) -> bool:
    alike = one.kind == other.kind and one.wear == other.wear and one.label == other.label
    for enchantment in range(len(one.enchantments)):
        alike &= one.enchantments[enchantment] == other.enchantments[enchantment]
    return alike


@rare
def take(world: World, player: Player, items: Stack) -> int:
    """Onto stacks with room, then into empty slots. Returns how many fitted; the rest stay in `items`."""
    before, size = items.count, world.items[items.kind].stack_size
    for place in range(2 * BOOTS_SLOT):
        stack = player.inventory[place % BOOTS_SLOT]
        if items.count <= 0:
            break
        if place >= BOOTS_SLOT and stack.kind == NO_ITEM:
            overwrite(stack, items)
            stack.count = 0
        if stack.count < size and are_alike(stack, items):
            moved = min(items.count, size - stack.count)
            stack.count, items.count, player.inventory_changed = (
                stack.count + moved,
                items.count - moved,
                True,
            )
    return before - items.count


@kernel
def take_one(world: World, player: Player, kind: int) -> bool:
    fill(world.spare_stack, kind, 1)
    return take(world, player, world.spare_stack) > 0


@kernel
def held_level(world: World, creature: Creature, enchantment: int) -> int:
    """Of the item in a player's hand. A mob's has none."""
    if not creature.is_player:
        return 0
    player = world.players[creature.index]
    return player.inventory[player.slot].enchantments[enchantment]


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
