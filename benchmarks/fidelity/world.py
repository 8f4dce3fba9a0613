"""Plays a setup in the simulator. No other module of the comparison touches the engine's world.

Compiled code carries out the script and copies chosen fields after every tick. What a quantity means is plain
NumPy over those fields, in `Trace`, so a new quantity needs no compiled code.
"""

import hashlib
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.fidelity import setups
from benchmarks.fidelity.bots import BOTS, Bot, answer, start_bot
from benchmarks.fidelity.setups import FLOOR, Action, NotSimulated, Setup
from benchmarks.fidelity.stages import inventory_of, stage_of
from engine.compiled.chance import CHOICE_STREAM, WORLD_STREAM, reseed
from engine.compiled.jit import entry, kernel
from engine.compiled.records import Array, Byte, Record, assign, overwrite, raw
from engine.game import items
from engine.game.observation import FIREBALL, MAX_MOBS
from engine.game.rules import EFFECTS, PLAYER_HEIGHT, PLAYER_WIDTH, RULE_SETS
from engine.game.species import MOB_KEYS, mob_kind
from engine.game.stage import AIR
from engine.sim import damage
from engine.sim.building import build_world
from engine.sim.client import client_tick
from engine.sim.effects import add_effect, speed_of
from engine.sim.explosions import explode
from engine.sim.hands import _can_use
from engine.sim.hazards import ignite
from engine.sim.keys import obey
from engine.sim.launching import FIREBALL_THRUST, spit
from engine.sim.movement import face
from engine.sim.observing import observe
from engine.sim.player import handle_actions
from engine.sim.rays import length, squared_distance
from engine.sim.spawning import add_mob, reset, roll_make_up
from engine.sim.state import NOBODY, PLAYER, Creature, World
from engine.sim.terrain import block_at, block_id, holds_body, light_at
from engine.sim.tick import server_tick, tick

Values = NDArray[np.float64]
FieldPath = tuple[str | int, ...]  # from a `Trial` to one of its numbers

# The verbs of a script, in four groups that take their turns in this order, with their numbers of values.
_DIRECT = {"restore": 0, "bot": 0, "effect": 3, "hurt": 2, "ignite": 1, "set_health": 1}
_DIRECT |= {"world explode": 4, "world fireball": 6}
_MESSAGES = {"attack": 1, "strike_nearest": 2, "swing": 0, "wait": 0, "sprint": 0, "use": 0}
_MESSAGES |= {"use_off_hand": 0, "release": 0, "slot": 1, "place": 4}
_LOOKS = {"aim": 2}
_KEYS = {"client move": 1, "client jump": 1, "client sprint": 0, "client attack": 1, "client wait": 0}
_GROUPS = (_DIRECT, _MESSAGES, _LOOKS, _KEYS)
_VERBS = [verb for group in _GROUPS for verb in group]
_RESTORE, _BOT, _EFFECT, _HURT, _IGNITE, _SET_HEALTH, _EXPLODE, _FIREBALL = range(8)
_ATTACK, _STRIKE_NEAREST, _SWING, _WAIT, _SPRINT, _USE, _USE_OFF_HAND, _RELEASE, _SLOT, _PLACE = range(8, 18)
_AIM, _MOVE_KEY, _JUMP_KEY, _SPRINT_KEY, _ATTACK_KEY = range(18, 23)

_ZOMBIES_HARMS = {"melee": damage.BITE, "arrow": damage.ARROW, "fireball": damage.FIREBALL}
_HARMS = _ZOMBIES_HARMS | {"blast": damage.BLAST, "fire": damage.FLAMES, "lava": damage.FLAMES}
_HARMS |= {"burning": damage.BURNING, "fall": damage.FALL, "magic": damage.POTION, "starve": damage.STARVING}
_DIFFICULTIES = ("peaceful", "easy", "normal", "hard")
_ZOMBIE, _CREEPER = mob_kind("zombie"), mob_kind("creeper")
_OUTSIDER = MAX_MOBS  # the slot of a zombie that is blamed for scripted harm, and is never updated
_LAYERS = 16


class Order(Record):
    tick: int
    verb: int
    who: int
    values: Annotated[Array[float], 6]


