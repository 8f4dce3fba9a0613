"""The single lines above and below the panels."""

from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import Line, Span, as_many_as_fit, padded, spread, width_of
from gladiator_tui.monitor.panels.base import Panel

Hint = tuple[str, str, str]  # a key, what it does, and its action


class Bar(Panel):
    DEFAULT_CSS = "Bar { border: none; height: 1; padding: 0; }"


class TitleBar(Bar):
    """The tabs, and what is being run."""

    def __init__(self, tabs: dict[str, int]) -> None:
        """Each tab's name, and its key."""
        super().__init__()
        self.tabs, self.current = tabs, next(iter(tabs))

    def follow(self, snapshot: RunSnapshot) -> None:
        name = snapshot.policy_name or snapshot.policy.bot.name
        if snapshot.side and snapshot.other_side and self.current not in ("curves", "mobs"):
            name = f"other side: {snapshot.other_side.name}"
        self.show(self.current, name, snapshot.setup.mission.name, snapshot.setup.rules)

    def draw(self, current: str, bot: str, mission: str, rules: str) -> list[Line]:
        width = self.size.width
        line = [Span(" † Gladiator  ", "bold accent")] * (width >= 64 + len(bot))
        for name, key in self.tabs.items():
            inks = ("ground on accent", "bold ground on accent") if name == current else ("faint", "dim")
            line += [
                Span(f" {key} ", inks[0], f"tab({name!r})"),
                Span(f"{name.title()} ", inks[1], f"tab({name!r})"),
            ]
        if len(bot) > (room := width - width_of(line) - 3):
            bot = "…" + bot[len(bot) - room + 1 :]  # the end of a path says the most
        about = [[Span(bot, "text", "start")], [Span(mission, "dim", "start")], [Span(rules, "dim")]]
        return [spread(line, as_many_as_fit(about, room, " · "), width - 1)]


class KeysBar(Bar):
    """The keys that matter most at this moment, as far as they fit."""

    def draw(self, hints: tuple[Hint, ...], always: tuple[Hint, ...]) -> list[Line]:
        width, right = self.size.width - 2, as_many_as_fit(map(_hint, always), self.size.width)
        left = as_many_as_fit(map(_hint, hints), width - width_of(right) - 2)
        return [padded([Span(" "), *spread(left, right, width)], self.size.width)]


def _hint(hint: Hint) -> Line:
    key, does, action = hint
    return [Span(key, "bold accent", action), Span(f" {does}", "dim", action)]
