"""Reads bot files and `--set` overrides into a checked `Bot`."""

import io
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import inspect

from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.definition import Bot, Learner, Plugins
from gladiator_engine.bots.layout import layout_of
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.paths import user_path
from gladiator_engine.plugins.registry import with_plugins_noted
from gladiator_engine.toml_text import parse_toml

MAX_FILE_BYTES = 1 << 20
_FREE_TEXT = ("name", "description", "mission", "labels", "file")  # all else is read without regard to case


def load_bot(name_or_path: str) -> Bot:
    path = built_in_bots().get(name_or_path.casefold(), user_path(name_or_path))
    if not path.suffix and len(path.parts) <= 1 and not path.is_file():
        raise unknown("bot", name_or_path, built_in_bots())
    with _blaming(str(path)):
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise GladiatorError("A bot file may have 1 MB at most.")
        bot = bot_from_data(_with_base(parse_toml(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read())))
        if bot.agent:
            raise GladiatorError("A bot file cannot name an agent in Python. Name the .py file itself.")
    beside = path.parent / bot.mission
    mission = str(beside) if beside.suffix and beside.is_file() else bot.mission
    return msgspec.structs.replace(bot, name=bot.name or path.stem, mission=mission)


def _with_base(data: dict[str, Any]) -> dict[str, Any]:
    """With `based_on`, a file gives only what differs from that built-in bot."""
    own = _folded(data, "")
    if (name := own.pop("based_on", None)) is None:
        return data
    if not (base := built_in_bots().get(str(name).strip().casefold())):
        raise unknown("built-in bot for based_on:", str(name), built_in_bots())
    return dict(_merged(_with_base(parse_toml(base.read_text("utf-8"))), own, ""))


def _merged(base: Any, own: Any, place: str) -> Any:
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return own
    parts = _folded(own, place).items()
    return base | {key: _merged(base.get(key), value, f"{place}{key}.") for key, value in parts}


def bot_from_data(data: Any) -> Bot:
    """A bot from plain values, as TOML or JSON gives them."""
    if isinstance(data, dict) and "tables" not in _folded(data, ""):
        raise GladiatorError(
            "A bot needs a [tables.NAME.actions]. `gladiator list general` prints an example."
        )
    bot = with_plugins_noted(_converted(data, inspect.type_info(Bot), ""))
    layout_of(bot)
    return bot


def bot_to_data(bot: Bot) -> dict[str, Any]:
    """Every setting, defaults included, so that a stored bot does not depend on today's defaults."""
    data: dict[str, Any] = _without_none(msgspec.to_builtins(bot))
    if bot.plugins == Plugins():
        del data["plugins"]
    return data | {"agent": msgspec.to_builtins(bot.agent)} if bot.agent else data


def bot_to_toml(bot: Bot) -> str:
    return msgspec.toml.encode(bot_to_data(bot)).decode()


def with_settings(bot: Bot, settings: Iterable[str]) -> Bot:
    """Apply overrides such as `alpha=0.1` or `reward.dealt=20`."""
    data, given = bot_to_data(bot), list(settings)
    for setting in given:
        key, equals, text = setting.partition("=")
        if not equals:
            raise GladiatorError(f"{setting!r} is not a setting. Write KEY=VALUE, such as alpha=0.1.")
        *parents, last = setting_path(key, bot)
        place = data
        for parent in parents:
            place = place.setdefault(parent, {})
            if not isinstance(place, dict):
                raise GladiatorError(f"{setting}: {parent} is a single value, with no parts.")
        value = _value_of(text.strip())
        place[last] = _like(place[last], value, setting) if parents[:1] == ["agent"] else value
    with _blaming(", ".join(given)):
        return bot_from_data(data)


