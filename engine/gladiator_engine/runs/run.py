"""A series of fights that is logged, saved and changed as it goes. Use a run from one thread at a time."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from gladiator_engine.agents.base import BaseAgent
from gladiator_engine.bots.files import setting_name, setting_path
from gladiator_engine.bots.layout import check_same_meaning
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.recording import recorded_fight
from gladiator_engine.fights.results import Results, no_results
from gladiator_engine.fights.series import UNLIMITED
from gladiator_engine.python_agents.agent import defines
from gladiator_engine.runs.folders import CHECKPOINT
from gladiator_engine.runs.games import rivals_by_role, series_for
from gladiator_engine.runs.headers import Change, Progress
from gladiator_engine.runs.log import FightLog
from gladiator_engine.runs.plans import Plan, retuned
from gladiator_engine.runs.policies import SavedPolicy, load_policy
from gladiator_engine.runs.pool import Rating, SelfPlayPool
from gladiator_engine.runs.replays import LATEST_TICKS
from gladiator_engine.runs.rivals import choose_rivals, rival_member, stored_rivals
from gladiator_engine.runs.saved import resumed_policy
from gladiator_engine.runs.selfplay import SelfPlay
from gladiator_engine.runs.setup import Options, Setup
from gladiator_engine.runs.storage import reading
from gladiator_engine.runs.summaries import Totals
from gladiator_engine.runs.writer import RunWriter

if TYPE_CHECKING:
    from gladiator_engine.malmo.addresses import MalmoSettings

_TICKS_A_SLICE = 20_000  # short enough that Ctrl+C is heard
SAVE_EVERY = 2.0  # seconds, or longer if saving would take more than this share of the time:
SAVING_SHARE = 0.01
LONGEST_UNSAVED = 60.0


class Run:
    """Made directly, it keeps nothing on disk. `create` and `resume` give it a folder."""

    def __init__(
        self,
        plan: Plan,
        *,
        explain: bool = False,
        game: "MalmoSettings | None" = None,
        progress: Progress | None = None,
        pool: SelfPlayPool | None = None,
    ) -> None:
        self.plan, self.setup, self.game = plan, plan.setup, game
        self.series = series_for(plan, game, explain, progress)
        self._pool = pool or SelfPlayPool({})
        self._self_play = self._start_self_play()
        self.changes = list(progress.changes if progress else ())
        self.totals = Totals()  # of the fights played since it was opened
        self.saved_fights, self.saved_at = self.series.fights_done, time.monotonic()
        self._writer: RunWriter | None = None
        self._save_at = self.saved_at + SAVE_EVERY
        self._started = self._ended = 0.0
        self._latest = no_results()
        self._new = self._unnamed = self._closed = False

    @classmethod
    def create(
        cls,
        plan: Plan,
        folder: Path | None = None,
        *,
        explain: bool = False,
        game: "MalmoSettings | None" = None,
    ) -> Self:
        """In a new or empty folder, by default under runs/."""
        bot = plan.policy.bot  # before an agent in Python has changed any setting
        run = cls(plan, explain=explain, game=game)
        run.series.agent.store()
        run._writer = RunWriter.create(
            folder, plan, run._progress(), run._versus(), minecraft=game is not None, bot=bot
        )
        run._new, run._unnamed = True, folder is None
        return run

    @classmethod
    def resume(
        cls,
        folder: Path,
        options: Options | None = None,
        *,
        bot: str | None = None,
        explain: bool = False,
        game: "MalmoSettings | None" = None,
    ) -> Self:
        """Settings and opponents among the options are logged as changes. Another seed or bot is refused."""
        writer, stored = RunWriter.resume(folder)
        try:
            options = options or Options()
            policy = resumed_policy(stored, options, bot, in_minecraft=game is not None)
            setup = options.applied_to(stored.saved.setup)
            with reading(folder / CHECKPOINT):
                rivals, pool = stored_rivals(setup.versus, stored.versus), SelfPlayPool(stored.versus)
            rivals = choose_rivals(setup, options, rivals)
            setup = replace(setup, versus=tuple(rival.name for rival in rivals))
            plan = Plan(policy, setup, stored.settings.seed, learning=True, rivals=rivals)
            run = cls(plan, explain=explain, game=game, progress=stored.progress, pool=pool)
            run._record_setup(stored.saved.setup)
            run._record_game(stored.settings.minecraft)
            run.change(options.settings)
        except BaseException:
            writer.close()
            raise
        run._writer = writer
        return run

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.close()
        if kind and self._new and self._writer and self._is_empty():
            self._writer.discard()  # so that the same command can be tried again

    @property
    def folder(self) -> Path | None:
        return self._writer.folder if self._writer else None

    @property
    def notice(self) -> str | None:
        """What the user must be told: that `folder` has changed, or that the log has lost fights."""
        return self._writer.notice if self._writer else None

    @property
    def agent_file(self) -> str:
        """The .py file that must be named to play it again, if any."""
        about = self.series.agent.policy.bot.agent
        return about.file if about else ""

    @property
    def log(self) -> FightLog | None:
        return self._writer.log if self._writer else None

    @property
    def named_others(self) -> list[BaseAgent]:
        """Who plays each other agent, with the learner as it is now in place of an earlier self."""
        sides = zip(self.series.others, rivals_by_role(self.plan), strict=True)
        return [side.agent if rival.saved else self.series.agent for side, rival in sides]

    @property
    def ratings(self) -> tuple[Rating, ...]:
        """Of the selves that it has trained against."""
        return self._pool.ratings if self.series.scenario.against_players else ()

    @property
    def fights_played(self) -> int:
        return self.totals.fights

    def advance(
        self, *, ticks: int = UNLIMITED, decisions: int = UNLIMITED, fights: int = UNLIMITED
    ) -> Results:
        """As `Series.advance`. It also logs the fights, and saves between two of them when that is due."""
        now = time.monotonic()
        self._started = self._started or now
        due = self._writer is not None and now >= self._save_at
        results = self._play(ticks, decisions, min(fights, 1) if due else fights)
        if due and not self.series.in_fight and self.series.fights_done > self.saved_fights:
            self._save()
        return results

    def checkpoint(self) -> None:
        """Save now or, during a fight, when it ends."""
        self._save_at = 0.0
        if not self.series.in_fight:
            self._save()

    def close(self) -> None:
        """Finish the fight in progress, unless it is in Minecraft. Then save, and let go of the folder."""
        if self._closed:
            return
        self._closed = True
        try:
            try:
                while self._writer and self.series.in_fight and not (self.game or self.series.failed):
                    self._play(_TICKS_A_SLICE, UNLIMITED, 1)
            finally:
                self._save()
        finally:
            if self._writer:
                self._writer.close()
            self.series.game.close()
        if self._writer and self._unnamed and self._is_empty():
            self._writer.discard()
            self._writer = None

    def change(self, settings: Sequence[str]) -> None:
        """Apply settings such as `epsilon=0.3` or `reward.dealt=20` at once: all of them, or none."""
        bot = retuned(self.series.agent.bot, settings)
        self.series.retune(bot)
        if self._self_play and settings:
            self._self_play.retune()
        for key, _, value in (setting.partition("=") for setting in settings):
            path = setting_path(key, bot)
            if path == ["learner", "epsilon"]:
                self.series.agent.epsilon = bot.learner.epsilon
            self._record(setting_name(path), value.strip())

    def change_opponents(self, mobs: str | None, count: int | None, armed: bool) -> None:
        """From the next fight on."""
        earlier = self.setup
        setup = replace(earlier, mobs=mobs, count=count, armed=armed)
        if setup.scenario().teams != self.series.scenario.teams:
            raise GladiatorError(
                "That would change who is on whose side. Name teams in the mission's TOML file."
            )
        self.series.set_opponents(setup.scenario())
        self.setup = setup
        self._record_setup(earlier)

    def save_policy(self, name: str | None = None) -> Path:
        """Keep a copy of the policy as it is now. No earlier copy is overwritten."""
        if not self._writer:
            raise GladiatorError("This policy is not learning, so there is nothing new to save.")
        return self._writer.save_policy(self.policy_now(), name)

    def saved_policies(self) -> list[Path]:
        return self._writer.saved_policies() if self._writer else []

    def restore(self, path: Path) -> Path:
        """Go back to a saved policy's tables, and return where the newer ones were saved first."""
        earlier, policy = load_policy(path).policy, self.series.agent.policy
        try:
            check_same_meaning(earlier.bot, policy.bot)
        except GladiatorError:
            raise GladiatorError(f"{path} has other features or actions than this run's bot.") from None
        newer = self.save_policy()
        self.series.agent.take_on(earlier)
        self._record("policy", path.stem)
        return newer

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "bot": self.series.agent.bot.name,
            "mission": self.setup.mission.name,
            "rules": self.setup.rules,
            **({"versus": list(self.setup.versus)} if self.setup.versus else {}),
            **({"rating": self.ratings[-1].elo} if self.ratings else {}),
            "seed": self.series.seed,
            "fights": self.totals.fights,
            "broken_off": self.series.game.broken_off,
            "decisions": round(self.totals.total("decisions")),
            "ticks": round(self.totals.total("ticks")),
            "seconds": max(0.0, self._ended - self._started) if self._started else 0.0,
            "epsilon": self.series.agent.epsilon,
            "run": self.folder and str(self.folder),
            "policy": str(self.folder / CHECKPOINT) if self.folder else self.plan.source or None,
            "policy_name": self.plan.policy_name or None,
            "run_fights": self.series.fights_done,
            "overall": self.totals.overall(),
            "by_mob": self.totals.by_mob(self.series.mob_keys),
        }

    def _play(self, ticks: int, decisions: int, fights: int) -> Results:
        if self._self_play:
            fights = min(fights, self._self_play.prepare(self.setup))
        try:
            results = self.series.advance(ticks=ticks, decisions=decisions, fights=fights)
        except BaseException:
            self._count(self.series.unreturned())
            raise
        self._count(results)
        return results

    def _count(self, results: Results) -> None:
        if len(results):
            self.totals.add(results)
            self._ended, self._latest = time.monotonic(), results[-1:]
            if self._writer:
                self._writer.log.add(results)

    def _start_self_play(self) -> SelfPlay | None:
        policy, rivals = self.plan.policy, rivals_by_role(self.plan)
        sides = [side for side, rival in zip(self.series.others, rivals, strict=True) if not rival.saved]
        if not (sides and self.plan.learning and policy.bot.learns):
            return None
        if policy.code and not defines(policy.code, "state"):
            raise GladiatorError(
                f"To fight its earlier selves, {policy.bot.name} needs state and restore. Or use --versus."
            )
        return SelfPlay(self.series, sides, self._pool)

    def _versus(self) -> dict[str, bytes]:
        rivals = {rival_member(index): one.packed for index, one in enumerate(self.plan.rivals) if one.saved}
        return rivals | self._pool.members()

    def _progress(self) -> Progress:
        series = self.series
        return Progress(series.fights_done, series.agent.epsilon, (*series.mob_keys,), (*self.changes,))

    def _save(self) -> None:
        # KeyboardInterrupt can come between playing fights and logging them. The last checkpoint then stands.
        if self._writer and self._writer.log.holds(self.series.fights_done):
            began = time.monotonic()
            self._writer.checkpoint(self.policy_now(), self._progress(), self._versus())
            self.saved_fights = self.series.fights_done
            if self.series.agent.bot.agent and len(self._latest) and not self.game:
                self._save_latest_fight(self._writer)
            self.saved_at = self._ended = time.monotonic()
            self._save_at = self.saved_at + min(
                LONGEST_UNSAVED, max(SAVE_EVERY, (self.saved_at - began) / SAVING_SHARE)
            )

    def _save_latest_fight(self, writer: RunWriter) -> None:
        if fight := recorded_fight(self.series, self._latest, 0):
            mob, ticks = self._latest[["mob", "ticks"]].item(0)
            writer.save_latest(self.setup, self.series.mob_keys[mob], fight.frames(ticks, LATEST_TICKS))

    def policy_now(self) -> SavedPolicy:
        self.series.agent.store()
        return SavedPolicy(
            self.series.agent.policy, self.setup, self.series.fights_done, self.series.agent.epsilon
        )

    def _is_empty(self) -> bool:
        return not (self.series.fights_done or self.saved_policies())

    def _record(self, key: str, value: str, *, next_fight: bool = False) -> None:
        fight, tick = (
            self.series.fights_done + 1,
            int(self.series.game.seen.tick) if self.series.in_fight else 0,
        )
        if next_fight and self.series.in_fight:
            fight, tick = fight + 1, 0
        self.changes.append(Change(fight, tick, key, value))

    def _record_game(self, began_in_minecraft: bool) -> None:
        games = ["minecraft" if began_in_minecraft else "simulator"]
        games += [change.value for change in self.changes if change.key == "game"]
        if (game := "minecraft" if self.game else "simulator") != games[-1]:
            self._record("game", game)

    def _record_setup(self, earlier: Setup) -> None:
        if self.setup.versus != earlier.versus:
            self._record("versus", ",".join(self.setup.versus), next_fight=True)
        for field in ("mobs", "count", "armed", "jitter", "rules"):
            if (value := getattr(self.setup, field)) != getattr(earlier, field):
                self._record(
                    field.replace("mobs", "mob"),
                    "default" if value is None else str(value).lower(),
                    next_fight=True,
                )
