"""The first format: a player that stands, walks or fights, and the figures of hundreds of runs."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

from msgspec import Meta, field

from benchmarks.fidelity import setups
from benchmarks.fidelity.bots import DUEL_BOTS
from benchmarks.fidelity.comparing import LEAST_CASES, SHARE, Check, Verdicts, compare_means, judge
from benchmarks.fidelity.curves import compare_curve, curve
from benchmarks.fidelity.figures import ARROW_PLACE, Runs, figure
from benchmarks.fidelity.setups import FLOOR, Action, Cuboid, Mob, Player, Setup, Spec, read_spec, room_named
from benchmarks.fidelity.traces import Trace

_IDLE_TICKS = 20
_DUMMY_HEALTH = 200
_JOSTLED_SHARE = 0.05


class _Player(Spec, tag_field="kind", kw_only=True):
    x: float
    z: float
    yaw: float = 180
    pitch: float = 0

    def place(self, tick: int) -> tuple[float, float]:
        return self.x, self.z


class _Pinned(_Player, tag="pinned"):
    pass


class _Free(_Player, tag="free"):
    pass


class _Circle(_Player, tag="circle"):
    radius: Annotated[float, Meta(gt=0)]
    speed: float

    def place(self, tick: int) -> tuple[float, float]:
        angle = tick * self.speed / self.radius
        return self.x + self.radius * math.sin(angle), self.z + self.radius * math.cos(angle)


class _Line(_Player, tag="line"):
    to_x: float
    to_z: float
    speed: float
    wait: int = 0

    def place(self, tick: int) -> tuple[float, float]:
        dx, dz = self.to_x - self.x, self.to_z - self.z
        share = min(1.0, max(0, tick - self.wait) * self.speed / (math.hypot(dx, dz) or 1))
        return self.x + share * dx, self.z + share * dz


class _Bot(_Player, tag="bot"):
    bot: str
    turn_speed: float = 180
    frame: float = 0
    sword_height: float = 0
    bow_height: float = 0


class _Strike(Spec):
    first: int = 1
    every: int = 1
    most: float = math.inf


class _Shoot(Spec):
    every: Annotated[int, Meta(gt=0)]
    first: int = 1
    draw: int = 20
    aim_height: float | None = None


class _Scenario(Spec):
    player: _Pinned | _Free | _Circle | _Line | _Bot
    ticks: Annotated[int, Meta(gt=0)]
    room: str = "hall"
    blocks: list[Cuboid] = field(default_factory=list)
    mobs: list[Mob] = field(default_factory=list)
    armed: bool = False
    difficulty: str = "normal"
    items: dict[int, str] = field(default_factory=dict)
    strike: _Strike | None = None
    shoot: _Shoot | None = None


def judge_scenario(spec: Any, rules: str, game: dict[str, Any], runs: int, seed: int) -> Verdicts:
    shared: list[Runs] = []

    def runs_of(trace: Trace) -> Runs:
        if not shared or shared[0].lengths is not trace.lengths:
            shared[:] = [Runs(trace)]
        return shared[0]

    def check_figure(name: str, numbers: list[float]) -> Check:
        share = 0 if ARROW_PLACE.fullmatch(name) else _JOSTLED_SHARE if _is_jostled(spec) else SHARE
        return Check(lambda trace: figure(name, runs_of(trace)), partial(compare_means, numbers, share=share))

    def check_curve(name: str) -> Check:
        compare = partial(compare_curve, name, game["curves"], game["runs"])
        return Check(lambda trace: curve(name, runs_of(trace)), compare)

    checks = {name: check_figure(name, one) for name, one in game["figures"].items() if one[0] >= LEAST_CASES}
    checks |= {name: check_curve(name) for name in game.get("curves", ())}
    return judge(partial(setup_of, spec), rules, checks, runs, seed)


def _is_jostled(spec: Any) -> bool:
    """A bare pigman, struck once, pushes at a still player alike in every run, so rounding builds up."""
    alone = [mob[0] for mob in spec.get("mobs", ())] == ["zombie_pigman"] and not spec.get("armed")
    return (
        alone and spec.get("player", {}).get("kind") == "pinned" and spec.get("strike", {}).get("most") == 1
    )


def setup_of(spec: Any) -> Setup:
    scenario = read_spec(spec, _Scenario)
    who, (time_of_day, walls) = scenario.player, room_named(scenario.room)
    x, z = who.place(0)
    items = {slot: "arrow x64" if name == "arrow" else name for slot, name in scenario.items.items()}
    player = Player(x=x, z=z, yaw=who.yaw, pitch=who.pitch, items=items, free=isinstance(who, _Free | _Bot))
    rest: dict[str, Any]
    if isinstance(who, _Bot):
        rest = {name: getattr(who, name) for name in _Bot.__annotations__}
        rest |= {"regeneration": True, "ending": setups.DUEL_OVER if who.bot in DUEL_BOTS else setups.DEATH}
    else:
        player.health, rest = _DUMMY_HEALTH, {"ending": setups.MOBS_GONE if scenario.mobs else setups.NOTHING}
    return Setup(
        time_of_day=time_of_day,
        blocks=walls + scenario.blocks,
        players=[player],
        mobs=scenario.mobs,
        script=list(_script_of(scenario)),
        idle_ticks=_IDLE_TICKS,
        ticks=scenario.ticks,
        armed=scenario.armed,
        difficulty=scenario.difficulty,
        **rest,
    )


def _script_of(scenario: _Scenario) -> Iterator[Action]:
    who, strike, shoot = scenario.player, scenario.strike, scenario.shoot
    for tick in range(1, scenario.ticks + 1):
        if tick > 1:
            yield Action(tick, "A", "bot" if isinstance(who, _Bot) else "restore")
        if strike and tick >= strike.first:
            yield Action(tick, "A", "strike_nearest", (strike.every, strike.most))
        if shoot:
            for verb, start in (("release", shoot.first + shoot.draw), ("use", shoot.first)):
                if tick >= start and (tick - start) % shoot.every == 0:
                    yield Action(tick, "A", verb)
            if shoot.aim_height is not None and scenario.mobs:
                yield Action(tick, "A", "aim", ("m1", shoot.aim_height))
        if isinstance(who, _Circle | _Line):
            x, z = who.place(tick)
            yield Action(tick, "A", "place", (x, FLOOR, z, 1))
