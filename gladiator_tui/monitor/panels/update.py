"""What the learner changed on arriving at this decision, with its numbers."""

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import Bot, Learner
from gladiator_engine.fights.frames import Decision, Update
from gladiator_engine.live.decisions import Decisions
from gladiator_engine.live.maps import bins_of
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.live.targets import Target, target_of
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

    def __init__(self) -> None:
        super().__init__()
        self._decided: tuple[Decision | None, Bot] | None = None

    def follow(self, snapshot: RunSnapshot) -> None:
        if not snapshot.has_updates:
            return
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
        decision = snapshot.decisions[0] if snapshot.decisions else None
        if not (decision and self._decided and decision is self._decided[0]):
            self._decided = decision, policy.bot  # a later change of settings did not make this update
        self.show(policy, self._decided[1], snapshot.decisions, why_not)

    def draw(self, policy: Policy, bot: Bot, decisions: Decisions, why_not: str) -> list[Line]:
        (width, height), learner = self.size, bot.learner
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
        updates = [choice.update for choice in decisions[0].choices] if decisions else []
        if not any(updates):
            waiting = f"A value is updated {_decisions(learner.n)} after its action, or when the fight ends."
            return [*rule, [], *paragraph(f"None yet in this fight. {waiting}", width, "italic dim")]
        lines = rule if height >= 3 * len(tables) + 2 else []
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
                    [Span(fit(f"  in {state}", width), "dim")] if room >= 4 and state else [],
                    _spelled_out(target, bot)
                    if room >= 3 and (target := target_of(bot, index, decisions))
                    else [],
                    _sum(update),
                    _number_line(update, width) if room >= 6 else [],
                ]
                lines += [*[[]] * (room >= 5), *filter(None, parts)]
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


def _spelled_out(target: Target, bot: Bot) -> Line:
    rest = number(target.value)
    if target.discount == 1:
        rest += " from values" * (bot.learner.trace_decay < 1)
    else:
        rest = f"{target.discount:.3g} × {rest}"
    return [
        Span("  shared target " if bot.learner.shared else "  target ", "dim"),
        Span(number(target.total), "bold you"),
        Span(f" = {number(target.rewards).removesuffix('.0')} + {rest}"),
    ]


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