def setting_path(key: str, bot: Bot) -> list[str]:
    """Where a key of `--set` lies in a bot's data. The learner's or the agent's settings need no prefix."""
    path = key.strip().casefold().split(".")
    own = {name.casefold(): name for name in bot.agent.settings} if bot.agent else {}
    if len(path) == 1 and path[0] in own:
        return ["agent", "settings", own[path[0]]]
    if path[0] == "agent" or (bot.agent and (path[0] == "learner" or path[0] not in Bot.__struct_fields__)):
        if bot.agent and not own:
            raise GladiatorError(f"{bot.name} has no settings of its own, so {key.strip()} would do nothing.")
        raise unknown("setting", key, own.values() or Learner.__struct_fields__)
    if len(path) == 1 and path[0] not in Bot.__struct_fields__:
        if path[0] not in Learner.__struct_fields__:
            raise unknown("setting", key, Learner.__struct_fields__)
        return ["learner", *path]
    return path


def setting_name(path: list[str]) -> str:
    """The shortest key of `--set` for a `setting_path`."""
    return ".".join(path).removeprefix("learner.").removeprefix("agent.settings.")


def _like(old: Any, value: Any, setting: str) -> Any:
    """A setting of an agent in Python keeps its kind."""
    if isinstance(old, str):
        return value if isinstance(value, str) else setting.partition("=")[2].strip()
    if isinstance(old, bool) and str(value).casefold() in ("true", "false"):
        return str(value).casefold() == "true"
    if type(old) in (int, float) and type(value) in (int, float) and abs(value) < 1e300:
        return int(value) if isinstance(old, int) and value == int(value) else float(value)
    if old is None or (isinstance(old, list | dict) and isinstance(value, type(old))):
        return value
    raise GladiatorError(f"{setting}: the setting needs a value of the same kind as {old!r}.")


def _value_of(text: str) -> Any:
    try:
        [value] = tomllib.loads(f"value = {text}").values()
        return value
    except (ValueError, RecursionError):
        try:
            return float(text)  # such as .5, which TOML does not allow
        except ValueError:
            return text


def _converted(value: Any, wanted: inspect.Type, place: str) -> Any:
    """As `msgspec.convert`, but blind to case, and with errors that give the key and the nearest choice."""
    if place == "agent.":  # its settings are the user's own
        return value
    if isinstance(wanted, inspect.StructType) and isinstance(value, dict):
        fields, given = {field.name: field for field in wanted.fields}, _folded(value, place)
        for key in given.keys() - fields:
            raise unknown(f"key in [{place.rstrip('.')}]:" if place else "key", key, fields)
        parts = {key: _converted(part, fields[key].type, f"{place}{key}.") for key, part in given.items()}
        try:
            return msgspec.convert(parts, wanted.cls, strict=False)
        except msgspec.ValidationError as error:
            problem, _, key = re.sub(r"`|\$\.", "", str(error)).partition(" - at ")
            raise GladiatorError(f"{(place + key).rstrip('.') or 'The bot'}: {problem}.") from None
    if isinstance(wanted, inspect.DictType) and isinstance(value, dict):
        given = _folded(value, place)
        return {key: _converted(part, wanted.value_type, f"{place}{key}.") for key, part in given.items()}
    if isinstance(wanted, inspect.UnionType):
        return _converted(value, wanted.types[0], place)
    if isinstance(wanted, inspect.LiteralType):
        if (word := str(value).strip().casefold()) not in wanted.values:
            raise unknown(f"value of {place.rstrip('.')}:", str(value), map(str, wanted.values))
        return word
    if place.rstrip(".").rpartition(".")[2] in _FREE_TEXT:
        return value
    if isinstance(value, list | tuple):
        return [part.casefold() if isinstance(part, str) else part for part in value]
    return value.casefold() if isinstance(value, str) else value


def _folded(table: dict[str, Any], place: str) -> dict[str, Any]:
    folded = {key.casefold(): value for key, value in table.items()}
    if len(folded) < len(table):
        raise GladiatorError(f"Two keys in [{place.rstrip('.')}] differ only in letter case. Keep one.")
    return folded


def _without_none(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    return {key: _without_none(value) for key, value in data.items() if value is not None}


@contextmanager
def _blaming(source: str) -> Iterator[None]:
    try:
        yield
    except GladiatorError as error:
        raise GladiatorError(f"{source}: {error}") from None
    except UnicodeDecodeError:
        raise GladiatorError(f"{source} is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise GladiatorError(f"{source} is nested too deeply to be a bot.") from None
    except OSError as error:
        raise GladiatorError(f"{source}: {error.strerror}.") from None