class Newcomer(Record):
    kind: int
    x: float
    y: float
    z: float
    yaw: float
    health: float  # 0 for that of its kind
    is_player: bool


class Notes(Record):
    """What a run keeps track of, which the world does not."""

    x: float  # where a player that is not free reports itself
    y: float
    z: float
    on_ground: bool
    strikes: int
    struck_at: int
    ticks_without_mobs: int
    first_id: int
    newest_mob: int
    born: int
    shots: int
    shot_id: int  # of the first projectile
    shot_flies: bool
    shot_stuck: bool
    shot: Annotated[Array[float], 6]  # place and velocity
    knocked: bool  # whether the server set the client's velocity in this tick
    knock: Annotated[Array[float], 3]


class Survey(Record):
    """What takes time to work out, and so is worked out only if it is read."""

    wanted: bool
    zombies: int
    light: int
    fires: Annotated[Array[int], _LAYERS]
    holes: Annotated[Array[int], _LAYERS]
    speeds: Annotated[Array[float], 1 + MAX_MOBS]


class Trial(Record):
    idle_ticks: int
    ticks: int
    ending: int
    free: bool
    armed: bool
    health: float
    food: int
    saturation: float
    newcomer_count: int
    newcomers: Annotated[Array[Newcomer], MAX_MOBS]
    bot: Bot
    first_notes: Notes
    notes: Notes
    survey: Survey
    world: World


class Probe(Record):
    width: int  # 1 for a truth value, 8 for a whole number, 0 for a float
    index: int  # in the trial, seen as an array of that type


# Setting a trial up


def _trial_of(setup: Setup, rules: str) -> Array[Trial]:
    player, *others = setup.players
    if rules not in RULE_SETS:
        raise NotSimulated(f"version {rules}")
    if any(one.creative for one in setup.players):
        raise NotSimulated("creative mode")
    # A player that only stands there, bare, loses health as a mob without armour or mind does.
    busy = any(action.who != "A" for action in setup.script) or any(map(inventory_of, others))
    if others and (busy or setup.mobs or setup.regeneration or any(one.free for one in setup.players)):
        raise NotSimulated("more players")
    if len(setup.mobs) >= _OUTSIDER:
        raise NotSimulated(f"more than {_OUTSIDER - 1} mobs")
    newcomers = [
        (_index_of(MOB_KEYS, kind, "the mob"), x, y, z, yaw, setup.mob_health or 0, False)
        for kind, x, y, z, yaw in setup.mobs
    ] + [(_CREEPER, one.x, one.y, one.z, one.yaw, one.health, True) for one in others]
    trials = Trial.many(1)
    trial, world = trials[0], trials[0].world
    build_world(world, stage_of(setup), rules)
    assign(world, difficulty=_index_of(_DIFFICULTIES, setup.difficulty, "the difficulty"))
    assign(world, natural_regeneration=setup.regeneration, mob_spawning=False)
    world.start.client.body.hurt_limit = setup.hurt_timer
    assign(trial, idle_ticks=setup.idle_ticks, ticks=setup.ticks, ending=setup.ending, armed=setup.armed)
    assign(trial, free=player.free, health=player.health, food=player.food, saturation=player.saturation)
    assign(trial.first_notes, x=player.x, y=player.y, z=player.z, on_ground=player.y == FLOOR)
    assign(trial.bot, sword_height=setup.sword_height, bow_height=setup.bow_height)
    trial.bot.kind = _index_of(BOTS, setup.bot, "the bot") if setup.bot else 0
    trial.newcomer_count = len(newcomers)
    raw(trial.newcomers)[: len(newcomers)] = np.array(newcomers, Newcomer.dtype)
    return trials


def _index_of(names: Sequence[str], name: str, what: str) -> int:
    if name not in names:
        raise NotSimulated(f"{what} {name}")
    return names.index(name)


def _slot_of(setup: Setup, who: str) -> int:
    mobs = [f"m{number + 1}" for number in range(len(setup.mobs))]
    return _index_of(["A", *mobs, *"BCDEFGH"[: len(setup.players) - 1]], who, "the thing")


