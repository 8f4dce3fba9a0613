"""How the run has gone."""

from pathlib import Path
from typing import Any, ClassVar

from msgspec.structs import replace
from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gladiator_engine.bots.layout import Layout
from gladiator_engine.errors import GladiatorError
from gladiator_engine.live.curves import clearest_measure
from gladiator_engine.live.history import RunHistory
from gladiator_engine.live.learning import LEARNING_MEASURES
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.runs.saved import read_run
from gladiator_tui.monitor.drawing.text import Line, Span, spread, width_of, words
from gladiator_tui.monitor.panels.bars import Bar
from gladiator_tui.monitor.panels.changes import ChangesPanel
from gladiator_tui.monitor.panels.curve import MEASURE_NAMES, OVERLAY_INKS, CurvePanel, Overlay, Plot
from gladiator_tui.monitor.tabs.base import Column, Row, Tab
from gladiator_tui.monitor.tabs.first_fight import FirstFight

_FIRST_OF_THE_OTHERS = ("rating", "reward", "health", "epsilon", "updates", "visited")


class PlotBar(Bar):
    def draw(self, plot: Plot, offered: tuple[str, ...]) -> list[Line]:
        names = MEASURE_NAMES | ({"win_ticks": "to kill"} if self.size.width < 100 else {})
        measures = [
            Span(f"[{names[key]}]", "bold accent")
            if key == plot.measure
            else Span(f" {names[key]} ", "dim", f"pick({key!r})")
            for key in offered
        ]
        if width_of(measures[: (at := offered.index(plot.measure)) + 1]) > self.size.width:
            measures = measures[max(0, at - 1) :]
        mob = Span(words(plot.mob or "all mobs"), "text", "mob(1)")
        return [spread(measures, [mob], self.size.width - 1)]


class CurvesTab(Tab):
    NAME = "curves"
    DEFAULT_CSS = "CurvesTab .others CurvePanel { width: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "measure(1)", "measure", key_display="←→", tooltip="Plot the next measure"),
        Binding("left", "measure(-1)", show=False, tooltip="Plot the measure before"),
        Binding("down", "mob(1)", "mob", key_display="↑↓", tooltip="Plot the next mob alone"),
        Binding("up", "mob(-1)", show=False, tooltip="Plot the mob before alone"),
        Binding("w", "extent", "whole/recent", tooltip="Plot the whole run, or its recent part"),
        Binding("l", "logarithmic", "log", tooltip="Use a logarithmic axis of fights, or a plain one"),
        Binding("o", "overlay", "overlay", tooltip="Lay an earlier run or a study over the curves"),
        Binding("h", "singles", "hide dots", tooltip="Hide or show the single fights"),
    ]

    def compose(self) -> ComposeResult:
        self._plot = Plot()  # as the user has set it
        self._shown: tuple[Plot, tuple[str, ...]] = Plot(), ()  # with the measures on offer
        self._bar, self._main = PlotBar(), CurvePanel(Plot("wins"), detailed=True)
        self._others = [CurvePanel(Plot(measure)) for measure in [*MEASURE_NAMES][1:]]
        rows = (Row(*panels, classes="others") for panels in (self._others[:5], self._others[5:]))
        yield Column(self._bar, self._main, *rows, ChangesPanel(), id="run")
        yield FirstFight()

    def arrange_panels(self, layout: Layout, width: int, height: int) -> None:
        self.query_one("#run").display = self.query_one(FirstFight).hide_after_first_fight(self.snapshot)
        rows = (width >= 100) * ((height >= 30) + (height >= 46))
        for index, row in enumerate(self.query(".others")):
            row.display, row.styles.height = index < rows, height * 3 // 10 if rows < 2 else height // 5
        for index, panel in enumerate(self._others):
            panel.display = index < len(self._offered()) - 1
        self.query_one(ChangesPanel).styles.height = 3 + (height >= 30 and len(self.snapshot.changes) > 3)
        self.query_one(ChangesPanel).display = height >= 30 or (height >= 16 and bool(self.snapshot.changes))

    def side_of(self, snapshot: RunSnapshot) -> RunSnapshot:
        return snapshot.shown if not snapshot.history.last_fight else snapshot

    def follow(self, snapshot: RunSnapshot) -> None:
        before, self.snapshot = self.snapshot, snapshot
        plot, offered = self._plot, self._offered()
        if plot.measure not in offered:
            known = snapshot.history is before.history and self._shown[0].measure in offered
            clearest = (
                self._shown[0].measure if known else clearest_measure(snapshot.history, snapshot.winnable)
            )
            plot = replace(plot, measure="rating" if snapshot.ratings else clearest)
        if (plot, offered) != self._shown:
            self._shown, self._main.plot = (plot, offered), plot
            others = [m for m in dict.fromkeys((*_FIRST_OF_THE_OTHERS, *offered)) if m in offered]
            others.remove(plot.measure)
            for panel, measure in zip(self._others, others, strict=False):
                panel.plot = replace(plot, measure=measure)
            self._bar.show(plot, offered)
        super().follow(snapshot)

    def _offered(self) -> tuple[str, ...]:
        lacking = {*LEARNING_MEASURES} - {*self.snapshot.learning.measures}
        lacking |= set() if self.snapshot.has_epsilon else {"epsilon"}
        lacking |= set() if self.snapshot.ratings else {"rating"}
        return tuple(measure for measure in MEASURE_NAMES if measure not in lacking)

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, CurvePanel):
            self.action_pick(event.widget.plot.measure)

    def action_pick(self, measure: str) -> None:
        self._change(measure=measure)

    def action_measure(self, by: int) -> None:
        plot, offered = self._shown
        self.action_pick(offered[(offered.index(plot.measure) + by) % len(offered)])

    def action_mob(self, by: int) -> None:
        mobs = [None, *sorted(self.snapshot.history.mob_keys)]
        self._change(mob=mobs[(mobs.index(self._main.plot.mob) + by) % len(mobs)])

    def action_extent(self) -> None:
        self._change(recent=not self._main.plot.recent)

    def action_logarithmic(self) -> None:
        self._change(logarithmic=self._plot.recent or not self._plot.logarithmic, recent=False)

    def action_singles(self) -> None:
        self._change(singles=not self._main.plot.singles)

    def action_overlay(self) -> None:
        from gladiator_tui.monitor.dialogs.overlays import overlay_dialog

        self.app.push_screen(overlay_dialog(self.snapshot, self._main.plot), self._toggle)

    def _toggle(self, chosen: Path | str | None) -> None:
        plot = self._main.plot
        if isinstance(chosen, str):
            self._change(published=not plot.published, measure=plot.measure if plot.published else chosen)
        elif chosen and any(overlay.name == chosen.name for overlay in plot.overlays):
            self._change(overlays=tuple(overlay for overlay in plot.overlays if overlay.name != chosen.name))
        elif chosen:
            self._read(chosen)

    @work(thread=True)
    def _read(self, folder: Path) -> None:
        try:
            run = read_run(folder)
            history = RunHistory.empty().plus(run.log.parts(), run.progress.mob_keys)
        except GladiatorError as error:
            self.notify(str(error), severity="error", markup=False)
        else:
            self.call_later(self._add, Overlay(folder.name, history))

    def _add(self, overlay: Overlay) -> None:
        self._change(overlays=(*self._main.plot.overlays, overlay)[-len(OVERLAY_INKS) :])

    def _change(self, **changes: Any) -> None:
        self._plot = replace(self._plot, **changes)
        self.update_panels()
