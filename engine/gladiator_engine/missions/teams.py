"""What the TOML file beside a mission says of its players: their teams, and where they start."""

from dataclasses import replace
from itertools import chain, product

from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.rules import PLAYER_HEIGHT, PLAYER_WIDTH
from gladiator_engine.game.stage import Placement, Stage
from gladiator_engine.missions.opponents import Opponents
from gladiator_engine.missions.places import body, in_blocks

Starts = tuple[tuple[Placement, ...], ...]


def with_teams(stage: Stage, opponents: Opponents, has_mobs: bool) -> Stage:
    """Unless the file names teams, the players are together if there are mobs, and else each on its own."""
    count, given = len(stage.players), [str(team).strip().casefold() for team in opponents.teams]
    if given and len(given) != count:
        raise GladiatorError(f"teams needs one entry for each agent, and the mission has {count}.")
    usual: list[str | None] = ["players" if has_mobs and stage.others else None] * count
    teams = zip(stage.players, given or usual, strict=True)
    return replace(
        stage,
        players=tuple(replace(player, team=team) for player, team in teams),
        plain_hurt_timer=opponents.plain_hurt_timer,
        plain_armour=opponents.plain_armour,
    )


def starts_of(stage: Stage, opponents: Opponents) -> Starts:
    """The ways to place the players. Teams that are alike draw for each other's places."""
    players = stage.players
    teams: dict[object, list[int]] = {}
    for role, player in enumerate(players):
        teams.setdefault(role if player.team is None else player.team, []).append(role)
    sides = list(teams.values())
    kits = [[players[role].inventory for role in side] for side in sides]
    swaps = all(kit == kits[0] for kit in kits) if opponents.swap_places is None else opponents.swap_places
    if opponents.swap_places and (len(sides) < 2 or len(set(map(len, sides))) > 1):
        raise GladiatorError("swap_places needs two or more teams of the same size.")
    if not (opponents.scatter or (swaps and len(sides) > 1)):
        return ()
    _check_scatter(stage, opponents.scatter)
    starts = []
    for turn in range(len(sides) if swaps else 1):
        place_of = dict(zip(chain(*sides), chain(*sides[turn:], *sides[:turn]), strict=True))
        starts.append(tuple(players[place_of[role]].start for role in range(len(players))))
    return tuple(starts)


def _check_scatter(stage: Stage, scatter: float) -> None:
    offsets = [step / 2 for step in range(-int(2 * scatter), int(2 * scatter) + 1)]
    for at in (player.start for player in stage.players if scatter):
        feet = (replace(at, x=at.x + dx, y=at.y - 1, z=at.z + dz) for dx, dz in product(offsets, repeat=2))
        clear = not in_blocks(stage.landscape, body(at, PLAYER_WIDTH + 2 * scatter, PLAYER_HEIGHT))
        if not (clear and all(in_blocks(stage.landscape, body(one, 0.1, 1)) for one in feet)):
            raise GladiatorError(
                f"scatter = {scatter:g} needs that much level floor round ({at.x:g}, {at.y:g}, {at.z:g})."
            )
