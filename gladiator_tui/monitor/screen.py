"""The main screen: the tabs, and the lines above and below them."""

from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

from msgspec.structs import replace
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static
from textual.worker import WorkerCancelled, get_current_worker

from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor import keys
from gladiator_tui.monitor.drawing.camera import Viewpoint
from gladiator_tui.monitor.panels.arena import ArenaPanel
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
_NO_MAP = 'A policy map needs tables, or an agent with a method `values` whose observation is "state".'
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

    TABS: ClassVar[tuple[type[Tab], ...]] = TABS
    STATUS: ClassVar[type[StatusBar]] = StatusBar

    def __init__(self, snapshot: RunSnapshot) -> None:
        super().__init__()
        self.snapshot = snapshot
        kinds = self.TABS[: 2 if snapshot.role == "replaying" else None]
        self.tabs = [kind(snapshot) for kind in kinds if kind is not PolicyTab or snapshot.has_map]
        self.tab_keys = {tab.NAME: self.TABS.index(type(tab)) + 1 for tab in self.tabs}
        self.tab = self.tabs[0]
        self._title, self._keys = TitleBar(self.tab_keys), KeysBar()
        self._timeline, self._notes, self._status = TimelinePanel(), RunNotesPanel(), self.STATUS()
        self._problem, self._problem_shown = Static(id="problem", markup=False), ""
        self._hints_for: object = None
        self._camera, self._compiling = Viewpoint(), False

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
            tab.follow(tab.side_of(snapshot))
        if (
            problem := (snapshot.position and snapshot.position.problem) or snapshot.problem or ""
        ) != self._problem_shown:
            self._problem_shown, self._problem.display = problem, bool(problem)
            self._problem.update(harmless(f"! {problem}"))
        if (wanted := (self.tab, bool(snapshot.position), snapshot.paused)) != self._hints_for:
            self._hints_for = wanted
            self._show_hints()

    def on_resize(self) -> None:
        self._notes.follow(self.snapshot)

    def change_camera(self, change: Callable[[Viewpoint], Viewpoint]) -> None:
        """Of every tab's arena. One is brought into view."""
        if not any(arena.region for arena in self.tab.query(ArenaPanel)):
            self.tabs[0].enlarge(None)
            self.action_tab(self.tabs[0].NAME)
        self._set_camera(change(self._camera))
        if self._camera.view != "map" and not self._compiling:
            self._compiling = True
            self._compile_pictures()

    def _set_camera(self, camera: Viewpoint) -> None:
        self._camera = camera
        for arena in self.query(ArenaPanel):
            arena.camera = camera
            arena.follow(self.snapshot)

    @work(thread=True)
    def _compile_pictures(self) -> None:
        from gladiator_engine.pictures.frames import prepare

        def report(share: float) -> None:
            if get_current_worker().is_cancelled:
                raise WorkerCancelled
            self.call_later(lambda: self._set_camera(replace(self._camera, compiled=share)))

        with suppress(WorkerCancelled):
            prepare(report)
            report(1.0)

    def hide_notes(self) -> None:
        self._notes.dismissed.update(self.snapshot.notes)
        self._notes.follow(self.snapshot)

    def action_tab(self, name: str) -> None:
        if all(name != tab.NAME for tab in self.tabs):
            why = f"A replay file has no {name.title()} tab."
            self.notify(why if self.snapshot.role == "replaying" else _NO_MAP, severity="warning")
        self.tab = next((tab for tab in self.tabs if name == tab.NAME), self.tab)
        for tab in self.tabs:
            tab.display = tab is self.tab
        self.set_focus(self.tab, scroll_visible=False)
        self._title.current = self.tab.NAME
        self.follow(self.snapshot)

    def _show_hints(self) -> None:
        palette, *always = keys.hints(keys.APP)
        self._keys.show((*self._hints(), palette), tuple(always))

    def _hints(self) -> tuple[Hint, ...]:
        own, run, role = keys.hints(self.tab.BINDINGS, "focused."), keys.hints(keys.RUN), self.snapshot.role
        if self.snapshot.position and not own:
            return (
                ("space", "play/pause", "pause"),
                *keys.hints(keys.REPLAY[: -1 if role == "replaying" else None]),
                run[1],
                *keys.hints(keys.VIEW),
            )
        if self.snapshot.paused:
            run = (("space", "go on", "pause"), (".", "step", "step(1)"), *run[1:])
        run = tuple(hint for hint in run if self.snapshot.has_epsilon or "epsilon" not in hint[2])
        view = keys.hints(keys.VIEW)[2 * bool(own) :]
        view = (*keys.hints([keys.SIDE] * bool(self.snapshot.other_side)), *view)
        if role == "following":
            return (*own, *(hint for hint in run if hint[2] in _WHEN_FOLLOWING), *view)
        run = (*run[: (at := 3 + self.snapshot.paused)], *view, *run[at:])
        return (*own, *(hint for hint in run if role == "training" or hint[2] not in _NEED_A_LEARNER))
