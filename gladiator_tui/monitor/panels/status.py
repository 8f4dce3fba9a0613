"""What the run is doing, in one line."""

import math
import time

from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.live.pacing import FASTEST_TO_FOLLOW
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import (
    Line,
    Span,
    ago,
    as_many_as_fit,
    count,
    gauge,
    significant,
    spread,
    width_of,
)
from gladiator_tui.monitor.panels.bars import Bar


class StatusBar(Bar):
    NAME = "status"
    ABOUT = "ε is the chance of exploring. From 16× up the arena holds a demo: an unlogged greedy fight."

    def follow(self, snapshot: RunSnapshot) -> None:
        saved = "" if snapshot.saved_at is None else f"saved {ago(time.monotonic() - snapshot.saved_at)}"
        self.show(_mode(snapshot), tuple(_facts(snapshot)), saved)

    def draw(self, mode: tuple[str, str], facts: tuple[Line, ...], saved: str) -> list[Line]:
        width, line = (
            self.size.width - 1,
            [Span(f" {mode[0]} ", f"bold ground on {mode[1]}", "pause"), Span(" ")],
        )
        line += as_many_as_fit(facts, width - width_of(line), " · ")
        return [spread(line, [Span(saved, "dim", "save")], width)]


def _mode(snapshot: RunSnapshot) -> tuple[str, str]:
    if snapshot.position:
        return "REPLAY", "teal"
    if snapshot.phase == "compiling":
        return "COMPILING" if snapshot.compiled else "LOADING", "dim"
    if snapshot.paused:
        return "PAUSED" if snapshot.phase == "paused" else "PAUSING", "text"
    if snapshot.greedy:
        return "GREEDY", "chance"
    if snapshot.phase == "done":
        return "DONE", "you"
    return snapshot.role.upper(), "good" if snapshot.role == "training" else "you"


def _facts(snapshot: RunSnapshot) -> list[Line]:
    if position := snapshot.position:
        facts = [[Span("paused" if position.paused else "playing")], _speed(position.speed)]
        if snapshot.frame and snapshot.frame.decision:
            facts.append([Span("decision ", "dim"), Span(str(snapshot.frame.decision.number))])
        goes_on = snapshot.role not in ("replaying", "playing") and snapshot.phase == "running"
        return [*facts, *[[Span("the run goes on", "dim")]] * goes_on]
    if snapshot.phase == "compiling" and snapshot.compiled:
        share = [*gauge(snapshot.compiled, 24, "accent"), Span(f" {snapshot.compiled:.0%}")]
        return [share, [Span("only the first launch does this", "dim")]]

    under_way = snapshot.phase != "done" and snapshot.role != "following"
    facts = [
        [Span("fight ", "dim"), Span(f"{snapshot.fights_done + under_way:,}", "bold")],
        *[[Span("ε ", "dim"), Span(_epsilon(snapshot.epsilon), "bold", "tune")]] * snapshot.has_epsilon,
    ]
    if snapshot.role == "following":
        return [*facts, [Span(snapshot.status or "read-only", "dim")], _speed(snapshot.speed)]
    if snapshot.role == "training" and snapshot.policy.bot.learner.temperature:
        facts.append([Span("softmax", "bold", "tune")])
    facts.append(_speed(snapshot.speed))
    if snapshot.broken_off:
        facts.append([Span(f"{snapshot.broken_off:,} broken off", "bold bad")])
    if snapshot.greedy and snapshot.speed > FASTEST_TO_FOLLOW and not snapshot.in_minecraft:
        facts.append([Span("demo at 1×", "dim")])
    if snapshot.status and snapshot.phase == "running":
        facts.append([Span(snapshot.status.lower(), "italic")])
    elif snapshot.in_minecraft and snapshot.phase == "running":
        facts.append([Span("changes wait for the fight's end" if snapshot.paused else "in Minecraft", "dim")])
    elif snapshot.phase == "running" and not snapshot.greedy:
        if snapshot.speed <= 1:
            facts.append([Span("]", "bold accent", "faster"), Span(" goes faster", "dim", "faster")])
        elif snapshot.speed == math.inf and snapshot.ticks_per_second:
            facts.append([Span(f"{count(snapshot.ticks_per_second / TICKS_PER_SECOND)}× real time", "dim")])
    return facts


def _speed(speed: float) -> Line:
    if speed == math.inf:
        return [Span("flat out", "bold", "slower")]
    return [Span("speed ", "dim", "faster"), Span("¼×" if speed == 0.25 else f"{speed:g}×", "bold", "faster")]


def _epsilon(value: float) -> str:
    return f"{value:.2f}" if value == 0 or value >= 0.01 else significant(value, 2)
