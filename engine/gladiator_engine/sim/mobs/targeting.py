"""Whom a mob is after: noticing a player, hunting, retaliating, and calling for help."""

import math

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.sim.creatures import is_kin, visibility
from gladiator_engine.sim.damage import make_angry
from gladiator_engine.sim.rays import can_see, squared_distance
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature

# Why it has its target. A mob that was called to help is UNCONCERNED, and so never gives up.
UNCONCERNED, NOTICING, RETALIATING, HUNTING, STARED_AT = range(5)
# Whom it may hunt
VILLAGERS, LIVESTOCK, SKELETONS = range(3)

REVENGE_TICKS = 100


@inlined
def choose_target(world: World, mob: Creature, hostile: bool) -> None:
    was = mob.targeting
    if was != UNCONCERNED and not keeps_target(world, mob):
        mob.targeting, mob.target = UNCONCERNED, NOBODY
    if not mob.checks:
        return
    stopped = UNCONCERNED if world.rules.goals_restart_at_once else was  # which must wait for the next check
    may_retaliate = not mob.retaliated and mob.targeting != RETALIATING and stopped != RETALIATING
    if not mob.traits.explodes and may_retaliate:
        retaliate(world, mob, was != UNCONCERNED and was != RETALIATING)
    free = mob.targeting == UNCONCERNED or (mob.traits.explodes and mob.targeting == RETALIATING)
    free |= mob.targeting == HUNTING and world.rules.players_outrank_prey
    if hostile and free and stopped != NOTICING and below(world.chance, 10) == 0:
        _notice_player(world, mob)
    if mob.traits.explodes and may_retaliate and mob.targeting == UNCONCERNED:  # it ranks noticing higher
        retaliate(world, mob, False)


@inlined
def keeps_target(world: World, mob: Creature) -> bool:
    if mob.target == NOBODY and mob.targeting == RETALIATING and not world.rules.forgets_when_hit:
        mob.target = mob.revenge_target
    if mob.target == NOBODY:
        return False
    target = world.creatures[mob.target]
    blind = mob.targeting == HUNTING or (
        mob.targeting == RETALIATING and not world.rules.retaliation_needs_sight
    )
    mob.unseen = 0 if blind or can_see(world, mob, target) else mob.unseen + 1
    in_range = squared_distance(mob, target) <= mob.traits.follow_range * mob.traits.follow_range
    return in_range and mob.unseen <= (300 if mob.targeting == RETALIATING else 60)


@rare
def _notice_player(world: World, mob: Creature) -> None:
    """The nearest of those that it can see."""
    nearest, least = NOBODY, math.inf
    for index in range(len(world.players)):
        player = world.creatures[index]
        squared = (player.x - mob.x) ** 2 + (player.z - mob.z) ** 2
        if world.rules.notices_only_nearby_levels:
            squared += (player.y - mob.y) ** 2 if within_levels(mob, player, 4.0) else math.inf
        reach = mob.traits.follow_range * visibility(world, player)
        if player.health > 0 and squared < reach * reach and squared_distance(mob, player) < least:
            if can_see(world, mob, player):
                nearest, least = index, squared_distance(mob, player)
    if nearest != NOBODY:  # the goal that it displaces clears the target as it stops
        mob.target = nearest if mob.targeting == UNCONCERNED else NOBODY
        mob.targeting, mob.unseen = NOTICING, 0


@rare
def hunt(world: World, mob: Creature, quarry: int) -> None:
    """At a check. It needs no sight."""
    if below(world.chance, 10) != 0:
        return
    nearest = mob.traits.follow_range**2
    for index in range(len(world.players), world.creature_count):
        prey = world.creatures[index]
        wanted = (prey.traits.villager, prey.traits.livestock, prey.traits.hunted_by_wolves)[quarry]
        if (
            wanted
            and prey.health > 0
            and within_levels(mob, prey, 4.0)
            and squared_distance(mob, prey) < nearest
        ):
            nearest, mob.targeting, mob.target = squared_distance(mob, prey), HUNTING, index


@inlined
def within_levels(mob: Creature, other: Creature, gap: float) -> bool:
    return -gap - other.height < other.y - mob.y < mob.height + gap


@rare
def retaliate(world: World, mob: Creature, displaces: bool) -> None:
    if (
        mob.attacker == NOBODY
        or mob.age - mob.attacked_at > REVENGE_TICKS
        or world.creatures[mob.attacker].creative
    ):
        mob.retaliated = True
        return
    if world.rules.retaliation_needs_sight and not can_see(world, mob, world.creatures[mob.attacker]):
        return
    mob.target = NOBODY if displaces else mob.attacker
    mob.targeting, mob.revenge_target, mob.unseen, mob.retaliated = RETALIATING, mob.attacker, 0, True
    if mob.traits.calls_help:
        _call_help(world, mob)


@kernel
def _call_help(world: World, mob: Creature) -> None:
    for index in range(len(world.players), world.creature_count):
        other = world.creatures[index]
        near = (
            max(abs(other.x - mob.x), abs(other.z - mob.z)) <= mob.traits.follow_range
            and abs(other.y - mob.y) <= 10
        )
        kin = (
            is_kin(other, mob.kind)
            and other.health > 0
            and index != mob.index
            and index != mob.revenge_target
        )
        if kin and near and other.target == NOBODY:
            other.target = mob.revenge_target
            if other.traits.gets_angry:
                make_angry(world, other)
                other.attacker, other.attacked_at, other.retaliated = mob.revenge_target, other.age, False