def _orders_of(setup: Setup) -> Array[Order]:
    rows = [_order_of(setup, action) for action in setup.script if 1 <= action.tick <= setup.ticks]
    rows.sort(key=lambda row: row[:2])
    orders = Order.many(len(rows))
    raw(orders)[:] = np.array([(at, *rest) for at, _, *rest in rows], Order.dtype)
    return orders


def _order_of(setup: Setup, action: Action) -> tuple[int, int, int, int, list[float]]:
    """The tick, the verb's group, and the rest of an `Order`."""
    has_body = action.who not in ("world", "client")
    verb, values = action.verb if has_body else f"{action.who} {action.verb}", list(action.values)
    number, who = _index_of(_VERBS, verb, "the action"), _slot_of(setup, action.who) if has_body else PLAYER
    turn = next(turn for turn, group in enumerate(_GROUPS) if verb in group)
    if len(values) != _GROUPS[turn][verb] or (turn > 0 and who != PLAYER):
        raise NotSimulated(f"this form of the action {verb}")
    if number in (_ATTACK, _AIM, _ATTACK_KEY):
        values[0] = _slot_of(setup, values[0])
    elif number == _EFFECT:
        values[0] = _index_of(EFFECTS, values[0], "the effect")
    elif number == _HURT:
        _index_of(list(_HARMS), values[0], "harm by")
        values = [_HARMS[values[0]], values[1], values[0] in _ZOMBIES_HARMS]
    elif number == _SLOT and values[0] not in range(items.HOTBAR_SLOTS):
        raise NotSimulated(f"the slot {values[0]}")
    elif number in (_USE, _USE_OFF_HAND):
        for name, _ in inventory_of(setup.players[0]).values():
            if items.item_id(name) == items.OTHER_ITEM:
                raise NotSimulated(f"using {name}")
    return action.tick, turn, number, who, values + [0] * (6 - len(values))


# Playing it


def _play(
    trials: Array[Trial],
    orders: Array[Order],
    probes: Array[Probe],
    floats: Array[float],
    wholes: Array[int],
    truths: Array[Byte],
    seed: int,
    lengths: Array[int],
    out: Array[float],
) -> None:
    """Fills `out[probe, run, tick]`. `floats`, `wholes` and `truths` are the trial's own memory."""
    trial, runs = trials[0], len(lengths)
    for run in range(runs):
        reseed(trial.world.chance, seed, run, WORLD_STREAM)
        reseed(trial.bot.chance, seed, run, CHOICE_STREAM)
        _start(trial)
        done = 0
        for now in range(trial.ticks + 1):
            if now > 0:
                done = _tick(trial, orders, done, now)
            if trial.survey.wanted:
                _survey(trial.world, trial.survey)
            for column in range(len(probes)):
                width, index = probes[column].width, probes[column].index
                value = floats[index] if width == 0 else float(wholes[index] if width == 8 else truths[index])
                out[(column * runs + run) * (trial.ticks + 1) + now] = value
            lengths[run] = now
            if now > 0 and _has_ended(trial):
                break


@kernel
def _start(trial: Trial) -> None:
    world, notes = trial.world, trial.notes
    reset(world)
    start_bot(trial.bot)
    overwrite(notes, trial.first_notes)
    body, player, held = world.creatures[PLAYER], world.player, not (trial.free and notes.on_ground)
    body.health = body.traits.health = max(20.0, trial.health)
    for _ in range(trial.idle_ticks):
        if held:
            _report(world, notes)
        tick(world)
    if held:
        _report(world, notes)
    body.health = world.client.life = trial.health
    player.food, player.saturation, player.exhaustion, player.food_timer = trial.food, trial.saturation, 0, 0
    for number in range(trial.newcomer_count):
        _bring_in(world, trial.newcomers[number], trial.armed)
    notes.first_id = notes.newest_mob = world.last_id
    outsider = world.creatures[_OUTSIDER]
    overwrite(outsider, world.start.nobody)
    outsider.index, outsider.id, outsider.kind, outsider.health = _OUTSIDER, -1, _ZOMBIE, 20.0


