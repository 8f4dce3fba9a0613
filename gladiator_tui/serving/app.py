"""Shows a server at work. The server runs on a thread, and the screen reads its snapshots."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.css.query import NoMatches
from textual.widgets import Static

from gladiator_engine.malmo.server.log import LogEntry
from gladiator_engine.malmo.server.server import Server
from gladiator_engine.malmo.server.snapshots import ServerSnapshot
from gladiator_tui.monitor import themes
from gladiator_tui.monitor.panels.arena import ArenaPanel
from gladiator_tui.monitor.panels.health import HealthPanel
from gladiator_tui.monitor.signals import exit_on_signals, exit_when_the_terminal_closes
from gladiator_tui.serving.panels import CommandsPanel, NotesPanel, RewardsPanel

_REDRAW_SECONDS = 0.1


class MissionApp(App[None]):
    """What the screens of `serve` and `run` share."""

    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "next_role", priority=True)]

    def __init__(self) -> None:
        super().__init__()
        themes.install(self)
        self.role = 0  # of the agent whose side is shown
        self._texts: dict[str, str] = {}

    def on_mount(self) -> None:
        exit_on_signals(self)
        self.query_one(ArenaPanel).label("arena")
        self.set_interval(_REDRAW_SECONDS, self._redraw)
        self._redraw()

    def follow(self) -> None:
        raise NotImplementedError

    def action_next_role(self) -> None:
        self.role += 1

    def show_mission(self, snapshot: ServerSnapshot, notes: tuple[LogEntry, ...]) -> None:
        self.role %= len(snapshot.agents)
        agent = snapshot.agents[self.role]
        if snapshot.stage:
            self.query_one(ArenaPanel).show(snapshot.stage, agent.frame)
        self.query_one(HealthPanel).show(agent.frame)
        self.query_one(CommandsPanel).show(agent.commands)
        self.query_one(RewardsPanel).show(agent.rewards, agent.total_reward)
        self.query_one(NotesPanel).show(notes)

    def side(self, snapshot: ServerSnapshot) -> tuple[str, ...]:
        """For the status line."""
        return (
            (f"as {snapshot.agents[self.role % len(snapshot.agents)].name} (tab: next)",)
            if snapshot.agents[1:]
            else ()
        )

    def write(self, line: str, text: str) -> None:
        if self._texts.get(line) != text:
            self._texts[line] = text
            self.query_one(f"#{line}", Static).update(Text(text), layout=False)

    def _redraw(self) -> None:
        with suppress(NoMatches):  # the timer may fire once more while the screen is taken down
            self.follow()


class ServerApp(MissionApp):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,ctrl+c", "quit", priority=True),
        Binding("up", "scroll_notes(1)"),
        Binding("down", "scroll_notes(-1)"),
    ]
    CSS = """
    HealthPanel { height: 30%; min-height: 5; max-height: 10; }
    CommandsPanel { height: 2fr; }
    RewardsPanel { height: 30%; min-height: 5; max-height: 10; }
    NotesPanel { height: 25%; min-height: 6; }
    Static { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    #latest { width: 1fr; color: $foreground 60%; }
    #keys { width: auto; }
    #foot { height: 1; }
    """

    def __init__(self, server: Server) -> None:
        super().__init__()
        self.server, self.compiled = server, 0.0
        self.stopped = threading.Event()

    def compose(self) -> ComposeResult:
        yield Static(id="status")
        with Horizontal():
            yield Vertical(ArenaPanel(), HealthPanel())
            yield Vertical(CommandsPanel(), RewardsPanel())
        yield NotesPanel()
        yield Horizontal(Static(id="latest"), Static("[b $accent]q[/] quit", id="keys"), id="foot")

    def serve(self) -> None:
        """On the server's thread."""
        try:
            self.server.prepare(lambda share: setattr(self, "compiled", share))
            self.server.run()
        finally:
            self.stopped.set()

    def action_scroll_notes(self, lines: int) -> None:
        notes = self.query_one(NotesPanel)
        notes.back += lines
        notes.redraw()

    def follow(self) -> None:
        if self.stopped.is_set():
            self.exit()
        log = self.server.log
        self.show_mission(self.server.snapshot, tuple(log.notes))
        self.write("status", f"serving {self.server.where} · {self._state()}")
        self.write("latest", next((text for kind, text in list(log.entries)[::-1] if kind == "info"), ""))

    def _state(self) -> str:
        snapshot = self.server.snapshot
        if not self.server.log.entries:
            return f"compiling the simulator, {self.compiled:.0%}" if self.compiled else "starting"
        if not snapshot.running:
            return "waiting for a Malmo script to connect"
        rate = f"{snapshot.ticks_per_second:,.0f} ticks/s"
        return " · ".join((f"mission {snapshot.missions}", *self.side(snapshot), rate, snapshot.summary))


def show_server(server: Server) -> int:
    """Returns the exit code. However the screen closes, a running mission is ended properly first."""
    app = ServerApp(server)
    exit_when_the_terminal_closes(app)
    with ThreadPoolExecutor(1) as thread:
        serving = thread.submit(app.serve)
        try:
            app.run()
        finally:
            server.stop()
        serving.result()
    return app.return_code or 0
