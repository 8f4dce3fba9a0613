"""The studies' scripts as they really ran. Only these can be set beside what the studies measured."""

from dataclasses import replace

from msgspec.structs import replace as changed

from gladiator_engine.bots.definition import Action, Bot, Table
from gladiator_engine.bots.files import load_bot, with_settings
from gladiator_engine.fights.scenario import Scenario

_FRAME_MS = 1000 / 60  # Malmo ships with vertical sync on
ARENA_MS_PER_TICK, DUEL_MS_PER_TICK = 25, 50

SPIDERS = ("cave_spider", "spider")
_HEIGHTS = dict.fromkeys(("skeleton", "witch", "zombie", "zombie_pigman"), 1.95) | dict.fromkeys(SPIDERS, 1)
_HEIGHTS |= {"blaze": 2, "creeper": 1.7, "endermite": 0.3, "ghast": 4, "silverfish": 0.3, "wolf": 0.85}
_DUEL_SCRIPT = (
    "timing.late_share=0.5",  # it decided at the first observation after 200 ms
    "aim.full_turn_at=180",
    "aim.eye=1.8",
    *(f"aim.heights.{mob}={height}" for mob, height in _HEIGHTS.items()),
    "tables.movement.sticky=true",  # `move` never undid `strafe`, nor the other way round
    "tables.movement.actions.stand.move=0",
    "tables.attack.actions.sword.attack=hold",
    "tables.attack.actions.draw 1.attack=release",
)


def at_tick_length(scenario: Scenario, milliseconds: float) -> Scenario:
    return replace(scenario, stage=replace(scenario.stage, frame_ticks=_FRAME_MS / milliseconds))


def dumb(against_spiders: bool) -> Bot:
    """The script halved a spider's height of 1 in whole numbers, and so aimed the sword at its feet."""
    return with_settings(load_bot("dumb"), [*_DUEL_SCRIPT, *["aim.sword_height=0"] * against_spiders])


def full_draws() -> Bot:
    """What the study saw its best bot do: walk forward, and fire only full draws."""
    bot = dumb(against_spiders=False)
    draws = {name: action for name, action in bot.tables["attack"].actions.items() if "draw" in name}
    draws["draw 1"] = changed(draws["draw 1"], after=("fire",))
    attack = Table({"fire": Action(after=("draw 5",)), **draws})
    return changed(bot, tables={"movement": Table({"forward": Action(move=1)}), "attack": attack})
