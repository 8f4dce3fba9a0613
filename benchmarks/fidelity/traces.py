"""The quantities of the measurements, such as `m1.health`, made from the fields that `world.py` copies."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.fidelity.orders import index_of, slot_of
from benchmarks.fidelity.setups import NotSimulated, Setup
from benchmarks.fidelity.stages import inventory_of
from benchmarks.fidelity.world import Field, Game
from gladiator_engine.game.items import BOOTS_SLOT, HELMET_SLOT
from gladiator_engine.game.rules import EFFECTS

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
            readers = {"world": self._of_world, "shot": self._of_shot, "client": self._of_client}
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
        known = name in ("shots", "born", "kills", "zombies", "light4")
        return self._read(name.removesuffix("4")) if known else None

    def _of_shot(self, name: str) -> Values | None:
        there = self._read("shot_flies") + self._read("shot_stuck")
        if name == "gone":
            return where(self._read("shots") > 0, 1 - there)
        if name == "stuck":
            return where(there > 0, self._read("shot_stuck"))
        return where(there > 0, self._read("shot", _MOTION.index(name))) if name in _MOTION else None

    def _of_client(self, name: str) -> Values | None:
        """`m1_x` is of the client's copy of that mob."""
        if copy := re.fullmatch(r"(m\d+)_([xyz])", name):
            slot = slot_of(self.setup, copy[1]) - 1
            return where(self._read("copy_id", slot) > 0, self._read(f"copy_{copy[2]}", slot))
        return self._read(f"client_{name}") if name in _BODY else None

    def _of_creature(self, who: str, name: str) -> Values | None:
        slot = slot_of(self.setup, who)
        if who == "A":
            values = self._of_player(name)
            return self._of_body(slot, name) if values is None else values
        if not who.startswith("m") and name != "health":
            raise NotSimulated("more players")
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
            case ["speed"]:
                return self._read("speeds", slot)
            case ["burning"]:
                return np.clip(self._read("fire", slot), 0, 1)
            case ["target"]:  # 0 for none, 1 for A, 12 for m2
                target = self._read("target", slot)
                return np.where(target > 0, target + 10, target + 1)
        plain = name in (*_BODY, "health", "max_health", "armour", "follow_range")
        return self._read(name, slot) if plain else None

    def _of_player(self, name: str) -> Values | None:
        rules, stack = self._game.rules, re.fullmatch(r"(count|wear|durability)([1-3]?\d|40)", name)
        # Forge, on which Malmo runs, has its own rules for a player's armour. The game was measured without.
        armoured = any(slot in _WORN for slot in inventory_of(self.setup.players[0]))
        wears_out = stack and stack[1] == "wear" and int(stack[2]) in _WORN
        if armoured and (wears_out or (name == "health" and rules.big_hits_pierce_armour)):
            raise NotSimulated("a player's armour without Forge")
        if stack:
            return self._of_stack(stack[1], int(stack[2]))
        match name:
            case "food" | "saturation" | "exhaustion":
                return self._read(name)
            case "using":
                return np.clip(self._read("using") + 1, 0, 1)
            case "shield_locked":
                return np.clip(self._read("shield_ready_at") - self._read("tick"), 0, 1)
            case "attack_speed":
                return where(rules.attacks_charge, 20 / self._figure("charge_ticks", self._read("wielded")))
            case "armour":
                return np.asarray(sum(self._figure("armour", self._read("kind", slot)) for slot in _WORN))
            case "knock_vx" | "knock_vy" | "knock_vz":
                return where(self._read("knocked") > 0, self._read("knock", "xyz".index(name[-1])))
        return None

    def _of_stack(self, name: str, slot: int) -> Values:
        if name == "count":
            return self._read("count", slot)
        items = self._read("kind", slot)
        return where(items > 0, self._read("wear", slot) if name == "wear" else self._figure(name, items))

    def _figure(self, name: str, items: Values) -> Values:
        return where(~np.isnan(items), self._game.item_figures[name][np.nan_to_num(items).astype(int)])
