"""What there is to show of an agent in Python, beside what `RunSnapshot` says itself."""

from gladiator_engine.live.snapshot import RunSnapshot


def has_epsilon(snapshot: RunSnapshot) -> bool:
    return snapshot.agent_settings is None or "epsilon" in snapshot.agent_settings


def has_state(snapshot: RunSnapshot) -> bool:
    """Whether it decides by the bins of its bot's features."""
    agent = snapshot.policy.bot.agent
    return not agent or agent.observation == "state"


def has_choices(snapshot: RunSnapshot) -> bool:
    """Whether it picks from its bot's tables of actions."""
    agent = snapshot.policy.bot.agent
    return not agent or agent.actions != "continuous"
