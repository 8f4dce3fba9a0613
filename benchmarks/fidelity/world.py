"""Plays a setup in the simulator. No other module of the comparison touches the engine's world.

Compiled code carries out the script and copies chosen fields after every tick. `traces.py` makes quantities
of them, so a new quantity needs only a line in `_FIELDS`.
"""

import hashlib
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.fidelity import orders as verbs
from benchmarks.fidelity import setups
from benchmarks.fidelity.bots import BOTS, Bot, answer, start_bot
from benchmarks.fidelity.orders import Order, index_of, orders_of
from benchmarks.fidelity.setups import FLOOR, NotSimulated, Setup
from benchmarks.fidelity.stages import stage_of
from gladiator_engine.compiled.chance import CHOICE_STREAM, WORLD_STREAM, reseed
from gladiator_engine.compiled.jit import entry, kernel
from gladiator_engine.compiled.records import Array, Record, assign, attach, overwrite, raw
from gladiator_engine.game import items
from gladiator_engine.game.observation import FIREBALL, MAX_MOBS
from gladiator_engine.game.rules import RULE_SETS
from gladiator_engine.game.species import SUMMONABLE, mob_kind
from gladiator_engine.game.stage import AIR
from gladiator_engine.sim import damage
from gladiator_engine.sim.building import build_world
from gladiator_engine.sim.client import client_tick
from gladiator_engine.sim.damage import is_blocking
from gladiator_engine.sim.dropping import drop_stack, throw_down
from gladiator_engine.sim.effects import add_effect, speed_of
from gladiator_engine.sim.explosions import explode
from gladiator_engine.sim.hands import can_use, send_use, slow_attacker
from gladiator_engine.sim.hazards import ignite
from gladiator_engine.sim.inventory import fill
from gladiator_engine.sim.keys import obey
from gladiator_engine.sim.launching import FIREBALL_THRUST, shoot_fireball
from gladiator_engine.sim.movement import face
from gladiator_engine.sim.observing import observe
from gladiator_engine.sim.player import handle_actions
from gladiator_engine.sim.rays import Vector, length, squared_distance
from gladiator_engine.sim.simulator import PLAYER
from gladiator_engine.sim.spawning import add_mob, randomise_mob, remove, reset
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.items import DroppedItem
from gladiator_engine.sim.state.players import MAX_PLAYERS, Player
from gladiator_engine.sim.surroundings import FULL_AIR
from gladiator_engine.sim.terrain import block_at, block_id, holds_body, light_at
from gladiator_engine.sim.tick import handle_report, tick, update_world

# Where each number that can be read lies in a `Trial`. Its reader fills in the indexes.
_MOTION = ("x", "y", "z", "vx", "vy", "vz")
_BODY = (*_MOTION, "height", "half_width", "eye", "on_ground", "sprinting")
_FIELDS = {
    **{name: f"creatures.*.{name}" for name in (*_BODY, "id", "health", "fire", "target", "affected")},
    **{name: f"creatures.*.{name}" for name in ("absorption", "baby", "breath_held", "in_water")},
    **{f"item_{name}": f"notes.lying.{name}" for name in (*_MOTION, "on_ground")},
    **{f"new_item_{name}": f"notes.new_item.{name}" for name in (*_MOTION, "delay")},
    **{name: f"notes.{name}" for name in ("stacks", "item_lies")},
    "dropped": "notes.dropped.*",
    **{name: f"creatures.*.{name}.*" for name in ("effect_levels", "effect_ticks")},
    **{name: f"creatures.*.traits.{name}" for name in ("armour", "follow_range")},
    "max_health": "creatures.*.traits.health",
    **{name: f"players.*.{name}" for name in ("food", "saturation", "exhaustion", "using", "wielded")},
    **{name: f"players.*.{name}" for name in ("shield_ready_at", "dealt_in_melee")},
    **{name: f"players.*.inventory.*.{name}" for name in ("kind", "count", "wear")},
    **{name: f"actors.*.{name}" for name in ("knocked", "blasted", "blocking")},
    **{name: f"actors.*.{name}.*" for name in ("knock", "blast")},
    **{f"client_{name}": f"players.0.client.body.{name}" for name in _BODY},
    **{f"copy_{name}": f"players.0.seen.mobs.*.{name}" for name in ("id", "x", "y", "z")},
    "tick": "world.tick",
    "kills": "bot.kills",
    **{name: f"notes.{name}" for name in ("born", "shots", "shot_flies", "shot_stuck")},
    "shot": "notes.shot.*",
    **{name: f"survey.{name}" for name in ("zombies", "light")},
    **{name: f"survey.{name}.*" for name in ("fires", "holes", "speeds")},
}
Field = tuple[str, tuple[int, ...]]  # a key of `_FIELDS`, and its indexes

