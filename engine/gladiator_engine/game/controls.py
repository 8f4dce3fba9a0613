"""All that a bot may do: the Malmo commands that it sends in answer to one observation."""

from gladiator_engine.compiled.records import Record

# Bits of `Controls.sent`, in the order in which the commands go out.
HOTBAR = 1 << 0  # hotbar.N 1, hotbar.N 0
MOVE = 1 << 1
STRAFE = 1 << 2
TURN = 1 << 3
PITCH = 1 << 4
JUMP = 1 << 5
CROUCH = 1 << 6
ATTACK_DOWN = 1 << 7  # attack 1
ATTACK_UP = 1 << 8  # attack 0
USE_DOWN = 1 << 9  # use 1
USE_UP = 1 << 10  # use 0
STEP = 1 << 11  # movenorth, movesouth, moveeast, movewest
SUMMON = 1 << 12  # chat /summon; the referee's, never the bot's
SPRINT = 1 << 13  # the sprint key, which only HumanLevelCommands has


class Spawn(Record):
    kind: int
    armed: bool  # with the equipment of a bare /summon, and hostile even if its kind is neutral
    x: float
    y: float
    z: float
    yaw: float


class Controls(Record):
    """A value counts only if its bit is in `sent`. Sending a value again is not the same as silence."""

    sent: int
    slot: int  # from 0
    move: float
    strafe: float
    turn: float
    pitch: float
    jump: bool
    crouch: bool
    sprint: bool
    step_x: int
    step_z: int
    summon: Spawn
