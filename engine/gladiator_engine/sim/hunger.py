"""Food, healing and starving."""

from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.rules import EASY, HARD, PEACEFUL
from gladiator_engine.sim.damage import STARVING, heal, hurt_by_world
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.players import Player

FULL_FOOD = 20


@inlined
def update_hunger(world: World, player: Player) -> None:
    body = world.creatures[player.index]
    if body.creative:
        player.exhaustion = 0.0
    elif player.exhaustion > 4:
        player.exhaustion = min(player.exhaustion, 40.0) - 4
        if player.saturation > 0:
            player.saturation = max(0.0, player.saturation - 1)
        elif world.difficulty != PEACEFUL:
            player.food = max(0, player.food - 1)
    mending = world.natural_regeneration and 0 < body.health < body.traits.health
    player.food_timer += 1
    if mending and world.rules.saturation_heals and player.food == FULL_FOOD and player.saturation > 0:
        if player.food_timer >= 10:
            spent = min(player.saturation, 6.0)
            heal(body, spent / 6)
            player.exhaustion, player.food_timer = player.exhaustion + spent, 0
    elif mending and player.food >= 18:
        if player.food_timer >= 80:
            heal(body, 1.0)
            player.exhaustion, player.food_timer = player.exhaustion + world.rules.healing_exhaustion, 0
    elif player.food > 0:
        player.food_timer = 0
    elif player.food_timer >= 80:
        player.food_timer = 0
        if body.health > (0 if world.difficulty == HARD else 10 if world.difficulty <= EASY else 1):
            hurt_by_world(world, body, 1.0, STARVING)


@rare
def heal_on_peaceful(world: World, player: Player) -> None:
    if world.natural_regeneration and world.tick % 10 == 0:
        player.food = min(FULL_FOOD, player.food + 1)
        heal(world.creatures[player.index], 1.0 if world.tick % 20 == 0 else 0.0)


@kernel
def feed(player: Player, food: int, saturation: float) -> None:
    player.food = min(FULL_FOOD, player.food + food)
    player.saturation = min(float(player.food), player.saturation + saturation)
