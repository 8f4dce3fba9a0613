"""Casts rays at the blocks. Places are measured from the corner of the stage's box of cells."""

import math

from gladiator_engine.compiled.jit import entry, inlined, kernel
from gladiator_engine.compiled.records import Array
from gladiator_engine.pictures.colours import dimmed, shade_of, texel
from gladiator_engine.pictures.faces import UNDRAWN, draw_faces
from gladiator_engine.pictures.geometry import MISS, Axes, Vector, X, Y, Z, along, inverse_of, meet_box
from gladiator_engine.pictures.scene import CLEAR, FAR, SKY, TEXELS, BlockLook, Scene
from gladiator_engine.pictures.screen import pixels_over, ray_through

OUTSIDE = -1
_OPEN_SKY = 16 * 15
_MOST_STEPS = 1024


@inlined
def cell_at(scene: Scene, x: int, y: int, z: int) -> int:
    inside = 0 <= x < scene.nx and 0 <= y < scene.ny and 0 <= z < scene.nz
    return (y * scene.nz + z) * scene.nx + x if inside else OUTSIDE


@kernel
def brightness_at(scene: Scene, place: Vector) -> int:
    cell = cell_at(scene, math.floor(place[0]), math.floor(place[1]), math.floor(place[2]))
    return scene.brightness[_OPEN_SKY if cell == OUTSIDE else scene.light[cell]]


