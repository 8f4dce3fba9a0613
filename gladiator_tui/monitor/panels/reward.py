"""What the last action earned, part by part."""

from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import Line, Span, bar, fit, notice, number, precise, words
from gladiator_tui.monitor.panels.base import Panel

Parts = tuple[tuple[str, float], ...]


class RewardPanel(Panel):
    NAME = "reward"
    ABOUT = "What the decision before this one earned: each part's weight, and what it came to."

    def follow(self, snapshot: RunSnapshot) -> None:
        frame = snapshot.frame
        earned = frame and (frame.last_reward or (frame.decision and frame.decision.reward))
        self.show(tuple(snapshot.policy.bot.reward.items()), tuple(earned.items()) if earned else ())

    def draw(self, weights: Parts, earned: Parts) -> list[Line]:
        (width, height), worths = self.size, dict(earned)
        self.label(self.NAME)
        if not weights:
            return notice("This bot is paid for nothing.", width, height)
        name_width = max(6, min(width - 16, max(len(name) for name, _ in weights)))
        bar_width = width - name_width - 16
        largest = max(abs(value) for _, value in (*weights, *earned)) or 1
        listed = sorted(weights, key=lambda part: not worths.get(part[0]))[: max(1, height - 2)]
        head = f"{'part':<{name_width}}{'weight':>7}{'earned':>{max(0, bar_width) + 9}}"
        lines = [[Span(head, "faint")]]
        for name, weight in (part for part in weights if part in listed):
            worth = worths.get(name, 0.0)
            line = [Span(fit(words(name), name_width), "text" if worth else "dim")]
            line.append(Span(_weight(weight).rjust(7) + "  ", "dim"))
            line.append(bar(abs(worth) / largest, max(0, bar_width), _ink(worth) + "/70"))
            lines.append([*line, Span((number(worth, signed=True) if worth else "·").rjust(7), _ink(worth))])
        total = sum(worths.values())
        if len(lines) < height - 1:
            lines.append([Span("─" * width, "line")])
        return [
            *lines,
            [Span("total", "bold"), Span(number(total, True).rjust(width - 5), f"bold {_ink(total)}")],
        ]


def _weight(weight: float) -> str:
    sign, text = "−" if weight < 0 else "+", precise(abs(weight), 6)
    return sign + (number(abs(weight)) if "≈" in text else text)


def _ink(worth: float) -> str:
    return "good" if worth > 0 else "bad" if worth < 0 else "faint"
