"""A short cut for stages with few walls: finds the first wall along a whole row of rays at once.

A face is a rectangle where air meets blocks. A pixel that ends on a solid block is coloured from its face,
and any other is left to `terrain.cast`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.pictures.colours import blur_of, dimmed, shade_of
from gladiator_engine.pictures.geometry import Axes, Vector, X, Y, Z, along, dot, times
from gladiator_engine.pictures.scene import BLURS, FAR, TEXELS, Face, Scene
from gladiator_engine.pictures.screen import pixels_over, ray_through

UNDRAWN = -1  # a label
_WORLD: Axes = (0.0, 0.0, 0.0), (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
_ACROSS, _DOWN = (Z, X, X), (Y, Z, Y)  # the axes of a texture, for a face across each axis
_OVERLAP = 1e-6  # so that no ray slips between two faces
_POSITIVE = 0x7FFFFFFF  # an index that is masked with this needs no test for being negative


def faces_of(air: NDArray[np.bool_]) -> NDArray[Any]:
    """`air` is indexed [x, y, z]."""
    found = []
    for axis, side in ((axis, side) for axis in (X, Y, Z) for side in (1, -1)):
        layers = air.transpose(axis, _DOWN[axis], _ACROSS[axis])
        behind, before = (layers[:-1], layers[1:])[::side]
        edges = np.diff(~behind, axis=2, prepend=False, append=False)
        level, row, ends = (one.reshape(-1, 2) for one in np.nonzero(edges))
        # A run may pass under other blocks, which keeps a floor in one piece, but some of it must show.
        open_so_far = np.pad(before, ((0, 0), (0, 0), (1, 0))).cumsum(axis=2, dtype=np.int32)
        shows = np.diff(open_so_far[level, row, ends])[:, 0] > 0
        runs = np.column_stack([level[:, 0] + 1, ends, row[:, 0]])[shows]
        runs = runs[np.lexsort(runs.T[::-1])]
        # Equal runs in neighbouring rows make one rectangle.
        firsts = np.flatnonzero((np.diff(runs, axis=0, prepend=-2) != (0, 0, 0, 1)).any(axis=1))
        rows = np.diff(firsts, append=len(runs))
        same = np.full((len(firsts), 2), (axis, side))
        found.append(np.column_stack([same, runs[firsts], runs[firsts, 3] + rows]))
    return np.ascontiguousarray(np.vstack(found), np.int64).view(Face.attribute_dtype).ravel()


@kernel
def draw_faces(scene: Scene, camera: Axes) -> bool:
    """The camera must be in the air, labels UNDRAWN and depths 0. Returns whether it drew every pixel."""
    corner = ray_through(scene, camera, 0, 0)
    rays = camera[0], corner, times(camera[1], scene.spread), times(camera[2], -scene.spread)
    for index in range(len(scene.faces)):
        face = scene.faces[index]
        if (camera[0][face.axis] - face.level) * face.side > 0:  # it is turned to the camera
            _claim_pixels(scene, camera, rays, index)
    labels, width, whole = scene.labels, scene.width, True
    for row in range(scene.height):
        start, first = row * width, 0
        while first < width:
            index, end = labels[start + first], first + 1
            while end < width and labels[(start + end) & _POSITIVE] == index:
                end += 1
            if index == UNDRAWN:
                whole = False
            elif scene.faces[index].axis == X:  # a constant axis makes for much quicker code
                whole &= _colour_run(scene, rays, scene.faces[index], X, row, first, end)
            elif scene.faces[index].axis == Y:
                whole &= _colour_run(scene, rays, scene.faces[index], Y, row, first, end)
            else:
                whole &= _colour_run(scene, rays, scene.faces[index], Z, row, first, end)
            first = end
    return whole


@inlined
def _part(rays: Axes, axis: int) -> Vector:
    """That part of a pixel's ray: at the first pixel, and its growth with each column and each row."""
    return rays[1][axis], rays[2][axis], rays[3][axis]


@inlined
def _place(face: Face, across: int, down: int) -> Vector:
    a, d, level = float(across), float(down), float(face.level)
    return (level, d, a) if face.axis == X else (a, level, d) if face.axis == Y else (a, d, level)


