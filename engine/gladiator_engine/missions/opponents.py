"""Who is fought: the text of `--mob`, and the TOML file beside a mission."""

from dataclasses import fields
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.files import load_bot
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.fights.scenario import MAX_LINEUPS, MAX_PLACES
from gladiator_engine.fights.variety import FightVariety
from gladiator_engine.game.items import SLOTS
from gladiator_engine.game.observation import MAX_MOBS
from gladiator_engine.game.species import SPECIES, STUDY_MOBS, mob_kind
from gladiator_engine.missions.files import MissionFiles
from gladiator_engine.missions.mission import WORLD_EDGE
from gladiator_engine.toml_text import parse_toml

Coordinate = Annotated[float, Meta(ge=-WORLD_EDGE, le=WORLD_EDGE)]
_VARIED = {"start", *(field.name for field in fields(FightVariety))} - {"kinds"}


class MobPlace(Struct, forbid_unknown_fields=True):
    x: Coordinate
    y: Coordinate
    z: Coordinate
    yaw: Annotated[float, Meta(ge=-360, le=360)] = 0.0


class Equipment(Struct, forbid_unknown_fields=True):
    slot: Annotated[int, Meta(ge=0, lt=SLOTS)]
    type: str | None = None  # by default, the item that the mission puts there
    quantity: Annotated[int, Meta(ge=1, le=64)] | None = None
    enchantments: dict[str, Annotated[int, Meta(ge=1, le=255)]] = {}


class Opponents(Struct, forbid_unknown_fields=True):
    version: Annotated[int, Meta(ge=1, le=9999)] | None = None  # which a ranking gives beside the name
    mobs: str | list[str] | None = None  # as for --mob
    count: Annotated[int, Meta(ge=1, le=MAX_MOBS)] = 1
    armed: bool = False  # as --armed
    places: Annotated[list[MobPlace], Meta(max_length=MAX_PLACES)] = []
    spread: bool = False  # the mobs of a fight take the places in turn, instead of at random
    respawn: bool = False
    keep_away: Annotated[float, Meta(ge=0, le=WORLD_EDGE)] = 0.0
    bystanders: str | list[str] | None = None  # the kinds; by default, animals and villagers
    guard: bool = False  # the fight is lost when one of them dies
    drops: bool = False  # the dead leave items
    vary: dict[str, Any] | None = None  # see `choices.py`
    # Of the players
    items: list[Equipment] = []
    versus: str | None = None  # a scripted built-in bot, which plays the other agents
    teams: list[int | str] = []
    swap_places: bool | None = None
    scatter: Annotated[float, Meta(ge=0, le=16)] = 0.0
    plain_hurt_timer: bool = False
    plain_armour: bool = False


def opponents_file(files: MissionFiles) -> str:
    return f"{files.name.rsplit('.', 1)[0]}.toml"


def read_opponents(files: MissionFiles) -> Opponents:
    try:
        table = _folded(parse_toml(files.opponents or ""))
        if "tables" in table:
            raise GladiatorError(
                f"This is a bot, but its name makes it the opponents of {files.name}. Rename either."
            )
        for key in table.keys() - Opponents.__struct_fields__:
            if key in _VARIED:
                raise GladiatorError(f"{key} belongs below a line that says [vary].")
            raise unknown("key", key, Opponents.__struct_fields__)
        opponents = msgspec.convert(table, Opponents, strict=False)
        if opponents.mobs is not None:
            parse_groups(opponents.mobs)
        bystander_kinds(opponents)
        if opponents.versus is not None:
            opponents.versus = _scripted_bot(opponents.versus)
    except (msgspec.DecodeError, GladiatorError, RecursionError) as error:
        problem = str(error).replace("`", "").replace("- at $.", "for ")
        raise GladiatorError(f"{opponents_file(files)}: {problem}") from None
    return opponents


def _scripted_bot(name: str) -> str:
    """A mission names no file, and no bot that could be trained anew."""
    if (known := name.strip().casefold()) not in built_in_bots():
        raise unknown("built-in bot", name, built_in_bots())
    if (bot := load_bot(known)).learns or bot.is_network:
        raise GladiatorError(f"versus takes a scripted bot, such as rusher. For {known}, use --versus.")
    return known


def bystander_kinds(opponents: Opponents) -> frozenset[int]:
    names = opponents.bystanders
    if names is None:
        return frozenset(kind for kind, species in enumerate(SPECIES) if species.passive)
    names = (names if isinstance(names, str) else ",".join(names)).split(",")
    return frozenset(mob_kind(name.strip()) for name in names if name.strip())


def _folded(value: Any) -> Any:
    """Keys are read without regard to case, as in a bot file."""
    if isinstance(value, list):
        return [_folded(part) for part in value]
    if not isinstance(value, dict):
        return value
    folded = {key.casefold(): _folded(part) for key, part in value.items()}
    if len(folded) < len(value):
        raise GladiatorError("Two keys differ only in letter case. Keep one.")
    return folded


def parse_groups(mobs: str | list[str]) -> list[tuple[int, ...]]:
    """The kinds of mob in each fight. Commas separate fights, and `+` joins mobs that come together."""
    groups: list[tuple[int, ...]] = []
    for entry in (mobs if isinstance(mobs, str) else ",".join(mobs)).split(","):
        if entry.strip().casefold() == "all":
            groups += [(kind,) for kind in range(len(STUDY_MOBS))]
        elif entry.strip():
            groups.append(tuple(mob_kind(name.strip()) for name in entry.split("+")))
    if not 1 <= len(groups) <= MAX_LINEUPS:
        raise GladiatorError(f"Name between 1 and {MAX_LINEUPS} opponents, such as zombie,spider or all.")
    return groups
