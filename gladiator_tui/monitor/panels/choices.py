"""One table's Q-values in the present state, or a network's preferences, and the action that it chose."""

import math

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.containers import Grid

from gladiator_engine.bots.definition import MAX_TABLES
from gladiator_engine.bots.layout import Layout, TableLayout
from gladiator_engine.fights.frames import Choice, Update
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import Line, Span, count, fit, gauge, number, signed_bar, words
from gladiator_tui.monitor.panels.base import Panel


class ChoicePanel(Panel):
    NAME = "Q-values"
    ABOUT = "Each action's worth here, or a network's liking for it. ▶ chosen as best, ? by chance; × tries."
    DEFAULT_CSS = "ChoicePanel { padding: 0; }"

    def __init__(self, index: int) -> None:
        super().__init__()
        self.index = index
        self._counts_visits, self._initial_value, self._is_network = True, 0.0, False

    def follow(self, snapshot: RunSnapshot) -> None:
        tables, decision = snapshot.policy.layout.tables, snapshot.frame and snapshot.frame.decision
        bot = snapshot.policy.bot
        scripted = any(
            one.when is not None for table in bot.tables.values() for one in table.actions.values()
        )
        self._counts_visits = snapshot.has_map and not scripted  # whose values are ranks, and never updated
        self._initial_value, self._is_network = bot.learner.initial_value, bot.is_network
        if self.index < len(tables):
            choice = decision.choices[self.index] if decision else None
            # SARSA chooses first and learns second, so it may just have changed one of these values.
            update = choice.update if choice and snapshot.policy.bot.learner.rule == "sarsa" else None
            if choice and update and update.state == choice.state:
                self.show(tables[self.index], _after(choice, update), update.action)
            else:
                self.show(tables[self.index], choice, None)

    def draw(
        self, table: TableLayout, choice: Choice | None, updated: int | None, note: str = ""
    ) -> list[Line]:
        if choice is None:
            self.label(words(table.name))
            return [[Span(f"  {words(name)}", "faint")] for name in table.actions]
        width, height = self.size
        shown = _most_important(choice, height)
        left_out = len(table.actions) - len(shown)
        footnote = (note, "chance") if note else _manner(choice, updated is not None, self._is_network)
        self.label(words(table.name) + f" · top {len(shown)}" * bool(left_out), *footnote)

        visits_width = 6 if width >= 30 and self._counts_visits else 0
        room = width - 8 - visits_width - (width >= 26)
        name_width = min(max(map(len, table.actions)), max(1, room - 3))
        bar_width = max(0, room - name_width - 1)
        offered = [value for value, allowed in zip(choice.values, choice.allowed, strict=True) if allowed]
        low, high = min(offered, default=0.0), max(offered, default=0.0)
        lines = []
        for action in shown:
            value, visits, allowed = choice.values[action], choice.visits[action], choice.allowed[action]
            if action == choice.action:
                sign, ink = ("?", "bold chance") if choice.explored else ("▶", "bold accent")
            else:
                sign, ink = " ", "text" if allowed else "faint"
            name = fit(words(table.actions[action]), name_width)
            line = [Span(f"{sign} {name}", ink), Span("*" if action == updated else " ", "you")]
            if not allowed:
                line.append(Span("n/a".rjust(bar_width + 6), "faint"))
            elif self._is_network:
                share = choice.shares[action]
                line += [
                    *gauge(round(share, 2), bar_width, ink if action == choice.action else "you/45"),
                    Span(f"{share:6.0%}", ink),
                ]
            elif (
                self._counts_visits and visits == 0 and math.isclose(value, self._initial_value, rel_tol=1e-6)
            ):
                line.append(Span("untried".rjust(bar_width + 6), "italic dim"))
            else:
                colour = ink if action == choice.action else "bad/60" if value < 0 else "you/45"
                line += [*signed_bar(value, low, high, bar_width, colour), Span(number(value).rjust(6), ink)]
                line += [Span(f"×{count(visits)}".rjust(visits_width), "dim")] * bool(visits_width)
            lines.append(line)
        return lines


class ChoiceGrid(Grid):
    """A panel for each of the bot's tables."""

    BLANK = True

    def compose(self) -> ComposeResult:
        return map(ChoicePanel, range(MAX_TABLES))

    def arrange_for(self, layout: Layout, width: int, most_height: int) -> int:
        """Returns the height taken."""
        tables = layout.tables
        across = len(tables) if width // len(tables) >= 22 + 8 * (len(tables) > 2) else min(2, len(tables))
        down = math.ceil(len(tables) / across)
        wanted = [2 + max(len(t.actions) for t in tables[row * across :][:across]) for row in range(down)]
        while sum(wanted) > most_height and max(wanted) > 3:
            wanted[wanted.index(max(wanted))] -= 1
        self.set_styles(
            f"grid-size: {across}; grid-rows: {' '.join(map(str, wanted))}; height: {sum(wanted)};"
        )
        for panel in self.query(ChoicePanel):
            panel.display = panel.index < len(tables)
            panel.styles.column_span = (
                2 if across == 2 and panel.index == len(tables) - 1 and len(tables) % 2 else 1
            )
        return sum(wanted)


def _after(choice: Choice, update: Update) -> Choice:
    values, visits = list(choice.values), list(choice.visits)
    values[update.action] = update.new
    visits[update.action] += 1
    return replace(choice, values=tuple(values), visits=tuple(visits))


def _manner(choice: Choice, updated: bool, is_network: bool) -> tuple[str, str]:
    by_chance, best = ("drawn", "preferred") if is_network else ("explored", "greedy")
    manner = by_chance if choice.explored else "only choice" if sum(choice.allowed) == 1 else best
    return manner + ", then * updated" * updated, "bold chance" * choice.explored


def _most_important(choice: Choice, rows: int) -> list[int]:
    """The chosen action and the best available ones, in their usual order."""
    ranked = sorted(
        range(len(choice.values)),
        key=lambda action: (action != choice.action, not choice.allowed[action], -choice.values[action]),
    )
    return sorted(ranked[:rows])
