"""What a bot can be paid for. Each function counts something that happened since the last decision, and a
bot file's [reward] gives its price. To add one, write another function like these.
"""

from collections.abc import Callable

from gladiator_engine.bots import study_2017
from gladiator_engine.bots.measures.registry import check_built_in
from gladiator_engine.bots.senses import (
    NEAR,
    USE_OF_ITEM,
    bearing_of,
    flat_distance,
    health_band,
    is_bystander,
    whole_blocks,
)
from gladiator_engine.bots.spacing import widest_gap
from gladiator_engine.bots.state import NOBODY, Memory
from gladiator_engine.compiled.jit import call_at, inlined, kernel, rare, switch
from gladiator_engine.game.items import SWORD
from gladiator_engine.game.observation import Observation
from gladiator_engine.game.outcomes import DEATH, SELF_DESTRUCT, TIMEOUT, UNDECIDED, WIN

Function = Callable[[Memory, Observation], float]

REWARDS: dict[str, Function] = {}


def reward(function: Function) -> Function:
    check_built_in(function, "reward")
    REWARDS[function.__name__] = function
    return kernel(function)


@reward
def dealt(memory: Memory, seen: Observation) -> float:
    """Each health point that a mob loses."""
    return memory.dealt


@reward
def taken(memory: Memory, seen: Observation) -> float:
    """Each health point that the player loses."""
    return memory.taken


@reward
def healed(memory: Memory, seen: Observation) -> float:
    """Each health point that the player regains."""
    return memory.healed


@reward
def idle(memory: Memory, seen: Observation) -> float:
    """A decision after which nobody was hurt."""
    return memory.dealt == 0 and memory.taken == 0


@reward
def survived(memory: Memory, seen: Observation) -> float:
    """Each decision survived."""
    return seen.life > 0


@reward
def hit(memory: Memory, seen: Observation) -> float:
    """A decision after which a mob was hurt."""
    return memory.dealt > 0


@reward
def sword_hit(memory: Memory, seen: Observation) -> float:
    """A decision after which a mob was hurt, with a sword in hand. Each hit wears the sword."""
    return memory.dealt > 0 and USE_OF_ITEM[seen.hotbar[memory.slot]] == SWORD


@reward
def off_aim(memory: Memory, seen: Observation) -> float:
    """From 0 when facing the target up to 1 when facing away."""
    if memory.target == NOBODY:
        return 0
    return abs(bearing_of(seen, seen.mobs[memory.target].x, seen.mobs[memory.target].z)) / 180


@reward
def encircled(memory: Memory, seen: Observation) -> float:
    """The share of the circle round the player that lies outside the widest `gap`."""
    return 1 - widest_gap(seen)[0] / 360


@reward
def injury(memory: Memory, seen: Observation) -> float:
    """Being hurt, times the health band: 1 from 15 health up, 2 from 10, 3 from 5, 4 below."""
    return health_band(seen.life) if memory.taken > 0 else 0


@reward
def closer(memory: Memory, seen: Observation) -> float:
    """Each block closer to the same target, and minus each further; rounded, and within 10."""
    if memory.target_id == 0 or memory.target_id != memory.earlier_target_id:
        return 0
    return whole_blocks(memory.earlier_distance) - whole_blocks(flat_distance(seen, memory.target))


@reward
def nearness(memory: Memory, seen: Observation) -> float:
    """From 1 at the target down to 0 at 10 blocks."""
    return max(0.0, 1 - flat_distance(seen, memory.target) / NEAR)


@reward
def bump(memory: Memory, seen: Observation) -> float:
    """A move towards a side that was blocked."""
    return memory.bumped


@reward
def kill(memory: Memory, seen: Observation) -> float:
    """Each mob that dies."""
    return memory.new_kills


@reward
def bystander_hurt(memory: Memory, seen: Observation) -> float:
    """Each health point that a bystander loses, whoever hurt it."""
    return memory.bystander_loss


@reward
def bystander_death(memory: Memory, seen: Observation) -> float:
    """Each bystander that dies."""
    return memory.bystander_deaths


@reward
@rare
def bystander_saved(memory: Memory, seen: Observation) -> float:
    """Each bystander that is alive when the fight ends, unless the player has died."""
    saved = 0
    if memory.outcome != UNDECIDED and memory.outcome != DEATH:
        for slot in range(seen.mob_slots):
            saved += is_bystander(memory, seen.mobs[slot])
    return saved


@reward
def win(memory: Memory, seen: Observation) -> float:
    """Winning the fight."""
    return memory.outcome == WIN


@reward
def death(memory: Memory, seen: Observation) -> float:
    """Dying."""
    return memory.outcome == DEATH


@reward
def timeout(memory: Memory, seen: Observation) -> float:
    """Running out of time."""
    return memory.outcome == TIMEOUT


@reward
def self_destruct(memory: Memory, seen: Observation) -> float:
    """A fight that ends with a creeper blowing itself up."""
    return memory.outcome == SELF_DESTRUCT


REWARDS |= {function.__name__: function for function in study_2017.REWARDS}
_built_in = switch(list(REWARDS.values()))


@inlined
def amount_of(function: int, memory: Memory, seen: Observation) -> float:
    return call_at(-function, memory, seen) if function < 0 else _built_in(function, memory, seen)
