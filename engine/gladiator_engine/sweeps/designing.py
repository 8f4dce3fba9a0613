"""From a user's options to a sweep's design."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import Learner
from gladiator_engine.bots.files import bot_from_data, bot_to_data, with_settings
from gladiator_engine.bots.layout import changed_meaning
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.series import check_seed
from gladiator_engine.missions.files import built_in_missions, find_mission
from gladiator_engine.paths import user_path
from gladiator_engine.plugins.registry import plugin_code
from gladiator_engine.python_agents.loading import AgentFile
from gladiator_engine.runs.carrying import is_agent_file, need_no_code, need_no_network
from gladiator_engine.runs.games import rivals_by_role
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.rivals import Rival
from gladiator_engine.runs.setup import PIT, Options
from gladiator_engine.runs.storage import load_json, reading
from gladiator_engine.sweeps.records import DESIGN, MAX_SEEDS, MAX_TRIALS, Design, read_trials
from gladiator_engine.sweeps.scores import score_named
from gladiator_engine.sweeps.space import grid_size, parse_space

TRIALS, LARGEST_GRID, SEEDS, FIGHTS, EVAL_FIGHTS = 50, 1000, 4, 1000, 50  # the last for each mob
LEAST_LAG = 4


def design_sweep(
    source: str | Policy | None,
    space: Sequence[str],
    options: Options,
    *,
    trials: int | None = None,
    seeds: int | None = None,
    fights: int | None = None,
    eval_fights: int | None = None,
    score: str | None = None,
) -> tuple[Design, tuple[Rival, ...]]:
    """And who plays the mission's other agents."""
    for name in filter(is_agent_file, options.versus):
        raise GladiatorError(f"A sweep keeps its opponents, but no code, so it cannot fight {name}.")
    plan = plan_training(source, options)
    scenario, bot = plan.setup.scenario(), plan.policy.bot
    need_no_network(bot)
    plugin_code(bot)  # a fault in it would fail every trial
    # So that the best bot's file trains on the same mission, under the same rules, from any folder.
    mission = options.mission or (PIT if plan.setup.mission == find_mission(PIT) else bot.mission)
    if mission.casefold() not in built_in_missions():
        mission = str(user_path(mission).resolve())
    bot = with_settings(replace(bot, mission=mission), [f"rules='{plan.setup.rules}'"])
    axes, score = parse_space(bot, space), score_named(score, scenario)
    if any(
        team and not rival.saved for team, rival in zip(scenario.teams[1:], rivals_by_role(plan), strict=True)
    ):
        raise GladiatorError("Each trial would only fight itself. Name an opponent, as in --versus rusher.")
    keys = {axis.key for axis in axes}
    if (
        not (bot.learns or bot.agent)
        and "rule" not in keys
        and (unused := keys & {*Learner.__struct_fields__} - {"epsilon"})
    ):
        raise GladiatorError(f"{bot.name} does not learn, so {min(unused)} would change nothing.")
    seeds = SEEDS if seeds is None else seeds
    if not 1 <= seeds <= MAX_SEEDS:
        raise GladiatorError(f"--seeds takes a number from 1 to {MAX_SEEDS:,}.")
    check_seed(plan.seed)
    design = Design(
        bot=bot_to_data(bot),
        setup=plan.setup,
        axes=axes,
        score=score,
        seed=plan.seed,
        trials=1,
        seeds=seeds,
        fights=fights or FIGHTS,
        eval_fights=eval_fights or EVAL_FIGHTS * len(scenario.lineups),
        lag=LEAST_LAG,
    )
    size = grid_size(axes)
    usual = size if size and size <= LARGEST_GRID else TRIALS
    return with_trials(design, usual if trials is None else trials), plan.rivals


def check_agent(folder: Path, agent: AgentFile | None) -> None:
    """A sweep of an agent in Python goes on only when that agent's file is named again."""
    design = load_json(folder / DESIGN, Design)
    with reading(folder / DESIGN):
        bot = bot_from_data(design.bot)
    if not agent:
        return need_no_code(bot, "add --bot {file}")
    named = agent.policy().bot
    if (
        not bot.agent
        or not named.agent
        or named.agent.settings != bot.agent.settings
        or changed_meaning(bot, named)
    ):
        raise GladiatorError(
            f"{folder} is a sweep of {bot.name} with other settings than {agent.path.name}'s."
        )
    if named.agent.checksum != bot.agent.checksum and any(
        not trial.error for trial in read_trials(folder, design).values()
    ):
        raise GladiatorError(
            f"{agent.path.name} has changed since {folder} began, so new trials would not compare with "
            "its earlier ones. Start a new sweep."
        )


def with_trials(design: Design, trials: int) -> Design:
    """No more than there are different ones."""
    if not 1 <= trials <= MAX_TRIALS:
        raise GladiatorError(f"--trials takes a number from 1 to {MAX_TRIALS:,}.")
    return replace(design, trials=min(trials, grid_size(design.axes) or trials))


def for_cores(design: Design, cores: int) -> Design:
    """Lets enough trials run at once to keep the cores busy."""
    return replace(design, lag=max(design.lag, 2 * cores // design.seeds))
