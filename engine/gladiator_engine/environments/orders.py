"""The options of `reset`: the opponents and the places of one fight."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.scenario import Opponent, Scenario
from gladiator_engine.game.rules import PLAYER_HEIGHT, PLAYER_WIDTH
from gladiator_engine.game.species import mob_kind, species_under
from gladiator_engine.game.stage import WORLD_HEIGHT, Placement
from gladiator_engine.missions.mission import WORLD_EDGE
from gladiator_engine.missions.places import body, falls_to_death, in_blocks


def with_places(scenario: Scenario, places: Any) -> Scenario:
    """Its only lineup, with each mob exactly at its place."""
    _refuse_if_varied(scenario, "places")
    lineup, species = scenario.lineups[0], species_under(scenario.rules)
    if isinstance(places, str | Mapping) or not hasattr(places, "__len__") or len(places) != len(lineup):
        raise GladiatorError(
            f"`places` needs a list with a place for each opponent, of which this fight has {len(lineup)}. "
            f"`mob` and `count` change that. It was given {places!r}."
        )
    placed = []
    for opponent, given in zip(lineup, places, strict=True):
        place, kind = _placement(given, "places", ("x", "y", "z", "yaw")), species[opponent.kind]
        _check_room(scenario, f"A {kind.key}", place, kind.width, kind.height, opponent.kind)
        placed.append(Opponent(opponent.kind, (place,)))
    return replace(scenario, lineups=(tuple(placed),))


def start_from(scenario: Scenario, given: Any) -> Placement:
    _refuse_if_varied(scenario, "start")
    place = _placement(given, "start", ("x", "y", "z", "yaw", "pitch"))
    as_sturdy = mob_kind("zombie")  # it has the player's width and health
    _check_room(scenario, "The player", place, PLAYER_WIDTH, PLAYER_HEIGHT, as_sturdy)
    return place


def _refuse_if_varied(scenario: Scenario, option: str) -> None:
    if scenario.variety:
        raise GladiatorError(f"`{option}` cannot be given in a mission with [vary], which draws the places.")


def _placement(given: Any, option: str, names: tuple[str, ...]) -> Placement:
    try:
        parts = given if isinstance(given, Mapping) else dict(zip(names[: len(given)], given, strict=True))
        place = Placement(**{name: float(value) for name, value in parts.items()})
        fits = not isinstance(given, str) and parts.keys() <= set(names)
    except (TypeError, ValueError):
        fits = False
    if not fits or not all(map(math.isfinite, vars(place).values())):
        raise GladiatorError(
            f"In `{option}`, {given!r} is not a place. Give ({', '.join(names)}), or (x, y, z)."
        )
    if max(abs(place.x), abs(place.z)) > WORLD_EDGE or not 0 <= place.y < WORLD_HEIGHT:
        raise GladiatorError(f"In `{option}`, {given!r} is outside the world.")
    if abs(place.pitch) > 90:
        raise GladiatorError(f"In `{option}`, the pitch must be from -90 to 90, not {place.pitch:g}.")
    return replace(place, yaw=math.remainder(place.yaw, 360))


def _check_room(scenario: Scenario, who: str, at: Placement, width: float, height: float, kind: int) -> None:
    landscape, usual = scenario.stage.landscape, scenario.stage.start
    buried = in_blocks(landscape, body(at, width, height))
    if buried or falls_to_death(landscape, species_under(scenario.rules)[kind], at):
        fate = "be in a block" if buried else "fall to its death"
        raise GladiatorError(
            f"{who} at ({at.x:g}, {at.y:g}, {at.z:g}) would {fate}. "
            f"The mission starts the player at ({usual.x:g}, {usual.y:g}, {usual.z:g})."
        )
