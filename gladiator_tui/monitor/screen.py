"""The main screen: the tabs, and the lines above and below them."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static

from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor import keys
from gladiator_tui.monitor.panels.bars import Hint, KeysBar, TitleBar
from gladiator_tui.monitor.panels.notes import RunNotesPanel
from gladiator_tui.monitor.panels.status import StatusBar
from gladiator_tui.monitor.panels.timeline import TimelinePanel
from gladiator_tui.monitor.tabs.base import Tab
from gladiator_tui.monitor.tabs.curves import CurvesTab
from gladiator_tui.monitor.tabs.fight import FightTab
from gladiator_tui.monitor.tabs.mobs import MobsTab
from gladiator_tui.monitor.tabs.policy import PolicyTab
from gladiator_tui.monitor.tabs.why import WhyTab
from gladiator_tui.terminal import harmless

TABS: tuple[type[Tab], ...] = (FightTab, WhyTab, PolicyTab, CurvesTab, MobsTab)
_NEED_A_LEARNER = ("save", "policies")
_WHEN_FOLLOWING = ("pause", "step(1)", "start")


class MainScreen(Screen[None], inherit_bindings=False):
    BLANK = True
    DEFAULT_CSS = """
    MainScreen { overflow: hidden; }
    MainScreen TimelinePanel { height: 3; display: none; }
    MainScreen #problem {
        display: none; padding: 0 1; max-height: 4; color: $background; background: $error;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(str(number), f"tab({tab.NAME!r})") for number, tab in enumerate(TABS, 1)
    ]

    def __init__(self, snapshot: RunSnapshot) -> None:
        super().__init__()
        self.snapshot = snapshot
        self.tabs = [kind(snapshot) for kind in TABS[: 2 if snapshot.role == "replaying" else None]]
        self.tab = self.tabs[0]
        self._title, self._keys = TitleBar([tab.NAME for tab in self.tabs]), KeysBar()
        self._timeline, self._notes, self._status = TimelinePanel(), RunNotesPanel(), StatusBar()
        self._problem, self._problem_shown = Static(id="problem", markup=False), ""
        self._hints_for: object = None

    def compose(self) -> ComposeResult:
        for tab in self.tabs:
            tab.display = tab is self.tab
        yield from (
            self._title,
            *self.tabs,
            self._timeline,
            self._notes,
            self._problem,
            self._status,
            self._keys,
        )

    def on_mount(self) -> None:
        self.action_tab(self.tab.NAME)
        self.set_interval(1, lambda: self._status.follow(self.snapshot))  # "saved 3 s ago"

    def follow(self, snapshot: RunSnapshot) -> None:
        self.snapshot = snapshot
        for panel in (self._title, self._timeline, self._notes, self._status):
            panel.follow(snapshot)
        for tab in self.tabs:
            tab.follow(snapshot)
        if (problem := snapshot.problem or "") != self._problem_shown:
            self._problem_shown, self._problem.display = problem, bool(problem)
            self._problem.update(harmless(f"! {problem}"))
        if (wanted := (self.tab, bool(snapshot.position), snapshot.paused)) != self._hints_for:
            self._hints_for, (palette, *always) = wanted, keys.hints(keys.APP)
            self._keys.show((*self._hints(), palette), tuple(always))

    def on_resize(self) -> None:
        self._notes.follow(self.snapshot)

    def hide_notes(self) -> None:
        self._notes.dismissed.update(self.snapshot.notes)
        self._notes.follow(self.snapshot)

    def action_tab(self, name: str) -> None:
        if all(name != tab.NAME for tab in self.tabs):
            self.notify(f"A replay file has no {name.title()} tab.", severity="warning")
        self.tab = next((tab for tab in self.tabs if name == tab.NAME), self.tab)
        for tab in self.tabs:
            tab.display = tab is self.tab
        self.set_focus(self.tab, scroll_visible=False)
        self._title.current = self.tab.NAME
        self.follow(self.snapshot)

    def _hints(self) -> tuple[Hint, ...]:
        own, run, role = keys.hints(self.tab.BINDINGS, "focused."), keys.hints(keys.RUN), self.snapshot.role
        if self.snapshot.position and not own:
            return (
                ("space", "play/pause", "pause"),
                *keys.hints(keys.REPLAY[: -1 if role == "replaying" else None]),
                run[1],
            )
        if self.snapshot.paused:
            run = (("space", "go on", "pause"), (".", "step", "step(1)"), *run[1:])
        if role == "following":
            return (*own, *(hint for hint in run if hint[2] in _WHEN_FOLLOWING))
        return (*own, *(hint for hint in run if role == "training" or hint[2] not in _NEED_A_LEARNER))
