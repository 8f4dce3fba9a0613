"""The tabular learner and a network, as compiled code sees them. Their agents fill the records."""

from gladiator_engine.bots.state import Cell
from gladiator_engine.compiled.chance import Chance
from gladiator_engine.compiled.records import Array, Float32, Int32, Record

RULES = ("q-learning", "expected-sarsa", "sarsa", "none")
Q_LEARNING, EXPECTED_SARSA, SARSA, NO_LEARNING = range(len(RULES))


class TabularLearner(Record):
    rule: int
    alpha: float
    alpha_decay: float
    alpha_floor: float
    visit_boost: float
    step_size: float  # alpha, as far as it has decayed by this fight
    gamma: float
    n: int
    trace_decay: float
    shared: bool
    explains: bool  # keeps each decision's values and update, for the screen
    epsilon: float
    epsilon_decay: float
    epsilon_floor: float
    temperature: float
    temperature_decay: float
    temperature_floor: float
    temperature_now: float  # as far as it has decayed by this fight
    fight: int
    unlearned_step: int
    chance: Chance
    cells: Array[Cell]


class CompiledNetwork(Record):
    function: int  # the address of `networks.deciding.decide`
    sees_full: bool
    tanh: bool
    sample: bool
    chance: Chance
    widths: Array[int]
    weights: Array[Float32]
    # Working space, for one layer at a time
    offsets: Array[Int32]  # of the weights of each input that is not 0
    factors: Array[Float32]  # those inputs
    outputs: Array[Float32]