@kernel
def _bring_in(world: World, newcomer: Newcomer, armed: bool) -> None:
    mob = world.creatures[add_mob(world, newcomer.kind, (newcomer.x, newcomer.y, newcomer.z), newcomer.yaw)]
    if newcomer.is_player:
        mob.mindless, mob.hurt_limit = True, world.creatures[PLAYER].hurt_limit
        mob.half_width, mob.height = PLAYER_WIDTH / 2, PLAYER_HEIGHT
    elif armed:
        roll_make_up(world, mob)
    else:
        mob.persistent = world.rules.drawn_mobs_persist
    if newcomer.health > 0:
        mob.health = mob.traits.health = newcomer.health


@kernel
def _tick(trial: Trial, orders: Array[Order], done: int, now: int) -> int:
    """The engine's `tick`, with the script's turns between its parts. Returns how many orders are done."""
    world, notes, real = trial.world, trial.notes, trial.world.client.body
    world.tick += 1
    while done < len(orders) and orders[done].tick == now and orders[done].verb < _MOVE_KEY:
        if orders[done].verb < _ATTACK:
            _act_directly(trial, orders[done])
        else:
            _send_message(trial, orders[done], now)
        done += 1
    if not trial.free:
        _report(world, notes)
    vx, vy, vz, stuck = real.vx, real.vy, real.vz, world.stuck_count
    server_tick(world)
    notes.knocked = vx != real.vx or vy != real.vy or vz != real.vz
    notes.knock[0], notes.knock[1], notes.knock[2] = real.vx, real.vy, real.vz
    while done < len(orders) and orders[done].tick == now:
        _press_key(world, orders[done])
        done += 1
    client_tick(world)
    observe(world)
    _note_newcomers(world, notes, world.stuck_count > stuck)
    return done


@kernel
def _report(world: World, notes: Notes) -> None:
    real = world.client.body
    real.x, real.y, real.z, real.on_ground = notes.x, notes.y, notes.z, notes.on_ground
    real.vx = real.vy = real.vz = 0.0
    real.sprinting = world.creatures[PLAYER].sprinting
    real.in_room = holds_body(world.terrain.room, real, real.x, real.y, real.z)


@kernel
def _act_directly(trial: Trial, order: Order) -> None:
    world, verb, values = trial.world, order.verb, order.values
    body, outsider = world.creatures[order.who], world.creatures[_OUTSIDER]
    if verb == _RESTORE:
        body.health, world.player.food = trial.health, trial.food
    elif verb == _BOT:  # its answer to the tick before this one acts in the next
        obey(world, trial.bot.answer)
        answer(trial.bot, world.seen)
        obey(world, trial.bot.summon)
    elif body.id == 0:
        return
    elif verb == _EFFECT:
        add_effect(body, int(values[0]), int(values[2]), int(values[1]))
    elif verb == _HURT and values[2] != 0:
        outsider.x, outsider.y, outsider.z = body.x, body.y, body.z - 1
        damage.hurt(world, body, values[1], int(values[0]), _OUTSIDER, outsider.x, outsider.z)
    elif verb == _HURT:
        damage.suffer(world, body, values[1], int(values[0]))
    elif verb == _IGNITE:
        ignite(body, int(20 * values[0]))
    elif verb == _SET_HEALTH:
        body.health = min(values[0], body.traits.health)
    elif verb == _EXPLODE:
        world.mob_griefing = False
        explode(world, (values[0], values[1], values[2]), values[3], NOBODY, False)
        world.mob_griefing = True
    elif verb == _FIREBALL:
        spit(world, FIREBALL, outsider, (values[0], values[1], values[2]), (values[3], values[4], values[5]))
        shot = world.projectiles[world.projectile_count - 1]
        scale = FIREBALL_THRUST / length(values[3], values[4], values[5])  # without a ghast's scatter
        shot.thrust_x, shot.thrust_y, shot.thrust_z = scale * values[3], scale * values[4], scale * values[5]


