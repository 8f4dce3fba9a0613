"""What every tab shares."""

from typing import ClassVar

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from gladiator_engine.bots.layout import Layout
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.panels.base import Panel


class Row(Horizontal):
    BLANK = True  # its panels cover it, so there is nothing to paint


class Column(Vertical):
    BLANK = True


class Tab(Row, can_focus=True):
    """The tab in view has the focus, so its BINDINGS are in force."""

    NAME: ClassVar[str]

    def __init__(self, snapshot: RunSnapshot) -> None:
        super().__init__(id=self.NAME)
        self.snapshot = snapshot
        self._panels: list[Panel] = []
        self._in_view: list[Panel] = []  # unless one is enlarged
        self._arranged_for: object = None
        self.enlarged: Panel | None = None

    def arrange_panels(self, layout: Layout, width: int, height: int) -> None:
        """Share out the room. Called when the size has changed, or what there is to show."""

    def follow(self, snapshot: RunSnapshot) -> None:
        self.snapshot = snapshot
        self._panels = self._panels or list(self.query(Panel))
        wanted = (self.size, self.enlarged, id(snapshot.policy.layout), snapshot.setup, *_contents(snapshot))
        if self.size and wanted != self._arranged_for:
            self._arranged_for = wanted
            self._arrange_afresh()
        for panel in self._panels:
            panel.follow(self.snapshot_for(panel))

    def side_of(self, snapshot: RunSnapshot) -> RunSnapshot:
        """The snapshot as this tab shows it, once the user has switched to another player."""
        return snapshot.shown

    def snapshot_for(self, panel: Panel) -> RunSnapshot:
        return self.snapshot

    def rearrange(self) -> None:
        self._arranged_for = None
        self.update_panels()

    def update_panels(self) -> None:
        self.follow(self.snapshot)

    def on_resize(self) -> None:
        self.update_panels()

    def enlarge(self, panel: Panel | None) -> None:
        """Give it the whole tab, or with None, bring the others back."""
        self.enlarged = panel
        self.update_panels()

    def enlarge_next(self) -> None:
        """After the last comes the whole tab again."""
        order = [*self._in_view, None]
        self.enlarge(order[order.index(self.enlarged) + 1] if self.enlarged else order[0])

    def on_panel_title_clicked(self, event: Panel.TitleClicked) -> None:
        self.enlarge(None if self.enlarged else event.panel)

    def _arrange_afresh(self) -> None:
        for widget in self.query(Widget):
            widget.display = True
            widget.styles.inline.reset()
        self.arrange_panels(self.snapshot.policy.layout, *self.size)
        self._in_view = [p for p in self._panels if p.NAME and all(w.display for w in self._path_to(p))]
        if self.enlarged not in self._in_view:
            self.enlarged = None
        for widget in self._path_to(self.enlarged) if self.enlarged else ():
            for sibling in widget.siblings:
                sibling.display = False
            widget.set_styles("width: 1fr; height: 1fr; max-width: 100%; grid-size: 1 1; grid-rows: 1fr;")
            widget.styles.column_span = 1
        self.refresh(layout=True)

    def _path_to(self, panel: Panel) -> list[Widget]:
        path = [node for node in panel.ancestors_with_self if isinstance(node, Widget)]
        return path[: path.index(self)]


def _contents(snapshot: RunSnapshot) -> tuple[object, ...]:
    history, changes = snapshot.history, min(4, len(snapshot.changes))
    of_the_agent = snapshot.has_values, bool(snapshot.output), snapshot.learning.measures
    other = snapshot.other_side and (snapshot.other_side.role, snapshot.other_side.frame is None)
    return other, len(history.mob_keys), history.last_fight > 0, changes, *of_the_agent
