"""What the tags of /summon and /entitydata do to a mob, and what /effect does to anyone."""

import math
from typing import Any

from gladiator_engine.game.items import ITEMS, OTHER_ITEM, item_id
from gladiator_engine.game.rules import EFFECTS
from gladiator_engine.game.species import MOB_KEYS
from gladiator_engine.malmo.server.parsing import Rejected, compounds, game_id, number, whole
from gladiator_engine.malmo.server.state import FASTEST, MissionState, push
from gladiator_engine.malmo.server.versions import OLD_RULES
from gladiator_engine.missions.mission import WORLD_EDGE
from gladiator_engine.sim import cheats
from gladiator_engine.sim.movement import face
from gladiator_engine.sim.spawning import make_baby
from gladiator_engine.sim.state.creatures import Creature

_SWITCHES = {"NoAI": "no_ai", "PersistenceRequired": "persistent", "powered": "charged"}
_LOOKS_AND_DROPS = (
    "Silent",
    "Glowing",
    "CustomNameVisible",
    "HandDropChances",
    "ArmorDropChances",
    "DeathLootTable",
    "Color",
    "Variant",
    "Profession",
)
# Each attribute's trait, least and most. Speed has a far lower limit than the game's.
_ATTRIBUTES = {
    "generic.maxHealth": ("health", 1, 1024),
    "generic.movementSpeed": ("speed", 0, 2),
    "generic.attackDamage": ("melee", 0, 2048),
    "generic.followRange": ("follow_range", 0, 2048),
    "generic.armor": ("armour", 0, 30),
}
# By their numbers, from 1.
_EFFECT_NAMES = (
    *("speed", "slowness", "haste", "mining_fatigue", "strength", "instant_health", "instant_damage"),
    *("jump_boost", "nausea", "regeneration", "resistance", "fire_resistance", "water_breathing"),
    *("invisibility", "blindness", "night_vision", "hunger", "weakness", "poison", "wither", "health_boost"),
    *("absorption", "saturation", "glowing", "levitation", "luck", "unluck"),
)
_EFFECT_IDS = {str(number): name for number, name in enumerate(_EFFECT_NAMES, 1)}
_FOR_EVER = 10**9


def apply_tags(state: MissionState, mob: Creature, tags: dict[str, Any]) -> None:
    # Attributes come first, since the greatest health limits Health.
    for name, value in sorted(tags.items(), key=lambda tag: tag[0] != "Attributes"):
        if name in _SWITCHES:
            setattr(mob, _SWITCHES[name], bool(value))
        elif name == "Passengers" and value:
            state.log.add_once("refused", "Riding is not simulated, so Passengers are left out.")
        elif name not in (*_LOOKS_AND_DROPS, "Passengers") and not _apply(state, mob, name, value):
            hint = " Since Minecraft 1.9 it is called Health." if name == "HealF" else ""
            state.log.add_once(
                "ignored", f"The tag {name[:30]!r} does nothing to a {MOB_KEYS[mob.kind]} here.{hint}"
            )
    mob.health = min(mob.health, mob.traits.health)


def apply_object_tags(state: MissionState, thing: Any, kind: str, tags: dict[str, Any]) -> None:
    """To a projectile, or an item on the ground."""
    for name, value in tags.items():
        if name == "CustomName":
            state.custom_names[thing.id] = _text(value)
        elif name == "Pos":
            thing.x, thing.y, thing.z = _numbers(value, 3, WORLD_EDGE)
        elif name == ("direction" if "fireball" in kind else "Motion"):
            push(thing, _numbers(value, 3))
        elif name == "power" and "fireball" in kind:
            thing.thrust_x, thing.thrust_y, thing.thrust_z = _numbers(value, 3, FASTEST)
        elif name == "PickupDelay" and kind == "item":
            thing.delay = whole(value, 0, 32767)
        elif name not in _LOOKS_AND_DROPS:
            state.log.add_once("ignored", f"The tag {name[:30]!r} does nothing to a {kind} here.")


def give_effect(state: MissionState, creature: Creature, word: str, ticks: int, amplifier: int) -> None:
    if (name := _EFFECT_IDS.get(word, game_id(word))) in (*EFFECTS, "instant_health", "instant_damage"):
        cheats.give_effect(state.simulator, creature, name, ticks, amplifier + 1)
    elif name not in _EFFECT_NAMES:  # the others change nothing in a fight
        raise Rejected(f"the effects are {', '.join(_EFFECT_NAMES)}")


