"""Draws a frame's fighters, projectiles and fires over the ground of a room."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from gladiator_engine.compiled.angles import exact_yaw_towards
from gladiator_engine.fights.built import stage_in
from gladiator_engine.fights.frames import Figure, Frame, ProjectileFigure
from gladiator_engine.game.species import SPECIES
from gladiator_engine.game.stage import Stage
from gladiator_tui.monitor.drawing import glyphs
from gladiator_tui.monitor.drawing.room import Cell, View, room_of
from gladiator_tui.monitor.drawing.text import Line, Span
from gladiator_tui.monitor.drawing.traces import Traces

BRAILLE = 0x2800
DOT_BITS = ((1, 8), (2, 16), (4, 32), (64, 128))  # by a dot's row and column within its character
_WIDTHS = {species.key: species.width for species in SPECIES}
_PLAYER_WIDTH = 0.6
_REACH = 3.0  # blocks, of a sword
_ARC = 30  # degrees to each side
_BLAST = 3.0
_ROOMY = 2.5  # pixels a block, from which the reach is drawn
_NUDGES = ((0, 0), (1, 0), (0, 1), (2, 0), (-1, 0), (0, -1), (-2, 0), (2, 1), (-2, 1), (2, -1), (-2, -1))


class MapScene:
    def __init__(self, view: View) -> None:
        self.view = view
        self._ground = view.ground()
        self._bare = [_line(row) for row in self._ground]
        self._drawn: defaultdict[int, dict[int, Cell]] = defaultdict(dict)  # by row and column
        self._taken: set[tuple[int, int]] = set()

    def lines(self, frame: Frame | None, traces: Traces) -> list[Line]:
        self._drawn.clear()
        self._taken.clear()
        if frame:
            self._draw(frame, traces)
        else:
            start = self.view.room.stage.start
            self._put_token(start.x, start.z, _player_token(start.yaw))
        lines = list(self._bare)
        for row, cells in self._drawn.items():
            lines[row] = _line(cells.get(column, cell) for column, cell in enumerate(self._ground[row]))
        return lines

    def _draw(self, frame: Frame, traces: Traces) -> None:
        player, living = frame.player, [mob for mob in frame.mobs if mob.life > 0]
        for x, z in traces.path:
            self._dot(x, z, "you/45")
        self._draw_reach(frame)
        for x, z in frame.fires:
            self._put(*self.view.place(x + 0.5, z + 0.5), glyphs.FIRE)
        for mob in frame.mobs:
            self._draw_beneath(mob)
        for projectile in frame.projectiles:
            self._draw_projectile(projectile)

        tokens = [_player_token(frame.yaw), *map(_mob_token, living)]
        placed = []
        for figure, token in zip((player, *living), tokens, strict=True):
            if figure is player and (figure.life <= 0 or traces.just_hurt(figure)):
                token = Span(token.text if figure.life > 0 else "@×", "bold ground on bad")
            elif traces.just_hurt(figure) or (figure.fuse and frame.tick // 3 % 2):
                token = Span(token.text, "bold ground on text")
            placed.append((figure, token, self._put_token(figure.x, figure.z, token, away_from=player)))
        for figure, token, (column, row) in reversed(placed):
            self._draw_body(column, row, self._rim(figure), token.ink.partition(" on ")[2])
        for figure, _, (column, row) in placed:
            rim = self._rim(figure)
            badges = [glyphs.MARKS[mark] for mark in figure.marks if mark in glyphs.MARKS]
            if figure.fuse:
                badges.insert(0, Span(str(max(1, math.ceil(3 * (1 - figure.fuse)))), "bold bad"))
            side = 2 + rim if (column + 2 + rim, row) not in self._taken else -len(badges) - rim
            for offset, badge in enumerate(badges):
                self._put(column + side + offset, row, badge)
        for hit in traces.hits:
            left, top = self.view.place(hit.x, hit.z)
            ink = "bold bad" if hit.on_player else "bold good"
            row = int(top) - 1 - (self.view.scale >= _ROOMY) - (frame.tick - hit.tick) // 7
            while any((int(left) + across, row) in self._taken for across in (-1, 0, 1)):
                row -= 1
            self._put(left - 1, row, Span(f"−{math.ceil(hit.amount)}", ink))

    def _rim(self, figure: Figure) -> int:
        """The pixels by which it is wider than its two letters, on each side."""
        width = _WIDTHS.get(figure.key, _PLAYER_WIDTH) / (1 + ("baby" in figure.marks))
        return max(0, round(width * self.view.scale / 2) - 1)

    def _draw_body(self, column: int, row: int, rim: int, colour: str) -> None:
        for down in range(-((rim + 1) // 2), (rim + 1) // 2 + 1):
            block = "█" if 2 * abs(down) <= rim else "▄" if down < 0 else "▀"
            self._put(column - rim, row + down, Span(block * (2 + 2 * rim), colour))

    def _draw_reach(self, frame: Frame) -> None:
        """The way that the bot faces and, with a blade or a fist, how far it can hit."""
        x, z, facing = frame.player.x, frame.player.z, math.radians(frame.yaw + 90)
        self._streak(x, z, _REACH * math.cos(facing), _REACH * math.sin(facing), "accent/70")
        swinging = frame.player.swing > 0
        if frame.held == "bow" or not (swinging or self.view.scale >= _ROOMY):
            return
        steps = math.ceil(_REACH * self.view.scale * 1.5)
        for radius in (_REACH - 0.6, _REACH - 0.3, _REACH) if swinging else (_REACH,):
            for step in range(-steps, steps + 1):
                angle = facing + math.radians(_ARC) * step / steps
                ink = "bold text" if swinging else "accent/50"
                self._dot(x + radius * math.cos(angle), z + radius * math.sin(angle), ink)

    def _draw_beneath(self, mob: Figure) -> None:
        if mob.life <= 0:
            self._put(*self.view.place(mob.x, mob.z), glyphs.CORPSE)
            return
        if mob.fuse:
            self._ring(mob, _BLAST * mob.fuse, "bad")

    def _draw_projectile(self, projectile: ProjectileFigure) -> None:
        glyph = glyphs.PROJECTILES.get(projectile.key, Span("•"))
        if projectile.key == "arrow":
            eighth = round(exact_yaw_towards(projectile.vx, projectile.vz) / 45)
            glyph = glyph._replace(text=glyphs.SHAFTS[eighth % 4])
        tail = -1.5 / max(1.0, math.hypot(projectile.vx, projectile.vz) / 3)
        ink = f"{glyph.ink.split()[-1]}/50"
        self._streak(projectile.x, projectile.z, projectile.vx * tail, projectile.vz * tail, ink)
        self._put(*self.view.place(projectile.x, projectile.z), glyph)

    def _put_token(self, x: float, z: float, token: Span, away_from: Figure | None = None) -> tuple[int, int]:
        """As near to its place as there is room, so that no fighter hides another."""
        view, (left, top) = self.view, self.view.place(x, z)
        east, south = (
            (-1 if away_from and x < away_from.x else 1),
            (-1 if away_from and z < away_from.z else 1),
        )
        for across, down in _NUDGES:
            column = max(0, min(view.columns - 2, round(left - 1) + across * east))
            row = max(0, min(view.rows - 1, int(top) + down * south))
            if not (cells := {(column, row), (column + 1, row)}) & self._taken:
                break
        self._put(column, row, token)
        self._taken |= cells
        return column, row

    def _put(self, left: float, top: float, span: Span) -> None:
        row, (ink, _, behind) = math.floor(top), span.ink.partition(" on ")
        for column, character in enumerate(span.text, math.floor(left)):
            if 0 <= row < self.view.rows and 0 <= column < self.view.columns:
                if (column, row) not in self._taken:
                    self._drawn[row][column] = (character, ink, behind or self._ground[row][column][2])

    def _dot(self, x: float, z: float, ink: str) -> None:
        left, top = self.view.place(x, z)
        if 0 <= top < self.view.rows and 0 <= left < self.view.columns:
            row, column = int(top), int(left)
            glyph, _, behind = self._drawn[row].get(column) or self._ground[row][column]
            if (dots := 0 if glyph in " ·" else ord(glyph) - BRAILLE) in range(256):
                dots |= DOT_BITS[int(top % 1 * 4)][int(left % 1 * 2)]
                self._drawn[row][column] = (chr(BRAILLE + dots), ink, behind)

    def _streak(self, x: float, z: float, east: float, south: float, ink: str) -> None:
        steps = max(1, int(math.hypot(east, south) * self.view.scale * 1.5))
        for step in range(steps + 1):
            self._dot(x + east * step / steps, z + south * step / steps, ink)

    def _ring(self, centre: Figure, radius: float, ink: str) -> None:
        steps = 8 + int(8 * radius * self.view.scale)
        for angle in (math.tau * step / steps for step in range(steps)):
            self._dot(centre.x + radius * math.cos(angle), centre.z + radius * math.sin(angle), ink)


def _player_token(yaw: float) -> Span:
    return Span("@" + glyphs.COMPASS[round(yaw / 45) % 8], "bold ground on you")


def _mob_token(mob: Figure) -> Span:
    token = glyphs.token_of(mob)
    if mob.key == "player" and mob.yaw is not None:
        return token._replace(text=token.text[0] + glyphs.COMPASS[round(mob.yaw / 45) % 8])
    return token._replace(text=token.text.lower()) if "baby" in mob.marks else token


def _line(cells: Iterable[Cell]) -> Line:
    runs = groupby(cells, lambda cell: cell[1:])
    return [Span("".join([cell[0] for cell in run]), f"{ink} on {behind}") for (ink, behind), run in runs]


def arena_text(stage: Stage, frame: Frame | None, columns: int, rows: int) -> str:
    """The arena without colour."""
    stage, centre = stage_in(stage, frame), frame.player if frame else stage.start
    lines = MapScene(room_of(stage).view(centre.x, centre.z, columns, rows)).lines(frame, Traces())
    return "\n".join("".join(span.text for span in line).rstrip() for line in lines)
