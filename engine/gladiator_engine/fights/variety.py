"""How a mission's fights may vary: what its `[vary]` table comes to."""

from dataclasses import dataclass

MAX_OPTIONS = 16

# One of the ranges is drawn, and then a whole number within it, its ends included. Empty if nothing varies.
Choice = tuple[tuple[int, int], ...]
Rectangle = tuple[int, int, int, int]  # of cells: x0, z0, and the x1 and z1 just beyond it


@dataclass(frozen=True)
class FightVariety:
    """For one of the fights that are taken in turn."""

    kinds: tuple[int, ...]
    count: Choice  # of each kind
    total: Choice  # in place of `count`
    armed: Choice
    distance: Choice
    size: Choice
    pillars: Choice
    pillar_width: Choice
    walls: Choice
    wall_length: Choice
    wall_height: Choice
    lava: Choice
    lava_width: Choice
    sword: Choice  # an item
    bow: Choice
    arrows: Choice
    armour: Choice  # a helmet, which the rest of its set goes before in `ITEMS`
    armour_pieces: Choice

    @property
    def changes_blocks(self) -> bool:
        return bool(self.size) or any(map(most_of, (self.pillars, self.walls, self.lava)))


@dataclass(frozen=True)
class Variety:
    fights: tuple[FightVariety, ...]  # one for each lineup
    area: Rectangle  # the mission's own room
    floor: int  # the level of the feet
    roof: int
    kept: tuple[Rectangle, ...]  # where the mission has put something, which stays clear
    start: bool  # whether the players' places are drawn
    wall_block: int  # indexes of the palette
    lava_block: int


def least_of(choice: Choice) -> int:
    return min((low for low, _ in choice), default=0)


def most_of(choice: Choice) -> int:
    return max((high for _, high in choice), default=0)
