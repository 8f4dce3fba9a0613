"""The policies that built-in bots come with."""

from pathlib import Path

from engine.runs.folders import POLICY_SUFFIX

FOLDER = Path(__file__).parent.parent / "bots" / "trained"  # of files named BOT-MISSION-RULES.policy


def shipped_policies(bot: str) -> dict[tuple[str, str], Path]:
    """By mission and rule set. `champion-arena` has those of `champion` in that mission."""
    names = {path: path.stem.rsplit("-", 2) for path in sorted(FOLDER.glob(f"*-*-*{POLICY_SUFFIX}"))}
    return {
        (mission, rules): path
        for path, (name, mission, rules) in names.items()
        if bot in (name, f"{name}-{mission}")
    }