def _apply(state: MissionState, mob: Creature, name: str, value: Any) -> bool:
    key = MOB_KEYS[mob.kind]
    if name == "Health" or (name == "HealF" and state.rules == OLD_RULES):
        mob.health = max(0.0, number(value))
    elif name == "Rotation":
        mob.head_yaw = math.fmod(_numbers(value, 2)[0], 360)
        face(mob, mob.head_yaw)
    elif name == "Motion":
        push(mob, _numbers(value, 3))
    elif name == "Pos":
        state.teleport(mob, *_numbers(value, 3, WORLD_EDGE))
    elif name == "CustomName":
        state.custom_names[mob.id] = _text(value)
    elif name == "Fire":
        mob.fire = whole(value, -32768, 32767)
    elif name == "Invulnerable":  # as if for ever after a hit that nothing can exceed
        mob.hurt_timer, mob.last_hit = (_FOR_EVER, math.inf) if value else (0, 0.0)
    elif name == "Anger" and key == "zombie_pigman":
        mob.anger = whole(value, 0, 32767)
    elif (name == "IsBaby" and mob.traits.may_be_baby) or (name == "Age" and mob.traits.animal):
        if (number(value) < 0 if name == "Age" else value) and not mob.baby:
            make_baby(mob)
    elif name == "Equipment" and state.rules == OLD_RULES:  # the hand, then the armour from the feet up
        _apply(state, mob, "HandItems", compounds(value)[:1])
        _apply(state, mob, "ArmorItems", value[1:])
    elif name == "HandItems":
        mob.weapon = next(iter(_items(state, value)), 0)
    elif name == "ArmorItems":
        pieces = _items(state, value)[:4]
        mob.traits.armour = state.world.species[mob.kind].armour + sum(
            ITEMS[piece].armour for piece in pieces
        )
        mob.toughness, mob.helmeted = sum(ITEMS[piece].toughness for piece in pieces), any(pieces[3:])
    elif name == "Attributes":
        for attribute in compounds(value):
            if "Modifiers" in attribute:
                state.log.add_once("ignored", "An attribute's Modifiers are not simulated. Set its Base.")
            _set_attribute(state, mob, str(attribute.get("Name")), number(attribute.get("Base")))
    elif name == "ActiveEffects":
        for effect in compounds(value):
            ticks, amplifier = (
                whole(effect.get("Duration", 0), 0, 2**31),
                whole(effect.get("Amplifier", 0), 0, 255),
            )
            give_effect(state, mob, str(whole(effect.get("Id"), 0, 255)), ticks, amplifier)
    else:
        return False
    return True


def _set_attribute(state: MissionState, mob: Creature, name: str, base: float) -> None:
    if name == "generic.knockbackResistance":
        mob.knockback_resistance = max(0.0, min(1.0, base))
    elif name in _ATTRIBUTES:
        trait, least, most = _ATTRIBUTES[name]
        if not least <= base <= most:
            state.log.add_once("ignored", f"{name} is held between {least} and {most}.")
        setattr(
            mob.traits, trait, max(least, min(most, base)) * (1.5 if trait == "speed" and mob.baby else 1)
        )
    else:
        state.log.add_once("ignored", f"The attribute {name[:40]!r} is not simulated.")


def _items(state: MissionState, value: Any) -> list[int]:
    stacks = compounds(value)
    if any("tag" in stack for stack in stacks):
        state.log.add_once("ignored", "Enchantments of a mob's equipment are not simulated.")
    names = [game_id(stack.get("id", "air")) for stack in stacks]
    for name in names:
        if item_id(name) == OTHER_ITEM:
            state.log.add_once("ignored", f"{name[:30]!r} does nothing as a mob's equipment here.")
    return [item_id(name) for name in names]


def _numbers(value: Any, count: int, largest: float = 1e30) -> list[float]:
    if not isinstance(value, list) or len(value) != count:
        raise Rejected(f"a tag that takes a list of {count} numbers has something else")
    return [number(one, largest) for one in value]


def _text(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
