"""The zombie, which walks up and strikes, and the pigman, which does so once it is angry."""

import math

from gladiator_engine.compiled.chance import below, uniform
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.rules import HARD
from gladiator_engine.game.species import ZOMBIE_KIND
from gladiator_engine.sim.collision import fits
from gladiator_engine.sim.creatures import is_player, nearest_player
from gladiator_engine.sim.hazards import burn_in_sunlight
from gladiator_engine.sim.mobs.goals import ATTACKING, FLEEING, may_start
from gladiator_engine.sim.mobs.melee import melee
from gladiator_engine.sim.mobs.targeting import REVENGE_TICKS, UNCONCERNED, VILLAGERS, choose_target, hunt
from gladiator_engine.sim.mobs.wandering import flee, wander
from gladiator_engine.sim.rays import length
from gladiator_engine.sim.spawning import add_mob, randomise_mob
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.terrain import block_at, light_at

_ANGER_SPEED = 0.05


@inlined
def zombie(world: World, mob: Creature) -> None:
    if world.difficulty == HARD and mob.attacker != NOBODY and mob.attacked_at == mob.age - 1:
        _call_reinforcement(world, mob)
    _chase_or_wander(world, mob, True)


@rare
def pigman(world: World, mob: Creature) -> None:
    angry = mob.anger > 0
    mob.anger -= angry
    mob.speed_bonus = _ANGER_SPEED if angry and not mob.baby else 0.0
    if angry and is_player(world, mob.attacker) and mob.age - mob.attacked_at > REVENGE_TICKS:
        mob.attacked_at, mob.retaliated = mob.age, False
    _chase_or_wander(world, mob, angry)


@inlined
def _chase_or_wander(world: World, mob: Creature, hostile: bool) -> None:
    burn_in_sunlight(world, mob)
    choose_target(world, mob, hostile)
    if world.has_prey and mob.checks and mob.targeting == UNCONCERNED and mob.traits.hunts_villagers:
        hunt(world, mob, VILLAGERS)
    if mob.goal != FLEEING:  # which has the same rank as attacking
        melee(world, mob, 1.0)
    flee(world, mob, may_start(mob, ATTACKING), False)
    wander(world, mob, 120)


@rare
def _call_reinforcement(world: World, mob: Creature) -> None:
    allowed = world.mob_spawning or not world.rules.reinforcements_need_spawning
    if not allowed or uniform(world.chance) >= mob.reinforcement_chance:
        return
    for _ in range(50):
        x, y, z = _some_way_off(world, mob.x), _some_way_off(world, mob.y), _some_way_off(world, mob.z)
        player = nearest_player(world, x, y, z)
        dark_floor = block_at(world.terrain, x, y - 1, z).holds_fire and light_at(world, x, y, z) < 10
        if (
            dark_floor
            and length(x - player.x, y - player.y, z - player.z) >= 7
            and fits(world.terrain, mob, (x, y, z))
        ):
            index = add_mob(world, ZOMBIE_KIND, (x, y, z), 0.0)
            if index != NOBODY:
                newcomer = world.creatures[index]
                randomise_mob(world, newcomer)
                newcomer.target = mob.attacker if mob.target == NOBODY else mob.target
                newcomer.reinforcement_chance -= 0.05
                mob.reinforcement_chance -= 0.05
            return


@kernel
def _some_way_off(world: World, position: float) -> int:
    return math.floor(position) + (7 + below(world.chance, 34)) * (below(world.chance, 3) - 1)
