"""The game's path finder: A* over cells, which settles for the closest cell that it can reach.

The cells yet to be tried are in a binary heap. Most estimates tie, so the way that ties fall decides a path's
shape. They fall as in the game: no node passes its equal, and of two equal children the right one rises.
"""

from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.rules import HARD
from gladiator_engine.sim.mobs.footing import (
    BLOCKED,
    IN_FIRE,
    NEAR_FIRE,
    OPEN,
    WALKABLE,
    cells_across,
    floor_height,
    footing,
    is_plain_room,
    room_holds_cells,
)
from gladiator_engine.sim.mobs.goals import Cell
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import MAX_WAYPOINTS, NOBODY, Creature
from gladiator_engine.sim.state.workspace import MAX_SEARCH_NODES, Search

_MOST_EXPANSIONS = 199
_HIGHEST_JUMP = 1.125
_STEPS = ((0, 1), (-1, 0), (1, 0), (0, -1))
_DIAGONALS = ((1, 3), (2, 3), (1, 0), (2, 0))  # each is two of `_STEPS`


@rare
def search_path(world: World, mob: Creature, start: Cell, goal: Cell, closest_possible: Cell) -> int:
    """Writes the waypoints, the start among them, to `world.search`. Returns how many there are."""
    search, greedy = world.search[0], world.rules.greedy_paths
    for index in range(search.count):
        search.buckets[search.nodes[index].bucket] = 0
    search.count = search.queued = 0
    closest = _node_at(search, start)
    search.nodes[closest].cost = 0
    _enqueue(search, closest)
    closest_gap, least_gap = _gap(start, goal, greedy), _gap(closest_possible, goal, greedy)
    expansions = 0
    while search.queued > 0 and closest_gap > least_gap and (greedy or expansions < _MOST_EXPANSIONS):
        index = _take_first(search)
        node = search.nodes[index]
        node.closed, expansions = True, expansions + 1
        gap = _gap((node.x, node.y, node.z), goal, greedy)
        if gap < closest_gap:
            closest, closest_gap = index, gap
        _expand(world, mob, index, goal)
    count = search.nodes[closest].steps + 1
    while closest != NOBODY:
        node = search.nodes[closest]
        if node.steps < MAX_WAYPOINTS:
            waypoint = search.waypoints[node.steps]
            waypoint.x, waypoint.y, waypoint.z = node.x, node.y, node.z
        closest = node.parent
    return min(count, MAX_WAYPOINTS)


@inlined
def _gap(cell: Cell, goal: Cell, squared: bool) -> int:
    dx, dy, dz = abs(cell[0] - goal[0]), abs(cell[1] - goal[1]), abs(cell[2] - goal[2])
    return dx * dx + dy * dy + dz * dz if squared else dx + dy + dz


@kernel
def _expand(world: World, mob: Creature, index: int, goal: Cell) -> None:
    easy = 0  # a bit for each side
    for side in range(4):
        easy |= _try_step(world, mob, index, _STEPS[side][0], _STEPS[side][1], goal) << side
    if not world.rules.greedy_paths:
        for along_x, along_z in _DIAGONALS:  # only between two sides that are barred or hot
            if easy & (1 << along_x | 1 << along_z) == 0:
                _try_step(world, mob, index, _STEPS[along_x][0], _STEPS[along_z][1], goal)


@kernel
def _try_step(world: World, mob: Creature, index: int, dx: int, dz: int, goal: Cell) -> int:
    """Queues the cell on that side. Returns 1 if a mob can stand there at no extra cost."""
    search, greedy, reach = world.search[0], world.rules.greedy_paths, mob.traits.follow_range
    node = search.nodes[index]
    y, found = _level_beside(world, mob, (node.x, node.y, node.z), dx, dz)
    if found <= OPEN:
        return 0
    heat = 0 if greedy or mob.traits.hovers else 16 if found == IN_FIRE else 8 if found >= NEAR_FIRE else 0
    cell = (node.x + dx, y, node.z + dz)
    if _gap(cell, goal, True) < reach * reach and search.count < MAX_SEARCH_NODES:
        next_index, length = _node_at(search, cell), _gap((node.x, node.y, node.z), cell, greedy)
        neighbour, cost = search.nodes[next_index], node.cost + length + heat
        if not neighbour.closed:
            neighbour.walked = node.walked + length  # even by a worse way, as in the game
            if cost < neighbour.cost and (cost < 2 * reach if greedy else neighbour.walked < reach):
                was_queued = neighbour.parent != NOBODY
                neighbour.parent, neighbour.cost, neighbour.steps = index, cost, node.steps + 1
                neighbour.estimate = cost + _gap(cell, goal, greedy) + heat
                if was_queued:
                    _move_up(search, next_index)
                else:
                    _enqueue(search, next_index)
    return int(heat == 0)


