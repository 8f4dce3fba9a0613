"""Where a replay has got to. It can be scrubbed with the mouse."""

from textual import events
from textual.message import Message

from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.live.replay_player import ReplayPosition
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import Line, Span, spread, words
from gladiator_tui.monitor.panels.base import Panel


class TimelinePanel(Panel):
    NAME = "replay"
    ABOUT = "Where a replay has got to. Click or drag to scrub; the other panels show that moment."

    class Scrubbed(Message):
        def __init__(self, index: int) -> None:
            super().__init__()
            self.index = index

    def __init__(self) -> None:
        super().__init__()
        self._frames, self._track = 0, 2  # the track's length in columns

    def follow(self, snapshot: RunSnapshot) -> None:
        if self.display != bool(snapshot.position):
            self.display = bool(snapshot.position)
        if snapshot.position and snapshot.frame:
            self._frames = len(snapshot.position.replay.frames)
            self.show(snapshot.position, snapshot.frame.tick)

    def draw(self, position: ReplayPosition, tick: int) -> list[Line]:
        fight, width = position.replay, self.size.width
        self.label(
            f"replay · {fight.reason} · fight {fight.fight:,} · {words(fight.mob)} · {words(fight.outcome)}"
        )
        clock = f"{tick / TICKS_PER_SECOND:.2f} / {fight.ticks / TICKS_PER_SECOND:.2f} s"
        self._track = max(2, width - 8 - 2 * len(f"{fight.ticks / TICKS_PER_SECOND:.2f}"))
        done = round(position.index / max(1, self._frames - 1) * (self._track - 1))
        track = [Span("━" * done + "●", "accent"), Span("─" * (self._track - 1 - done), "line")]
        return [spread(track, [Span(clock, "dim")], width)]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._scrub(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._scrub(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _scrub(self, event: events.MouseEvent) -> None:
        share = event.get_content_offset_capture(self).x / (self._track - 1)
        self.post_message(self.Scrubbed(round(share * (self._frames - 1))))
