"""The policies that built-in bots come with."""

from pathlib import Path
from typing import TYPE_CHECKING

from gladiator_engine.game.items import HOTBAR_SLOTS
from gladiator_engine.runs.folders import POLICY_SUFFIX

if TYPE_CHECKING:
    from gladiator_engine.fights.scenario import Scenario

ANY = ""  # mission or rule set
FEWEST_ARROWS = 8  # with fewer, a policy that relies on the bow runs out
FOLDER = Path(__file__).parent.parent / "bots" / "trained"  # of files named BOT[-MISSION-RULES].policy


def shipped_policies(bot: str) -> dict[tuple[str, str], Path]:
    """By mission and rule set. `champion-arena` has those of `champion` in that mission."""
    if only := [path for path in FOLDER.glob(f"*{POLICY_SUFFIX}") if path.stem == bot]:
        return {(ANY, ANY): only[0]}
    names = {path: path.stem.rsplit("-", 2) for path in sorted(FOLDER.glob(f"*-*-*{POLICY_SUFFIX}"))}
    return {
        (mission, rules): path
        for path, (name, mission, rules) in names.items()
        if bot in (name, f"{name}-{mission}")
    }


def mission_like(scenario: "Scenario") -> str:
    """The built-in mission against mobs that is most like it in equipment and opponents."""
    stacks = scenario.stage.players[0].inventory
    has_bow = any(name == "bow" for slot, (name, _) in stacks.items() if slot < HOTBAR_SLOTS)
    if has_bow and sum(count for name, count in stacks.values() if name == "arrow") >= FEWEST_ARROWS:
        return "duel"
    return "horde" if any(len(lineup) > 1 for lineup in scenario.lineups) else "arena"
