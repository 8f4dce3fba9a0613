"""What is the same for every entry: the missions, rules, fights, seeds, timing and aim."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import structs

from gladiator_engine.bots.definition import Aim, Bot, Timing
from gladiator_engine.bots.files import load_bot, with_settings
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.fights.series import check_seed
from gladiator_engine.game.rules import DEFAULT_RULES
from gladiator_engine.missions.files import TRIALS, find_mission
from gladiator_engine.missions.opponents import read_opponents
from gladiator_engine.paths import user_path
from gladiator_engine.runs.setup import Options, Setup
from gladiator_engine.sweeps.scores import score_named

# A name here stands for its missions in --mission.
MISSION_LISTS: dict[str, tuple[str, ...]] = {"trials": TRIALS}

DEFAULT_MISSION, FIGHTS, SEEDS = "duel", 300, 5
FIGHTS_A_PAIR, RATING = 100, "rating"  # in a round robin
SECTIONS = ("timing", "aim")  # of a bot, which the ranking sets
MOST_FIGHTS = 1_000_000  # of one entry, since each fight's score is kept for the comparisons


@dataclass(frozen=True)
class Terms:
    missions: tuple[str, ...]  # as the user named them
    setups: tuple[Setup, ...]
    scores: tuple[str, ...]  # for each mission
    seed: int
    fights: int  # in each mission, for each seed
    budget: int | None  # game ticks of training, likewise
    seeds: int
    timing: Timing | None  # None lets each entry keep its own
    aim: Aim | None

    @property
    def round_robin(self) -> bool:
        return RATING in self.scores

    def seed_for(self, purpose: str, mission: int, index: int) -> int:
        """Other missions and entries make no difference to it."""
        words = f"{self.seed} {purpose} {self.setups[mission].mission.name} {index}"
        return int.from_bytes(hashlib.blake2b(words.encode(errors="replace"), digest_size=7).digest())

    def applied_to(self, bot: Bot) -> Bot:
        """A bot that turns the view by its own actions goes without the automatic aim for that."""
        aim = self.aim or bot.aim
        actions = [action for table in bot.tables.values() for action in table.actions.values()]
        for axis, key in (("yaw", "turn"), ("pitch", "pitch")):
            if any(getattr(action, key) is not None for action in actions):
                aim = structs.replace(aim, **{axis: False})
        return structs.replace(bot, timing=self.timing or bot.timing, aim=aim)

    def replaced_in(self, bot: Bot) -> tuple[str, ...]:
        """The keys of the bot's settings that give way to the ranking's."""
        equal = self.applied_to(bot)
        return tuple(
            f"{section}.{key}"
            for section in SECTIONS
            for key, value in structs.asdict(getattr(bot, section)).items()
            if value != getattr(getattr(equal, section), key)
        )


def set_terms(
    missions: Sequence[str],
    options: Options,
    *,
    allow: Sequence[str] = (),
    score: str | None = None,
    fights: int | None = None,
    budget: int | None = None,
    seeds: int | None = None,
) -> Terms:
    names = [one for name in _listed(missions) for one in MISSION_LISTS.get(name.casefold(), (name,))]
    names = names or [DEFAULT_MISSION]
    setups = [options.applied_to(Setup(find_mission(name), DEFAULT_RULES)) for name in names]
    for name, count in Counter(setup.mission.name for setup in setups).items():
        if count > 1:
            raise GladiatorError(f"Two missions are called {name}. Leave one out, or rename its file.")
    if seeds and not budget:
        raise GladiatorError("--seeds is for training. Add --budget TICKS, or ask for more --fights.")
    scores = tuple(_score_in(setup, score) for setup in setups)
    if RATING in scores:
        if len(setups) > 1:
            raise GladiatorError(
                f"{names[scores.index(RATING)]} is played as a round robin. Rank it by itself."
            )
        if (fights := fights or FIGHTS_A_PAIR) % 2:
            raise GladiatorError("A round robin plays each fight from both sides. Make --fights even.")
    fights, seeds = fights or FIGHTS, (seeds or SEEDS) if budget else 1
    if fights * seeds * len(setups) > MOST_FIGHTS:
        raise GladiatorError(f"An entry may be scored on {MOST_FIGHTS:,} fights in all. Lower --fights.")
    seed = secrets.randbelow(1_000_000_000) if options.seed is None else options.seed
    check_seed(seed)
    timing, aim = _timing_and_aim(options.settings, [word.casefold() for word in _listed(allow)])
    return Terms((*names,), (*setups,), scores, seed, fights, budget, seeds, timing, aim)


def _listed(texts: Sequence[str]) -> list[str]:
    """Split at commas, unless they are part of a file's name."""
    parts = (part for text in texts for part in ([text] if user_path(text).is_file() else text.split(",")))
    return [part.strip() for part in parts]


def _score_in(setup: Setup, name: str | None) -> str:
    scenario = setup.scenario()
    if scenario.stage.others and not read_opponents(setup.mission).versus:
        if len(scenario.teams) > 2 or not scenario.against_players:
            raise GladiatorError(
                f"{setup.mission.name} is not for one player, or for two who fight each other. "
                "Name a bot for the other agents with versus in its TOML file."
            )
        if name:
            raise GladiatorError("A round robin is ranked by ratings. Leave out --score.")
        return RATING
    if (score := score_named(name or ("kills" if scenario.endless else "wins"), scenario)) == "reward":
        raise GladiatorError("Each entry sets its own rewards, so they cannot rank it. Choose another score.")
    return score


def _timing_and_aim(settings: Sequence[str], allowed: Sequence[str]) -> tuple[Timing | None, Aim | None]:
    for word in set(allowed) - set(SECTIONS):
        raise unknown("value of --allow:", word, SECTIONS)
    for setting in settings:
        section = setting.partition("=")[0].partition(".")[0].strip().casefold()
        if section not in SECTIONS:
            raise GladiatorError(
                f"{setting}: a ranking sets only timing and aim, as in --set timing.ticks=2. "
                "All else is the entry's own."
            )
        if section in allowed:
            raise GladiatorError(f"With --allow {section} each entry keeps its own. Leave out {setting}.")
    usual = with_settings(structs.replace(load_bot("random"), timing=Timing(), aim=Aim()), settings)
    return None if "timing" in allowed else usual.timing, None if "aim" in allowed else usual.aim
