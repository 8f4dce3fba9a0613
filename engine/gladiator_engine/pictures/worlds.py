"""Pictures of live worlds, as a player sees them. No other file of this package reads a World."""

import math

import numpy as np

from gladiator_engine.compiled.angles import exact_yaw_towards
from gladiator_engine.compiled.jit import entry, kernel
from gladiator_engine.compiled.records import Array, Byte
from gladiator_engine.fights.poses import fuse_of, pose_of, zoom_of
from gladiator_engine.fights.simulation import Simulation
from gladiator_engine.game.stage import Stage
from gladiator_engine.pictures.camera import Camera, Picture
from gladiator_engine.pictures.drawing import draw
from gladiator_engine.pictures.scene import FIRST_PROJECTILE_SHAPE, PLAYER_SHAPE, Body, Scene
from gladiator_engine.sim.creatures import creature_seen
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.terrain import Terrain
from gladiator_engine.sim.terrain import block_in


class WorldCamera(Camera):
    def __init__(self, stage: Stage, width: int, height: int, view: str = "first") -> None:
        _draw_world.prepare()  # so that no tick has to wait for it
        super().__init__(stage, width, height, view)

    def __reduce__(self) -> tuple[type[Camera], tuple[Stage, int, int, str]]:
        return WorldCamera, (self.stage, self.width, self.height, self.view)

    def pictures(self, simulations: Array[Simulation], first: int = 0, end: int | None = None) -> Picture:
        """One for each of those simulations, which must be of the camera's stage."""
        chosen = range(len(simulations))[first:end]
        pictures = np.empty((len(chosen), self.height, self.width, 3), np.uint8)
        _draw_simulations(self.scenes, simulations, chosen.start, chosen.stop, pictures.ravel())
        return pictures

    def picture(self, world: World, player: int = 0) -> Picture:
        picture = np.empty((self.height, self.width, 3), np.uint8)
        _draw_world(self.scenes, world, player, picture.ravel(), 0)
        return picture


@entry
def _draw_simulations(
    scenes: Array[Scene], simulations: Array[Simulation], first: int, end: int, rgb: Array[Byte]
) -> None:
    size = 3 * scenes[0].width * scenes[0].height
    for index in range(first, end):
        _draw_world(scenes, simulations[index].world, 0, rgb, (index - first) * size)


@entry
def _draw_world(scenes: Array[Scene], world: World, index: int, rgb: Array[Byte], offset: int) -> None:
    scene, viewer = scenes[0], world.players[index]
    seen, client = viewer.seen, viewer.client
    scene.tick, scene.darkness, scene.eye, scene.zoom = (
        world.tick,
        world.darkness,
        client.body.eye,
        zoom_of(world, viewer),
    )
    scene.body_count = 0
    player = _add_body(scene, PLAYER_SHAPE, client.body.x, client.body.y, client.body.z)
    _set_pose(player, world, world.creatures[viewer.index], client.life)
    player.yaw, player.pitch = client.body.yaw, client.body.pitch
    player.held, player.using = seen.hotbar[client.slot], client.using != NOBODY
    for slot in range(seen.mob_slots):
        copy = seen.mobs[slot]
        if copy.id != 0:
            mob = _add_body(scene, copy.kind, copy.x, copy.y, copy.z)
            _set_pose(mob, world, creature_seen(world, viewer, slot), copy.life)
    for slot in range(seen.projectile_count):
        shot = seen.projectiles[slot]
        body = _add_body(scene, FIRST_PROJECTILE_SHAPE + shot.kind, shot.x, shot.y, shot.z)
        body.yaw = exact_yaw_towards(shot.vx, shot.vz)
        body.pitch = math.degrees(math.atan2(-shot.vy, math.hypot(shot.vx, shot.vz)))
    _list_changes(scene, world.terrain)
    draw(scenes, rgb, offset)


@kernel
def _add_body(scene: Scene, form: int, x: float, y: float, z: float) -> Body:
    body = scene.bodies[scene.body_count]
    scene.body_count += 1
    body.form, body.x, body.y, body.z, body.held = form, x, y, z, 0
    body.pitch = body.stride = body.swing = body.fallen = body.fuse = 0.0
    body.hurt = body.burning = body.baby = body.using = False
    return body


@kernel
def _set_pose(body: Body, world: World, creature: Creature, life: float) -> None:
    body.yaw, body.stride, body.swing, body.fallen, hurt = pose_of(world, creature)
    body.hurt, body.held, body.baby = hurt or life <= 0, creature.weapon, creature.baby
    if creature.is_player:
        player = world.players[creature.index]
        body.held, body.using = player.inventory[player.client.slot].kind, player.client.using != NOBODY
    if life > 0:
        body.burning, body.fuse = creature.fire > 0, fuse_of(creature)


@kernel
def _list_changes(scene: Scene, terrain: Terrain) -> None:
    scene.change_count = 0
    for cell in range(terrain.changed_from, min(terrain.changed_to, len(scene.cells))):
        if block_in(terrain, cell) != scene.cells[cell]:
            change = scene.changes[scene.change_count]
            change.x, change.z = scene.x0 + cell % scene.nx, scene.z0 + cell // scene.nx % scene.nz
            change.y, change.block = scene.y0 + cell // (scene.nx * scene.nz), block_in(terrain, cell)
            scene.change_count += 1
