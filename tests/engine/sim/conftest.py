"""A scene is the real simulator on a stage read from mission XML, with short ways to set it up and watch it.

The floor is at y = 4. The player starts at x = z = 0.5 and faces +z, so z = 3.5 is three blocks ahead.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from gladiator_engine.compiled.records import assign, raw
from gladiator_engine.game import controls as bits
from gladiator_engine.game.controls import Controls
from gladiator_engine.game.observation import PROJECTILES
from gladiator_engine.game.rules import CAUSES, RULE_SETS
from gladiator_engine.game.species import mob_kind
from gladiator_engine.game.stage import Placement, PlayerStart
from gladiator_engine.missions.mission import read_mission
from gladiator_engine.sim.building import palette_of
from gladiator_engine.sim.simulator import PLAYER, Simulator
from gladiator_engine.sim.terrain import block_id

FLOOR = 4
HALL = (("bedrock", -15, 3, -15, 15, 12, 15), ("air", -14, 4, -14, 14, 11, 14))
KIT = {0: "wooden_sword", 1: "bow", 2: "arrow"}
MISSION = """<Mission xmlns="http://ProjectMalmo.microsoft.com"><About><Summary/></About><ServerSection>
<ServerInitialConditions><Time><StartTime>{time}</StartTime><AllowPassageOfTime>false</AllowPassageOfTime></Time>
</ServerInitialConditions><ServerHandlers><FlatWorldGenerator generatorString="3;7,2*3,2;1;"/>
<DrawingDecorator><DrawBlock x="0" y="0" z="0" type="bedrock"/>{drawing}</DrawingDecorator></ServerHandlers>
</ServerSection><AgentSection mode="{mode}"><Name>A</Name><AgentStart>
<Placement x="0.5" y="{y}" z="0.5" yaw="0" pitch="{pitch}"/><Inventory>{items}</Inventory></AgentStart>
<AgentHandlers><ContinuousMovementCommands/></AgentHandlers></AgentSection></Mission>"""
_VALUED = {"move": bits.MOVE, "strafe": bits.STRAFE, "turn": bits.TURN, "pitch": bits.PITCH}
_VALUED |= {"jump": bits.JUMP, "crouch": bits.CROUCH, "slot": bits.HOTBAR, "step_z": bits.STEP}
_VALUED |= {"sprint": bits.SPRINT}
_FLAGS = ("plain_hurt_timer", "plain_armour")
_KEYS = {"attack": (bits.ATTACK_UP, bits.ATTACK_DOWN), "use": (bits.USE_UP, bits.USE_DOWN)}


@cache
def _stage(blocks, items, **settings):
    cuboid = '<DrawCuboid type="{}" x1="{}" y1="{}" z1="{}" x2="{}" y2="{}" z2="{}"/>'
    stack = '<InventoryItem slot="{}" type="{}" quantity="{}"/>'
    xml = MISSION.format(
        drawing="".join(cuboid.format(*one) for one in blocks),
        items="".join(stack.format(slot, name, 64 if name == "arrow" else 1) for slot, name in items),
        **settings,
    )
    return read_mission(xml, "scene").stage


class Scene(Simulator):
    def __init__(
        self, rules="1.11.2", *, hall=True, blocks=(), items=KIT, seed=0, healing=False, others=(), **settings
    ):
        """`blocks` are a type and two corners each. Without `hall` it is open grass, by default at night.

        `others` has a PlayerStart, or x, y, z and yaw, for each further player.
        """
        team = settings.pop("team", None)
        flags = {name: settings.pop(name) for name in _FLAGS if name in settings}
        settings = {"time": 18000, "y": FLOOR, "pitch": 0, "mode": "Survival"} | settings
        self.stage = _stage((*(HALL if hall else ()), *blocks), tuple(items.items()), **settings)
        first = replace(self.stage.players[0], team=team)
        players = [
            one if isinstance(one, PlayerStart) else PlayerStart(Placement(*one), first.inventory)
            for one in others
        ]
        self.stage = replace(self.stage, players=(first, *players), **flags)
        super().__init__(self.stage, rules, seed)
        self.world.natural_regeneration = healing
        self.client, self.body, self.seen = (
            self.world.players[0].client,
            self.world.players[0].client.body,
            self.world.players[0].seen,
        )

    def seeds(self, count):
        """Starts afresh that many times."""
        for seed in range(count):
            self.restart(seed)
            yield seed

    def without_short_cuts(self):
        for room in (self.world.terrain.room, self.world.terrain.first_room):
            assign(room, x1=room.x0 - 1, walled=False)
        self.world.first_players[0].client.body.in_room = self.body.in_room = self.player.in_room = False
        return self

    def send(self, player=0, **commands):
        """Malmo's commands, which act in the next tick. `tap=True` is `attack 1` and `attack 0`."""
        controls = Controls.new(**{name: value for name, value in commands.items() if name in _VALUED})
        for name, value in commands.items():
            controls.sent |= (
                sum(_KEYS["attack"]) if name == "tap" else _VALUED.get(name) or _KEYS[name][value]
            )
        self.obey(controls, player)

    def click(self):
        """Taps the attack key, and waits until the server has judged it."""
        self.send(tap=True)
        self.tick(2)

    def shoot(self, draw=20):
        """Returns after the arrow's first move."""
        self.send(slot=1, use=1)
        self.tick(draw)
        self.send(use=0)
        self.tick(2)

    def mob(self, key, x=0.5, z=3.5, y=FLOOR, rolled=False, **fields):
        """Standing, and facing -z. `fields` are the creature's, or else its traits'."""
        mob = self.spawn(mob_kind(key), x, y, z, 180.0, rolled=rolled)
        assign(mob, **({} if mob.traits.flies else {"on_ground": True, "vy": -0.0784}))
        for name, value in fields.items():
            assign(mob if name in mob.dtype.names else mob.traits, **{name: value})
        return mob

    def chaser(self, key, x=0.5, z=8.5, **fields):
        """A mob that is already after the player, and does not forget it."""
        return self.mob(key, x, z, target=PLAYER, **fields)

    def dummy(self, key="zombie", x=0.5, z=2.5, **fields):
        """A mob that is thrown about but does nothing. The client has been told of it."""
        mob = self.mob(key, x, z, speed=0, melee=0, follow_range=0, **fields)
        self.tick()
        return mob

    def launch(self, key, shooter, position, velocity, **fields):
        shot = self.world.projectiles[self.world.projectile_count]
        self.world.projectile_count += 1
        assign(shot, kind=PROJECTILES.index(key), shooter=shooter.index, shooter_id=shooter.id, gone=False)
        assign(shot, **dict(zip(("x", "y", "z", "vx", "vy", "vz"), (*position, *velocity), strict=True)))
        assign(shot, exempt=4, **fields)
        return shot

    def place_player(self, x, z, y=FLOOR):
        for body in (self.body, self.player):
            assign(body, x=x, y=y, z=z, vx=0, vz=0)

    def toughen(self):
        """Gives the player health to spare, and keeps it from being knocked about."""
        assign(self.player, health=1000, knockback_resistance=1)
        self.player.traits.health = 1000
        return self

    def trace(self, read, ticks):
        """What `read` returns after each of that many ticks."""
        values = []
        for _ in range(ticks):
            self.tick()
            values.append(read())
        return np.array(values)

    def until(self, condition, limit=400):
        """Returns how many ticks it took."""
        for ticks in range(1, limit + 1):
            self.tick()
            if condition():
                return ticks
        raise AssertionError(f"not within {limit} ticks")

    def changes(self, read, ticks):
        """The ticks from now, counted from 1, in which a value changed."""
        return (np.flatnonzero(np.diff([read(), *self.trace(read, ticks)])) + 1).tolist()

    def flight(self, body):
        """Of a body that has just made its first move off the floor: its peak, its moves, where it landed."""
        heights = [body.y]
        self.until(lambda: heights.append(body.y) or body.on_ground)
        return max(heights) - FLOOR, len(heights), body.z

    def block(self, x, y, z):
        return palette_of(self.stage.landscape)[block_id(self.world.terrain, x, y, z)].name

    @property
    def damage(self):
        """What the player has suffered, by cause."""
        amounts = zip(CAUSES, raw(self.world.players[0].damage).tolist(), strict=True)
        return {cause: round(amount, 4) for cause, amount in amounts if amount}

    @property
    def lost(self):
        return raw(self.world.players[0].damage).sum()


@pytest.fixture(scope="session")
def scene():
    return Scene


@pytest.fixture(params=RULE_SETS)
def rules(request):
    return request.param
