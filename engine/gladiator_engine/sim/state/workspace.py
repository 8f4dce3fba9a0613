"""Room to work within one tick, and remembered paths. The worlds of a thread share it."""

from typing import Annotated

from gladiator_engine.compiled.records import Array, Float32, Int32, Record
from gladiator_engine.sim.state.creatures import MAX_WAYPOINTS, Place

MAX_SEARCH_NODES = 2048
MAX_CROSSINGS = 65521  # a prime, so that their keys spread evenly
BLAST_SPAN = 23  # cells across the widest blast


class SearchNode(Record):
    x: Int32
    y: Int32
    z: Int32
    parent: Int32
    cost: Int32
    estimate: Int32  # of the whole path's cost
    walked: Int32
    steps: Int32
    bucket: Int32
    place: Int32  # in the queue
    closed: bool


class Crossing(Record):
    """The shape of a path across the empty room."""

    key: int
    along_x: int  # a bit for each step
    cells: int
    dx: Int32
    dz: Int32


class Search(Record):
    """Room to work for the path finder."""

    count: int
    queued: int
    nodes: Annotated[Array[SearchNode], MAX_SEARCH_NODES]
    buckets: Annotated[Array[Int32], 2 * MAX_SEARCH_NODES]  # a node's index plus 1
    queue: Annotated[Array[int], MAX_SEARCH_NODES]
    waypoints: Annotated[Array[Place], MAX_WAYPOINTS]  # of the path that was found
    crossings: Annotated[Array[Crossing], MAX_CROSSINGS]


class BlastCell(Record):
    drag: Float32  # on a ray, for each step in it
    mark: Int32