_DIFFICULTIES = ("peaceful", "easy", "normal", "hard")
_ZOMBIE, _BREAD = mob_kind("zombie"), items.item_id("bread")
_OUTSIDER = MAX_MOBS  # the slot of a zombie that is blamed for scripted harm, and is never updated
_LAYERS = 16


class Newcomer(Record):
    kind: int
    x: float
    y: float
    z: float
    yaw: float
    health: float  # 0 for that of its kind


class Actor(Record):
    """A player, as the script has it."""

    free: bool
    health: float
    food: int
    saturation: float
    x: float  # where it reports itself, unless it is free
    y: float
    z: float
    on_ground: bool
    blocking: bool
    knocks: int
    knocked: bool  # whether the server set the client's velocity in this tick
    knock: Annotated[Array[float], 3]
    blasted: bool  # whether an explosion added to it
    blast: Annotated[Array[float], 3]


class Notes(Record):
    """What a run keeps track of, which the world does not."""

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
    stacks: int
    newest_item: int
    item_lies: bool
    lying: DroppedItem  # the first
    new_item: DroppedItem  # that one, as it appeared
    dropped: Annotated[Array[int], len(items.ITEMS)]


class Survey(Record):
    """What takes time to work out, and so is worked out only if it is read."""

    wanted: bool
    layers_wanted: bool
    zombies: int
    light: int
    fires: Annotated[Array[int], _LAYERS]
    holes: Annotated[Array[int], _LAYERS]
    speeds: Annotated[Array[float], 1 + MAX_MOBS]


class Trial(Record):
    idle_ticks: int
    ticks: int
    ending: int
    armed: bool
    newcomer_count: int
    newcomers: Annotated[Array[Newcomer], MAX_MOBS]
    bot: Bot
    first_actors: Annotated[Array[Actor], MAX_PLAYERS]
    actors: Annotated[Array[Actor], MAX_PLAYERS]
    first_notes: Notes
    notes: Notes
    survey: Survey
    world: World
    # The world's own, which lie here so that probes reach them
    creatures: Annotated[Array[Creature], 1 + MAX_MOBS]
    players: Annotated[Array[Player], MAX_PLAYERS]


class Probe(Record):
    width: int  # the bytes of a truth value or a whole number, or 0 for a float
    offset: int  # in the trial


# Setting a trial up


