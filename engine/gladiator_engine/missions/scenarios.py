"""From a mission's files and the command line's options to what a series of fights is played under."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import chain, product

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.scenario import Lineup, Opponent, Scenario
from gladiator_engine.game.observation import MAX_MOBS
from gladiator_engine.game.rules import DEFAULT_RULES
from gladiator_engine.game.spawners import working_spawners
from gladiator_engine.game.species import KIND_NAMED, Species, mob_kind, require_under, species_under
from gladiator_engine.game.stage import Placement, Stage
from gladiator_engine.missions.choices import Group, fights_of, listed_fights
from gladiator_engine.missions.endings import time_limit_of, zones_of
from gladiator_engine.missions.equipment import with_equipment
from gladiator_engine.missions.files import MissionFiles
from gladiator_engine.missions.findings import MissionError
from gladiator_engine.missions.mission import placement, read_mission
from gladiator_engine.missions.opponents import (
    Opponents,
    bystander_kinds,
    opponents_file,
    parse_groups,
    read_opponents,
)
from gladiator_engine.missions.places import NoRoom, falls_to_death, floor_around, make_room, usual_places
from gladiator_engine.missions.support import unsupported
from gladiator_engine.missions.teams import starts_of, with_teams
from gladiator_engine.missions.variety import largest_lineup, most_mobs, with_variety

DEFAULT_MOB = "zombie"


@lru_cache(maxsize=2)  # a plan asks for it more than once
def build_scenario(
    files: MissionFiles,
    *,
    rules: str = DEFAULT_RULES,
    mobs: str | None = None,
    count: int | None = None,
    armed: bool = False,
    jitter: bool = False,
) -> Scenario:
    """Opponents are `mobs` (the text of --mob), else the TOML file's, else the drawn ones, else a zombie.

    Players who fight each other get no zombie, and nor does a mission whose spawners bring opponents.
    """
    mission, opponents = read_mission(files.xml, files.name), read_opponents(files)
    if any(finding.fatal for finding in unsupported(mission)):
        raise MissionError(files.name, unsupported(mission))
    named = opponents.mobs if mobs is None else mobs
    spared = bystander_kinds(opponents)
    creatures = [Opponent(KIND_NAMED[node.attrib["type"]], (placement(node),)) for node in mission.mobs]
    bystanders = tuple(one for one in creatures if one.kind in spared)
    drawn = tuple(one.kind for one in creatures if one.kind not in spared)
    spawned = any(spawner.kind not in spared for spawner in working_spawners(mission.stage, rules))
    with _blaming(files):
        listed = listed_fights(opponents)
        has_mobs = named is not None or bool(listed or drawn) or spawned
        stage = with_equipment(with_teams(mission.stage, opponents, has_mobs), opponents, rules)
        starts = starts_of(stage, opponents)
    team = stage.players[0].team
    alone = all(team is not None and player.team == team for player in stage.others)
    if named is not None:
        listed = [(group, {}) for group in parse_groups(named)]
    listed = listed or [(drawn or (mob_kind(DEFAULT_MOB),) * (alone and not spawned), {})]
    groups = [group for group, _ in listed]
    fought = {kind for group in groups for kind in group}
    for kind in fought | {one.kind for one in bystanders}:
        require_under(kind, rules)
    if not groups[0] and (count is not None or armed):
        raise GladiatorError(
            f"{files.name} has no mobs. Name some with --mob, or leave out --count and --armed."
        )
    armed = armed or opponents.armed
    room = (
        MAX_MOBS
        - len(stage.others)
        - sum(not all(one.kind in group for group in groups) for one in bystanders)
    )
    if opponents.guard and not (
        alone and all(any(one.kind not in group for one in bystanders) for group in groups)
    ):
        raise GladiatorError(
            f"{opponents_file(files)}: guard needs a bystander in every fight, such as a drawn villager, "
            "and no enemies among the agents."
        )
    if opponents.versus and not stage.others:
        raise GladiatorError(
            f"{opponents_file(files)}: versus has nobody to play, as the mission has one agent."
        )
    variety = None
    if opponents.vary is None:
        count = opponents.count if count is None else count
        _check_count(groups, count * max(map(len, groups)), room)
        drawn_places = [one.places[0] for one in creatures if one.kind in fought or one.kind not in spared]
        lineups = _lineups(files, mission.stage, opponents, rules, groups, count, drawn_places)
    else:
        with _blaming(files):
            fights = fights_of(opponents, listed, count, armed)
            for fight in fights:
                _check_count(groups, most_mobs(fight), room)
                _check_count(groups, len(fight.kinds), room)
            stage, variety = with_variety(stage, opponents, fights, [one.places[0] for one in bystanders])
        lineups = tuple(largest_lineup(fight, stage) for fight in fights)
    return Scenario(
        stage,
        rules,
        lineups,
        time_limit_of(mission),
        respawn=opponents.respawn,
        keep_away=opponents.keep_away,
        armed=armed,
        jitter=jitter,
        zones=zones_of(mission),
        other_zones=tuple(map(zones_of, mission.roles[1:])),
        starts=() if variety and variety.start else starts,
        scatter=opponents.scatter,
        bystanders=bystanders,
        bystander_kinds=spared,
        guard=opponents.guard,
        variety=variety,
    )


@contextmanager
def _blaming(files: MissionFiles) -> Iterator[None]:
    try:
        yield
    except GladiatorError as error:
        raise GladiatorError(f"{opponents_file(files)}: {error}") from None


def _check_count(groups: list[Group], most: int, room: int) -> None:
    if not bool(groups[0]) <= most <= room:
        raise GladiatorError(f"A fight takes between 1 and {room} mobs at once, not {most}.")


def _lineups(
    files: MissionFiles,
    stage: Stage,
    opponents: Opponents,
    rules: str,
    groups: list[Group],
    count: int,
    drawn_places: list[Placement],
) -> tuple[Lineup, ...]:
    species, most = species_under(rules), count * max(map(len, groups))
    places = [Placement(place.x, place.y, place.z, place.yaw) for place in opponents.places]
    for kind, place in product(sorted(set(chain(*groups))), places):
        if falls_to_death(stage.landscape, species[kind], place):  # which would count as a kill
            raise GladiatorError(
                f"{opponents_file(files)}: A {species[kind].key} at ({place.x:g}, {place.y:g}, {place.z:g}) "
                f"would fall to its death. The player starts at y = {stage.start.y:g}."
            )
    spread = opponents.spread or (not places and bool(drawn_places))
    places = places or drawn_places or usual_places(stage)
    try:
        lineups = {group: _line_up(stage, species, group * count, places, spread) for group in groups}
    except NoRoom as error:
        if not any(floor_around(stage.landscape, stage.start)):
            raise GladiatorError(
                f"{files.name}: The player starts in a wall, or over lava, fire or the void, "
                "so there is no floor for opponents. Move its <Placement>."
            ) from None
        remedy = "Lower --count, or choose smaller mobs." if most > 1 else "Choose a smaller mob."
        raise GladiatorError(
            f"{files.name} has no room for {'every' if most > 1 else 'a'} {error}. {remedy}"
        ) from None
    return tuple(lineups[group] for group in groups)


def _line_up(
    stage: Stage, species: Sequence[Species], kinds: tuple[int, ...], places: list[Placement], spread: bool
) -> Lineup:
    if not spread:
        with suppress(NoRoom):  # a crowd may still fit if each mob keeps to one place
            return tuple(map(Opponent, kinds, make_room(stage, [(species[kind], places) for kind in kinds])))
    wishes = [(species[kind], [places[index % len(places)]]) for index, kind in enumerate(kinds)]
    return tuple(map(Opponent, kinds, make_room(stage, wishes)))
