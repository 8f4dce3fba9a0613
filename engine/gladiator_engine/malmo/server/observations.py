"""The simulator's state as Malmo's JSON. Each producer is named after its element in the mission."""

import math
from collections.abc import Callable
from typing import Any

from gladiator_engine.compiled.angles import exact_yaw_towards
from gladiator_engine.compiled.records import raw
from gladiator_engine.game.items import HOTBAR_SLOTS, SLOTS
from gladiator_engine.game.species import PLAYER_KIND
from gladiator_engine.malmo.server import ray
from gladiator_engine.malmo.server.agent import HostedAgent
from gladiator_engine.malmo.server.blocks import Blocks
from gladiator_engine.malmo.server.records import numbers
from gladiator_engine.malmo.server.stacks import ItemStack
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.malmo.server.versions import OLD_VERSIONS, as_reported_by
from gladiator_engine.malmo.wire import PROJECTILE_NAMES
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.support import grid_corners
from gladiator_engine.sim.surroundings import FULL_AIR

Json = dict[str, Any]
_MOTION = ("x", "y", "z", "vx", "vy", "vz")
_ENTITY_KEYS = ("x", "y", "z", "motionX", "motionY", "motionZ", "yaw", "pitch")
# The real game fetches these from its server, so a mission's first observation lacks them.
_FROM_THE_SERVER = ("FullStats", "Grid", "FullInventory")


