"""Carries what was learned into another run, or back to the code that learned it. Nothing here runs code."""

import shlex
from pathlib import Path

from msgspec.structs import replace

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.layout import changed_meaning
from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs.shipped import shipped_policies


def is_agent_file(name: str) -> bool:
    return Path(name).suffix.casefold() == ".py"


def need_no_code(bot: Bot, remedy: str) -> None:
    """The remedy may name the agent's `{file}`."""
    if bot.agent:
        raise GladiatorError(missing_code(bot, remedy))


def need_no_network(bot: Bot) -> None:
    if bot.is_network:
        remedy = "Train one through the environments, and write it with gladiator_tui.save_network."
        if shipped_policies(bot.name):
            remedy = f"It ships trained, and `gladiator retrain {bot.name}` trains it again."
        raise GladiatorError(f"A neural network plays {bot.name}, and cannot be trained here. {remedy}")


def missing_code(bot: Bot, remedy: str) -> str:
    assert bot.agent
    if not bot.agent.file:
        return f"{bot.name} fought from a program of its own, and a run holds no code. Only that can play it."
    remedy = remedy.replace("{file}", shlex.quote(bot.agent.file))
    return f"{bot.name} is an agent in Python, and a run holds no code. To play it, {remedy}."


def carry_over(learned: Policy, policy: Policy, name: str) -> None:
    """Give a policy the tables, or the state, of one whose states and actions mean the same."""
    need_no_network(learned.bot)
    if bool(learned.bot.agent) != bool(policy.bot.agent):
        raise GladiatorError(
            f"{name} does not fit {policy.bot.name}: only one of them is an agent in Python."
        )
    if key := changed_meaning(learned.bot, policy.bot):
        raise GladiatorError(f"{name} does not fit {policy.bot.name}: they differ in {key}.")
    if learned.bot.agent and learned.bot.learns and not learned.arrays:
        raise GladiatorError(f"{name} holds nothing that was learned: its agent had no state and restore.")
    policy.cells[:], policy.arrays = learned.cells, learned.arrays
    policy.restart_untried(learned.bot)


def with_code(learned: Policy, named: Policy, name: str) -> Policy:
    """The named agent, with the bot, the settings and the state that were saved."""
    carry_over(learned, named, name)
    assert learned.bot.agent and named.bot.agent
    saved, own = learned.bot.agent.settings, named.bot.agent.settings
    about = replace(named.bot.agent, settings=own | saved)
    return Policy(replace(learned.bot, agent=about), named.cells, named.arrays, named.code)


def without_exploring(bot: Bot) -> Bot:
    about = bot.agent
    return (
        replace(bot, agent=replace(about, settings=about.settings | greedy_settings(bot))) if about else bot
    )


def greedy_settings(bot: Bot) -> dict[str, float]:
    """A learner's setting `epsilon`, if it has one, is 0 in greedy fights."""
    about = bot.agent
    explores = about and about.learns and isinstance(about.settings.get("epsilon"), int | float)
    return {"epsilon": 0.0} if explores else {}
