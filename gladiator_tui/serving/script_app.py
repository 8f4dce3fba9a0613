"""The monitor of `gladiator run`."""

import math
import time
from collections import deque
from datetime import timedelta
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Static

from gladiator_engine.live.pacing import faster, slower
from gladiator_engine.malmo.script.monitor_link import CURVES, SpeedControls
from gladiator_engine.malmo.script.options import ScriptOptions
from gladiator_tui.monitor.panels.arena import ArenaPanel
from gladiator_tui.monitor.panels.health import HealthPanel
from gladiator_tui.monitor.signals import exit_when_the_terminal_closes
from gladiator_tui.serving.app import MissionApp
from gladiator_tui.serving.panels import (
    CommandsPanel,
    MissionCurvePanel,
    NotesPanel,
    OutputPanel,
    RewardsPanel,
)
from gladiator_tui.serving.script_process import ScriptProcess
from gladiator_tui.terminal import tell

_KEYS = {
    "space": "pause",
    r"\[ ]": "speed",
    "m": "curve",
    "↑↓": "output",
    "n": "notes",
    "enter": "type",
    "q": "quit",
}
_LINES_LEFT_ON_THE_TERMINAL = 100


class ScriptApp(MissionApp):
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "quit"),
        Binding("ctrl+c", "quit", priority=True),
        Binding("space", "pause"),
        Binding("right_square_bracket", "faster"),
        Binding("left_square_bracket", "slower"),
        Binding("m", "next_curve"),
        Binding("n", "switch_notes"),
        Binding("up", "scroll_lines(1)"),
        Binding("down", "scroll_lines(-1)"),
        Binding("enter", "typing(True)"),
        Binding("escape", "typing(False)"),
    ]
    CSS = """
    #top { height: 2fr; }
    #bottom { height: 1fr; min-height: 7; }
    HealthPanel { height: 30%; min-height: 4; max-height: 8; }
    #traffic { height: 1fr; }
    CommandsPanel, RewardsPanel { width: 1fr; }
    NotesPanel, Input { display: none; }
    #status, #keys { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def __init__(self, name: str, process: ScriptProcess) -> None:
        super().__init__()
        self._script, self._process, self._curve = name, process, 0
        self._clocks: deque[tuple[float, float]] = deque(maxlen=20)  # the real one and the script's

    def compose(self) -> ComposeResult:
        yield Static(id="status")
        with Horizontal(id="top"):
            yield Vertical(ArenaPanel(), HealthPanel())
            yield Vertical(MissionCurvePanel(), Horizontal(CommandsPanel(), RewardsPanel(), id="traffic"))
        yield Vertical(OutputPanel(), NotesPanel(), id="bottom")
        yield Input(placeholder="a line for the script's input", compact=True, disabled=True)
        yield Static("  ".join(f"[b $accent]{key}[/] {word}" for key, word in _KEYS.items()), id="keys")

    def action_pause(self) -> None:
        self._process.set_controls(paused=not self._process.controls.paused)

    def action_faster(self) -> None:
        self._process.set_controls(speed=faster(self._process.controls.speed))

    def action_slower(self) -> None:
        self._process.set_controls(speed=slower(self._process.controls.speed))

    def action_next_curve(self) -> None:
        self._curve = (self._curve + 1) % len(CURVES)

    def action_switch_notes(self) -> None:
        for panel in self.query_one("#bottom").children:
            panel.display = not panel.display

    def action_scroll_lines(self, lines: int) -> None:
        output = self.query_one(OutputPanel)
        panel = output if output.display else self.query_one(NotesPanel)
        panel.back += lines
        panel.redraw()

    def action_typing(self, on: bool) -> None:
        field = self.query_one(Input)
        field.display, field.disabled, field.value = on, not on, ""
        self.screen.set_focus(field if on else None)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._process.type(event.value)
        self.action_typing(False)

    def follow(self) -> None:
        process, output = self._process, self.query_one(OutputPanel)
        self.show_mission(process.snapshot, process.status.notes)
        output.show(process.output(output.size.height + output.back + 1), len(process.status.notes))
        self.query_one(MissionCurvePanel).show(process.ended, len(process.ended), self._curve, self.role)
        self._clocks.append((time.monotonic(), process.status.seconds))
        self.write("status", " · ".join(filter(None, (self._script, *self._state()))))

    def _state(self) -> tuple[str, ...]:
        process, (then, earlier), (now, seconds) = self._process, self._clocks[0], self._clocks[-1]
        if (code := process.exit_code) is not None:
            pace = f"ended with exit code {code}"
        elif process.controls.paused:
            pace = "paused"
        elif process.controls.speed < math.inf:
            pace = f"{process.controls.speed:g}×"
        else:
            pace = f"max speed, {(seconds - earlier) / max(now - then, 0.1):,.0f}×"
        if not (snapshot := process.snapshot).missions:
            return pace, "no mission yet"
        clock = str(timedelta(seconds=int(seconds)))
        return pace, f"mission {snapshot.missions:,}", *self.side(snapshot), clock, snapshot.summary


def show_script(script: Path, arguments: list[str], options: ScriptOptions) -> int:
    """Returns the script's exit code. The end of its output is left on the terminal."""
    process = ScriptProcess(script, arguments, options, SpeedControls(options.speed or math.inf))
    app = ScriptApp(script.name, process)
    try:
        exit_when_the_terminal_closes(app)
        app.run()
    finally:
        code = process.end()
    tell("\n".join(process.output(_LINES_LEFT_ON_THE_TERMINAL)))
    return app.return_code or code
