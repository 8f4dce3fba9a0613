"""The quantities of the measurements, such as `m1.health`, made from the fields that `world.py` copies."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.fidelity.orders import index_of, slot_of
from benchmarks.fidelity.setups import NotSimulated, Setup
from benchmarks.fidelity.world import Field, Game
from gladiator_engine.game.items import BOOTS_SLOT, HELMET_SLOT, OTHER_ITEM, item_id
from gladiator_engine.game.rules import EFFECTS
from gladiator_engine.sim.ground import ITEM_SIZE
from gladiator_engine.sim.surroundings import FULL_AIR

Values = NDArray[np.floating[Any]]

_MOTION = ("x", "y", "z", "vx", "vy", "vz")
_BODY = (*_MOTION, "height", "eye", "on_ground", "sprinting")
_WORN = range(BOOTS_SLOT, HELMET_SLOT + 1)


def where(defined: Any, values: Any) -> Values:
    return np.where(defined, values, np.nan)


class Trace:
    """`trace["m1.x"]` is that quantity in each run and tick, from tick 0. It is NaN where it is undefined.

    Read all that is needed before `run` as well as after: the first reading says which fields to copy.
    """

    def __init__(self, setup: Setup, rules: str) -> None:
        self.setup, self.lengths, self._game = setup, np.full(1, setup.ticks), Game(setup, rules)
        self._fields: dict[Field, Values] = {}
        self._quantities: dict[str, Values] = {}

    def run(self, runs: int, seed: int) -> None:
        values, self.lengths = self._game.play(list(self._fields), runs, seed)
        self._fields, self._quantities = dict(zip(self._fields, values, strict=True)), {}

    def __getitem__(self, quantity: str) -> Values:
        if quantity not in self._quantities:
            who, _, name = quantity.partition(".")
            readers = {
                "world": self._of_world,
                "shot": self._of_shot,
                "client": self._of_client,
                "item": self._of_item,
            }
            values = readers[who](name) if who in readers else self._of_creature(who, name)
            if values is None:
                raise NotSimulated(f"the quantity {name}")
            self._quantities[quantity] = values
        return self._quantities[quantity]

    def _read(self, name: str, *indexes: int) -> Values:
        if (name, indexes) not in self._fields:
            self._fields[name, indexes] = np.zeros((1, self.setup.ticks + 1))
        return self._fields[name, indexes]

    def _of_world(self, name: str) -> Values | None:
        if layer := re.fullmatch(r"(fires|holes)(\d|1[0-5])", name):
            return self._read(layer[1], int(layer[2]))
        if slot := re.fullmatch(r"slot(\d+)_(id|x|y|z|baby)", name):
            return self._read(slot[2], int(slot[1]))
        if name.startswith("dropped:") and (kind := item_id(name.partition(":")[2])) != OTHER_ITEM:
            return self._read("dropped", kind)
        known = name in ("stacks", "shots", "born", "kills", "zombies", "light4")
        return self._read(name.removesuffix("4")) if known else None

    def _of_shot(self, name: str) -> Values | None:
        there = self._read("shot_flies") + self._read("shot_stuck")
        if name == "gone":
            return where(self._read("shots") > 0, 1 - there)
        if name == "stuck":
            return where(there > 0, self._read("shot_stuck"))
        return where(there > 0, self._read("shot", _MOTION.index(name))) if name in _MOTION else None

    def _of_item(self, name: str) -> Values | None:
        """`new_y` is as it appeared."""
        made, lies = self._read("stacks") > 0, self._read("item_lies") > 0
        if name == "gone":
            return where(made, ~lies)
        if name in ("width", "height"):
            return where(lies, ITEM_SIZE)
        if name.startswith("new_") and name[4:] in (*_MOTION, "delay"):
            return where(made, self._read(f"new_item_{name[4:]}"))
        return where(lies, self._read(f"item_{name}")) if name in (*_MOTION, "on_ground") else None

    def _of_client(self, name: str) -> Values | None:
        """`m1_x` is of the client's copy of that mob."""
        if copy := re.fullmatch(r"(m\d+)_([xyz])", name):
            slot = slot_of(self.setup, copy[1]) - 1
            return where(self._read("copy_id", slot) > 0, self._read(f"copy_{copy[2]}", slot))
        return self._read(f"client_{name}") if name in _BODY else None

    def _of_creature(self, who: str, name: str) -> Values | None:
        slot = slot_of(self.setup, who)
        if slot < len(self.setup.players):
            values = self._of_player(slot, name)
            return self._of_body(slot, name) if values is None else values
        ids = self._read("id", slot)
        there, zero = ids == ids[:, :1], 0 * ids  # which is NaN after the run's end
        if name == "gone":
            return np.where(there, zero, zero + 1)
        if (values := self._of_body(slot, name)) is None:
            return None
        return np.where(there, values, zero if name == "health" else np.nan)

    def _of_body(self, slot: int, name: str) -> Values | None:
        match name.split(":"):
            case ["level" | "effect" as part, effect]:
                number = index_of(EFFECTS, effect, "the effect")
                affected = np.floor(self._read("affected", slot) / 2**number) % 2
                values = self._read("effect_levels" if part == "level" else "effect_ticks", slot, number)
                return np.asarray(affected * values)
            case ["width"]:
                return 2 * self._read("half_width", slot)
            case ["air"]:
                return FULL_AIR - self._read("breath_held", slot)
            case ["speed"]:
                return self._read("speeds", slot)
            case ["burning"]:
                return np.clip(self._read("fire", slot), 0, 1)
            case ["target"]:  # 0 for none, 1 for A, 2 for B, 12 for m2
                target, players = self._read("target", slot), len(self.setup.players)
                return np.where(target >= players, target - players + 11, target + 1)
        plain = name in (*_BODY, "health", "max_health", "armour", "follow_range", "absorption", "in_water")
        return self._read(name, slot) if plain else None

    def _of_player(self, index: int, name: str) -> Values | None:
        if stack := re.fullmatch(r"(count|wear|durability)([1-3]?\d|40)", name):
            return self._of_stack(index, stack[1], int(stack[2]))
        if message := re.fullmatch(r"(knock|blast)_v([xyz])", name):
            sent = self._read(f"{message[1]}ed", index) > 0
            return where(sent, self._read(message[1], index, "xyz".index(message[2])))
        match name:
            case "food" | "saturation" | "exhaustion" | "blocking":
                return self._read(name, index)
            case "dealt":
                return self._read("dealt_in_melee", index)
            case "using":
                return np.clip(self._read("using", index) + 1, 0, 1)
            case "shield_locked":
                return np.clip(self._read("shield_ready_at", index) - self._read("tick") - 1, 0, 1)
            case "attack_speed":
                ticks = self._figure("charge_ticks", self._read("wielded", index))
                return where(self._game.rules.attacks_charge, 20 / ticks)
            case "armour":
                return np.asarray(
                    sum(self._figure("armour", self._read("kind", index, slot)) for slot in _WORN)
                )
        return None

    def _of_stack(self, index: int, name: str, slot: int) -> Values:
        if name == "count":
            return self._read("count", index, slot)
        items = self._read("kind", index, slot)
        return where(
            items > 0, self._read("wear", index, slot) if name == "wear" else self._figure(name, items)
        )

    def _figure(self, name: str, items: Values) -> Values:
        return where(~np.isnan(items), self._game.item_figures[name][np.nan_to_num(items).astype(int)])
