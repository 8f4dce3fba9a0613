"""The health of both sides."""

import math

from gladiator_engine.fights.frames import Figure, Frame
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing import faces, glyphs
from gladiator_tui.monitor.drawing.text import (
    Line,
    Span,
    as_many_as_fit,
    fit,
    flowed,
    gauge,
    padded,
    spread,
    words,
)
from gladiator_tui.monitor.panels.base import Panel

_OWN = Span("@ ", "bold ground on you")
_LEVELS = "×▁▂▃▄▅▆▇█"


class HealthPanel(Panel):
    NAME = "health"
    ABOUT = "Health of both sides; what the bot holds, what ails whom, kills and the fight's clock."

    def follow(self, snapshot: RunSnapshot) -> None:
        other, versus = snapshot.other_side, snapshot.setup.versus
        own = other.name if other and snapshot.side else "you"
        rival = (snapshot.policy_name or "your bot") if snapshot.side else versus[0] if versus else "player"
        self.show(snapshot.frame, (own, rival if len(snapshot.stage.others) == 1 else "player"))

    def draw(self, frame: Frame | None, names: tuple[str, str] = ("you", "player")) -> list[Line]:
        """The names are of the player whose frame it is, and of a hostile one."""
        self.label("health")
        if not frame:
            return []
        width, height = self.size
        if len(frame.mobs) > 1 or height < 4 or width < 48:
            return self._list(frame, names, width, height)
        mine, gap = faces.face_of("player", frame.player.life <= 0), Span("  ")
        theirs = faces.face_of("")
        for mob in frame.mobs:
            is_rival = mob.key == "player" and "ally" not in mob.marks
            theirs = faces.face_of("rival" if is_rival else mob.key, mob.life <= 0)
        inner = width - 2 * (faces.SIZE + 2)
        rows = zip(mine, self._list(frame, names, inner, len(mine)), theirs, strict=True)
        return [[*left, gap, *padded(middle, inner), gap, *right] for left, middle, right in rows]

    def _list(self, frame: Frame, names: tuple[str, str], width: int, height: int) -> list[Line]:
        lines = [_row(frame.player, names[0], _OWN, width)]
        if len(frame.mobs) < height:
            lines += [_row(mob, _name_of(mob, names[1]), glyphs.token_of(mob), width) for mob in frame.mobs]
        else:
            lines += _crowd(frame.mobs, width, height - 1)
        if len(lines) < height:
            clock = [Span(f"{frame.tick // TICKS_PER_SECOND} s", "dim")]
            notes = as_many_as_fit(_notes(frame), width - len(clock[0].text) - 2, " · ")
            lines += [*[[]] * (height - len(lines) - 1), spread(notes, clock, width)]
        return lines


def _name_of(mob: Figure, rival: str) -> str:
    return "ally" if "ally" in mob.marks else rival if mob.key == "player" else words(mob.key)


def _row(figure: Figure, name: str, token: Span, width: int) -> Line:
    name = fit(name, 13 if width >= 40 else 11)
    share = figure.life / figure.full_life
    ink = (
        "bad" if share <= 0.3 else "you" if token is _OWN else "teal" if "ally" in figure.marks else "accent"
    )
    life = Span(f" {math.ceil(figure.life):>2}", "bold" if figure.life > 0 else "dim")
    return [token, Span(f" {name} "), *gauge(share, width - len(name) - len(life.text) - 4, ink), life]


def _crowd(mobs: tuple[Figure, ...], width: int, rows: int) -> list[Line]:
    """A short bar each; failing that, one character each; failing that, one bar for all."""
    cell = (width + 1) // math.ceil(len(mobs) / max(1, rows))
    if cell >= 7:
        bars = (gauge(mob.life / mob.full_life, cell - 4, "accent") for mob in mobs)
        pieces = ([glyphs.token_of(mob), Span(" "), *bar] for mob, bar in zip(mobs, bars, strict=True))
        return flowed(pieces, width, " ")
    if cell >= 4:
        levels = (Span(_LEVELS[math.ceil(8 * mob.life / mob.full_life)], "accent") for mob in mobs)
        pieces = ([glyphs.token_of(mob), level] for mob, level in zip(mobs, levels, strict=True))
        return flowed(pieces, width, " ")
    kind = "others" if any(mob.key == "player" for mob in mobs) else "mobs"
    life, full_life = sum(mob.life for mob in mobs), sum(mob.full_life for mob in mobs)
    crowd = Figure(
        f"{sum(mob.life > 0 for mob in mobs)} {kind}",
        0,
        0,
        0,
        life,
        full_life,
    )
    return [_row(crowd, crowd.key, glyphs.GROUP, width)]


def _notes(frame: Frame) -> list[Line]:
    notes = [[Span("empty hand" if frame.held == "air" else words(frame.held), "dim")]]
    if frame.kills:
        notes.append([Span(f"{frame.kills} kill{'s' * (frame.kills > 1)}", "good")])
    target = frame.player if frame.target is None else frame.mobs[frame.target]
    for figure in dict.fromkeys((frame.player, target)):
        whose = "" if figure is frame.player else f"{glyphs.token_of(figure).text} "
        if figure.fuse:
            notes.append([Span(f"{whose}fuse {figure.fuse:.0%}", "bad")])
        notes += [[Span(whose + words(mark), glyphs.MARKS.get(mark, Span("")).ink)] for mark in figure.marks]
    return [*notes, [Span(f"food {frame.food}", "dim")]]
