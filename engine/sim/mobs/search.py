"""The game's path finder: A* over cells, which settles for the closest cell that it can reach."""

from engine.compiled.jit import inlined, kernel
from engine.sim.mobs.footing import BLOCKED, IN_FIRE, NEAR_FIRE, OPEN, cells_across, footing
from engine.sim.state import MAX_SEARCH_NODES, MAX_WAYPOINTS, NOBODY, Creature, Search, World

Cell = tuple[int, int, int]

_MOST_EXPANSIONS = 199
_LONGEST_DROP = 3
_NO_LEVEL = -1000
_STEPS = ((0, 1), (-1, 0), (1, 0), (0, -1))


@kernel
def search_path(world: World, mob: Creature, start: Cell, goal: Cell) -> int:
    """Writes the waypoints, the start among them, unless it gets nowhere. Returns how many there are."""
    search, greedy = world.search, world.rules.greedy_paths
    for index in range(search.count):
        search.buckets[search.nodes[index].bucket] = 0
    search.count = search.queued = 0
    closest = _node_at(search, start)
    search.nodes[closest].cost = 0
    _push(search, closest)
    closest_gap, expansions = _gap(start, goal, greedy), 0
    while search.queued > 0 and closest_gap > 0 and (greedy or expansions < _MOST_EXPANSIONS):
        index = _pop(search) % MAX_SEARCH_NODES
        node = search.nodes[index]
        if not node.closed:
            node.closed, expansions = True, expansions + 1
            gap = _gap((node.x, node.y, node.z), goal, greedy)
            if gap < closest_gap:
                closest, closest_gap = index, gap
            _expand(world, mob, index, goal)
    count = search.nodes[closest].walked + 1
    while count > 1 and closest != NOBODY:
        node = search.nodes[closest]
        if node.walked < MAX_WAYPOINTS:
            waypoint = mob.route.waypoints[node.walked]
            waypoint.x, waypoint.y, waypoint.z = node.x, node.y, node.z
        closest = node.parent
    return min(count, MAX_WAYPOINTS)


@inlined
def _gap(cell: Cell, goal: Cell, squared: bool) -> int:
    dx, dy, dz = abs(cell[0] - goal[0]), abs(cell[1] - goal[1]), abs(cell[2] - goal[2])
    return dx * dx + dy * dy + dz * dz if squared else dx + dy + dz


@kernel
def _expand(world: World, mob: Creature, index: int, goal: Cell) -> None:
    search, greedy, reach = world.search, world.rules.greedy_paths, mob.traits.follow_range
    node = search.nodes[index]
    for dx, dz in _STEPS:
        y, found = _level_beside(world, mob, (node.x, node.y, node.z), dx, dz)
        cell = (node.x + dx, y, node.z + dz)
        gap = _gap(cell, goal, greedy)
        in_range = gap < reach * reach if greedy else node.walked + 1 < reach
        if y == _NO_LEVEL or not in_range or search.count == MAX_SEARCH_NODES:
            continue
        heat = 0 if greedy else 16 if found == IN_FIRE else 8 if found == NEAR_FIRE else 0
        cost, next_index = node.cost + 1 + abs(y - node.y) + heat, _node_at(search, cell)
        neighbour = search.nodes[next_index]
        if not neighbour.closed and cost < neighbour.cost:
            neighbour.parent, neighbour.cost, neighbour.walked = index, cost, node.walked + 1
            # Ordered by estimated length, then by what is left to go.
            _push(search, ((cost + gap) * 4096 + min(gap, 4095)) * MAX_SEARCH_NODES + next_index)


@kernel
def _level_beside(world: World, mob: Creature, cell: Cell, dx: int, dz: int) -> tuple[int, int]:
    """Where a step to the side ends, after a jump or a drop, and the footing there."""
    x, y, z = cell
    terrain, across = world.terrain, cells_across(mob)
    found = footing(terrain, mob, x + dx, y, z + dz, across)
    if found == BLOCKED and footing(terrain, mob, x, y + 1, z, across) != BLOCKED:
        y += 1
        found = footing(terrain, mob, x + dx, y, z + dz, across)
    while found == OPEN and y > cell[1] - _LONGEST_DROP:
        y -= 1
        found = footing(terrain, mob, x + dx, y, z + dz, across)
    return (y if found > OPEN else _NO_LEVEL), found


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
    node.parent, node.cost, node.walked, node.closed = NOBODY, 1 << 30, 0, False
    search.count += 1
    search.buckets[bucket] = search.count
    return search.count - 1


@kernel
def _push(search: Search, key: int) -> None:
    """The queue is a binary heap. Each node is queued at most once by each of its four neighbours."""
    queue, at = search.queue, min(search.queued, len(search.queue) - 1)
    search.queued = at + 1
    while at > 0 and queue[(at - 1) // 2] > key:
        queue[at] = queue[(at - 1) // 2]
        at = (at - 1) // 2
    queue[at] = key


@kernel
def _pop(search: Search) -> int:
    search.queued -= 1
    queue, at = search.queue, 0
    least, last = queue[0], queue[search.queued]
    while 2 * at + 1 < search.queued:
        child = 2 * at + 1
        child += child + 1 < search.queued and queue[child + 1] < queue[child]
        if queue[child] >= last:
            break
        queue[at] = queue[child]
        at = child
    queue[at] = last
    return least
