"""The last few decisions of the fight, so that an update can be traced back to its action."""

from gladiator_engine.bots.layout import FeatureLayout, TableLayout
from gladiator_engine.fights.frames import Decision
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import Line, Span, fit, number, words
from gladiator_tui.monitor.panels.base import Panel


class DecisionsPanel(Panel):
    NAME = "decisions"
    ABOUT = "The latest decisions: each one's actions (? if explored), what they earned, and its state."

    def follow(self, snapshot: RunSnapshot) -> None:
        layout = snapshot.policy.layout
        tables, features = layout.tables * snapshot.has_choices, layout.features * snapshot.has_state
        self.show(tables, features, snapshot.decisions)

    def draw(
        self, tables: tuple[TableLayout, ...], features: tuple[FeatureLayout, ...], seen: tuple[Decision, ...]
    ) -> list[Line]:
        self.label(self.NAME)
        widths = [max(map(len, (table.name, *table.actions))) + 2 for table in tables]
        names = "".join(" " + fit(words(t.name), width) for t, width in zip(tables, widths, strict=True))
        columns = _columns(features, self.size.width - len(names) - 14)
        heads = (fit(words(f.name), width) for f, width in zip(features, columns, strict=True))
        lines = [[Span(f"   #  {names}earned  {' '.join(heads)}", "faint")]]
        updated = {seen[0].number - c.update.steps_back for c in seen[0].choices if c.update} if seen else ()
        for index, decision in enumerate(seen[: self.size.height]):
            ink = "dim" if index else "bold accent"
            line = [
                Span(f"{decision.number:>4}", ink),
                Span("◂ " if decision.number in updated else "  ", "you"),
            ]
            for table, choice, width in zip(tables, decision.choices, widths, strict=False):
                name = ("?" if choice.explored else " ") + fit(words(table.actions[choice.action]), width)
                line.append(Span(name, "chance" if choice.explored else "text"))
            earned = ""
            if index and seen[index - 1].number == decision.number + 1:
                earned = number(sum(seen[index - 1].reward.values()), signed=True)
            line.append(Span(earned.rjust(6), "good" if "+" in earned else "bad" if "−" in earned else "dim"))
            labels = (feature.labels[at] for feature, at in zip(features, decision.bins, strict=False))
            state = " ".join(fit(words(label), width) for label, width in zip(labels, columns, strict=True))
            lines.append([*line, Span(f"  {state}".rstrip(), "dim")])
        return lines


def _columns(features: tuple[FeatureLayout, ...], room: int) -> list[int]:
    """A width for each feature. Where room is short, the names that overhang their labels most are cut."""
    least = [max(3, *map(len, feature.labels)) for feature in features]
    widths = [max(len(feature.name), need) for feature, need in zip(features, least, strict=True)]
    while sum(widths) + len(widths) > room + 1 and widths != least:
        spare = [width - need for width, need in zip(widths, least, strict=True)]
        widths[spare.index(max(spare))] -= 1
    return [width + (sum(widths) + 2 * len(widths) <= room) for width in widths]
