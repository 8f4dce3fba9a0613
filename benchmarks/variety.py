"""What drawing and building each fight costs: the same fights are played varied, and from fixed stages."""

import time
from dataclasses import replace

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.fights.built import room_in, with_players, with_room
from gladiator_engine.fights.referee import coming_layout
from gladiator_engine.fights.scenario import Opponent, Scenario
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.stage import Placement
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_engine.runs.finding import find_policy
from gladiator_engine.runs.setup import Options

FIGHTS, REPEATS = 48, 9


def series_in(scenario: Scenario, policy: Policy) -> Series:
    return Series(SimulatedGame(scenario), TabularAgent(policy, learning=False), 1)


def fixed(varied: Series, fight: int) -> Scenario:
    layout = coming_layout(varied.match.referee, varied.seed, fight)
    assert layout is not None
    stage = with_room(with_players(varied.scenario.stage, layout), room_in(layout))
    mobs = [layout.mobs[index] for index in range(layout.mob_count)]
    lineup = tuple(Opponent(mob.kind, (Placement(mob.x, mob.y, mob.z, mob.yaw),)) for mob in mobs)
    stage = replace(stage, rebuilt=False)
    return replace(varied.scenario, stage=stage, lineups=(lineup,), armed=bool(mobs[0].armed), variety=None)


def cost(series: Series, fight: int) -> tuple[float, int]:
    """The least processor time that the fight takes, and its ticks."""
    least = float("inf")
    for _ in range(REPEATS):
        series.match.fights_done, began = fight - 1, time.process_time()
        ticks = int(series.advance(fights=1)["ticks"][0])
        least = min(least, time.process_time() - began)
    return least, ticks


def main() -> None:
    for mission in ("timing", "crowd", "cover", "wilds"):
        policy = find_policy("champion", Options(mission=mission)).policy
        varied = series_in(build_scenario(find_mission(mission)), policy)
        rates = []
        for is_fixed in (False, True):
            costs = [
                cost(series_in(fixed(varied, fight), policy) if is_fixed else varied, fight)
                for fight in range(1, FIGHTS + 1)
            ]
            rates.append(sum(ticks for _, ticks in costs) / sum(seconds for seconds, _ in costs))
        print(f"{mission}: {rates[0]:,.0f} ticks a second; {rates[1]:,.0f} fixed ({rates[0] / rates[1]:.0%})")


if __name__ == "__main__":
    main()
