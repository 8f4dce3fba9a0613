"""What Malmo 0.20 to 0.22, which ran Minecraft 1.8, did otherwise than 0.37."""

from typing import Any

from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.rules import DEFAULT_RULES, rule_column
from gladiator_engine.game.species import SPECIES

LATEST, OLD_VERSIONS = "0.37", ("0.20", "0.21", "0.22")
VERSIONS = (*OLD_VERSIONS, "0.36", LATEST)
OLD_RULES = "1.8"
_SHOWN_NAMES = {
    **{species.malmo_name: species.key.replace("_", " ").title() for species in SPECIES},
    "SmallFireball": "Small Fireball",
}
_OLD_NAMES = _SHOWN_NAMES | {"WitherSkeleton": "Skeleton", "ZombieVillager": "Zombie"}
_LATER_ENTITY_KEYS = ("id", "motionX", "motionY", "motionZ")


def rules_for(version: str, rules: str | None) -> str:
    """The rules to play, from those that the user asked for, if any."""
    if version not in VERSIONS:
        raise GladiatorError(f"The versions of Malmo are {', '.join(VERSIONS)}, not {version!r}.")
    if version in OLD_VERSIONS and rules not in (None, OLD_RULES):
        raise GladiatorError(f"Malmo {version} ran Minecraft {OLD_RULES}, so it cannot play {rules}.")
    rule_column(chosen := OLD_RULES if version in OLD_VERSIONS else rules or DEFAULT_RULES)
    return chosen


def as_reported_by(version: str, producer: str, found: dict[str, Any]) -> dict[str, Any]:
    """One producer's part of an observation, in an old version's words."""
    later: tuple[str, ...]
    if producer == "NearbyEntities":
        later = (*_LATER_ENTITY_KEYS, "life") if version <= "0.21" else _LATER_ENTITY_KEYS
        later += ("yaw", "pitch") if version == "0.20" else ()
        return {box: [_old_entity(one, "name", later) for one in listed] for box, listed in found.items()}
    if producer == "Ray":
        later = ("distance", "yaw", "pitch") if version <= "0.21" else ()
        return {key: _old_entity(hit, "type", later) for key, hit in found.items()}
    if producer == "FullStats" and version <= "0.21":
        return {key: value for key, value in found.items() if key != "DamageDealt"}
    if producer in ("HotBar", "FullInventory"):  # an empty slot has no keys
        return {key: value for key, value in found.items() if found.get(f"{key[:-5]}_size") != 0}
    return found


def shown_name(name: str) -> str:
    """What the game displays for one that missions call by that name."""
    return _SHOWN_NAMES.get(name, name)


def _old_entity(entity: dict[str, Any], name_key: str, later: tuple[str, ...]) -> dict[str, Any]:
    old = entity.copy()
    old[name_key] = _OLD_NAMES.get(old[name_key], old[name_key])
    for key in later:
        old.pop(key, None)
    return old
