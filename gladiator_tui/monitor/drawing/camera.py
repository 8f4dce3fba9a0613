"""From where the arena is seen, and which part of the room the map shows."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from gladiator_engine.fights.frames import Figure, Frame
from gladiator_tui.monitor.drawing.room import RoomMap, View

VIEWS = ("map", "first person", "from behind")
ZOOMS = ("following", "close up", "whole room")
_CLOSE_UP = 7  # blocks across
_FOLLOWING = (11, 16, 24)  # blocks across; the least that holds every fighter is taken
_EDGE = 1.0  # blocks; the map moves when a fighter comes this near to its edge
_ROOM_TO_MOVE = 3.0  # blocks round the fighters when it has moved, so that it seldom has to


class Viewpoint(Struct, frozen=True):
    view: str = VIEWS[0]
    zoom: str = ZOOMS[0]
    compiled: float = 0.0  # the share of the code that draws the other views; until 1, the map is shown

    def next_view(self) -> Self:
        return replace(self, view=VIEWS[(VIEWS.index(self.view) + 1) % len(VIEWS)])

    def next_zoom(self) -> Self:
        """From another view, it first goes back to the map."""
        step = self.view == "map"
        return replace(self, view="map", zoom=ZOOMS[(ZOOMS.index(self.zoom) + step) % len(ZOOMS)])


def map_view(
    room: RoomMap, frame: Frame | None, zoom: str, now: View | None, columns: int, rows: int
) -> View:
    """`now` is kept for as long as it serves, so that the map stands still."""
    centre = frame.player if frame else room.stage.start
    whole = room.view(centre.x, centre.z, columns, rows)
    if not frame or zoom == "whole room":
        return whole
    fighters = [frame.player, *(mob for mob in frame.mobs if zoom == "following")]
    fighters = [one for one in fighters if one.life > 0 or len(fighters) <= 2 or one is frame.player]
    xs, zs = [one.x for one in fighters], [one.z for one in fighters]
    x, z = (min(xs) + max(xs)) / 2, (min(zs) + max(zs)) / 2
    scales = (
        min(columns, 2 * rows) / blocks for blocks in (_FOLLOWING if zoom == "following" else [_CLOSE_UP])
    )
    views = (
        View(room, x - columns / 2 / scale, z - rows / scale, scale, columns, rows)
        for scale in scales
        if scale > whole.scale
    )
    best = next((view for view in views if _holds(view, fighters, _ROOM_TO_MOVE)), whole)
    if now and (now.room, now.columns, now.rows) == (room, columns, rows):
        if now.scale >= best.scale and now.scale > whole.scale and _holds(now, fighters, _EDGE):
            return now
    return best if best is whole else best.within_room()


def _holds(view: View, fighters: list[Figure], margin: float) -> bool:
    width, depth = view.columns / view.scale, 2 * view.rows / view.scale
    return all(
        margin <= one.x - view.left <= width - margin and margin <= one.z - view.top <= depth - margin
        for one in fighters
    )
