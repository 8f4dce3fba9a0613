"""Tells a bot's opponents from the other creatures in sight, by what Malmo reports: kinds and places.

A bystander is one of a kind that is not fought. A wild mob is one that spawned by itself: it is an opponent
while it is near, and else is overlooked. Both are marked `ally`, so they are no targets and make no kills.
"""

from gladiator_engine.bots.senses import flat_distance
from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.fights.referee import Referee, opponent_at
from gladiator_engine.game.observation import Observation, SeenMob
from gladiator_engine.game.species import PLAYER_KIND

ENGAGED_WITHIN = 16  # blocks, within which most mobs notice a player
OVERLOOKED_BEYOND = 30  # a mob despawns only beyond 32
_STRAY = 3  # the most that an opponent moves before it is first seen


@rare
def mark_bystanders(referee: Referee, seen: Observation) -> None:
    crowd, alive = referee.crowd, 0
    for slot in range(seen.mob_slots):
        mob, bit = seen.mobs[slot], 1 << slot
        if mob.id != crowd.ids[slot]:
            crowd.missing += crowd.summoned >> slot & 1
            crowd.ids[slot] = mob.id
            crowd.summoned &= ~bit
            crowd.engaged &= ~bit
            if mob.id != 0 and crowd.awaited > 0 and _is_at_a_place(referee, mob):
                crowd.summoned |= bit
                crowd.awaited -= 1
        if mob.id == 0 or mob.kind == PLAYER_KIND:
            continue
        distance = flat_distance(seen, slot) + abs(mob.y - seen.y)
        if mob.life > 0 and distance < ENGAGED_WITHIN:
            crowd.engaged |= bit
        elif mob.life > 0 and distance > OVERLOOKED_BEYOND:
            crowd.engaged &= ~bit
        overlooked = crowd.has_wild and (crowd.summoned | crowd.engaged) & bit == 0
        mob.ally = overlooked or crowd.kinds >> mob.kind & 1 == 1
        alive += mob.life > 0 and crowd.kinds >> mob.kind & 1 == 1
    crowd.has_lost_one |= crowd.guarded and alive < crowd.most_alive  # one that is infected leaves no corpse
    crowd.most_alive = max(crowd.most_alive, alive)


@inlined
def _is_at_a_place(referee: Referee, mob: SeenMob) -> bool:
    """Of an opponent of its kind."""
    for index in range(referee.lineup.count):
        opponent = opponent_at(referee, index)
        for number in range(opponent.place_count):
            place = opponent.places[number]
            if place.kind == mob.kind and max(abs(place.x - mob.x), abs(place.z - mob.z)) < _STRAY:
                return True
    return False