@kernel
def _send_message(trial: Trial, order: Order, now: int) -> None:
    world, notes, verb, values = trial.world, trial.notes, order.verb, order.values
    client = world.client
    if verb == _PLACE:
        notes.x, notes.y, notes.z, notes.on_ground = values[0], values[1], values[2], values[3] != 0
        return
    using = client.using
    if verb == _AIM:
        _aim(trial, world.creatures[int(values[0])], values[1])
    elif verb == _ATTACK:
        client.struck, client.swung = int(values[0]), True
    elif verb == _STRIKE_NEAREST:
        rested, nearest = notes.strikes == 0 or now - notes.struck_at >= values[0], _nearest_in_reach(world)
        if rested and notes.strikes < values[1] and nearest != NOBODY:
            client.struck, client.swung, notes.struck_at = nearest, True, now
            notes.strikes += 1
    elif verb == _SWING:
        client.swung = True
    elif verb == _SPRINT:
        world.creatures[PLAYER].sprinting = True
    elif verb == _USE or verb == _USE_OFF_HAND:
        slot = world.player.slot if verb == _USE else items.OFF_HAND_SLOT
        if world.player.using == NOBODY and _can_use(world, slot):
            client.using, client.started_using = slot, True
    elif verb == _RELEASE:
        client.released = True
    elif verb == _SLOT:
        client.sent_slot = client.slot = client.wanted_slot = int(values[0])
    handle_actions(world)  # at once, which keeps the script's order
    client.using = using  # the client's keys play no part


@kernel
def _nearest_in_reach(world: World) -> int:
    nearest, least = NOBODY, math.inf
    for index in range(1, world.creature_count):
        squared = squared_distance(world.creatures[PLAYER], world.creatures[index])
        if world.creatures[index].health > 0 and squared <= 9 and squared < least:
            nearest, least = index, squared
    return nearest


@kernel
def _aim(trial: Trial, target: Creature, height: float) -> None:
    real = trial.world.client.body
    if not trial.free:
        _report(trial.world, trial.notes)
    dx, drop, dz = target.x - real.x, real.y + real.eye - target.y - height, target.z - real.z
    face(real, math.degrees(math.atan2(-dx, dz)))
    real.pitch = math.degrees(math.atan2(drop, math.hypot(dx, dz)))


@kernel
def _press_key(world: World, order: Order) -> None:
    client, value = world.client, order.values[0]
    if order.verb == _MOVE_KEY:
        client.forward = client.wanted_forward = value
    elif order.verb == _JUMP_KEY:
        client.jump = value != 0
    elif order.verb == _SPRINT_KEY:
        client.body.sprinting = True
    elif order.verb == _ATTACK_KEY:
        client.struck, client.swung = int(value), True


@kernel
def _note_newcomers(world: World, notes: Notes, arrow_stuck: bool) -> None:
    """Mobs and projectiles take their ids from one count."""
    if world.last_id - notes.first_id > notes.born + notes.shots:
        newest = notes.newest_mob
        for index in range(1, world.creature_count):
            notes.born += world.creatures[index].id > newest
            notes.newest_mob = max(notes.newest_mob, world.creatures[index].id)
        if notes.shots == 0 and world.last_id - notes.first_id > notes.born:
            notes.shot_flies, notes.shot_id = True, world.projectiles[0].id
        notes.shots = world.last_id - notes.first_id - notes.born
    if notes.shot_flies:
        shot, at = world.projectiles[0], notes.shot
        notes.shot_flies = world.projectile_count > 0 and shot.id == notes.shot_id
        if notes.shot_flies:
            at[0], at[1], at[2], at[3], at[4], at[5] = shot.x, shot.y, shot.z, shot.vx, shot.vy, shot.vz
        elif arrow_stuck:
            arrow, notes.shot_stuck = world.stuck_arrows[world.stuck_count - 1], True
            at[0], at[1], at[2] = arrow.x, arrow.y, arrow.z


@kernel
def _survey(world: World, survey: Survey) -> None:
    survey.light, survey.zombies = light_at(world, 13, FLOOR, 13), 0
    for index in range(world.creature_count):
        survey.speeds[index] = speed_of(world.creatures[index])
        survey.zombies += world.creatures[index].id != 0 and world.creatures[index].kind == _ZOMBIE
    for y in range(_LAYERS):
        survey.fires[y] = survey.holes[y] = 0
        for z in range(8, 23):
            for x in range(8, 23):
                fire = block_at(world.terrain, x, y, z).fire
                survey.fires[y] += fire
                survey.holes[y] += fire or block_id(world.terrain, x, y, z) == AIR


