"""Chooses the part of the tables that the maps show."""

from gladiator_engine.bots.layout import Layout
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import Line, Span, fit, notice, paragraph, words
from gladiator_tui.monitor.panels.base import Panel
from gladiator_tui.monitor.panels.policy_map import MapView, bins_now

_TIP = "The map runs across ↔ and down ↕. The other features follow the fight, unless held ◆."


class FeaturesPanel(Panel):
    NAME = "features"
    ABOUT = "Two features span the map (↔ ↕). The others follow the fight, unless held by hand (◆)."

    def __init__(self) -> None:
        super().__init__()
        self.view, self.table, self.cursor = MapView(), 0, 0

    def follow(self, snapshot: RunSnapshot) -> None:
        self.show(snapshot.policy.layout, self.view, bins_now(snapshot), self.table, self.cursor)

    def draw(
        self, layout: Layout, view: MapView, now: tuple[int, ...], table: int, cursor: int
    ) -> list[Line]:
        width, height = self.size
        self.label(self.NAME)
        if not layout.features:
            return notice("This bot measures nothing.", width, height)
        axes, held, lines = view.axes(layout.tables[table]), view.held(now), []
        name_width = min(max(len(feature.name) for feature in layout.features), (width - 8) * 2 // 3)
        for index, feature in enumerate(layout.features):
            used, pinned = index in layout.tables[table].features, index in dict(view.pinned)
            name_ink = "bold accent" if index == cursor else "text" if used else "faint"
            label = fit(words(feature.labels[held[index]]), width - name_width - 8)
            lines.append(
                [
                    Span(
                        ("▸" if index == cursor else " ") + fit(words(feature.name), name_width),
                        name_ink,
                        f"point({index})",
                    ),
                    *(
                        Span(f" {arrow}", "bold accent", f"point({index})")
                        if axis == index
                        else Span(" ·", "faint", f"axis({name!r}, {index})")
                        for axis, arrow, name in zip(axes, "↔↕", ("across", "down"), strict=True)
                    ),
                    Span(" ◆ " if pinned else "   ", "chance", f"release({index})"),
                    Span(label, "bold chance" if pinned else "dim" if used else "faint", f"hold(1, {index})"),
                ]
            )
        tip = paragraph(_TIP, width, "italic faint")
        if len(lines) + len(tip) < height:
            lines += [[], *tip]
        return lines[max(0, cursor + 1 - height) :]
