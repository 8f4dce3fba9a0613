"""The fight from above."""

from gladiator_engine.fights.frames import Frame
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.game.stage import Stage
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.room import room_of
from gladiator_tui.monitor.drawing.scene import Scene
from gladiator_tui.monitor.drawing.text import Line, words
from gladiator_tui.monitor.drawing.traces import Traces
from gladiator_tui.monitor.panels.base import Panel

OUTCOME_INKS = {"win": "good", "death": "bad", "timeout": "accent", "self_destruct": "accent"}


class ArenaPanel(Panel):
    NAME = "arena"
    ABOUT = "The fight from above, north up. @ is the bot, and its arrow is where it looks."
    DEFAULT_CSS = "ArenaPanel { padding: 0; }"

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self._scene: Scene | None = None
        self._traces = Traces()

    def follow(self, snapshot: RunSnapshot) -> None:
        title = "arena"
        if snapshot.position:
            title = "arena · replay"
        elif snapshot.demo:
            title = "arena · greedy demo" if snapshot.greedy else "arena · demo"
        self.show(snapshot.stage, snapshot.frame, title)

    def draw(self, stage: Stage, frame: Frame | None, title: str = "arena") -> list[Line]:
        centre = frame.player if frame else stage.start
        view = room_of(stage).view(centre.x, centre.z, *self.size)
        if not self._scene or self._scene.view != view:
            self._scene = Scene(view)
        self._traces.add(frame)
        if frame and frame.outcome:
            cause = f" by {frame.last_hurt_by}" if frame.outcome == "death" and frame.last_hurt_by else ""
            ending = f"{words(frame.outcome)}{cause} after {frame.tick / TICKS_PER_SECOND:.1f} s"
            self.label(title, ending, f"bold {OUTCOME_INKS[frame.outcome]}")
        else:
            self.label(title)
        return self._scene.lines(frame, self._traces)
