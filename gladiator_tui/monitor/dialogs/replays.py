"""Picks a fight to replay."""

from pathlib import Path

from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.live.replay import Replay
from gladiator_engine.live.replay_files import saved_replays
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.dialogs.base import PickDialog
from gladiator_tui.monitor.drawing.text import fit, words


def replay_dialog(snapshot: RunSnapshot) -> PickDialog[Replay | Path]:
    choices: list[tuple[str, Replay | Path]] = [(_describe(one), one) for one in snapshot.replays]
    choices += [(f"{'exported':<11}{path.name}", path) for path in saved_replays(snapshot.folder)]
    head = f"{'':<11}{'fight':>11}  {'against':<17}{'outcome':<14}{'kills':>5}{'health':>7}{'time':>7}"
    return PickDialog(
        "Replay a fight",
        "enter play",
        choices,
        head if choices else "No fight has ended since the monitor opened.",
    )


def _describe(one: Replay) -> str:
    ending = f"{words(one.outcome):<14}{one.kills:>5}{one.health:>7.1f}{one.ticks / TICKS_PER_SECOND:>6.0f}s"
    return f"{one.reason:<11}{one.fight:>11,}  {fit(words(one.mob), 16)} {ending}"
