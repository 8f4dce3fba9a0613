"""A reaction time: the bot takes the others to have kept on as they were going some ticks ago."""

from gladiator_engine.bots.state import Reaction
from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.compiled.records import overwrite
from gladiator_engine.game.observation import Observation

PACE_TICKS = 3  # over which a speed is judged, since the others are reported in spurts


@rare
def react_late(reaction: Reaction, seen: Observation) -> None:
    """Fill in `reaction.noticed`. What the player knows of itself stays up to date."""
    view, past, mobs, kept = reaction.noticed[0], reaction.past, reaction.past_mobs, len(reaction.past)
    delay = min(reaction.count, reaction.ticks)
    now, then = reaction.count % kept, (reaction.count - delay) % kept
    before = max(0, reaction.count - delay - PACE_TICKS) % kept
    latest = past[now]
    latest.tick, latest.mob_slots, latest.projectile_count = seen.tick, seen.mob_slots, seen.projectile_count
    for slot in range(seen.mob_slots):
        overwrite(mobs[slot * kept + now], seen.mobs[slot])
    reaction.count += 1
    _copy_what_is_used(view, seen)
    if reaction.over:
        return
    ahead = (seen.tick - past[then].tick) / max(1, past[then].tick - past[before].tick)
    for slot in range(seen.mob_slots):
        mob, earlier = view.mobs[slot], mobs[slot * kept + before]
        if slot >= past[then].mob_slots:
            mob.id, mob.life = 0, 0.0
            continue
        overwrite(mob, mobs[slot * kept + then])
        if slot < past[before].mob_slots and earlier.id == mob.id:
            mob.x += (mob.x - earlier.x) * ahead
            mob.z += (mob.z - earlier.z) * ahead
    for ago in range(1, delay + 1):  # the newest projectiles come last
        view.projectile_count = min(view.projectile_count, past[now - ago].projectile_count)


@inlined
def _copy_what_is_used(view: Observation, seen: Observation) -> None:
    """Most of an observation's 10 KB is empty slots."""
    for slot in range(max(view.mob_slots, seen.mob_slots)):
        overwrite(view.mobs[slot], seen.mobs[slot])
    for index in range(seen.projectile_count):
        overwrite(view.projectiles[index], seen.projectiles[index])
    overwrite(view, seen, "tick", "hotbar")
    if seen.has_grid:
        overwrite(view, seen, "grid")
