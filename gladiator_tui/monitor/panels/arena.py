"""The fight: from above, or through the bot's eyes."""

from gladiator_engine.fights.built import stage_in
from gladiator_engine.fights.frames import Frame
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.game.stage import Stage
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.camera import Viewpoint, map_view
from gladiator_tui.monitor.drawing.pixels import picture_lines
from gladiator_tui.monitor.drawing.room import room_of
from gladiator_tui.monitor.drawing.scene import MapScene
from gladiator_tui.monitor.drawing.text import Line, words
from gladiator_tui.monitor.drawing.traces import Traces
from gladiator_tui.monitor.panels.base import Panel

OUTCOME_INKS = {"win": "good", "death": "bad", "timeout": "accent", "self_destruct": "accent"}
_VIEWS = {"first person": "first", "from behind": "behind"}


class ArenaPanel(Panel):
    NAME = "arena"
    ABOUT = "The fight from above, north up. @ is the bot, its arrow where it looks, and the arc its reach."
    DEFAULT_CSS = "ArenaPanel { padding: 0; }"

    def __init__(self, id: str | None = None, crosshair: bool = False) -> None:
        super().__init__(id)
        self._crosshair = crosshair
        self.camera = Viewpoint()
        self._scene: MapScene | None = None
        self._zoom = ""  # of that scene
        self._traces, self._side = Traces(), 0

    def follow(self, snapshot: RunSnapshot) -> None:
        title = "arena"
        if snapshot.position:
            title = "arena · replay"
        elif snapshot.demo:
            title = "arena · greedy demo" if snapshot.greedy else "arena · demo"
        if snapshot.side != self._side:
            self._traces, self._side = Traces(), snapshot.side
        self.show(snapshot.stage, snapshot.frame, title, self.camera)

    def draw(
        self, stage: Stage, frame: Frame | None, title: str = "arena", camera: Viewpoint | None = None
    ) -> list[Line]:
        camera = camera or self.camera
        (width, height), footnote = self.size, camera.zoom if camera.view == "map" else camera.view
        self._traces.add(frame)
        if camera.view != "map" and camera.compiled == 1 and frame:
            from gladiator_engine.pictures.frames import picture_of

            picture = picture_of(stage, frame, _VIEWS[camera.view], width, 2 * height)
            if self._crosshair and camera.view == "first person":
                picture[height - 1 : height + 1, (width - 1) // 2 : width // 2 + 1] = 255
            lines = picture_lines(picture)
        else:
            lines = self._map(stage, frame, camera.zoom)
        if camera.view != "map" and camera.compiled < 1:
            self.label(
                title,
                f"{footnote}: " + (f"compiling {camera.compiled:.0%}" if camera.compiled else "loading"),
            )
        elif frame and frame.outcome:
            cause = f" by {frame.last_hurt_by}" if frame.player.life <= 0 and frame.last_hurt_by else ""
            ending = f"{words(frame.outcome)}{cause} after {frame.tick / TICKS_PER_SECOND:.1f} s"
            self.label(title, ending, f"bold {OUTCOME_INKS[frame.outcome]}")
        else:
            self.label(title, footnote)
        return lines

    def _map(self, stage: Stage, frame: Frame | None, zoom: str) -> list[Line]:
        now = self._scene.view if self._scene and self._zoom == zoom else None
        view, self._zoom = map_view(room_of(stage_in(stage, frame)), frame, zoom, now, *self.size), zoom
        if not self._scene or self._scene.view != view:
            self._scene = MapScene(view)
        return self._scene.lines(frame, self._traces)
