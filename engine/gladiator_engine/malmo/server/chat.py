"""Minecraft 1.11.2's slash commands, as far as a fight needs them."""

from collections.abc import Callable
from typing import Any

from gladiator_engine.compiled.records import assign, raw
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.game.species import MOB_KEYS, SUMMONABLE, exists_under
from gladiator_engine.game.stage import Placement
from gladiator_engine.malmo.server.agent import HostedAgent
from gladiator_engine.malmo.server.block_commands import BlockCommands
from gladiator_engine.malmo.server.item_commands import ItemCommands, stack_from
from gladiator_engine.malmo.server.mob_tags import apply_object_tags, apply_tags, give_effect
from gladiator_engine.malmo.server.parsing import (
    Rejected,
    Tags,
    compounds,
    coordinate,
    game_id,
    parse_tags,
    whole,
)
from gladiator_engine.malmo.server.selectors import CREATURE, ITEM, Entity, Selectors, entity_id
from gladiator_engine.malmo.server.state import GAME_RULES, MissionState
from gladiator_engine.malmo.server.versions import OLD_RULES, OLD_VERSIONS
from gladiator_engine.sim import cheats
from gladiator_engine.sim.movement import face, yaw_of
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.terrain import set_time

MAX_CHAT, OLD_MAX_CHAT = 256, 100
_MODES = {"survival": "s", "creative": "c", "adventure": "a", "spectator": "sp"}
_SPECTATOR = (
    "A spectator is a Creative player who hovers: it still has a body, and cannot pass through blocks."
)
_DIFFICULTIES = ("peaceful", "easy", "normal", "hard")
# Rules about messages, weather and drops that the simulator does not have.
_IDLE_RULES = (
    "doEntityDrops",
    "doTileDrops",
    "sendCommandFeedback",
    "commandBlockOutput",
    "logAdminCommands",
    "doWeatherCycle",
    "showDeathMessages",
)
_OLD_KINDS = {("skeleton", "SkeletonType"): "wither_skeleton", ("zombie", "IsVillager"): "zombie_villager"}
_TAKE_TAGS = ("summon", "entitydata", "give", "replaceitem", "setblock", "fill")


