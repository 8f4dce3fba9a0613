"""The monitor's arena as plain text."""

from engine.fights.frames import Frame
from engine.game.stage import Stage
from gladiator_tui.monitor.drawing.room import Room
from gladiator_tui.monitor.drawing.scene import Scene
from gladiator_tui.monitor.drawing.traces import Traces

_COLUMNS, _ROWS = 42, 21


class Sketcher:
    def __init__(self, stage: Stage) -> None:
        self._room = Room(stage)

    def draw(self, frame: Frame) -> str:
        scene = Scene(self._room.view(frame.player.x, frame.player.z, _COLUMNS, _ROWS))
        rows = ["".join(span.text for span in line).rstrip() for line in scene.lines(frame, Traces())]
        healths = ", ".join(f"{one.key} {one.life:.3g}" for one in (frame.player, *frame.mobs))
        return "\n".join([*rows, f"tick {frame.tick}: {healths}", ""])
