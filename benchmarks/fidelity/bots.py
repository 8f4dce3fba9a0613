"""The scripted bots of the measured fights. Like any bot, they go from an `Observation` to `Controls`."""

import math

from gladiator_engine.compiled.chance import Chance, below
from gladiator_engine.compiled.jit import kernel
from gladiator_engine.compiled.records import Record
from gladiator_engine.game import controls as bits
from gladiator_engine.game.controls import Controls
from gladiator_engine.game.observation import Observation, SeenMob
from gladiator_engine.game.species import mob_kind

DUEL_BOTS = ("random", "draws")
BOTS = (*DUEL_BOTS, "arena-random", "arena-attack", "arena-attack-or-back")
_RANDOM, _DRAWS, _ARENA_RANDOM, _ARENA_ATTACK, _ATTACK_OR_BACK = range(len(BOTS))

_SWORD, _FIRST_DRAW, _LAST_DRAW, _FIRE = 0, 1, 5, 6
_DUEL_MOVES = (1.0, 0.0, -1.0, 1.0, -1.0)  # three of `move`, then two of `strafe`
_ARENA_MOVES, _ARENA_STRAFES = (0.6, -0.6, 0.0, 0.0, 0.0), (0.0, 0.0, 0.6, -0.6, 0.0)
_BACK, _ATTACK = 1, 4
_CORNERS = (8.5, -7.5)
_ZOMBIE = mob_kind("zombie")


class Bot(Record):
    kind: int
    sword_height: float
    bow_height: float
    chance: Chance
    answer: Controls
    summon: Controls  # obeyed at once, unlike the answer
    wait: int  # ticks until the next decision
    attack: int  # the latest action with sword or bow
    near: bool  # whether the zombie was, at the decision before
    summoned: bool
    kills: int


@kernel
def start_bot(bot: Bot) -> None:
    bot.answer.sent = bot.summon.sent = bot.wait = bot.kills = 0
    bot.attack, bot.near, bot.summoned = _SWORD, False, False


@kernel
def answer(bot: Bot, seen: Observation) -> None:
    bot.answer.sent = bot.summon.sent = 0
    bot.wait -= 1
    if bot.kind <= _DRAWS:
        _aim(bot, seen, seen.mobs[0])
        if bot.wait <= 0:
            bot.wait = 4 + below(bot.chance, 2)
            _choose_attack(bot)
            _choose_move(bot)
    elif bot.wait <= 0:
        for slot in range(seen.mob_slots):
            if seen.mobs[slot].id != 0 and seen.mobs[slot].kind == _ZOMBIE:
                _fight_zombie(bot, seen, seen.mobs[slot])
                return
        _summon_zombie(bot, seen)


@kernel
def _yaw_error(seen: Observation, mob: SeenMob) -> float:
    return (math.degrees(math.atan2(seen.x - mob.x, mob.z - seen.z)) - seen.yaw + 180) % 360 - 180


@kernel
def _aim(bot: Bot, seen: Observation, mob: SeenMob) -> None:
    drop = seen.y + 1.8 - mob.y - (bot.sword_height if bot.attack == _SWORD else bot.bow_height)
    pitch = math.degrees(math.atan2(drop, math.hypot(mob.x - seen.x, mob.z - seen.z)))
    bot.answer.sent = bits.TURN | bits.PITCH
    bot.answer.turn, bot.answer.pitch = _yaw_error(seen, mob) / 180, (pitch - seen.pitch) / 180


@kernel
def _choose_attack(bot: Bot) -> None:
    last, controls = bot.attack, bot.answer
    draws = bot.kind == _DRAWS or below(bot.chance, 2) == 1
    if _FIRST_DRAW <= last <= _LAST_DRAW:
        bot.attack = last + 1 if draws else _FIRE
        controls.sent |= bits.USE_UP if bot.attack == _FIRE else 0
    elif draws:
        bot.attack, controls.slot = _FIRST_DRAW, 1
        controls.sent |= bits.USE_DOWN | (bits.ATTACK_UP | bits.HOTBAR if last == _SWORD else 0)
    else:
        bot.attack, controls.slot = _SWORD, 0
        controls.sent |= bits.ATTACK_DOWN | (bits.HOTBAR | bits.USE_UP if last != _SWORD else 0)


@kernel
def _choose_move(bot: Bot) -> None:
    choice = below(bot.chance, len(_DUEL_MOVES)) if bot.kind == _RANDOM else 0
    bot.answer.move = bot.answer.strafe = _DUEL_MOVES[choice]
    bot.answer.sent |= bits.MOVE if choice < 3 else bits.STRAFE


@kernel
def _fight_zombie(bot: Bot, seen: Observation, zombie: SeenMob) -> None:
    choice, controls = _BACK if bot.kind == _ATTACK_OR_BACK and not bot.near else _ATTACK, bot.answer
    if bot.kind == _ARENA_RANDOM:
        choice = below(bot.chance, len(_ARENA_MOVES))
    bot.wait, bot.near = 4, math.hypot(zombie.x - seen.x, zombie.z - seen.z) < 3.5
    controls.sent = bits.TURN | bits.MOVE | bits.STRAFE | (bits.ATTACK_DOWN if choice == _ATTACK else 0)
    controls.turn = min(1.0, max(-1.0, _yaw_error(seen, zombie) / 90))
    controls.move, controls.strafe = _ARENA_MOVES[choice], _ARENA_STRAFES[choice]


@kernel
def _summon_zombie(bot: Bot, seen: Observation) -> None:
    bot.kills += bot.summoned
    bot.wait, bot.summoned, bot.summon.sent = 24, True, bits.SUMMON
    zombie = bot.summon.summon
    zombie.kind, zombie.x, zombie.y, zombie.z = _ZOMBIE, seen.x, 4.0, seen.z
    while max(abs(zombie.x - seen.x), abs(zombie.z - seen.z)) <= 4:
        zombie.x, zombie.z = _CORNERS[below(bot.chance, 2)], _CORNERS[below(bot.chance, 2)]
