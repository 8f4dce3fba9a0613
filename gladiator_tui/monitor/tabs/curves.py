"""How the run has gone."""

from pathlib import Path
from typing import Any, ClassVar

from msgspec.structs import replace
from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gladiator_engine.bots.layout import Layout
from gladiator_engine.errors import GladiatorError
from gladiator_engine.live.history import MEASURES, RunHistory
from gladiator_engine.runs.saved import read_run
from gladiator_tui.monitor.drawing.text import Line, Span, spread, words
from gladiator_tui.monitor.panels.bars import Bar
from gladiator_tui.monitor.panels.changes import ChangesPanel
from gladiator_tui.monitor.panels.curve import MEASURE_NAMES, OVERLAY_INKS, CurvePanel, Overlay, Plot
from gladiator_tui.monitor.tabs.base import Column, Row, Tab


class PlotBar(Bar):
    def draw(self, plot: Plot) -> list[Line]:
        measures = [
            Span(
                f"[{name}]" if key == plot.measure else f" {name} ",
                "bold accent" if key == plot.measure else "dim",
                f"pick({key!r})",
            )
            for key, name in MEASURE_NAMES.items()
        ]
        mob = Span(words(plot.mob or "all mobs"), "text", "mob(1)")
        extent = Span("recent fights" if plot.recent else "whole run", "text", "extent")
        return [spread([Span(" "), *measures], [mob, Span(" · ", "faint"), extent], self.size.width - 1)]


class CurvesTab(Tab):
    NAME = "curves"
    DEFAULT_CSS = "CurvesTab #others CurvePanel { width: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "measure(1)", "measure", key_display="←→", tooltip="Plot the next measure"),
        Binding("left", "measure(-1)", show=False, tooltip="Plot the measure before"),
        Binding("down", "mob(1)", "mob", key_display="↑↓", tooltip="Plot the next mob alone"),
        Binding("up", "mob(-1)", show=False, tooltip="Plot the mob before alone"),
        Binding("w", "extent", "whole/recent", tooltip="Plot the whole run, or its recent part"),
        Binding("o", "overlay", "overlay", tooltip="Lay an earlier run or a study over the curves"),
        Binding("h", "singles", "hide dots", tooltip="Hide or show the single fights"),
    ]

    def compose(self) -> ComposeResult:
        self._main = CurvePanel(Plot(), detailed=True)
        self._others = [CurvePanel(Plot(measure)) for measure in MEASURES[1:]]
        yield Column(PlotBar(), self._main, Row(*self._others, id="others"), ChangesPanel())

    def on_mount(self) -> None:
        self._change()

    def arrange_panels(self, layout: Layout, width: int, height: int) -> None:
        self.query_one("#others").display = height >= 30 and width >= 100
        self.query_one("#others").styles.height = height * 3 // 10
        self.query_one(ChangesPanel).styles.height = 3 + (height >= 30)
        self.query_one(ChangesPanel).display = height >= 16

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, CurvePanel):
            self.action_pick(event.widget.plot.measure)

    def action_pick(self, measure: str) -> None:
        self._change(measure=measure)

    def action_measure(self, by: int) -> None:
        self.action_pick(MEASURES[(MEASURES.index(self._main.plot.measure) + by) % len(MEASURES)])

    def action_mob(self, by: int) -> None:
        mobs = [None, *sorted(self.snapshot.history.mob_keys)]
        self._change(mob=mobs[(mobs.index(self._main.plot.mob) + by) % len(mobs)])

    def action_extent(self) -> None:
        self._change(recent=not self._main.plot.recent)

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
        plot = self._main.plot = replace(self._main.plot, **changes)
        for panel, measure in zip(self._others, (m for m in MEASURES if m != plot.measure), strict=True):
            panel.plot = replace(plot, measure=measure)
        self.query_one(PlotBar).show(plot)
        self.update_panels()
