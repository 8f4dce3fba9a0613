"""Minecraft 1.11.2's slash commands, as far as a fight needs them."""

import math
import re
from collections.abc import Callable
from typing import Any

from gladiator_engine.game.items import (
    BOOTS_SLOT,
    HOTBAR_SLOTS,
    ITEMS,
    OFF_HAND_SLOT,
    OTHER_ITEM,
    SLOTS,
    item_id,
)
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.game.species import MOB_KEYS, SUMMONABLE
from gladiator_engine.game.stage import Placement
from gladiator_engine.malmo.server.agent import Agent
from gladiator_engine.malmo.server.mob_tags import apply_tags, give_effect
from gladiator_engine.malmo.server.parsing import Rejected, game_id, number, parse_tags, whole
from gladiator_engine.malmo.server.stacks import DYED, EMPTY, ItemStack
from gladiator_engine.malmo.server.state import GAME_RULES, MissionState
from gladiator_engine.malmo.server.versions import OLD_RULES
from gladiator_engine.malmo.wire import PROJECTILE_NAMES
from gladiator_engine.missions.grammar import CHOICES
from gladiator_engine.missions.mission import KIND_NAMED, WORLD_EDGE
from gladiator_engine.missions.names import COLOURS
from gladiator_engine.sim.damage import forget
from gladiator_engine.sim.movement import face, yaw_of
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.terrain import set_time

MAX_CHAT = 256
_DIFFICULTIES = ("peaceful", "easy", "normal", "hard")
# Rules about drops and messages, of which the simulator has none.
_IDLE_RULES = ("doMobLoot", "doEntityDrops", "doTileDrops", "sendCommandFeedback", "commandBlockOutput")
_SLOTS = {
    **{f"slot.hotbar.{slot}": slot for slot in range(HOTBAR_SLOTS)},
    **{f"slot.inventory.{slot - HOTBAR_SLOTS}": slot for slot in range(HOTBAR_SLOTS, BOOTS_SLOT)},
    **{
        f"slot.armor.{part}": BOOTS_SLOT + index
        for index, part in enumerate(("feet", "legs", "chest", "head"))
    },
    "slot.weapon.offhand": OFF_HAND_SLOT,
}
_TAKE_TAGS = ("summon", "entitydata", "give", "replaceitem")
Tags = dict[str, Any] | None


