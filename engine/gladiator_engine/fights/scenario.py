"""What a series of fights is played under: the stage, the rules and the opponents."""

from dataclasses import dataclass

from gladiator_engine.fights.variety import Variety, most_of
from gladiator_engine.game.spawners import working_spawners
from gladiator_engine.game.species import MOB_KEYS
from gladiator_engine.game.stage import Box, Placement, Stage

MAX_LINEUPS = 64
MAX_PLACES = 8
MAX_ZONES = 512


@dataclass(frozen=True)
class Opponent:
    kind: int
    places: tuple[Placement, ...]  # one is drawn each time that it appears; at most MAX_PLACES


Lineup = tuple[Opponent, ...]  # the mobs of one fight, at most MAX_MOBS


@dataclass(frozen=True)
class Zone:
    """A fight ends, as a timeout, when the player's feet are within `radius` of the box."""

    box: Box
    radius: float = 0.0


@dataclass(frozen=True)
class Scenario:
    stage: Stage
    rules: str
    lineups: tuple[Lineup, ...]  # taken in turn, a fight each; at most MAX_LINEUPS
    time_limit: int  # ticks
    respawn: bool = False  # when a corpse has gone, another of its kind is summoned
    keep_away: float = 0.0  # a place this near the player on both axes is avoided, if there is another
    armed: bool = False
    jitter: bool = False
    zones: tuple[Zone, ...] = ()  # at most MAX_ZONES
    bystanders: tuple[Opponent, ...] = ()  # those that the mission draws, each with its one place
    bystander_kinds: frozenset[int] = frozenset()  # except in a fight whose lineup has that kind
    guard: bool = False  # the death of a bystander counts as the player's
    variety: Variety | None = None  # each fight is drawn from it, and `lineups` holds the largest
    # With several players
    other_zones: tuple[tuple[Zone, ...], ...] = ()  # for each after the first
    starts: tuple[tuple[Placement, ...], ...] = ()  # one is drawn for each fight: a place for each player
    scatter: float = 0.0  # the most by which each of those is then moved, along x and along z

    @property
    def teams(self) -> tuple[int, ...]:
        """Each player's, as the role of its first member."""
        names = [player.team for player in self.stage.players]
        return tuple(role if name is None else names.index(name) for role, name in enumerate(names))

    @property
    def against_players(self) -> bool:
        return any(self.teams)

    @property
    def keys(self) -> list[str]:
        """The names that results are filed under, one for each lineup."""
        players = ["player"] if self.against_players else []
        kinds = {spawner.kind for spawner in working_spawners(self.stage, self.rules)} - self.bystander_kinds
        spawned = "+".join(sorted(MOB_KEYS[kind] for kind in kinds))
        return ["+".join(filter(None, [*players, lineup_key(lineup) or spawned])) for lineup in self.lineups]

    @property
    def armed_lineups(self) -> list[Lineup]:
        """Those that may come armed."""
        if self.variety is None:
            return list(self.lineups) * self.armed
        return [
            lineup
            for lineup, fight in zip(self.lineups, self.variety.fights, strict=True)
            if most_of(fight.armed)
        ]

    @property
    def endless(self) -> bool:
        """Whether the mobs never run out, as they are replaced or come only from spawners."""
        return self.respawn or not (self.against_players or any(self.lineups))

    @property
    def has_wild_mobs(self) -> bool:
        """Whether any may spawn by themselves."""
        return self.stage.spawning or bool(working_spawners(self.stage, self.rules))


def lineup_key(lineup: Lineup) -> str:
    """Such as `zombie` or `skeleton+zombie`."""
    return "+".join(sorted({MOB_KEYS[opponent.kind] for opponent in lineup}))
