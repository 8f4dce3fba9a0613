"""A bot's Controls as Malmo commands."""

from gladiator_engine.game import controls as bits
from gladiator_engine.game.controls import Controls, Spawn
from gladiator_engine.game.species import SPECIES
from gladiator_engine.game.stage import PlayerStart, Stage
from gladiator_engine.malmo.client.equipment import equip

_CLEAR_MOBS = "chat /kill @e[type=!player]"  # and items
_NO_LOOT = "chat /gamerule doMobLoot false"
_STEPS = {(0, -1): "movenorth 1", (0, 1): "movesouth 1", (1, 0): "moveeast 1", (-1, 0): "movewest 1"}
_CLICKS = (
    (bits.ATTACK_DOWN, "attack 1"),
    (bits.ATTACK_UP, "attack 0"),
    (bits.USE_DOWN, "use 1"),
    (bits.USE_UP, "use 0"),
)
_AXES = ((bits.MOVE, "move"), (bits.STRAFE, "strafe"), (bits.TURN, "turn"), (bits.PITCH, "pitch"))
_KEYS = ((bits.JUMP, "jump"), (bits.CROUCH, "crouch"), (bits.SPRINT, "sprint"))


def clean_start(stage: Stage) -> list[str]:
    """The game keeps all of these from one mission to the next."""
    return [
        "chat /gamerule sendCommandFeedback false",
        _NO_LOOT,
        "chat /difficulty normal",
        *[_CLEAR_MOBS] * (not stage.items),  # the end of the last fight cleared them too
        *["chat /gamerule doMobLoot true"] * stage.drops,
        *clean_player(stage.players[0]),
    ]


def clean_player(player: PlayerStart) -> list[str]:
    return ["chat /effect @p clear", *equip(player), "hotbar.1 1", "hotbar.1 0"]


def clean_end(stage: Stage) -> list[str]:
    return [*[_NO_LOOT] * stage.drops, _CLEAR_MOBS, "quit"]


def commands_for(controls: Controls) -> list[str]:
    sent, commands = int(controls.sent), []
    if sent & bits.HOTBAR:
        commands += [f"hotbar.{controls.slot + 1} 1", f"hotbar.{controls.slot + 1} 0"]
    commands += [f"{verb} {float(getattr(controls, verb))}" for bit, verb in _AXES if sent & bit]
    commands += [f"{verb} {int(getattr(controls, verb))}" for bit, verb in _KEYS if sent & bit]
    commands += [command for bit, command in _CLICKS if sent & bit]
    if sent & bits.STEP and (step := _STEPS.get((controls.step_x, controls.step_z))):
        commands.append(step)
    if sent & bits.SUMMON:
        commands += summon(controls.summon)
    return commands


def summon(spawn: Spawn) -> list[str]:
    """With any tag a mob comes bare, as a drawn one does. So an armed one gets its tags afterwards."""
    key = SPECIES[spawn.kind].key
    command = f"chat /summon {key} {spawn.x:f} {spawn.y:f} {spawn.z:f}"
    if not spawn.armed:
        return [f"{command} {{Rotation:[{spawn.yaw:f}f,0.0f],PersistenceRequired:1b}}"]
    anger = ",Anger:32767s" if key == "zombie_pigman" else ""
    return [command, f"chat /entitydata @e[type={key}] {{PersistenceRequired:1b{anger}}}"]