class Observer:
    def __init__(self, state: MissionState, agent: HostedAgent, blocks: Blocks) -> None:
        self.commands: list[str] = []  # accepted since the last observation
        self._state, self._agent, self._blocks = state, agent, blocks
        self._ray_hit = ray.RayHit.new()
        # NumPy takes far longer to pick several fields than to read them, so these views are made once.
        self._seen = agent.fields["seen"]
        self._seen_self = self._seen[[*_MOTION, "yaw", "pitch", "life", "mob_slots"]]
        self._known_self = agent.creature_fields[["x", "y", "z", "yaw", "pitch", "health", "breath_held"]]
        self._bodies = state.creature_fields[["vx", "vy", "vz", "facing_x", "facing_z"]]
        self._looked_at = state.creature_fields[["id", "kind", "facing_x", "facing_z", "pitch"]]
        self._projectiles = state.fields["projectiles"][["kind", "id", *_MOTION]]
        self._items = state.item_fields[["id", *_MOTION, "stack"]]
        self._grids: tuple[object, Json] = None, {}  # and the state that they were read in
        producers: dict[str, Callable[[Node], Json]] = {
            "FullStats": self._full_stats,
            "NearbyEntities": self._nearby_entities,
            "Grid": self._grid,
            "Ray": self._ray,
            "HotBar": lambda _: self._flat_stacks("Hotbar_", HOTBAR_SLOTS),
            "FullInventory": self._full_inventory,
            "Distance": self._distance,
            "DiscreteCell": self._discrete_cell,
            "RecentCommands": lambda _: (
                {"CommandsSinceLastObservation": self.commands} if self.commands else {}
            ),
            "Chat": lambda _: {"Chat": agent.chat} if agent.chat else {},
        }
        named = ((node.tag.removeprefix("ObservationFrom"), node) for node in agent.handlers.every("*"))
        self._producers = [(name, producers[name], node) for name, node in named if name in producers]
        self._ranges = [
            (
                box.attrib["name"],
                max(1, box.whole("update_frequency")),
                [box.number(f"{axis}range") for axis in "xyz"],
            )
            for box in agent.handlers.every("ObservationFromNearbyEntities/Range")
        ]
        self._never_empty = any(name in ("FullStats", "Grid") for name, _, _ in self._producers) or any(
            every == 1 for _, every, _ in self._ranges
        )
        if agent.handlers.find("ObservationFromRay[@includeNBT='true']") is not None:
            state.log.add_once("ignored", "includeNBT adds nothing: signs and chests hold no data here.")

    def observe(self, tick: int, wanted: bool = True) -> Json | None:
        """One that is not `wanted` is None, if it is sure to hold something. Malmo sends no empty one."""
        observation: Json | None = None
        if wanted or tick == 1 or not self._never_empty:
            observation, self._tick, version = {}, tick, self._state.version
            for name, produce, node in self._producers:
                if tick > 1 or name not in _FROM_THE_SERVER:
                    found = produce(node)
                    observation |= as_reported_by(version, name, found) if version in OLD_VERSIONS else found
        self.commands, self._agent.chat = [], []
        return observation

    def _full_stats(self, _: Node) -> Json:
        state, agent = self._state, self._agent
        x, y, z, yaw, pitch, life, breath_held = self._known_self.item()
        return {
            **agent.statistics(state.ticks),
            "Life": life,
            "Score": 0,
            "Food": int(agent.fields["food"]),
            "XP": 0,
            "IsAlive": True,
            "Air": FULL_AIR - breath_held,
            "Name": agent.name,
            "XPos": x,
            "YPos": y,
            "ZPos": z,
            "Pitch": pitch,
            "Yaw": math.fmod(yaw, 360),
            "WorldTime": int(state.fields["time_of_day"]),
        }

    def _nearby_entities(self, _: Node) -> Json:
        entities = self._entities()
        x, y, z = entities[0]["x"], entities[0]["y"], entities[0]["z"]
        return {
            name: [
                one
                for one in entities
                if abs(one["x"] - x) < across and abs(one["y"] - y) < up and abs(one["z"] - z) < along
            ]
            for name, every, (across, up, along) in self._ranges
            if self._tick % every == 0
        }

    def _entities(self) -> list[Json]:
        """The player comes first. Positions are the client's late copies."""
        state, agent, world = self._state, self._agent, self._state.fields
        *figures, life, count = self._seen_self.item()
        entities = [self._entity(agent.name, agent.role + 1, *figures, life=life)]
        bodies = self._bodies[: count + 1].tolist()
        del bodies[agent.role]
        for (number, kind, x, y, z, life, yaw, pitch, *_), (vx, vy, vz, east, south) in zip(
            self._seen["mobs"][:count].tolist(), bodies, strict=True
        ):
            if not number:
                continue
            if kind == PLAYER_KIND:  # a client is not told of another player's motion
                vx = vy = vz = 0.0
            else:
                yaw, pitch = exact_yaw_towards(east, south), 0.0
            name = state.name_of(number, kind)
            entities.append(self._entity(name, number, x, y, z, vx, vy, vz, yaw, pitch, life=life))
        for kind, number, x, y, z, vx, vy, vz in self._projectiles[: world["projectile_count"]].tolist():
            angles = math.degrees(math.atan2(vx, vz)), math.degrees(math.atan2(vy, math.hypot(vx, vz)))
            entities.append(
                self._entity(
                    state.custom_names.get(number) or PROJECTILE_NAMES[kind],
                    number,
                    x,
                    y,
                    z,
                    vx,
                    vy,
                    vz,
                    *angles,
                )
            )
        if world["dropped_count"]:
            for number, *motion, fields in self._items[: world["dropped_count"]].tolist():
                stack = state.catalogue.stack_of(fields)
                entity = self._entity(stack.name, number, *motion, 0.0, 0.0, quantity=stack.quantity)
                entities.append(entity | _looks(stack, "variation"))
        return entities

    def _entity(self, name: str, number: int, *figures: float, **more: float) -> Json:
        uuid = f"{self._state.uuid_start}-8000-{number:012x}"
        return dict(zip(_ENTITY_KEYS, figures, strict=True), id=uuid, name=name, **more)

    def _grid(self, node: Node) -> Json:
        feet = tuple(map(math.floor, numbers(self._agent.creature_fields, "x", "y", "z")))
        if (key := (feet, int(self._state.fields["terrain"]["changes"]))) != self._grids[0]:
            self._grids = (
                key,
                {grid.attrib["name"]: self._block_names(grid, feet) for grid in node.every("Grid")},
            )
        return self._grids[1]

    def _block_names(self, grid: Node, feet: tuple[int, ...]) -> list[str]:
        x, y, z = (0, 0, 0) if grid.flag("absoluteCoords") else feet
        low, high = ((x + dx, y + dy, z + dz) for dx, dy, dz in grid_corners(grid))
        return [material.name for material in self._blocks.materials(low, high)]

    def _ray(self, _: Node) -> Json:
        state = self._state
        ray.look(state.worlds, self._agent.role, self._ray_hit)
        what, index, distance, x, y, z, cell_x, cell_y, cell_z = raw(self._ray_hit).item()
        if what == ray.NOTHING:
            return {}
        mob_reach, block_reach = self._agent.reach
        found: Json = {"x": x, "y": y, "z": z, "distance": distance}
        if what == ray.BLOCK:
            [material] = self._blocks.materials((cell_x, cell_y, cell_z), (cell_x, cell_y, cell_z))
            found |= {"hitType": "block", "type": material.name, "inRange": distance <= block_reach}
            looks = {"colour": material.colour, "variant": material.variant, "facing": material.face}
            return {"LineOfSight": found | {key: value for key, value in looks.items() if value}}
        if what == ray.ITEM:
            stack = state.catalogue.stack_of(state.items()["stack"][index].item())
            found |= {
                "hitType": "item",
                "type": stack.name,
                "stackSize": stack.quantity,
                "yaw": 0.0,
                "pitch": 0.0,
            }
            return {"LineOfSight": found | _looks(stack) | {"inRange": distance <= mob_reach}}
        if what == ray.MOB:
            number, kind, east, south, pitch = self._looked_at.item(index)
            name, yaw = state.name_of(number, kind), exact_yaw_towards(east, south)
        else:
            shot = state.world.projectiles[index]
            name, yaw, pitch = state.custom_names.get(shot.id) or PROJECTILE_NAMES[shot.kind], 0.0, 0.0
        found |= {
            "hitType": "entity",
            "type": name,
            "yaw": yaw,
            "pitch": pitch,
            "inRange": distance <= mob_reach,
        }
        return {"LineOfSight": found}

    def _flat_stacks(self, prefix: str, slots: int) -> Json:
        found: Json = {}
        for slot, stack in enumerate(self._agent.stacks()[:slots]):
            found[f"{prefix}{slot}_size"], found[f"{prefix}{slot}_item"] = stack.quantity, stack.name
            if stack.colour or stack.variant:
                found |= {f"{prefix}{slot}_{key}": value for key, value in _looks(stack).items()}
        return found

    def _full_inventory(self, node: Node) -> Json:
        found = {
            "inventoriesAvailable": [{"name": "inventory", "size": SLOTS}],
            "currentItemIndex": int(self._agent.fields["slot"]),
        }
        if node.flag("flat"):
            return found | self._flat_stacks("InventorySlot_", SLOTS)
        stacks = [
            {"type": stack.name, "index": slot, "quantity": stack.quantity, "inventory": "inventory"}
            | _looks(stack)
            for slot, stack in enumerate(self._agent.stacks())
            if stack.quantity
        ]
        return found | {"inventory": stacks}

    def _distance(self, node: Node) -> Json:
        return {
            f"distanceFrom{marker.get('name')}": self._agent.distance_to(marker)
            for marker in node.every("Marker")
        }

    def _discrete_cell(self, _: Node) -> Json:
        body = self._agent.body
        return {"cell": f"({math.floor(body.x + 0.5)},{math.floor(body.z + 0.5)})"}


def _looks(stack: ItemStack, variant: str = "variant") -> Json:
    return {key: value for key, value in (("colour", stack.colour), (variant, stack.variant)) if value}