def _trial_of(setup: Setup, rules: str) -> Array[Trial]:
    if rules not in RULE_SETS:
        raise NotSimulated(f"version {rules}")
    if len(setup.players) > MAX_PLAYERS or len(setup.players) + len(setup.mobs) > _OUTSIDER:
        raise NotSimulated(f"more than {MAX_PLAYERS} players, or {_OUTSIDER} creatures")
    newcomers = [(_kind_of(kind), x, y, z, yaw, setup.mob_health or 0) for kind, x, y, z, yaw in setup.mobs]
    trials = Trial.many(1)
    trial, world = trials[0], trials[0].world
    build_world(world, stage_of(setup), rules)
    attach(world, "creatures", trial.creatures)
    attach(world, "players", raw(trial.players)[: len(setup.players)])
    assign(world, difficulty=index_of(_DIFFICULTIES, setup.difficulty, "the difficulty"))
    assign(world, natural_regeneration=setup.regeneration, mob_spawning=False, drops=setup.drops)
    for index in range(len(setup.players)):
        world.first_players[index].client.body.hurt_limit = setup.hurt_timer
    assign(trial, idle_ticks=setup.idle_ticks, ticks=setup.ticks, ending=setup.ending, armed=setup.armed)
    for actor, player in zip(trial.first_actors, setup.players, strict=False):
        assign(actor, free=player.free, health=player.health, food=player.food, saturation=player.saturation)
        assign(actor, x=player.x, y=player.y, z=player.z, on_ground=player.y == FLOOR)
    assign(trial.bot, sword_height=setup.sword_height, bow_height=setup.bow_height)
    trial.bot.kind = index_of(BOTS, setup.bot, "the bot") if setup.bot else 0
    trial.newcomer_count = len(newcomers)
    raw(trial.newcomers)[: len(newcomers)] = np.array(newcomers, Newcomer.dtype)
    return trials


def _kind_of(key: str) -> int:
    index_of(SUMMONABLE, key, "the mob")
    return mob_kind(key)


# Playing it


def _play(
    trials: Array[Trial],
    orders: Array[Order],
    probes: Array[Probe],
    floats: Array[float],
    wholes: Array[int],
    seed: int,
    lengths: Array[int],
    out: Array[float],
) -> None:
    """Fills `out[probe, run, tick]`. `floats` and `wholes` are the trial's own memory."""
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
                width, offset = probes[column].width, probes[column].offset
                whole = wholes[offset >> 3] << 8 * (8 - width - (offset & 7)) % 64 >> (64 - 8 * width) % 64
                value = floats[offset >> 3] if width == 0 else float(whole)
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
    for player in world.players:
        body, actor = world.creatures[player.index], trial.actors[player.index]
        overwrite(actor, trial.first_actors[player.index])
        body.health = body.traits.health = max(20.0, actor.health)
    world.spawning.spawner_count = 0  # as they are placed in tick 1
    for _ in range(trial.idle_ticks):
        _hold_players(trial)
        tick(world)
    _hold_players(trial)
    for player in world.players:
        body, actor = world.creatures[player.index], trial.actors[player.index]
        body.health = player.client.life = actor.health
        player.food, player.saturation, player.exhaustion, player.food_timer = (
            actor.food,
            actor.saturation,
            0,
            0,
        )
        actor.knocks, body.breath_held = player.knocks, 0
    world.spawning.spawner_count = world.spawning.drawn_spawners
    for number in range(trial.newcomer_count):
        _bring_in(world, trial.newcomers[number], trial.armed)
    notes.first_id = notes.newest_mob = world.last_id
    outsider = world.creatures[_OUTSIDER]
    overwrite(outsider, world.blank[0])
    outsider.index, outsider.id, outsider.kind, outsider.health = _OUTSIDER, -1, _ZOMBIE, 20.0


@kernel
def _hold_players(trial: Trial) -> None:
    for player in trial.world.players:
        actor, real = trial.actors[player.index], player.client.body
        if actor.free and actor.on_ground:
            real.x, real.z, real.vx, real.vz = actor.x, actor.z, 0.0, 0.0
        else:
            _report(trial.world, player, actor)


@kernel
def _bring_in(world: World, newcomer: Newcomer, armed: bool) -> None:
    mob = world.creatures[add_mob(world, newcomer.kind, (newcomer.x, newcomer.y, newcomer.z), newcomer.yaw)]
    if armed:
        randomise_mob(world, mob)
    else:
        mob.persistent = world.rules.drawn_mobs_persist
    if newcomer.health > 0:
        mob.health = mob.traits.health = newcomer.health


