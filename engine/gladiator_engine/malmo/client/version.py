"""Which version of Minecraft a game is."""

import re

from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.rules import DEFAULT_RULES, RULE_SETS
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.addresses import MalmoSettings
from gladiator_engine.malmo.client.link import reach, reason, version_expected

_FIRST_ON_1_11_2 = (0, 30)  # of Malmo's versions
_ANSWER_SECONDS = 60.0  # `serve` answers only once it has compiled the simulator


def rules_of(game: MalmoSettings) -> str:
    """The rule set that the game plays. Raises GladiatorError if it cannot be reached.

    Asked for a reservation under a wrong version, Malmo names its own and reserves nothing.
    `gladiator serve` names its rules too.
    """
    address = reach(game.address)
    try:
        reply = wire.ask(address, f"{wire.RESERVE}{wire.NO_VERSION}:0:gladiator", _ANSWER_SECONDS)
    except wire.NotMalmo:  # it is not the mod, and stands in for today's
        return DEFAULT_RULES
    except OSError as error:
        raise GladiatorError(f"The game at {game.address} does not answer ({reason(error)}).") from None
    if (named := re.search(rf"{wire.RULES}([0-9.]+)", reply)) and named[1] in RULE_SETS:
        return named[1]
    version = version_expected(reply) or wire.VERSION
    return "1.8" if tuple(map(int, version.split("."))) < _FIRST_ON_1_11_2 else "1.11.2"
