"""A reaction time: the bot takes the others to have kept on as they were going some ticks ago."""

from gladiator_engine.bots.state import Reaction
from gladiator_engine.compiled.jit import rare
from gladiator_engine.compiled.records import overwrite
from gladiator_engine.game.observation import Observation

PACE_TICKS = 3  # over which a speed is judged, since the others are reported in spurts


@rare
def react_late(reaction: Reaction, seen: Observation) -> None:
    """Fill in `reaction.noticed`. What the player knows of itself stays up to date."""
    view, past, now = reaction.noticed[0], reaction.past, reaction.count
    latest = past[now % len(past)]
    latest.tick, latest.mob_slots, latest.projectile_count = seen.tick, seen.mob_slots, seen.projectile_count
    for slot in range(seen.mob_slots):
        overwrite(latest.mobs[slot], seen.mobs[slot])
    reaction.count += 1
    overwrite(view, seen)
    if reaction.over:
        return
    index = max(0, now - reaction.ticks)
    then, before = past[index % len(past)], past[max(0, index - PACE_TICKS) % len(past)]
    ahead = (seen.tick - then.tick) / max(1, then.tick - before.tick)
    for slot in range(seen.mob_slots):
        mob, earlier = view.mobs[slot], before.mobs[slot]
        if slot >= then.mob_slots:
            mob.id, mob.life = 0, 0.0
            continue
        overwrite(mob, then.mobs[slot])
        if slot < before.mob_slots and earlier.id == mob.id:
            mob.x += (mob.x - earlier.x) * ahead
            mob.z += (mob.z - earlier.z) * ahead
    for number in range(index, now):  # the newest projectiles come last
        view.projectile_count = min(view.projectile_count, past[number % len(past)].projectile_count)
