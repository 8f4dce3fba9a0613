"""A person as an agent. Like any other, it only chooses among its bot's actions, which are Malmo commands."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from gladiator_engine.agents.base import BaseAgent, OutsideAgent
from gladiator_engine.agents.intentions import Intentions
from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.state import TabularLearner
from gladiator_engine.bots.definition import Action, Aim, Bot, Table
from gladiator_engine.bots.files import load_bot
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.outside import set_up_outside
from gladiator_engine.game import items

_RELEASE_TICKS = 2  # after a bow or a guard is let go, in which a click or another item would spoil that
_LEAST_SWING_TICKS = 2  # while the key is held: ten clicks a second
_USES = {"sword": items.SWORD, "axe": items.AXE, "bow": items.BOW, "shield": items.SHIELD}


def keyboard_bot(aim: Aim | None = None) -> Bot:
    """By default with the automatic aim. The person turns only the ways that the aim does not."""
    bot = load_bot(str(Path(__file__).with_suffix(".toml")))
    aim, still = aim or replace(bot.aim, yaw=True, pitch=True), Table({"still": Action()})
    automatic = {table: still for table, aimed in (("turn", aim.yaw), ("pitch", aim.pitch)) if aimed}
    return replace(bot, aim=aim, tables=bot.tables | automatic)


class KeyboardAgent(OutsideAgent):
    def __init__(self, bot: Bot, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(Policy.untrained(bot), learning=False)
        self.epsilon, self.learner = 0.0, TabularLearner.many(0)
        self.intentions, self._clock = Intentions(), clock
        self._used, self._used_at, self._swung_at = "", -_RELEASE_TICKS, 0

    def press(self, control: str, now: float) -> None:
        """With the automatic aim, the keys that would turn move instead."""
        aiming, plain = self._match.fighter.aiming, control.removesuffix("_far")
        moves = {"turn_left": "left", "turn_right": "right"} if aiming.yaw.automatic else {}
        moves |= {"look_up": "forward", "look_down": "back"} if aiming.pitch.automatic else {}
        if control in ("sword", "axe", "bow") and not self._has(control):
            raise GladiatorError(f"You have no {control} in this mission.")
        if control == "block" and not self._can_block():
            raise GladiatorError("Blocking needs a shield, or a sword and --rules 1.8.")
        self.intentions.press(moves.get(plain, control), now)

    def connect(self, match: Any, game: Any) -> None:
        self._match, self._game = match, game
        set_up_outside(match.outside, match.fighter, width=0, continuous=False)

    def running(self) -> AbstractContextManager[None]:
        return nullcontext()

    def start_fight(self, fight: int) -> None:
        self.intentions = Intentions(next(filter(self._has, ("sword", "axe")), "hand"))
        self._used, self._used_at, self._swung_at = "", -_RELEASE_TICKS, 0

    def decide(self) -> None:
        wanted, now = self.intentions, self._clock()
        wanted.wait_until(now)
        item, hands = self._hands(int(self._game.seen.tick))
        if wanted.next_target and hands != "attack":
            item, wanted.next_target = "target", False
        chosen = {
            "move": wanted.move,
            "strafe": wanted.strafe,
            "jump": "jump" if wanted.jumps(now) else "stay",
            "crouch": "crouch" if wanted.crouch else "upright",
            "choose": item,
            "hands": hands,
            "turn": self._turn("turn"),
            "pitch": self._turn("pitch"),
        }
        for index, table in enumerate(self.policy.layout.tables):
            self._match.outside.actions[index] = table.actions.index(chosen[table.name])

    def end_fight(self) -> None:
        self.intentions = Intentions()

    def retune(self, bot: Bot) -> None:
        self.policy.retune(bot)

    def greedy(self) -> BaseAgent:
        raise GladiatorError("A person cannot be copied. Name an opponent with --versus.")

    def _hands(self, tick: int) -> tuple[str, str]:
        """The item to take, and what to do with it."""
        wanted, fighter = self.intentions, self._match.fighter
        if wanted.using != self._used and tick - self._used_at <= _RELEASE_TICKS and self._used:
            return "same", "rest"
        item = wanted.weapon if wanted.item == "shield" and not self._has("shield") else wanted.item
        self._used = wanted.using
        if wanted.using:
            self._used_at = tick
            return item, "use"
        charged = fighter.steps[fighter.next_step % len(fighter.steps)].bins[0] == 0
        if wanted.attack or (
            wanted.keeps_attacking and charged and tick - self._swung_at >= _LEAST_SWING_TICKS
        ):
            wanted.attack, self._swung_at = False, tick
            return item, "attack"
        return item, "rest"

    def _turn(self, axis: str) -> str:
        """The action that leaves the least still to be turned."""
        degrees, full = self.intentions.degrees, float(self._match.fighter.aiming.degrees_per_tick)
        rates = {
            name: (getattr(one, axis) or 0) * full for name, one in self.bot.tables[axis].actions.items()
        }
        best = min(rates, key=lambda name: abs(degrees[axis] - rates[name]))
        degrees[axis] -= rates[best]
        return best

    def _has(self, item: str) -> bool:
        """In the hotbar."""
        return any(items.ITEMS[kind].use == _USES[item] for kind in self._game.seen.hotbar)

    def _can_block(self) -> bool:
        scenario = self._game.scenario
        if scenario.rules == "1.8":
            return self._has("sword")
        off_hand, _ = scenario.stage.players[0].inventory.get(items.OFF_HAND_SLOT, ("air", 0))
        return self._has("shield") or off_hand == "shield"