class Chat:
    def __init__(self, state: MissionState, agent: HostedAgent) -> None:
        self._state, self._agent, self._world = state, agent, state.world
        self._select = Selectors(state, agent)
        items, blocks = ItemCommands(state, self._select), BlockCommands(state, agent)
        # Each with its usage, and the numbers of words that it may have before any tags.
        self._commands: dict[str, tuple[Callable[[list[str], Tags], None], str, tuple[int, ...]]] = {
            "summon": (self._summon, "MOB [X Y Z] [TAGS]", (1, 4)),
            "entitydata": (self._entitydata, "TARGET TAGS", (1,)),
            "kill": (self._kill, "[TARGET]", (0, 1)),
            "effect": (self._effect, "TARGET EFFECT|clear [SECONDS] [AMPLIFIER]", (2, 3, 4, 5)),
            "give": (items.give, "PLAYER ITEM [COUNT] [WEAR]", (2, 3, 4)),
            "replaceitem": (items.replaceitem, "entity PLAYER SLOT ITEM [COUNT] [WEAR]", (4, 5, 6)),
            "clear": (items.clear, "[PLAYER] [ITEM]", (0, 1, 2)),
            "enchant": (items.enchant, "PLAYER ENCHANTMENT [LEVEL]", (2, 3)),
            "gamemode": (self._gamemode, "MODE [PLAYER]", (1, 2)),
            "setblock": (blocks.setblock, "X Y Z BLOCK [DATA] [MODE] [TAGS]", (4, 5, 6)),
            "fill": (blocks.fill, "X Y Z X Y Z BLOCK [DATA] [MODE] [OLD] [DATA]", (7, 8, 9, 10, 11)),
            "tp": (self._tp, "[TARGET] X Y Z [YAW PITCH]", (1, 2, 3, 4, 5, 6)),
            "say": (self._say, "TEXT", tuple(range(1, MAX_CHAT))),
            "weather": (self._weather, "clear [SECONDS]", (1, 2)),
            "difficulty": (self._difficulty, "|".join(_DIFFICULTIES), (1,)),
            "gamerule": (self._gamerule, "RULE true|false", (2,)),
            "time": (self._time, "set|add TICKS|day|night", (2,)),
        }

    def run(self, line: str) -> None:
        """Raises Rejected."""
        longest = OLD_MAX_CHAT if self._state.version in OLD_VERSIONS else MAX_CHAT
        if len(line) > longest:
            self._state.log.add_once("trap", f"As in Minecraft, chat is cut after {longest} characters.")
        head, brace, rest = line[:longest].removeprefix("/").partition("{")
        name, *words = head.split() or [""]
        if name not in self._commands:
            raise Rejected(f"this is not simulated. The commands are /{', /'.join(self._commands)}")
        command, usage, lengths = self._commands[name]
        if len(words) not in lengths or (name not in _TAKE_TAGS if brace else name == "entitydata"):
            raise Rejected(f"use /{name} {usage}")
        command(words, parse_tags(brace + rest) if brace else None)

    def _summon(self, words: list[str], tags: Tags) -> None:
        if game_id(words[0]) == "item":
            self._summon_item(_position(words[1:] or ["~"] * 3, self._agent.creature), tags or {})
            return
        if "minecart" in (key := entity_id(words[0], self._state.rules)):
            raise Rejected("minecarts are not simulated")
        if self._state.rules == OLD_RULES and tags:
            key = next(
                (kind for (plain, tag), kind in _OLD_KINDS.items() if plain == key and tags.pop(tag, 0)), key
            )
        if key in SUMMONABLE and not exists_under(MOB_KEYS.index(key), self._state.rules):
            raise Rejected(f"Minecraft {self._state.rules} has no {key}")
        if key not in SUMMONABLE:
            raise Rejected(f"the simulator's mobs are {', '.join(SUMMONABLE)}")
        x, y, z = _position(words[1:] or ["~"] * 3, self._agent.creature)
        if mob := self._state.summon(MOB_KEYS.index(key), Placement(x, y, z), rolled=tags is None):
            # The command's own position overrides the tag's.
            apply_tags(
                self._state, mob, {name: value for name, value in (tags or {}).items() if name != "Pos"}
            )

    def _summon_item(self, at: tuple[float, float, float], tags: dict[str, Any]) -> None:
        state, [item] = self._state, compounds([tags.pop("Item", {})])
        words = [str(item.get(name, usual)) for name, usual in (("id", ""), ("Count", 1), ("Damage", 0))]
        stack = stack_from(state.log, words, compounds([item.get("tag", {})])[0])
        cheats.drop_item(state.simulator, state.catalogue.record_of(stack), at, delay=0)
        apply_object_tags(state, state.items()[-1], "item", tags)

    def _entitydata(self, words: list[str], tags: Tags) -> None:
        for entity in self._select.entities(words[0]):
            if entity.family != CREATURE:
                apply_object_tags(self._state, entity.record, entity.type, tags or {})
            elif entity.record.is_player:
                self._state.log.add_once("ignored", "As in Minecraft, /entitydata leaves the player alone.")
            else:
                apply_tags(self._state, entity.record, tags or {})

    def _kill(self, words: list[str], _: Tags) -> None:
        for entity in self._select.entities(words[0] if words else None, far=True):
            if entity.family == CREATURE:
                cheats.kill(self._state.simulator, entity.record)
            elif entity.family == ITEM:
                entity.record.stack.count = 0  # which the next tick clears away
            else:
                entity.record.kind = NOBODY
        world, spawning = self._world, self._world.spawning
        world.projectile_count = _close_gaps(world.projectiles, world.projectile_count)
        spawning.far_count = _close_gaps(spawning.far_mobs, spawning.far_count)

    def _effect(self, words: list[str], _: Tags) -> None:
        seconds = whole(words[2], 0, 1_000_000) if len(words) > 2 else 30
        amplifier = whole(words[3], 0, 255) if len(words) > 3 else 0
        for creature in self._select.creatures(words[0]):
            if words[1] == "clear":
                cheats.clear_effects(creature)
            else:
                give_effect(self._state, creature, words[1], seconds * TICKS_PER_SECOND, amplifier)

    def _tp(self, words: list[str], _: Tags) -> None:
        target, where = (words[0], words[1:]) if len(words) % 2 == 0 else (None, words)
        for entity in self._select.entities(target):
            if len(where) == 1:
                for other in self._select.entities(where[0])[:1]:
                    self._move(entity, *other.position)
                continue
            self._move(entity, *_position(where[:3], creature := entity.record))
            if entity.family != CREATURE:
                continue
            # The continuous handler undoes a turn that the player is given in this way.
            agent = self._state.agent_of(creature)
            held = agent and agent.handlers.find("ContinuousMovementCommands") is not None
            turned = None if held else agent.body if agent else creature
            if where[3:] and turned is None:
                text = "As in Malmo, <ContinuousMovementCommands> undoes the turn of a /tp. Use setYaw."
                self._state.log.add_once("trap", text)
            elif where[3:] and turned is not None:
                turned.yaw = coordinate(where[3], yaw_of(turned))
                face(turned, turned.yaw)
                turned.pitch = max(-90.0, min(90.0, coordinate(where[4], turned.pitch)))

    def _move(self, entity: Entity, x: float, y: float, z: float) -> None:
        if entity.family == CREATURE:
            self._state.teleport(entity.record, x, y, z)
        else:
            assign(entity.record, x=x, y=y, z=z)

    def _gamemode(self, words: list[str], _: Tags) -> None:
        spellings = ((name, short, str(number)) for number, (name, short) in enumerate(_MODES.items()))
        if not (mode := next((ways[0] for ways in spellings if words[0].lower() in ways), None)):
            raise Rejected(f"choose from {', '.join(_MODES)}")
        for agent in self._select.agents(words[1] if words[1:] else None):
            cheats.set_game_mode(self._state.simulator, agent.role, mode.replace("spectator", "creative"))
            agent.hovers_at = float(agent.body.y) if mode == "spectator" else None
            if mode == "spectator":
                self._state.log.add_once("ignored", _SPECTATOR)

    def _say(self, words: list[str], _: Tags) -> None:
        for listener in self._state.agents:
            listener.chat.append(f"[{self._agent.name}] {' '.join(words)}")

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

    def _weather(self, words: list[str], _: Tags) -> None:
        if words[0] != "clear":
            raise Rejected("the weather is always clear")

    def _time(self, words: list[str], _: Tags) -> None:
        ticks = {"day": 1000, "night": 13000}.get(words[1]) or whole(words[1], 0, 2**31 - 1)
        if words[0] not in ("set", "add"):
            raise Rejected("use /time set or /time add")
        set_time(self._world, ticks + (self._world.time_of_day if words[0] == "add" else 0))


def _close_gaps(records: Any, count: int) -> int:
    """Drops those of the first `count` whose kind is NOBODY. Returns how many are left."""
    used = raw(records)[:count]
    kept = used[used["kind"] != NOBODY]
    used[: len(kept)] = kept
    return len(kept)


def _position(words: list[str], origin: Creature) -> tuple[float, float, float]:
    """A whole x or z means the middle of that block."""
    x, y, z = (
        coordinate(word, base) for word, base in zip(words, (origin.x, origin.y, origin.z), strict=True)
    )
    middle_x, _, middle_z = (0.0 if "." in word or "~" in word else 0.5 for word in words)
    return x + middle_x, y, z + middle_z