@inlined
def _level_beside(world: World, mob: Creature, cell: Cell, dx: int, dz: int) -> tuple[int, int]:
    """Where a step to the side ends, after a jump or a drop, and the footing there."""
    x, y, z = cell
    terrain, across = world.terrain, cells_across(mob)
    if is_plain_room(terrain, y) and room_holds_cells(terrain, x + dx, z + dz, across):
        return y, WALKABLE
    found = footing(terrain, mob, x + dx, y, z + dz, across)
    if found == BLOCKED and footing(terrain, mob, x, y + 1, z, across) != BLOCKED:
        y += 1
        rise = floor_height(terrain, x + dx, y, z + dz) - floor_height(terrain, x, y - 1, z)
        if world.rules.greedy_paths or rise <= _HIGHEST_JUMP:
            found = footing(terrain, mob, x + dx, y, z + dz, across)
    while found == OPEN and y > max(0, cell[1] - _longest_drop(world, mob)):
        y -= 1
        found = footing(terrain, mob, x + dx, y, z + dz, across)
    return y, found


@inlined
def _longest_drop(world: World, mob: Creature) -> int:
    """To reach a target it will give up some of its health, and more on a higher difficulty."""
    spare = int(mob.health - 0.33 * mob.traits.health) - 4 * (HARD - world.difficulty)
    return 3 if mob.target == NOBODY else 3 + max(0, spare)


@kernel
def _node_at(search: Search, cell: Cell) -> int:
    x, y, z = cell
    bucket = (x + 67 * z + 1031 * y) & (2 * MAX_SEARCH_NODES - 1)
    while search.buckets[bucket] != 0:
        node = search.nodes[search.buckets[bucket] - 1]
        if node.x == x and node.y == y and node.z == z:
            return search.buckets[bucket] - 1
        bucket = (bucket + 1) & (2 * MAX_SEARCH_NODES - 1)
    node = search.nodes[search.count]
    node.x, node.y, node.z, node.bucket = x, y, z, bucket
    node.parent, node.cost, node.walked, node.steps, node.closed = NOBODY, 1 << 30, 0, 0, False
    search.count += 1
    search.buckets[bucket] = search.count
    return search.count - 1


@inlined
def _enqueue(search: Search, index: int) -> None:
    search.nodes[index].place = search.queued
    search.queued += 1
    _move_up(search, index)


@kernel
def _move_up(search: Search, index: int) -> None:
    """After its estimate has fallen."""
    at = int(search.nodes[index].place)
    while at > 0 and _estimate_at(search, (at - 1) // 2) > search.nodes[index].estimate:
        _put(search, at, search.queue[(at - 1) // 2])
        at = (at - 1) // 2
    _put(search, at, index)


@kernel
def _take_first(search: Search) -> int:
    search.queued -= 1
    first, last, at = search.queue[0], search.queue[search.queued], 0
    while 2 * at + 1 < search.queued:
        child = 2 * at + 1
        child += child + 1 < search.queued and _estimate_at(search, child + 1) <= _estimate_at(search, child)
        if _estimate_at(search, child) >= search.nodes[last].estimate:
            break
        _put(search, at, search.queue[child])
        at = child
    _put(search, at, last)
    return first


@inlined
def _estimate_at(search: Search, at: int) -> int:
    return search.nodes[search.queue[at]].estimate


@inlined
def _put(search: Search, at: int, index: int) -> None:
    search.queue[at], search.nodes[index].place = index, at
