"""A network's decision. It is compiled by itself on first use, and the step calls it by its address."""

import math

from gladiator_engine.agents.state import CompiledNetwork
from gladiator_engine.bots.fighter import pick_at
from gladiator_engine.bots.state import Pick
from gladiator_engine.compiled.angles import clamped
from gladiator_engine.compiled.chance import CHOICE_STREAM, reseed, uniform
from gladiator_engine.compiled.jit import entry, inlined
from gladiator_engine.compiled.records import Array, Float32
from gladiator_engine.environments.full import write_full
from gladiator_engine.fights.step import Match, own_seed
from gladiator_engine.game.observation import Observation
from gladiator_engine.networks.sums import ROW, add_rows


@entry
def decide(match: Match, seen: Observation) -> float:
    """Fill in the actions of the newest step, whose vector has been written. `call_at` needs a result."""
    fighter, network = match.fighter, match.network
    if fighter.next_step == fighter.first_step:
        reseed(network.chance, own_seed(match), match.fights_done + 1, CHOICE_STREAM)
    if network.sees_full:
        write_full(match, seen, match.outside.vector)
    _forward(network, match.outside.vector)
    first = 0
    for index in range(len(fighter.tables)):
        pick, count = pick_at(fighter, fighter.next_step, index), fighter.tables[index].action_count
        for action in range(count):
            pick.cells[action].value = network.outputs[first + action]
        _choose(network, pick, count)
        first += count
    return 0.0


@inlined
def _forward(network: CompiledNetwork, observation: Array[Float32]) -> None:
    """Leaves the logits in `outputs`. Most inputs are 0, and their weights are not read."""
    weights, offsets, factors, outputs = network.weights, network.offsets, network.factors, network.outputs
    widths, start = network.widths, 0
    for layer in range(1, len(widths)):
        inputs, count = widths[layer - 1], 1
        offsets[0], factors[0] = inputs * ROW, 1.0  # the biases
        if layer == 1:
            for index in range(inputs):
                offsets[count], factors[count] = index * ROW, observation[index]
                count += factors[count] != 0
        elif network.tanh:
            for index in range(inputs):
                offsets[count], factors[count] = index * ROW, _tanh(1.0 * outputs[index])
                count += 1
        else:
            for index in range(inputs):
                offsets[count], factors[count] = index * ROW, outputs[index]
                count += factors[count] > 0
        for at in range(0, widths[layer], ROW):
            add_rows(weights, start, offsets, factors, count, outputs, at)
            start += (inputs + 1) * ROW


@inlined
def _tanh(x: float) -> float:
    """To within 1e-7. The system's own is slower, and differs from one system to another."""
    half = clamped(x / 2, 4.9)
    square = half * half
    above = half * (135135 + square * (17325 + square * (378 + square)))  # Lambert's fraction for tanh(half)
    below = 135135 + square * (62370 + square * (3150 + square * 28))
    return 2 * above * below / (above * above + below * below)


@inlined
def _choose(network: CompiledNetwork, pick: Pick, count: int) -> None:
    """Among the available actions: the first with the highest logit, or one drawn by softmax."""
    best, highest = 0, -math.inf
    for action in range(count):
        if pick.allowed >> action & 1 and pick.cells[action].value > highest:
            best, highest = action, float(pick.cells[action].value)
    pick.action = best
    if network.sample:
        weights = 0.0
        for action in range(count):  # each takes the place of the one drawn so far, by its share so far
            if pick.allowed >> action & 1:
                weight = math.exp(pick.cells[action].value - highest)
                weights += weight
                pick.action = action if uniform(network.chance) * weights < weight else pick.action
    pick.explored = pick.action != best