@kernel
def _has_ended(trial: Trial) -> bool:
    world = trial.world
    if trial.ending == setups.MOBS_GONE:
        for index in range(1, trial.newcomer_count + 1):
            if 0 < world.creatures[index].id <= trial.notes.first_id:
                return False
        trial.notes.ticks_without_mobs += 1
        return trial.notes.ticks_without_mobs > 30
    if trial.ending == setups.DUEL_OVER and world.seen.mobs[0].id == 0:
        return True
    return trial.ending != setups.NOTHING and world.creatures[PLAYER].health <= 0


# Machine code is kept under an entry's name and a hash of the engine, which misses edits to these files.
_SOURCES = b"".join(
    Path(__file__).with_name(f"{name}.py").read_bytes() for name in ("world", "bots", "setups")
)
_play.__name__ = _play.__qualname__ = f"play_{hashlib.sha256(_SOURCES).hexdigest()[:12]}"
play = globals()[_play.__name__] = entry(_play)


# Reading it

_BODY_FIELDS = ("x", "y", "z", "vx", "vy", "vz", "height", "eye", "on_ground", "sprinting")
_SHOT_FIELDS = ("x", "y", "z", "vx", "vy", "vz")


class Trace:
    """`trace["m1.x"]` is that quantity in each run and tick, from tick 0. It is NaN where it is undefined.

    Read all that is needed before `run` as well as after: the first reading says which fields to copy.
    """

    def __init__(self, setup: Setup, rules: str) -> None:
        self.setup, self.lengths = setup, np.full(1, setup.ticks)
        self._trials, self._orders = _trial_of(setup, rules), _orders_of(setup)
        self._world = self._trials[0].world
        self._fields: dict[FieldPath, Values] = {}
        self._quantities: dict[str, Values] = {}

    def run(self, runs: int, seed: int) -> None:
        probes, memory = Probe.many(len(self._fields)), raw(self._trials).view(Trial.dtype).view(np.uint8)
        for probe, path in zip(probes, self._fields, strict=True):
            offset, kind = _locate(path)
            assign(probe, width=0 if kind == np.float64 else kind.itemsize, index=offset // kind.itemsize)
        self._trials[0].survey.wanted = any(path[0] == "survey" for path in self._fields)
        out = np.full((len(probes), runs, self.setup.ticks + 1), np.nan)
        self.lengths = np.zeros(runs, np.int64)
        views = memory.view(np.float64), memory.view(np.int64), memory
        play(self._trials, self._orders, probes, *views, seed, self.lengths, out.ravel())
        self._fields, self._quantities = dict(zip(self._fields, out, strict=True)), {}

    def __getitem__(self, quantity: str) -> Values:
        if quantity not in self._quantities:
            who, _, field = quantity.partition(".")
            readers = {"world": self._of_world, "shot": self._of_shot, "client": self._of_client}
            values = readers[who](field) if who in readers else self._of_creature(who, field)
            if values is None:
                raise NotSimulated(f"the quantity {field}")
            self._quantities[quantity] = values
        return self._quantities[quantity]

    def _read(self, *path: str | int) -> Values:
        if path not in self._fields:
            self._fields[path] = np.zeros((1, self.setup.ticks + 1))
        return self._fields[path]

    def _of_world(self, field: str) -> Values | None:
        if layer := re.fullmatch(r"(fires|holes)(\d|1[0-5])", field):
            return self._read("survey", layer[1], int(layer[2]))
        paths = {"shots": ("notes", "shots"), "born": ("notes", "born"), "kills": ("bot", "kills")}
        paths |= {"zombies": ("survey", "zombies"), "light4": ("survey", "light")}
        return self._read(*paths[field]) if field in paths else None

    def _of_shot(self, field: str) -> Values | None:
        stuck, made = self._read("notes", "shot_stuck"), self["world.shots"] > 0
        there = self._read("notes", "shot_flies") + stuck
        if field in _SHOT_FIELDS:
            return where(there > 0, self._read("notes", "shot", _SHOT_FIELDS.index(field)))
        return (
            where(made, 1 - there)
            if field == "gone"
            else where(there > 0, stuck)
            if field == "stuck"
            else None
        )

    def _of_client(self, field: str) -> Values | None:
        """`m1_x` is of the client's copy of that mob."""
        if copy := re.fullmatch(r"(m\d+)_([xyz])", field):
            mob = "world", "seen", "mobs", _slot_of(self.setup, copy[1]) - 1
            return where(self._read(*mob, "id") > 0, self._read(*mob, copy[2]))
        return self._read("world", "client", "body", field) if field in _BODY_FIELDS else None

    def _of_creature(self, who: str, field: str) -> Values | None:
        slot = _slot_of(self.setup, who)
        if slot == PLAYER:
            values = self._of_player(field)
            return self._of_body(slot, field) if values is None else values
        if not who.startswith("m") and field != "health":
            raise NotSimulated("more players")
        ids = self._read("world", "creatures", slot, "id")
        there, running = ids == ids[:, :1], 0 * ids
        if field == "gone":
            return running + ~there
        if (values := self._of_body(slot, field)) is None:
            return None
        return np.where(there, values, running if field == "health" else np.nan)

    def _of_body(self, slot: int, field: str) -> Values | None:
        def read(*path: str | int) -> Values:
            return self._read("world", "creatures", slot, *path)

        kind, _, effect = field.partition(":")
        if kind in ("level", "effect"):
            number = _index_of(EFFECTS, effect, "the effect")
            affected = np.floor(read("affected") / 2**number) % 2
            return affected * read("effect_levels" if kind == "level" else "effect_ticks", number)
        match field:
            case "width":
                return 2 * read("half_width")
            case "max_health":
                return read("traits", "health")
            case "armour" | "follow_range":
                return read("traits", field)
            case "speed":
                return self._read("survey", "speeds", slot)
            case "burning":
                return np.clip(read("fire"), 0, 1)
            case "target":
                return np.where(read("target") > PLAYER, 10 + read("target"), read("target") - NOBODY)
        return read(field) if field in (*_BODY_FIELDS, "health") else None

    def _of_player(self, field: str) -> Values | None:
        def read(*path: str | int) -> Values:
            return self._read("world", "player", *path)

        def figure(name: str, things: Values) -> Values:
            table: Values = raw(self._world.things)[name]
            return table[np.nan_to_num(things).astype(int)] + 0 * things

        worn = range(items.BOOTS_SLOT, items.HELMET_SLOT + 1)
        armoured, rules = any(slot in worn for slot in inventory_of(self.setup.players[0])), self._world.rules
        stack = re.fullmatch(r"(count|wear|durability)([1-3]?\d|40)", field)
        # Forge, on which Malmo runs, has its own rules for a player's armour. The game was measured without.
        wears_out = stack and stack[1] == "wear" and int(stack[2]) in worn
        if armoured and (wears_out or (field == "health" and rules.big_hits_pierce_armour)):
            raise NotSimulated("a player's armour without Forge")
        if stack:
            things = read("inventory", int(stack[2]), "thing")
            if stack[1] == "count":
                return read("inventory", int(stack[2]), "count")
            worth = figure("durability", things) if stack[1] == "durability" else None
            return where(things > 0, read("inventory", int(stack[2]), "wear") if worth is None else worth)
        match field:
            case "food" | "saturation" | "exhaustion":
                return read(field)
            case "using":
                return np.minimum(1, read("using") - NOBODY)
            case "shield_locked":
                return np.clip(read("shield_ready_at") - self._read("world", "tick"), 0, 1)
            case "attack_speed":
                return where(rules.attacks_charge, 20 / figure("charge_ticks", read("wielded")))
            case "armour":
                points: Values = np.sum([figure("armour", read("inventory", at, "thing")) for at in worn], 0)
                return points
            case "knock_vx" | "knock_vy" | "knock_vz":
                knock = self._read("notes", "knock", "xyz".index(field[-1]))
                return where(self._read("notes", "knocked") > 0, knock)
        return None


def where(defined: Any, values: Any) -> Values:
    return np.where(defined, values, np.nan)


def _locate(path: FieldPath) -> tuple[int, np.dtype[Any]]:
    offset, kind = 0, Trial.dtype
    for step in path:
        if isinstance(step, int):
            kind = kind.base
            offset += step * kind.itemsize
        else:
            assert kind.fields
            kind, start = kind.fields[step][:2]
            offset += start
    if kind not in (np.float64, np.int64, np.bool_):
        raise TypeError(f"A probe cannot read {path}, which is {kind}.")
    return offset, kind