@kernel
def _tick(trial: Trial, orders: Array[Order], done: int, now: int) -> int:
    """The engine's `tick`, with the script's turns between its parts. Returns how many orders are done."""
    world, stuck = trial.world, trial.world.stuck_count
    world.tick += 1
    trial.actors[PLAYER].blasted = False
    while _is_due(orders, done, now, verbs.ATTACK):
        _act_directly(trial, orders[done])
        done += 1
    _note_items(world, trial.notes)
    for player in world.players:
        world.turns[player.index] = player.index
        while _is_due(orders, done, now, verbs.MOVE_KEY) and orders[done].who == player.index:
            _send_message(trial, orders[done], now)
            done += 1
        if not trial.actors[player.index].free:
            _report(world, player, trial.actors[player.index])
        handle_actions(world, player)
        handle_report(world, player)
    _note_items(world, trial.notes)
    update_world(world, len(world.players))
    _note_items(world, trial.notes)
    for player in world.players:
        actor, real = trial.actors[player.index], player.client.body
        actor.knocked, actor.knocks = player.knocks != actor.knocks, player.knocks
        actor.blocking = is_blocking(world, player)
        if actor.knocked:
            actor.knock[0], actor.knock[1], actor.knock[2] = real.vx, real.vy, real.vz
    while done < len(orders) and orders[done].tick == now:
        _press_key(world, orders[done])
        done += 1
    for player in world.players:
        client_tick(world, player)
        observe(world, player)
    _note_newcomers(world, trial.notes, world.stuck_count > stuck)
    return done


@kernel
def _is_due(orders: Array[Order], done: int, now: int, below_verb: int) -> bool:
    return done < len(orders) and orders[done].tick == now and orders[done].verb < below_verb


@kernel
def _report(world: World, player: Player, actor: Actor) -> None:
    real = player.client.body
    real.x, real.y, real.z, real.on_ground = actor.x, actor.y, actor.z, actor.on_ground
    if player.knocks == actor.knocks:  # else the velocity is yet to be noted
        real.vx = real.vy = real.vz = 0.0
    real.sprinting = world.creatures[player.index].sprinting
    real.in_room = holds_body(world.terrain.room, real, real.x, real.y, real.z)


@kernel
def _act_directly(trial: Trial, order: Order) -> None:
    world, verb, values = trial.world, order.verb, order.values
    body, outsider = world.creatures[order.who], world.creatures[_OUTSIDER]
    if verb == verbs.RESTORE:
        body.health, world.players[PLAYER].food = trial.actors[PLAYER].health, trial.actors[PLAYER].food
    elif verb == verbs.BOT:  # its answer to the tick before this one acts in the next
        obey(world, world.players[PLAYER], trial.bot.answer)
        answer(trial.bot, world.players[PLAYER].seen)
        obey(world, world.players[PLAYER], trial.bot.summon)
    elif verb == verbs.CLEAR:
        for index in range(len(world.players), world.creature_count):
            if world.creatures[index].id > trial.notes.first_id:
                remove(world, world.creatures[index])
    elif body.id == 0:
        return
    elif verb == verbs.EFFECT:
        add_effect(body, int(values[0]), int(values[2]), int(values[1]))
    elif verb == verbs.HURT and values[2] != 0:
        outsider.x, outsider.y, outsider.z = body.x, body.y, body.z - 1
        damage.hurt(world, body, values[1], int(values[0]), _OUTSIDER, outsider.x, outsider.z)
    elif verb == verbs.HURT:
        damage.hurt_by_world(world, body, values[1], int(values[0]))
    elif verb == verbs.IGNITE:
        ignite(body, int(20 * values[0]))
    elif verb == verbs.SET_HEALTH:
        body.health = min(values[0], body.traits.health)
    elif verb == verbs.SET_AIR:
        body.breath_held = FULL_AIR - int(values[0])
    elif verb == verbs.ITEM:
        fill(world.spare_stack, _BREAD, 1)
        at, velocity = (values[0], values[1], values[2]), (values[3], values[4], values[5])
        drop_stack(world, world.spare_stack, at, velocity, int(values[6]))
    elif verb == verbs.EXPLODE:
        _explode(trial, (values[0], values[1], values[2]), values[3])
    elif verb == verbs.FIREBALL:
        shoot_fireball(
            world, FIREBALL, outsider, (values[0], values[1], values[2]), (values[3], values[4], values[5])
        )
        shot = world.projectiles[world.projectile_count - 1]
        scale = FIREBALL_THRUST / length(values[3], values[4], values[5])  # without a ghast's scatter
        shot.thrust_x, shot.thrust_y, shot.thrust_z = scale * values[3], scale * values[4], scale * values[5]


