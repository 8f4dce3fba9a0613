from collections import Counter
from typing import Annotated

from cyclopts import Parameter

from gladiator_engine.game.rules import DEFAULT_RULES
from gladiator_tui.terminal import show

_COUNTED = {
    "error": ("error", "errors"),
    "refused": ("thing that is not simulated", "things that are not simulated"),
    "ignored": ("thing that it ignores", "things that it ignores"),
    "trap": ("trap", "traps"),
}


def check(
    mission: str,
    /,
    *,
    mob: Annotated[list[str] | None, Parameter(metavar="NAME[,NAME]|all")] = None,
    count: Annotated[int | None, Parameter(metavar="N")] = None,
    armed: Annotated[bool, Parameter(show_default=False)] = False,
    rules: Annotated[str, Parameter(metavar="1.8|1.11.2")] = DEFAULT_RULES,
) -> int:
    """Say what is wrong with a mission, what of it the simulator ignores, and which of Malmo's traps it has.

    The exit code is 0 if the simulator can run it.

    Args:
        mission: A Malmo XML file, or the name of a built-in mission.
        mob: The opponents to check it with, as for train. Default: the mission's.
        count: Mobs at once.
        armed: Mobs as /summon equips them.
        rules: The version of the game.
    """
    from gladiator_engine.missions.checking import check_mission
    from gladiator_engine.missions.files import find_mission

    findings = check_mission(
        find_mission(mission), mobs=",".join(mob) if mob else None, count=count, armed=armed, rules=rules
    )
    for finding in findings:
        show(finding.describe(mission))
    counts, fatal = Counter[str](finding.level for finding in findings), any(one.fatal for one in findings)
    listed = [
        f"{counts[level]} {words[counts[level] > 1]}" for level, words in _COUNTED.items() if counts[level]
    ]
    details = f": {', '.join(listed)}" if listed else ""
    show(f"The simulator {'cannot' if fatal else 'can'} run {mission}{details}.")
    return int(fatal)
