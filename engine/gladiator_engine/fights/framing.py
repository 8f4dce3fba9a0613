"""Turns an observation into a frame."""

from gladiator_engine.compiled.records import raw
from gladiator_engine.fights.frames import Figure, Frame, ProjectileFigure
from gladiator_engine.game.items import ITEMS
from gladiator_engine.game.observation import FIRE_RANGE, PROJECTILES, Observation
from gladiator_engine.game.rules import PLAYER_HEALTH
from gladiator_engine.game.species import SPECIES


def frame_of(seen: Observation, fight: int, kills: int, slot: int) -> Frame:
    """All that needs no bot. `slot` is the one in hand, which Malmo does not report."""
    own = raw(seen)  # reading a field by name is several times faster than as an attribute
    x, y, z, life, yaw, pitch = (float(own[name]) for name in ("x", "y", "z", "life", "yaw", "pitch"))
    mobs = own["mobs"][: own["mob_slots"]].tolist()
    flying = own["projectiles"][: own["projectile_count"]].tolist()
    return Frame(
        fight=fight,
        tick=int(own["tick"]),
        kills=kills,
        player=Figure("player", x, y, z, life, PLAYER_HEALTH),
        yaw=yaw,
        pitch=pitch,
        food=int(own["food"]),
        held=ITEMS[own["hotbar"][slot]].name,
        mobs=tuple(
            Figure(SPECIES[kind].key, x, y, z, life, max(life, SPECIES[kind].health), ("ally",) * ally)
            for present, kind, x, y, z, life, _, _, ally, *_ in mobs
            if present
        ),
        target=None,
        projectiles=tuple(
            ProjectileFigure(PROJECTILES[kind], x, y, z, vx, vz, vy) for kind, x, y, z, vx, vy, vz in flying
        ),
        fires=_fires_in(seen),
        decision=None,
    )


def listed_slots(seen: Observation) -> list[int]:
    """The slots of a frame's mobs."""
    own = raw(seen)
    return [slot for slot, present in enumerate(own["mobs"]["id"][: own["mob_slots"]]) if present]


def _fires_in(seen: Observation) -> tuple[tuple[int, int], ...]:
    side, bits = 2 * FIRE_RANGE + 1, int(seen.fires)
    left, top = int(seen.cell_x) - FIRE_RANGE, int(seen.cell_z) - FIRE_RANGE
    return tuple(
        (left + bit % side, top + bit // side) for bit in range(bits.bit_length()) if bits >> bit & 1
    )