@kernel
def _claim_pixels(scene: Scene, camera: Axes, rays: Axes, index: int) -> None:
    """For now, a pixel's label is its nearest face, and its depth is 1 over the true one."""
    face, eye = scene.faces[index], rays[0]
    low, high = _place(face, face.left, face.top), _place(face, face.right, face.bottom)
    left, right, top, bottom = pixels_over(scene, camera, _WORLD, low, high)
    if left >= right:
        return
    a, d = _ACROSS[face.axis], _DOWN[face.axis]
    nearness = times(_part(rays, face.axis), 1 / (face.level - eye[face.axis]))
    edges = (
        _edge(_part(rays, a), nearness, face.left - eye[a], 1.0),
        _edge(_part(rays, a), nearness, face.right - eye[a], -1.0),
        _edge(_part(rays, d), nearness, face.top - eye[d], 1.0),
        _edge(_part(rays, d), nearness, face.bottom - eye[d], -1.0),
    )
    depths, labels, width = scene.depths, scene.labels, scene.width
    for row in range(top, bottom):
        span = float(left), float(right - 1)
        span = _cut(_cut(_cut(_cut(span, edges[0], row), edges[1], row), edges[2], row), edges[3], row)
        if span[0] <= span[1]:
            base = nearness[0] + nearness[2] * row
            for column in range(int(span[0] + 1 - 1e-9), int(span[1]) + 1):
                pixel, near = (row * width + column) & _POSITIVE, base + nearness[1] * column
                if near > depths[pixel]:
                    depths[pixel], labels[pixel] = near, index


@inlined
def _edge(part: Vector, nearness: Vector, offset: float, inwards: float) -> Vector:
    """Its column in the first row, its shift with each row, and a sign that is positive for a left edge."""
    first, by_column, by_row = times(along(part, nearness, _OVERLAP * inwards - offset), inwards)
    inverse = -1 / (by_column + 1e-20)
    return first * inverse, by_row * inverse, -inverse


@inlined
def _cut(span: tuple[float, float], edge: Vector, row: int) -> tuple[float, float]:
    column = edge[0] + edge[1] * row
    return (max(span[0], column), span[1]) if edge[2] > 0 else (span[0], min(span[1], column))


@inlined
def _colour_run(scene: Scene, rays: Axes, face: Face, axis: int, row: int, first: int, end: int) -> bool:
    eye, a, d, whole = rays[0], _ACROSS[axis], _DOWN[axis], True
    strides = 1, scene.nx * scene.nz, scene.nx
    corner, to_air = (face.level - int(face.side > 0)) * strides[axis], face.side * strides[axis]
    stride_a, stride_d, eye_a, eye_d = strides[a], strides[d], eye[a] * TEXELS, eye[d] * TEXELS
    least_a, most_a = face.left * TEXELS, face.right * TEXELS - 1
    least_d, most_d = face.top * TEXELS, face.bottom * TEXELS - 1
    at = 1.0, float(first), float(row)
    way_a, way_d = dot(_part(rays, a), at) * TEXELS, dot(_part(rays, d), at) * TEXELS
    turn_a, turn_d = rays[2][a] * TEXELS, rays[2][d] * TEXELS
    flat, shade = int(axis == Y), shade_of(axis, face.side > 0)
    span = scene.spread * TEXELS * (1.5 if flat else 1.0)
    cells, light, looks, textures = scene.cells, scene.light, scene.blocks, scene.textures
    depths, labels, colours, brightness = scene.depths, scene.labels, scene.colours, scene.brightness
    for place in range(row * scene.width + first, row * scene.width + end):
        pixel = place & _POSITIVE
        depth = 1.0 / depths[pixel]
        across = min(max(int(eye_a + way_a * depth), least_a), most_a) & _POSITIVE
        down = min(max(int(eye_d + way_d * depth), least_d), most_d) & _POSITIVE
        way_a, way_d = way_a + turn_a, way_d + turn_d
        cell = corner + across // TEXELS * stride_a + down // TEXELS * stride_d
        block = cells[cell & _POSITIVE]
        look = looks[block]
        line = ((look.texture + flat) * BLURS + blur_of(depth * span)) * TEXELS + (
            (down ^ (flat - 1)) & (TEXELS - 1)
        )
        colour = textures[(line * TEXELS + (across & (TEXELS - 1))) & _POSITIVE]
        share = 256 if look.glows else brightness[light[(cell + to_air) & _POSITIVE]] * shade >> 8
        depths[pixel], colours[pixel] = depth, dimmed(colour, share)
        labels[pixel] = block
        if look.flows | (not look.solid) | (depth >= FAR):
            labels[pixel], whole = UNDRAWN, False
    return whole
