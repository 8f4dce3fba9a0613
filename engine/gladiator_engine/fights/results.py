"""What is kept of each fight."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.compiled.records import Array, Byte, Float32, Int32, Record
from gladiator_engine.game.rules import CAUSES

UNKNOWN_CAUSE = 255


class Result(Record):
    fight: int  # from 1
    mob: Int32  # an index of `Series.mob_keys`
    kills: Int32
    decisions: Int32
    ticks: Int32
    reward: Float32
    health: Float32
    damage_dealt: Float32
    damage_taken: Float32
    epsilon: Float32
    damage_by: Annotated[Array[Float32], len(CAUSES)]  # all 0 in Minecraft, which does not say
    outcome: Byte
    killed_by: Byte  # an index of CAUSES, or UNKNOWN_CAUSE


Results = NDArray[Any]  # of Result.dtype


def no_results() -> Results:
    return np.zeros(0, Result.dtype)