@kernel
def draw_terrain(scene: Scene, camera: Axes) -> None:
    depths, labels, water_depths, width = scene.depths, scene.labels, scene.water_depths, scene.width
    for pixel in range(len(labels)):
        labels[pixel] = UNDRAWN
    for pixel in range(len(depths)):
        depths[pixel] = 0.0
    cell = cell_at(scene, math.floor(camera[0][0]), math.floor(camera[0][1]), math.floor(camera[0][2]))
    in_air = cell != OUTSIDE and scene.gap_of[cell] > 0 and scene.top == scene.ny
    whole = in_air and len(scene.faces) < len(labels) // 2 and draw_faces(scene, camera)
    scene.dry = whole and scene.change_count == 0
    if scene.dry:
        return
    for pixel in range(len(labels)):
        water_depths[pixel] = MISS
        if labels[pixel] == UNDRAWN:
            way = ray_through(scene, camera, pixel % width, pixel // width)
            depths[pixel], scene.colours[pixel], labels[pixel], water_depths[pixel] = cast(
                scene, camera[0], way
            )


@inlined
def cast(scene: Scene, start: Vector, way: Vector) -> tuple[float, int, int, float]:
    """The depth, colour and label of what a ray meets, and the depth of the first water before it."""
    inverse, water, depth, axis = inverse_of(way), MISS, 0.0, Y
    nx, ny, nz = scene.nx, scene.top, scene.nz
    if not (0 <= start[0] < nx and 0 <= start[1] < ny and 0 <= start[2] < nz):
        depth, axis = meet_box(start, inverse, (0.0, 0.0, 0.0), (float(nx), float(ny), float(nz)))
        if depth >= FAR or (start[1] + way[1] * depth < scene.ground - scene.y0 < start[1] and axis != Y):
            return _flat_world(scene, start, way, 0.0, water)
    x, y, z = _cell_in(along(start, way, depth), (0, 0, 0), (nx, ny, nz))
    before = (y * nz + z) * nx + x
    for _ in range(_MOST_STEPS):
        cell = (y * nz + z) * nx + x
        if scene.gap_of[cell] > 0:
            gap = scene.gaps[scene.gap_of[cell]]
            x0, y0, z0, x1, y1, z1 = gap.x0 + 0, gap.y0 + 0, gap.z0 + 0, gap.x1 + 0, gap.y1 + 0, gap.z1 + 0
        else:
            block = scene.cells[cell]
            look = scene.blocks[block]
            if look.solid and depth > 0:
                colour = _surface(scene, look, start, way, depth, axis)
                return depth, _lit(scene, look, colour, scene.light[before], axis, way), block, water
            if look.water:
                water = min(water, depth)
            elif look.box_count > 0:
                at, colour = _meet_block(scene, look, (x, y, z), start, way)
                if at != MISS:
                    return at, colour, block, water
            x0, y0, z0, x1, y1, z1 = x, y, z, x + 1, y + 1, z + 1
        to_x = ((x1 if inverse[0] > 0 else x0) - start[0]) * inverse[0]
        to_y = ((y1 if inverse[1] > 0 else y0) - start[1]) * inverse[1]
        to_z = ((z1 if inverse[2] > 0 else z0) - start[2]) * inverse[2]
        depth = min(to_x, to_y, to_z)
        x, y, z = _cell_in(along(start, way, depth), (x0, y0, z0), (x1, y1, z1))
        before = (y * nz + z) * nx + x
        if depth == to_y:
            axis, y = Y, y1 if inverse[1] > 0 else y0 - 1
        elif depth == to_x:
            axis, x = X, x1 if inverse[0] > 0 else x0 - 1
        else:
            axis, z = Z, z1 if inverse[2] > 0 else z0 - 1
        if not (0 <= x < nx and 0 <= y < ny and 0 <= z < nz and depth < FAR):
            break
    return _flat_world(scene, start, way, depth, water)


@inlined
def _cell_in(place: Vector, low: tuple[int, int, int], end: tuple[int, int, int]) -> tuple[int, int, int]:
    return (
        min(max(int(place[0]), low[0]), end[0] - 1),
        min(max(int(place[1]), low[1]), end[1] - 1),
        min(max(int(place[2]), low[2]), end[2] - 1),
    )


@kernel
def _flat_world(
    scene: Scene, start: Vector, way: Vector, nearest: float, water: float
) -> tuple[float, int, int, float]:
    depth = max(nearest, (scene.ground - scene.y0 - start[1]) / way[1]) if way[1] < 0 else FAR
    look = scene.blocks[scene.ground_block]
    if not 0 < depth < FAR or look.box_count == 0:
        return FAR, 0, SKY, water
    colour = _surface(scene, look, start, way, depth, Y)
    return depth, _lit(scene, look, colour, _OPEN_SKY, Y, way), scene.ground_block, water


@kernel
def _meet_block(
    scene: Scene, look: BlockLook, cell: tuple[int, int, int], start: Vector, way: Vector
) -> tuple[float, int]:
    nearest, found, inverse = MISS, 0, inverse_of(way)
    local = start[0] - cell[0], start[1] - cell[1], start[2] - cell[2]
    for index in range(look.box_count):
        box = look.boxes[index]
        depth, axis = meet_box(local, inverse, (box.x0, box.y0, box.z0), (box.x1, box.y1, box.z1))
        if 0 < depth < nearest:
            colour = _surface(scene, look, start, way, depth, axis)
            if colour != CLEAR:
                light = scene.light[cell_at(scene, cell[0], cell[1], cell[2])]
                nearest, found = depth, _lit(scene, look, colour, light, axis, way)
    return nearest, found


@inlined
def _surface(scene: Scene, look: BlockLook, start: Vector, way: Vector, depth: float, axis: int) -> int:
    x, y, z = along(start, way, depth)
    across = int(((z if axis == X else x) + 1024) * TEXELS) + (scene.tick // 3 if look.flows else 0)
    down = int((1024 + (z if axis == Y else -y)) * TEXELS)
    span = depth * scene.spread * TEXELS
    return texel(scene, look.texture + int(axis == Y), across, down, 1.5 * span if axis == Y else span)


@inlined
def _lit(scene: Scene, look: BlockLook, colour: int, light: int, axis: int, way: Vector) -> int:
    shade = shade_of(axis, way[1] < 0)
    return colour if look.glows else dimmed(colour, scene.brightness[light] * shade >> 8)


@kernel
def empty_changed_cells(scene: Scene) -> None:
    """A new block may lie within a gap, so `draw_changes` draws them all by themselves."""
    for index in range(scene.change_count):
        change = scene.changes[index]
        cell = cell_at(scene, change.x - scene.x0, change.y - scene.y0, change.z - scene.z0)
        if cell != OUTSIDE:
            change.original, scene.cells[cell] = scene.cells[cell], 0


@kernel
def draw_changes(scene: Scene, camera: Axes) -> None:
    """Also puts the stage's own blocks back."""
    for index in range(scene.change_count - 1, -1, -1):
        change = scene.changes[index]
        x, y, z = change.x - scene.x0, change.y - scene.y0, change.z - scene.z0
        if cell_at(scene, x, y, z) != OUTSIDE:
            scene.cells[cell_at(scene, x, y, z)] = change.original
            if y < scene.top and scene.blocks[change.block].box_count > 0:
                _draw_block(scene, camera, change.block, (x, y, z))


@kernel
def _draw_block(scene: Scene, camera: Axes, block: int, cell: tuple[int, int, int]) -> None:
    axes = (float(cell[0]), float(cell[1]), float(cell[2])), (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
    left, right, top, bottom = pixels_over(scene, camera, axes, (0.0, 0.0, 0.0), (1.0, 1.0, 1.0))
    look = scene.blocks[block]
    for row in range(top, bottom):
        for column in range(left, right):
            pixel = row * scene.width + column
            depth, colour = _meet_block(scene, look, cell, camera[0], ray_through(scene, camera, column, row))
            if look.water:
                scene.water_depths[pixel] = min(depth, scene.water_depths[pixel])
            elif depth < scene.depths[pixel]:
                scene.depths[pixel], scene.colours[pixel], scene.labels[pixel] = depth, colour, block


@entry
def find_gaps(scenes: Array[Scene]) -> None:
    """Cut the empty cells into boxes. `gap_of` starts at -1 in those cells, and at 0 in the others."""
    scene, count = scenes[0], 1
    for cell in range(len(scene.cells)):
        if scene.gap_of[cell] < 0:
            x, z, y = cell % scene.nx, cell // scene.nx % scene.nz, cell // (scene.nx * scene.nz)
            x1, y1, z1 = x + 1, y + 1, z + 1
            while y1 < scene.ny and _is_unclaimed(scene, (x, y1, z), (x1, y1 + 1, z1)):
                y1 += 1
            while x1 < scene.nx and _is_unclaimed(scene, (x1, y, z), (x1 + 1, y1, z1)):
                x1 += 1
            while z1 < scene.nz and _is_unclaimed(scene, (x, y, z1), (x1, y1, z1 + 1)):
                z1 += 1
            index = count if count < len(scene.gaps) else 0  # past the last, rays go a cell at a time
            gap, count = scene.gaps[index], count + 1
            gap.x0, gap.y0, gap.z0, gap.x1, gap.y1, gap.z1 = x, y, z, x1, y1, z1
            for level in range(y, y1):
                for row in range(z, z1):
                    for column in range(x, x1):
                        scene.gap_of[cell_at(scene, column, level, row)] = index


@kernel
def _is_unclaimed(scene: Scene, low: tuple[int, int, int], end: tuple[int, int, int]) -> bool:
    for y in range(low[1], end[1]):
        for z in range(low[2], end[2]):
            for x in range(low[0], end[0]):
                if scene.gap_of[cell_at(scene, x, y, z)] >= 0:
                    return False
    return True
