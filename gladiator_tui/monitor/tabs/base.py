"""What every tab shares."""

from typing import ClassVar

from textual.containers import Horizontal, Vertical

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
        self._arranged_for: object = None

    def arrange_panels(self, layout: Layout, width: int, height: int) -> None:
        """Share out the room. Called when the size, the bot or the number of opponents has changed."""

    def follow(self, snapshot: RunSnapshot) -> None:
        self.snapshot = snapshot
        wanted = (self.size, id(snapshot.policy.layout), len(snapshot.history.mob_keys), snapshot.setup)
        if self.size and wanted != self._arranged_for:
            self._arranged_for = wanted
            self.arrange_panels(snapshot.policy.layout, *self.size)
        self._panels = self._panels or list(self.query(Panel))
        for panel in self._panels:
            panel.follow(snapshot)

    def update_panels(self) -> None:
        self.follow(self.snapshot)

    def on_resize(self) -> None:
        self.update_panels()
