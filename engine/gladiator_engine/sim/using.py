"""The server's side of eating, drinking, throwing potions and placing blocks."""

from gladiator_engine.compiled.angles import sin_cos
from gladiator_engine.compiled.chance import uniform
from gladiator_engine.compiled.jit import kernel, rare
from gladiator_engine.game.items import DRINK, FOOD, NO_ITEM, SPLASH
from gladiator_engine.game.observation import THROWN_POTION
from gladiator_engine.sim.effects import add_effect, heal_or_harm
from gladiator_engine.sim.hunger import feed
from gladiator_engine.sim.inventory import fill, item_in, use_up
from gladiator_engine.sim.launching import hand_of, inherit_velocity, look_of, throw
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature, Place
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.terrain import block_at, set_block


@kernel
def start_using(world: World, player: Player, slot: int) -> None:
    if player.inventory[slot].block != 0:
        place_block(world, player, slot, player.client.placing)
    elif item_in(world, player, slot).use == SPLASH:
        _throw_potion(world, player, slot)
    else:
        player.using, player.use_ticks = player.client.using, 0


@rare
def finish_eating(world: World, player: Player) -> None:
    """Or drinking."""
    body, slot, item = world.creatures[player.index], player.using, item_in(world, player, player.using)
    if (item.use != FOOD and item.use != DRINK) or body.health <= 0:
        return
    player.using = player.client.using = NOBODY
    feed(player, item.food, item.saturation)
    _spend(world, player, slot)
    if item.leaves != NO_ITEM and player.inventory[slot].kind == NO_ITEM:
        fill(player.inventory[slot], item.leaves, 1)
    for dose in item.doses:
        if dose.effect < 0:
            heal_or_harm(world, body, dose.effect, dose.level, 1.0, player.index)
        elif dose.chance > 0 and uniform(world.chance) < dose.chance:
            add_effect(body, dose.effect, dose.ticks, dose.level)


@kernel
def _spend(world: World, player: Player, slot: int) -> None:
    if not world.creatures[player.index].creative:
        use_up(player, slot)


@kernel
def _throw_potion(world: World, player: Player, slot: int) -> None:
    body, dose = world.creatures[player.index], item_in(world, player, slot).doses[0]
    x, _, z = look_of(body)
    shot = throw(
        world, THROWN_POTION, body, hand_of(world, body), (x, -sin_cos(body.pitch - 20)[0], z), 0.5, 1.0
    )
    shot.potion, shot.amplifier, shot.ticks = dose.effect, dose.level - 1, dose.ticks
    inherit_velocity(world, shot, body)
    _spend(world, player, slot)


@kernel
def place_block(world: World, player: Player, slot: int, at: Place) -> bool:
    """Returns whether it could. A solid block must overlap nobody, the player included."""
    block = player.inventory[slot].block
    free = block != 0 and player.client.may_dig and block_at(world.terrain, at.x, at.y, at.z).replaceable
    for index in range(world.creature_count):
        free = free and not _is_in_the_way(world.creatures[index], at, world.terrain.blocks[block].top)
    if not (free and set_block(world.terrain, at.x, at.y, at.z, block)):
        return False
    _spend(world, player, slot)
    return True


@kernel
def _is_in_the_way(body: Creature, at: Place, top: float) -> bool:
    across = max(abs(at.x + 0.5 - body.x), abs(at.z + 0.5 - body.z)) < 0.5 + body.half_width - 1e-7
    return body.id != 0 and top > 0 and across and at.y - body.height < body.y < at.y + top
