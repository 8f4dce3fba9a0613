"""Puts a network together with the bot whose observations it takes, and whose actions it chooses."""

from msgspec.structs import replace

from gladiator_engine.agents.network import Network
from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import Bot, Learner
from gladiator_engine.environments.spaces import BotSpaces
from gladiator_engine.errors import GladiatorError


def network_policy(bot: Bot, network: Network) -> Policy:
    """The network takes the place of the bot's learner, or of its script."""
    if bot.agent:
        raise GladiatorError(
            f"{bot.name} is an agent in Python. A network needs a built-in bot or a bot file."
        )
    spaces, (inputs, *_, outputs) = BotSpaces(bot, network.observation), network.widths
    if inputs != (width := len(spaces.observation_names)):
        raise GladiatorError(
            f'The network takes {inputs} inputs, but the observation "{network.observation}" has {width}.'
        )
    if outputs != sum(spaces.sizes):
        raise GladiatorError(
            f"The network gives {outputs} outputs, but its bot, {bot.name}, has {sum(spaces.sizes)} actions, "
            f"in tables of {spaces.sizes}."
        )
    tables = {
        name: replace(table, actions={key: replace(one, when=None) for key, one in table.actions.items()})
        for name, table in bot.tables.items()
    }
    policy = Policy.untrained(replace(bot, tables=tables, learner=Learner(rule="network", epsilon=0.0)))
    policy.network = network
    return policy
