"""The cells that a search has yet to try: a binary heap, with the shortest estimate first.

Most estimates tie, so the way that ties fall decides a path's shape. They fall as in the game: no node passes
its equal, and of two equal children the right one rises.
"""

from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.sim.state import Search


@inlined
def add(search: Search, index: int) -> None:
    search.nodes[index].place = search.queued
    search.queued += 1
    move_up(search, index)


@kernel
def move_up(search: Search, index: int) -> None:
    """After its estimate has fallen."""
    at = int(search.nodes[index].place)
    while at > 0 and _estimate_at(search, (at - 1) // 2) > search.nodes[index].estimate:
        _put(search, at, search.queue[(at - 1) // 2])
        at = (at - 1) // 2
    _put(search, at, index)


@kernel
def take_first(search: Search) -> int:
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
