"""What the bot knows of the fight: the bin that each of its features is in."""

import math

from gladiator_engine.bots.layout import FeatureLayout, Layout
from gladiator_engine.fights.frames import Decision
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import Line, Span, fit, flowed, notice, width_of, words
from gladiator_tui.monitor.panels.base import Panel


class StatePanel(Panel):
    NAME = "state"
    ABOUT = "All that the bot knows when it decides: the bin that each of its features is in."

    def follow(self, snapshot: RunSnapshot) -> None:
        self.show(snapshot.policy.layout, snapshot.frame and snapshot.frame.decision)

    def draw(self, layout: Layout, decision: Decision | None) -> list[Line]:
        features, (width, height) = layout.features, self.size
        one_state = len({table.features for table in layout.tables}) == 1
        which = f" {decision.choices[0].state + 1:,} of {layout.tables[0].states:,}" if decision else ""
        self.label("state" + which * one_state)
        if not features:
            return notice("This bot measures nothing.", width, height)
        bins = decision.bins if decision else (-1,) * len(features)
        if len(features) > height:
            return self._packed(features, bins)
        name_width = min(width // 3, max(len(feature.name) for feature in features))
        return [
            [Span(fit(words(feature.name), name_width), "dim"), *_scale(feature, now, width - name_width)]
            for feature, now in zip(features, bins, strict=True)
        ]

    def _packed(self, features: tuple[FeatureLayout, ...], bins: tuple[int, ...]) -> list[Line]:
        """Only the present bins, in columns that stand still."""
        width, height = self.size
        across = math.ceil(len(features) / height)
        cell = (width + 1) // across - 1
        pieces = []
        for column, (feature, now) in enumerate(zip(features, bins, strict=True)):
            neighbours = features[column % across :: across]
            longest_label = max(len(label) for other in neighbours for label in other.labels)
            longest_name = max(len(other.name) for other in neighbours)
            name_width = min(longest_name, max(cell // 2, cell - 1 - longest_label))
            label = fit(words(feature.labels[now]) if now >= 0 else "·", cell - name_width - 1)
            pieces.append(
                [Span(fit(words(feature.name), name_width) + " ", "dim"), Span(label, "bold accent")]
            )
        return flowed(pieces, width, " ")


def _scale(feature: FeatureLayout, now: int, width: int) -> Line:
    """Every bin by name if there is room; else a dot for each, and the name of the present one."""
    named = [Span(" ")] + [
        Span(f"[{words(label)}]", "bold accent") if index == now else Span(f" {words(label)} ", "faint")
        for index, label in enumerate(feature.labels)
    ]
    if width_of(named) <= width:
        return named
    label = Span(f"[{words(feature.labels[now])}]" if now >= 0 else "", "bold accent")
    if len(feature.labels) + max(map(len, feature.labels)) + 5 > width:
        return [Span(" "), label]
    dots = [
        Span("●", "accent") if index == now else Span("·", "faint") for index in range(len(feature.labels))
    ]
    return [Span("  "), *dots, Span(" "), label]
