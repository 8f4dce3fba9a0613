"""How a creature holds itself, as far as a client could tell."""

import math

from gladiator_engine.compiled.angles import exact_yaw_towards
from gladiator_engine.compiled.jit import kernel
from gladiator_engine.game.items import BOW
from gladiator_engine.sim.inventory import item_in
from gladiator_engine.sim.mobs.creeper import FUSE_TICKS
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.players import Player

_FLASH_TICKS = 10
_SWING_TICKS = 6
_FALL_TICKS = 12


@kernel
def pose_of(world: World, creature: Creature) -> tuple[float, float, float, float, bool]:
    """A `Figure`'s yaw, stride, swing, fallen and hurt."""
    body, swing, hurt = creature, 0.0, creature.hurt_timer > creature.hurt_limit - _FLASH_TICKS
    if creature.is_player:  # whose hurt timer Malmo cuts short
        player = world.players[creature.index]
        body, ticks = player.client.body, player.swing_ticks
        swing = ticks / _SWING_TICKS if ticks < _SWING_TICKS else 0.0
        struck = creature.attacker != NOBODY and creature.age - creature.attacked_at < _FLASH_TICKS
        hurt = struck or creature.hurt_timer > 0
    yaw = body.yaw if creature.traits.flies else exact_yaw_towards(body.facing_x, body.facing_z)
    stride = min(45.0, 500 * math.hypot(body.vx, body.vz)) * math.sin(0.6 * creature.age)
    return yaw, stride, swing, math.sqrt(min(1.0, creature.death_ticks / _FALL_TICKS)), hurt


@kernel
def fuse_of(creature: Creature) -> float:
    return creature.fuse / FUSE_TICKS if creature.traits.explodes else 0.0


@kernel
def zoom_of(world: World, player: Player) -> float:
    """The game widens the field of view with speed, and narrows it as a bow is drawn."""
    client = player.client
    zoom = (client.speed * (1.3 if client.body.sprinting else 1.0) / 0.1 + 1) / 2
    if client.using != NOBODY and item_in(world, player, client.using).use == BOW:
        zoom *= 1 - 0.15 * min(1.0, player.use_ticks / 20) ** 2
    return min(1.5, zoom)
