"""The last few decisions of the fight, so that an update can be traced back to its action."""

from gladiator_engine.bots.layout import Layout
from gladiator_engine.fights.frames import Decision
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import Line, Span, fit, number, words
from gladiator_tui.monitor.panels.base import Panel


class DecisionsPanel(Panel):
    NAME = "decisions"
    ABOUT = "The latest decisions: each one's actions (? if explored), what they earned, and its state."

    def follow(self, snapshot: RunSnapshot) -> None:
        self.show(snapshot.policy.layout, snapshot.decisions)

    def draw(self, layout: Layout, seen: tuple[Decision, ...]) -> list[Line]:
        self.label(self.NAME)
        widths = [max(map(len, (table.name, *table.actions))) + 2 for table in layout.tables]
        names = "".join(
            " " + fit(words(t.name), width) for t, width in zip(layout.tables, widths, strict=True)
        )
        lines = [[Span(f"   #  {names}earned  state", "faint")]]
        updated = {seen[0].number - c.update.steps_back for c in seen[0].choices if c.update} if seen else ()
        for index, decision in enumerate(seen[: self.size.height]):
            ink = "dim" if index else "bold accent"
            line = [
                Span(f"{decision.number:>4}", ink),
                Span("◂ " if decision.number in updated else "  ", "you"),
            ]
            for table, choice, width in zip(layout.tables, decision.choices, widths, strict=True):
                name = ("?" if choice.explored else " ") + fit(words(table.actions[choice.action]), width)
                line.append(Span(name, "chance" if choice.explored else "text"))
            earned = ""
            if index and seen[index - 1].number == decision.number + 1:
                earned = number(sum(seen[index - 1].reward.values()), signed=True)
            line.append(Span(earned.rjust(6), "good" if "+" in earned else "bad" if "−" in earned else "dim"))
            state = " · ".join(
                feature.labels[at] for feature, at in zip(layout.features, decision.bins, strict=True)
            )
            lines.append([*line, Span(f"  {words(state)}", "dim")])
        return lines
