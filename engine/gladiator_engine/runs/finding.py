"""From the name or path that a user gives to a bot or a policy."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.files import load_bot
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.missions.files import find_mission
from gladiator_engine.paths import user_path
from gladiator_engine.runs.carrying import (
    is_agent_file,
    need_no_network,
)
from gladiator_engine.runs.folders import CHECKPOINT, POLICY_SUFFIX, list_runs
from gladiator_engine.runs.policies import SavedPolicy, load_policy
from gladiator_engine.runs.setup import PIT, Options, Setup
from gladiator_engine.runs.shipped import mission_like, shipped_policies
from gladiator_engine.runs.storage import reading

Learned = str | SavedPolicy | None  # as --from names it


def untrained_policy(name_or_path: str) -> Policy:
    """Of a built-in bot, a bot file or an agent's .py file, which this runs."""
    if not is_agent_file(name_or_path):
        return Policy.untrained(find_bot(name_or_path))
    from gladiator_engine.python_agents.loading import AgentFile

    return AgentFile.read(name_or_path).policy()


def find_learned(source: str | SavedPolicy, options: Options, setup: Setup | None = None) -> SavedPolicy:
    """Among a built-in bot's policies, the one for those options."""
    if isinstance(source, SavedPolicy):
        return source
    return find_policy(source, replace(options, rules=setup.rules) if setup else options)


def find_bot(name_or_path: str) -> Bot:
    """A built-in bot or a bot file. What is often named in its place gets a remedy."""
    if name_or_path.casefold() in built_in_bots():
        return load_bot(name_or_path)
    path = user_path(name_or_path)
    with reading(path):
        trained = path.suffix.casefold() == POLICY_SUFFIX or (path / CHECKPOINT).exists()
        lacks_suffix = not path.exists() and Path(f"{path}.toml").is_file()
    if trained:
        raise GladiatorError(f"{path} is a policy, not a bot file. To train a run further, use --resume.")
    if lacks_suffix:
        raise unknown("bot", name_or_path, [f"{name_or_path}.toml"])
    return load_bot(name_or_path)


def find_policy(name_or_path: str, options: Options) -> SavedPolicy:
    """A run folder, a policy file, or a bot that needs no training or ships trained."""
    return named_policy(name_or_path, options)[0]


def named_policy(name_or_path: str, options: Options, setup: Setup | None = None) -> tuple[SavedPolicy, str]:
    path = user_path(name_or_path)
    with reading(path):
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # from Python 3.14, `exists` hides every reason that a path cannot be read
        exists, holds_policy = path.exists(), path.is_file() or (path / CHECKPOINT).exists()
    if is_agent_file(name_or_path):
        raise GladiatorError(f"{path} is code, not what it has learned. Name a run or a policy file here.")
    if path.suffix.casefold() == ".toml" or (not holds_policy and name_or_path.casefold() in built_in_bots()):
        return _ready_bot(name_or_path, options, setup)
    if exists or path.suffix == POLICY_SUFFIX:
        return load_policy(path), name_or_path
    runs = [str(listing.folder) for listing in list_runs(path.parent) + list_runs()]
    raise unknown("policy", name_or_path, [*built_in_bots(), *runs[:50]])


def _ready_bot(name: str, options: Options, setup: Setup | None) -> tuple[SavedPolicy, str]:
    bot = find_bot(name)
    setup = setup or setup_for(bot, options)
    if not (shipped := shipped_policies(name.casefold())):
        need_no_network(bot)
        if not bot.learns:
            return SavedPolicy(Policy.untrained(bot), setup), bot.name
        raise GladiatorError(
            f"{name} has to be trained first. Run `gladiator train --bot {name}`, then name the run's folder."
        )
    scenario = setup.scenario()
    wanted = [PIT] * scenario.against_players + [mission_like(scenario), bot.mission]
    nearest = max(shipped, key=lambda key: (*(key[0] == name for name in wanted), key[1] == setup.rules))
    saved = load_policy(shipped[nearest])
    return SavedPolicy(saved.policy, setup, saved.fights, saved.epsilon), shipped[nearest].stem


def setup_for(bot: Bot, options: Options) -> Setup:
    mission = find_mission(bot.mission if options.mission is None else options.mission)
    return options.applied_to(Setup(mission, bot.rules))
