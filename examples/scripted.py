"""A fighter that follows rules and learns nothing. It strikes at the edge of its reach, and sidesteps arrows.

gladiator watch examples/scripted.py --mob zombie,spider,skeleton --armed
"""

from typing import Any

import gladiator_tui

FORWARD, BACK, LEFT, STAND = 1, 2, 3, 0  # the default bot's movement
REST, SWORD = 0, 1  # and its attack
CHARGE_TICKS = 12


class Swordsman(gladiator_tui.Agent):
    observation = "raw"
    settings = {"reach": 3.6, "too_near": 2.6}  # noqa: RUF012
    swung_at = 0

    def act(self, seen: Any) -> tuple[int, int]:
        if not seen["mobs"]:
            return STAND, REST
        mob = seen["mobs"][0]
        charged = not 0 <= seen["tick"] - self.swung_at < CHARGE_TICKS
        if charged and mob["distance"] < self.settings["reach"]:
            self.swung_at = seen["tick"]
            return FORWARD if mob["kind"] == "skeleton" else BACK, SWORD
        if mob["kind"] == "skeleton":
            return LEFT if seen["projectiles"] and mob["distance"] > 6 else FORWARD, REST
        return FORWARD if charged and mob["distance"] > self.settings["too_near"] else BACK, REST