class Chat:
    def __init__(self, state: MissionState, agent: Agent) -> None:
        self._state, self._agent, self._world = state, agent, state.world
        # Each with its usage, and the numbers of words that it may have before any tags.
        self._commands: dict[str, tuple[Callable[[list[str], Tags], None], str, tuple[int, ...]]] = {
            "summon": (self._summon, "MOB [X Y Z] [TAGS]", (1, 4)),
            "entitydata": (self._entitydata, "TARGET TAGS", (1,)),
            "kill": (self._kill, "[TARGET]", (0, 1)),
            "effect": (self._effect, "TARGET EFFECT|clear [SECONDS] [AMPLIFIER]", (2, 3, 4, 5)),
            "give": (self._give, "PLAYER ITEM [COUNT] [WEAR]", (2, 3, 4)),
            "replaceitem": (self._replaceitem, "entity PLAYER SLOT ITEM [COUNT] [WEAR]", (4, 5, 6)),
            "clear": (self._clear, "[PLAYER]", (0, 1)),
            "tp": (self._tp, "[TARGET] X Y Z [YAW PITCH]", (1, 2, 3, 4, 5, 6)),
            "difficulty": (self._difficulty, "|".join(_DIFFICULTIES), (1,)),
            "gamerule": (self._gamerule, "RULE true|false", (2,)),
            "time": (self._time, "set|add TICKS|day|night", (2,)),
        }

    def run(self, line: str) -> None:
        """Raises Rejected."""
        if len(line) > MAX_CHAT:
            self._state.log.add_once("trap", f"As in Minecraft, chat is cut after {MAX_CHAT} characters.")
        head, brace, rest = line[:MAX_CHAT].removeprefix("/").partition("{")
        name, *words = head.split() or [""]
        if name not in self._commands:
            raise Rejected(f"this is not simulated. The commands are /{', /'.join(self._commands)}")
        command, usage, lengths = self._commands[name]
        if len(words) not in lengths or (name not in _TAKE_TAGS if brace else name == "entitydata"):
            raise Rejected(f"use /{name} {usage}")
        command(words, parse_tags(brace + rest) if brace else None)

    def _summon(self, words: list[str], tags: Tags) -> None:
        if (key := self._mob_key(words[0])) not in SUMMONABLE:
            raise Rejected(f"the simulator's mobs are {', '.join(SUMMONABLE)}")
        x, y, z = _position(words[1:] or ["~"] * 3, self._agent.creature)
        if mob := self._state.summon(MOB_KEYS.index(key), Placement(x, y, z), rolled=tags is None):
            apply_tags(self._state, mob, tags or {})

    def _entitydata(self, words: list[str], tags: Tags) -> None:
        for mob in self._select(words[0]):
            if mob.is_player:
                self._state.log.add_once("ignored", "As in Minecraft, /entitydata leaves the player alone.")
            else:
                apply_tags(self._state, mob, tags or {})

    def _kill(self, words: list[str], _: Tags) -> None:
        for creature in self._select(words[0] if words else self._agent.name):
            creature.health = 0.0
            forget(self._world, creature)

    def _effect(self, words: list[str], _: Tags) -> None:
        seconds = whole(words[2], 0, 1_000_000) if len(words) > 2 else 30
        amplifier = whole(words[3], 0, 255) if len(words) > 3 else 0
        for creature in self._select(words[0]):
            if words[1] == "clear":
                creature.affected = 0
            else:
                give_effect(self._state, creature, words[1], seconds * TICKS_PER_SECOND, amplifier)

    def _give(self, words: list[str], tags: Tags) -> None:
        for agent in self._agents(words[0]):
            self._add_stack(agent, self._stack(words[1:], tags))

    def _add_stack(self, agent: Agent, given: ItemStack) -> None:
        stacks, left = agent.stacks(), given.quantity
        for slot in sorted(range(BOOTS_SLOT), key=lambda slot: not stacks[slot].stacks_with(given)):
            held = stacks[slot]
            if (held == EMPTY or held.stacks_with(given)) and (
                added := min(left, given.limit - held.quantity)
            ) > 0:
                agent.put(slot, given._replace(quantity=held.quantity + added))
                left -= added
        if left:
            raise Rejected(f"the inventory has no room for {left} of them, and items are not dropped")

    def _replaceitem(self, words: list[str], tags: Tags) -> None:
        if words[0] != "entity" or words[2] not in (*_SLOTS, "slot.weapon", "slot.weapon.mainhand"):
            raise Rejected(
                "use /replaceitem entity, with a slot such as slot.hotbar.0 or slot.weapon.offhand"
            )
        for agent in self._agents(words[1]):
            agent.put(_SLOTS.get(words[2], agent.player.client.slot), self._stack(words[3:], tags))

    def _clear(self, words: list[str], _: Tags) -> None:
        for agent in self._agents(words[0] if words else self._agent.name):
            for slot in range(SLOTS):
                agent.put(slot, EMPTY)

    def _agents(self, target: str) -> list[Agent]:
        agents = [agent for one in self._select(target) if (agent := self._state.agent_of(one))]
        if not agents:
            raise Rejected("this is for players only. A mob takes HandItems and ArmorItems tags")
        return agents

    def _stack(self, words: list[str], tags: Tags) -> ItemStack:
        if (name := game_id(words[0])) not in CHOICES["item"]:
            raise Rejected(f"there is no item {name[:30]!r}")
        if tags:
            self._state.log.add_once(
                "ignored", f"Enchantments and other tags of the {name} are not simulated."
            )
        if item_id(name) == OTHER_ITEM:
            self._state.log.add_once(
                "ignored", f"{name} can be held but not used, and hits like a bare hand."
            )
        quantity = whole(words[1], 1, 64) if words[1:] else 1
        data = whole(words[2], 0, len(COLOURS) - 1 if name in DYED else 32767) if words[2:] else 0
        if name in DYED:
            return ItemStack(name, quantity, colour=COLOURS[data])
        if ITEMS[item_id(name)].durability:
            return ItemStack(name, quantity, wear=data)
        if data:
            self._state.log.add_once("ignored", f"The data value of the {name} is not simulated.")
        return ItemStack(name, quantity)

    def _tp(self, words: list[str], _: Tags) -> None:
        target, where = (words[0], words[1:]) if len(words) % 2 == 0 else (self._agent.name, words)
        for creature in self._select(target):
            if len(where) == 1:
                for other in self._select(where[0])[:1]:
                    self._state.teleport(creature, other.x, other.y, other.z)
                continue
            self._state.teleport(creature, *_position(where[:3], creature))
            # The continuous handler undoes a turn that the player is given in this way.
            agent = self._state.agent_of(creature)
            held = agent and agent.handlers.find("ContinuousMovementCommands") is not None
            turned = None if held else agent.body if agent else creature
            if where[3:] and turned is None:
                text = "As in Malmo, <ContinuousMovementCommands> undoes the turn of a /tp. Use setYaw."
                self._state.log.add_once("trap", text)
            elif where[3:] and turned is not None:
                turned.yaw = _offset(where[3], yaw_of(turned))
                face(turned, turned.yaw)
                turned.pitch = max(-90.0, min(90.0, _offset(where[4], turned.pitch)))

    def _difficulty(self, words: list[str], _: Tags) -> None:
        for level, name in enumerate(_DIFFICULTIES):
            if words[0].lower() in (name, name[0], str(level)):
                self._world.difficulty = level
                return
        raise Rejected(f"choose from {', '.join(_DIFFICULTIES)}")

    def _gamerule(self, words: list[str], _: Tags) -> None:
        if words[1] not in ("true", "false"):
            raise Rejected("the simulator's rules are true or false")
        if words[0] in GAME_RULES:
            setattr(self._world, GAME_RULES[words[0]], words[1] == "true")
        elif words[0] not in _IDLE_RULES or words[1] != "false":
            raise Rejected(f"the simulator's rules are {', '.join(GAME_RULES)}")

    def _time(self, words: list[str], _: Tags) -> None:
        ticks = {"day": 1000, "night": 13000}.get(words[1]) or whole(words[1], 0, 2**31 - 1)
        if words[0] not in ("set", "add"):
            raise Rejected("use /time set or /time add")
        set_time(self._world, ticks + (self._world.time_of_day if words[0] == "add" else 0))

    def _select(self, target: str) -> list[Creature]:
        state, found = self._state, re.fullmatch(r"@([parse])(?:\[(.*)\])?", target)
        if not found:
            if named := [one.creature for one in state.agents if one.name.lower() == target.lower()]:
                return named
            raise Rejected(f"there is no player {target[:30]!r}")
        chosen = [self._agent.creature] if found[1] == "s" else [one.creature for one in state.agents]
        if found[1] == "e" or (found[1] == "r" and "type=" in target):
            chosen = [one for one in (*chosen, *state.mobs()) if one.health > 0]
        chosen.sort(key=lambda one: (self._distance(one), one.id != self._agent.creature.id))
        tests = dict(part.partition("=")[::2] for part in (found[2] or "").split(",") if part)
        for key, value in tests.items():
            wanted, negated = value.removeprefix("!"), value.startswith("!")
            if key == "type":
                if not negated and game_id(wanted).replace("_", "") in map(str.lower, PROJECTILE_NAMES):
                    raise Rejected("selectors find only players and mobs here, not projectiles")
                chosen = [one for one in chosen if (MOB_KEYS[one.kind] == self._mob_key(wanted)) != negated]
            elif key == "name":
                chosen = [one for one in chosen if (state.name_of(one.id, one.kind) == wanted) != negated]
            elif key in ("r", "rm"):
                chosen = [one for one in chosen if (self._distance(one) <= number(value)) == (key == "r")]
            elif key != "c":
                raise Rejected("the simulator's selectors take type, name, r, rm and c")
        if found[1] == "r":
            state.chance.shuffle(chosen)
        most = whole(tests.get("c", int(found[1] in "pr")), -1000, 1000)
        return chosen[most:] if most <= 0 else chosen[:most]

    def _mob_key(self, word: str) -> str:
        """Minecraft 1.8 knew mobs by the names that missions still use, such as PigZombie."""
        if self._state.rules == OLD_RULES and word in KIND_NAMED:
            return MOB_KEYS[KIND_NAMED[word]]
        return game_id(word)

    def _distance(self, creature: Creature) -> float:
        player = self._agent.creature
        return math.dist((creature.x, creature.y, creature.z), (player.x, player.y, player.z))


def _position(words: list[str], origin: Creature) -> tuple[float, float, float]:
    """A whole x or z means the middle of that block."""
    x, y, z = (_offset(word, base) for word, base in zip(words, (origin.x, origin.y, origin.z), strict=True))
    middle_x, _, middle_z = (0.0 if "." in word or "~" in word else 0.5 for word in words)
    return x + middle_x, y, z + middle_z


def _offset(word: str, base: float) -> float:
    return number(base + number(word[1:] or 0) if word.startswith("~") else word, WORLD_EDGE)
