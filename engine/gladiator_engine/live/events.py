"""What has happened in the fight on the screen, worked out from its frames."""

from collections.abc import Iterator
from typing import NamedTuple

from gladiator_engine.fights.frames import Frame
from gladiator_engine.game.rules import EFFECTS
from gladiator_engine.live.decisions import Decisions

_KEPT = 2000  # events, and as many rewards


class FightEvent(NamedTuple):
    tick: int
    kind: str  # dealt, kill, taken, effect, or the fight's outcome
    what: str  # a mob's key, a cause of damage or an effect; it may be empty
    amount: float = 0.0  # of health


class FightEvents:
    def __init__(self) -> None:
        self.events: tuple[FightEvent, ...] = ()
        self.earned: tuple[tuple[int, float], ...] = ()  # each decision's number, and all reward up to it
        self._last: Frame | None = None

    def add(self, frame: Frame | None, decisions: Decisions) -> None:
        """A replay may go back, which takes the later events away."""
        last, self._last = self._last, frame
        if frame is last:
            return
        if not (frame and last and frame.fight == last.fight):
            self.events, self.earned = (), ()
        elif frame.tick < last.tick:
            made = decisions[0].number if decisions else 0
            self.events = tuple(event for event in self.events if event.tick <= frame.tick)
            self.earned = tuple(point for point in self.earned if point[0] <= made)
        elif frame.tick > last.tick and (new := tuple(_between(last, frame))):
            self.events = (*self.events, *new)[-_KEPT:]
        known, total = self.earned[-1] if self.earned else (0, 0.0)
        rewards = [(one.number, one.reward) for one in decisions if one.number > known][::-1]
        if frame and frame.last_reward and decisions and decisions[0].number >= known:
            rewards.append((decisions[0].number + 1, frame.last_reward))
        for number, parts in rewards:
            total += sum(parts.values())
            self.earned = (*self.earned[-_KEPT:], (number, total))


def _between(before: Frame, now: Frame) -> Iterator[FightEvent]:
    if len(before.mobs) == len(now.mobs):
        for was, mob in zip(before.mobs, now.mobs, strict=True):
            if mob.life < was.life:
                yield FightEvent(now.tick, "dealt" if mob.life > 0 else "kill", mob.key, was.life - mob.life)
    if now.player.life < before.player.life:
        yield FightEvent(now.tick, "taken", now.last_hurt_by or "", before.player.life - now.player.life)
    begun = (mark for mark in now.player.marks if mark not in before.player.marks)
    yield from (FightEvent(now.tick, "effect", mark) for mark in begun if mark in (*EFFECTS, "burning"))
    if now.outcome and not before.outcome:
        yield FightEvent(now.tick, now.outcome, "")
