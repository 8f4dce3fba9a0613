"""The options that several commands share."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

from cyclopts import Group, Parameter, validators

from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs.setup import Options

if TYPE_CHECKING:
    from gladiator_engine.malmo.addresses import MalmoSettings

SLOWEST, FASTEST = 0.01, 1e6

Fights = Annotated[int | None, Parameter(metavar="N", validator=validators.Number(gte=1, lte=10**15))]
Speed = Annotated[
    str | None,
    Parameter(metavar="N|max", help="How the monitor starts: a multiple of real time (default 1)."),
]
Paused = Annotated[bool, Parameter(help="Open the monitor paused.", show_default=False)]
StartFrom = Annotated[str | None, Parameter(name="--from", metavar="RUN|POLICY")]
Settings = Annotated[Sequence[str], Parameter(name="--set", metavar="KEY=VALUE", show_default=False)]
Json = Annotated[bool, Parameter(help="Print the results as one JSON object.", show_default=False)]


@Parameter(name="*", group=Group("The fights", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class FightOptions(Options):
    mission: Annotated[str | None, Parameter(metavar="NAME|FILE")] = None
    """duel, arena, horde, pit or a Malmo XML file. Default: the bot's or the policy's."""
    mob: Annotated[list[str] | None, Parameter(metavar="NAME[,NAME]|all")] = None
    """The opponents, taken in turn. zombie+skeleton puts both in one fight."""
    count: Annotated[int | None, Parameter(metavar="N")] = None
    """Mobs at once."""
    armed: Annotated[bool | None, Parameter(negative="--no-armed")] = None
    """Mobs as /summon equips them, with wolves and pigmen already hostile."""
    rules: Annotated[str | None, Parameter(metavar="1.8|1.11.2")] = None
    """The version of the game. Default: the bot's or the policy's, which is usually 1.11.2."""
    jitter: Annotated[bool | None, Parameter(negative="--no-jitter")] = None
    """Let commands and sight slip by a tick at random, as they do in the real game."""
    seed: Annotated[int | None, Parameter(metavar="N")] = None
    """Default: a random one, which is reported."""
    settings: Settings = ()
    """Override a setting of the bot, such as alpha=0.1 or reward.dealt=20. Repeatable."""
    versus: Annotated[Sequence[str], Parameter(metavar="POLICY|self", show_default=False)] = ()
    """Who plays the mission's other agent; with no such mission, in the pit. Repeat it for several."""
    versus_from: Annotated[str | None, Parameter(metavar="RUN|POLICY")] = None
    """If that is a .py file, play what it learned there."""
    plugin: Annotated[list[str] | None, Parameter(metavar="FILE.py")] = field(default=None, compare=False)
    """Run this file, which adds measures and rewards for a bot file to name. Repeatable."""

    def load_plugins(self) -> None:
        from gladiator_engine.plugins.loading import load_plugin

        for name in self.plugin or ():
            load_plugin(name)


@Parameter(name="*", group=Group("Minecraft", sort_key=2))
@dataclass(frozen=True, kw_only=True)
class MalmoOptions:
    malmo: Annotated[str | None, Parameter(metavar="HOST:PORT")] = None
    """Fight in Minecraft, with an address for each agent: HOST:PORT,PORT. --speed then sets MsPerTick."""
    malmo_python: Annotated[str | None, Parameter(metavar="PYTHON")] = None
    """Reach it through the official malmo package installed for that interpreter."""
    listen: Annotated[str | None, Parameter(metavar="HOST:PORT")] = None
    """The address on which Minecraft calls back, if it runs on another machine."""

    def game(self) -> "MalmoSettings | None":
        if self.malmo is None:
            if self.malmo_python is not None or self.listen is not None:
                raise GladiatorError("--malmo-python and --listen need --malmo HOST:PORT.")
            return None
        from gladiator_engine.malmo.addresses import MalmoSettings

        return MalmoSettings.parse(self.malmo, self.malmo_python, self.listen)


NO_FIGHT_OPTIONS, SIMULATOR = FightOptions(), MalmoOptions()


def speed_of(text: str | None, default: float = 1.0) -> float:
    if text is None:
        return default
    if text.strip().casefold() == "max":
        return math.inf
    try:
        speed = float(text.strip().casefold().rstrip("x×"))
    except ValueError:
        speed = math.nan
    if not SLOWEST <= speed <= FASTEST:
        raise GladiatorError(f"--speed takes max, or a multiple of real time from {SLOWEST}, not {text!r}.")
    return speed


def headless_speed(text: str | None, game: "MalmoSettings | None") -> float:
    """Without a screen, only Minecraft has a speed to choose."""
    if not game and speed_of(text, math.inf) != math.inf:
        raise GladiatorError("Without the monitor the simulator runs flat out. Leave out --speed.")
    return speed_of(text, 1.0 if game else math.inf)


def need_terminal(remedy: str) -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise GladiatorError(f"The monitor needs a terminal. {remedy}")
