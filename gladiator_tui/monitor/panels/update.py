"""What the learner changed on arriving at this decision, with its numbers."""

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import Learner
from gladiator_engine.fights.frames import Decision, Update
from gladiator_engine.live.maps import bins_of
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import (
    Line,
    Span,
    fit,
    notice,
    number,
    paragraph,
    precise,
    spread,
    words,
)
from gladiator_tui.monitor.panels.base import Panel

_WORTH_HERE = {"q-learning": "best Q", "sarsa": "chosen Q", "expected-sarsa": "expected Q"}


class UpdatePanel(Panel):
    NAME = "update"
    ABOUT = (
        "The value of an earlier action moves a share α of the way to its target, which is what came of it."
    )

    def follow(self, snapshot: RunSnapshot) -> None:
        policy, why_not = snapshot.policy, ""
        if snapshot.role == "watching" or not policy.bot.learns:
            why_not = "This bot is not learning, so no value changes."
        elif snapshot.demo:
            why_not = "Nothing is learned from a demo."
            if snapshot.role == "training":
                why_not += (
                    " Press g to go back to the run."
                    if snapshot.greedy
                    else " Slow down with [ to see the run's own updates."
                )
        self.show(policy, policy.bot.learner, snapshot.frame and snapshot.frame.decision, why_not)

    def draw(self, policy: Policy, learner: Learner, decision: Decision | None, why_not: str) -> list[Line]:
        width, height = self.size
        self.label(
            self.NAME, f"{learner.rule} · γ {precise(learner.gamma, 10)} · n {learner.n}" * policy.bot.learns
        )
        if why_not:
            return notice(why_not, width, height)
        tables = policy.layout.tables
        rule = [
            [
                Span("new", "accent"),
                Span(" = old + α (", "dim"),
                Span("target", "you"),
                Span(" − old)", "dim"),
            ]
        ]
        rule += [[Span("target", "you"), Span(f" = {_target_of(learner)}", "dim")]]
        updates = [choice.update for choice in decision.choices] if decision else []
        if not any(updates):
            waiting = f"A value is updated {_decisions(learner.n)} after its action, or when the fight ends."
            return [*rule, [], *paragraph(f"None yet in this fight. {waiting}", width, "italic dim")]
        lines = rule if height >= 2 * len(tables) + 2 else []
        room = (height - len(lines)) // len(tables)
        for index, update in enumerate(updates):
            if update:
                table = tables[index]
                bins = bins_of(policy, index, update.state).items()
                state = " · ".join(words(policy.layout.features[feature].labels[at]) for feature, at in bins)
                action = [
                    Span(f"{words(table.name)}: ", "dim"),
                    Span(words(table.actions[update.action]), "bold"),
                ]
                parts = [
                    spread(action, [Span(f"{_decisions(update.steps_back)} ago", "dim")], width),
                    [Span(fit(f"  in {state}", width), "dim")] if room >= 3 and state else [],
                    _sum(update),
                    _number_line(update, width) if room >= 5 else [],
                ]
                lines += [*[[]] * (room >= 4), *filter(None, parts)]
        return lines


def _target_of(learner: Learner) -> str:
    rewards = "reward" if learner.n == 1 else f"{learner.n} rewards"
    discount = "γ" + str(learner.n).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")) * (learner.n > 1)
    target = f"{rewards} + {discount} × {_WORTH_HERE[learner.rule]} here"
    if learner.trace_decay < 1:
        target = f"λ-mean of 1 to {learner.n} steps"
    return target + ", shared" * learner.shared


def _decisions(count: int) -> str:
    return f"{count} decision{'s' * (count != 1)}"


def _sum(update: Update) -> Line:
    """α may decay or be boosted, so the one that was used is worked out from its effect."""
    error = update.target - update.old
    alpha = f"{(update.new - update.old) / error:.2g}" if abs(error) > 1e-4 * max(1, abs(update.old)) else "α"
    old = number(update.old)
    return [
        Span(f"  {old} + {alpha} × ("),
        Span(number(update.target), "bold you"),
        Span(f" {'+' if old.startswith('−') else '−'} {old.lstrip('−')}) = "),
        Span(number(update.new), "bold accent"),
        Span(" ▲", "good") if update.new > update.old else Span(" ▼" * (update.new < update.old), "bad"),
    ]


def _number_line(update: Update, width: int) -> Line:
    error, length = update.target - update.old, max(2, min(40, width - 16))
    moved = round(min(1, max(0, (update.new - update.old) / error)) * (length - 1)) if error else 0
    ahead = Span("─" * (length - 1 - moved), "line")
    return [Span("  old ", "dim"), Span("━" * moved + "●", "accent"), ahead, Span(" target", "you")]
