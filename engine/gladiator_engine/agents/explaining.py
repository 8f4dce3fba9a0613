"""Reads the steps that an agent has kept, as plain values for the screen."""

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.state import Fighter
from gladiator_engine.compiled.records import raw
from gladiator_engine.fights.frames import Choice, Decision, Update


def decision_at(policy: Policy, fighter: Fighter, position: int, number: int) -> Decision:
    """The fight's `number`th decision, which is the step at `position`."""
    steps, choices = fighter.steps, []
    picks = raw(fighter.picks).reshape(len(steps), -1)
    for index, table in enumerate(policy.layout.tables):
        pick = picks[position % len(steps), index].item()
        state, allowed, action, explored, updated, back, has_values, _, _, before, target, after, cells = pick
        update = None
        if updated:
            then = picks[(position - back) % len(steps), index]
            update = Update(int(then["state"]), int(then["action"]), back, before, target, after)
        values, visits = zip(*cells[: len(table.actions)].tolist(), strict=True)
        available = tuple(bool(allowed >> bit & 1) for bit in range(len(table.actions)))
        choices.append(
            Choice(
                state, action, explored, available, values, visits, update, not policy.bot.agent or has_values
            )
        )
    bins = tuple(raw(steps)["bins"][position % len(steps), : len(policy.layout.features)].tolist())
    return Decision(number, bins, reward_at(policy, fighter, position), tuple(choices))


def reward_at(policy: Policy, fighter: Fighter, position: int) -> dict[str, float]:
    parts = raw(fighter.steps)["parts"][position % len(fighter.steps)].tolist()
    return {name: worth + 0.0 for name, worth in zip(policy.bot.reward, parts, strict=False)}  # never -0.0