@kernel
def _explode(trial: Trial, centre: Vector, power: float) -> None:
    world, actor, real = trial.world, trial.actors[PLAYER], trial.world.players[PLAYER].client.body
    vx, vy, vz = real.vx, real.vy, real.vz
    world.mob_griefing = False
    explode(world, centre, power, NOBODY, False)
    world.mob_griefing = actor.blasted = True
    actor.blast[0], actor.blast[1], actor.blast[2] = real.vx - vx, real.vy - vy, real.vz - vz


@kernel
def _send_message(trial: Trial, order: Order, now: int) -> None:
    world, notes, verb, values = trial.world, trial.notes, order.verb, order.values
    player, actor, client = world.players[order.who], trial.actors[order.who], world.players[order.who].client
    if verb == verbs.PLACE:
        actor.x, actor.y, actor.z, actor.on_ground = values[0], values[1], values[2], values[3] != 0
        return
    using = client.using
    if verb == verbs.AIM:
        _aim(world, player, actor, world.creatures[int(values[0])], values[1])
    elif verb == verbs.ATTACK:
        client.struck, client.swung = int(values[0]), True
    elif verb == verbs.STRIKE_NEAREST:
        rested, nearest = notes.strikes == 0 or now - notes.struck_at >= values[0], _nearest_in_reach(world)
        if rested and notes.strikes < values[1] and nearest != NOBODY:
            client.struck, client.swung, notes.struck_at = nearest, True, now
            notes.strikes += 1
    elif verb == verbs.SWING:
        client.swung = True
    elif verb == verbs.SPRINT:
        world.creatures[order.who].sprinting = True
    elif verb == verbs.USE or verb == verbs.USE_OFF_HAND:
        slot = player.slot if verb == verbs.USE else items.OFF_HAND_SLOT
        if player.using == NOBODY and can_use(world, player, slot, world.tick):
            send_use(world, player, slot)
    elif verb == verbs.DROP:
        throw_down(world, player)
    elif verb == verbs.RELEASE:
        client.released = True
    elif verb == verbs.SLOT:
        client.sent_slot = client.slot = client.wanted_slot = int(values[0])
    handle_actions(world, player)  # at once, which keeps the script's order
    client.using = using  # the client's keys play no part


@kernel
def _nearest_in_reach(world: World) -> int:
    nearest, least = NOBODY, math.inf
    for index in range(len(world.players), world.creature_count):
        squared = squared_distance(world.creatures[PLAYER], world.creatures[index])
        if world.creatures[index].health > 0 and squared <= 9 and squared < least:
            nearest, least = index, squared
    return nearest


@kernel
def _aim(world: World, player: Player, actor: Actor, target: Creature, height: float) -> None:
    real = player.client.body
    if not actor.free:
        _report(world, player, actor)
    dx, drop, dz = target.x - real.x, real.y + real.eye - target.y - height, target.z - real.z
    face(real, math.degrees(math.atan2(-dx, dz)))
    real.pitch = math.degrees(math.atan2(drop, math.hypot(dx, dz)))


@kernel
def _press_key(world: World, order: Order) -> None:
    client, value = world.players[PLAYER].client, order.values[0]
    if order.verb == verbs.MOVE_KEY:
        client.forward = client.wanted_forward = value
    elif order.verb == verbs.JUMP_KEY:
        client.jump = value != 0
    elif order.verb == verbs.SPRINT_KEY:
        client.body.sprinting = True
    elif order.verb == verbs.ATTACK_KEY:
        client.struck, client.swung = int(value), True
        slow_attacker(world, world.players[PLAYER])


