"""An update's target, taken apart again into the rewards and the value that made it."""

from typing import NamedTuple

from gladiator_engine.bots.definition import Bot
from gladiator_engine.live.decisions import Decisions

_LEAST_DISCOUNT = 1e-3  # below this, rounding hides the value that was discounted


class Target(NamedTuple):
    """total = rewards + discount × value"""

    total: float  # with shared tables, the target of their sum
    rewards: float  # discounted
    discount: float  # 1 if `value` stands for all that is not reward, as with eligibility traces
    value: float


def target_of(bot: Bot, index: int, decisions: Decisions) -> Target | None:
    """Of table `index`, at the latest decision. There is none unless all its rewards are listed."""
    learner, updates = bot.learner, [choice.update for choice in decisions[0].choices]
    if not (update := updates[index]) or not 0 < (steps := update.steps_back) <= len(decisions):
        return None
    if decisions[steps - 1].number != decisions[0].number - steps + 1:
        return None
    total, heeded = update.target, [*bot.tables.values()][index].rewards
    if learner.shared:
        total = sum(one.old for one in updates if one) + (update.target - update.old) * len(updates)
    rewards = 0.0
    for decision in decisions[:steps]:
        earned = sum(worth for part, worth in decision.reward.items() if heeded is None or part in heeded)
        rewards = earned + learner.gamma * learner.trace_decay * rewards
    discount = learner.gamma**steps
    if learner.trace_decay < 1 or discount < _LEAST_DISCOUNT:
        discount = 1.0
    rest = total - rewards if abs(total - rewards) > 1e-5 * max(1, abs(total)) else 0.0
    return Target(total, rewards, discount, rest / discount)