@kernel
def _note_items(world: World, notes: Notes) -> None:
    notes.item_lies = False
    for index in range(world.dropped_count):
        item = world.dropped[index]
        if item.id > notes.newest_item:
            if notes.stacks == 0:
                overwrite(notes.new_item, item)
            notes.stacks, notes.newest_item = notes.stacks + 1, item.id
            notes.dropped[item.stack.kind] += item.stack.count
        if item.id == notes.new_item.id:
            notes.item_lies = True
            overwrite(notes.lying, item)


@kernel
def _note_newcomers(world: World, notes: Notes, arrow_stuck: bool) -> None:
    """Mobs, items and projectiles take their ids from one count."""
    made = world.last_id - notes.first_id - notes.stacks
    if made > notes.born + notes.shots:
        newest = notes.newest_mob
        for index in range(len(world.players), world.creature_count):
            notes.born += world.creatures[index].id > newest
            notes.newest_mob = max(notes.newest_mob, world.creatures[index].id)
        if notes.shots == 0 and made > notes.born:
            notes.shot_flies, notes.shot_id = True, world.projectiles[0].id
        notes.shots = made - notes.born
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
    for y in range(_LAYERS * survey.layers_wanted):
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
        for index in range(len(world.players), len(world.players) + trial.newcomer_count):
            if 0 < world.creatures[index].id <= trial.notes.first_id:
                return False
        trial.notes.ticks_without_mobs += 1
        return trial.notes.ticks_without_mobs > 30
    if trial.ending == setups.DUEL_OVER and world.players[PLAYER].seen.mobs[0].id == 0:
        return True
    return trial.ending != setups.NOTHING and world.creatures[PLAYER].health <= 0


# Machine code is kept under an entry's name and a hash of the engine, which misses edits to these files.
_SOURCES = b"".join(
    Path(__file__).with_name(f"{name}.py").read_bytes() for name in ("world", "bots", "orders", "setups")
)
_play.__name__ = _play.__qualname__ = f"play_{hashlib.sha256(_SOURCES).hexdigest()[:12]}"
play = globals()[_play.__name__] = entry(_play)


class Game:
    """A setup, ready to be played."""

    def __init__(self, setup: Setup, rules: str) -> None:
        self._trials, self._orders, self._ticks = _trial_of(setup, rules), orders_of(setup), setup.ticks
        world = self._trials[0].world
        self.item_figures, self.rules = raw(world.items), world.rules

    def play(self, fields: Sequence[Field], runs: int, seed: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """The values by [field, run, tick], which are NaN after a run's end, and the runs' lengths."""
        probes, memory = Probe.many(len(fields)), raw(self._trials).view(Trial.dtype).view(np.uint8)
        for probe, field in zip(probes, fields, strict=True):
            offset, kind = _locate(field)
            assign(probe, width=0 if kind == np.float64 else kind.itemsize, offset=offset)
        self._trials[0].survey.wanted = any(_FIELDS[name].startswith("survey") for name, _ in fields)
        self._trials[0].survey.layers_wanted = any(name in ("fires", "holes") for name, _ in fields)
        out, lengths = np.full((len(fields), runs, self._ticks + 1), np.nan), np.zeros(runs, np.int64)
        floats, wholes = memory.view(np.float64), memory.view(np.int64)
        play(self._trials, self._orders, probes, floats, wholes, seed, lengths, out.ravel())
        return out, lengths


def _locate(field: Field) -> tuple[int, np.dtype[Any]]:
    offset, kind, indexes = 0, Trial.dtype, iter(field[1])
    for step in _FIELDS[field[0]].split("."):
        if step in ("*", "0"):
            kind = kind.base
            offset += next(indexes) * kind.itemsize if step == "*" else 0
        else:
            assert kind.fields
            kind, start = kind.fields[step][:2]
            offset += start
    if kind != np.float64 and kind.kind not in "ib":
        raise TypeError(f"A probe cannot read {field[0]}, which is {kind}.")
    return offset, kind
