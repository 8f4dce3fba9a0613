"""Where the agents of one mission, each on a port of its own, find each other."""

import threading
from collections.abc import Container
from dataclasses import dataclass, replace

from gladiator_engine.malmo.addresses import Address
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.mission import Mission


@dataclass(frozen=True)
class Request:
    """A MissionInit that has been accepted."""

    host: str  # where it came from, which is where Malmo calls back
    ports: dict[str, int]
    document: Node  # the whole of it
    mission: Mission
    role: int
    experiment: str
    address: Address  # of the control port that took it


class Party:
    """The agents of a mission. The first one's mission is the one that is played."""

    def __init__(self, first: Request) -> None:
        self.requests = {0: first}  # by role
        self.experiment, self.address = first.experiment, first.address
        self.size = len(first.mission.roles)

    @property
    def is_whole(self) -> bool:
        return len(self.requests) == self.size


class Lobby:
    def __init__(self, ports: int) -> None:
        self.ports = ports
        self._parties: list[Party] = []
        self._lock = threading.Lock()

    def open(self, first: Request) -> Party:
        with self._lock:
            self._parties.append(party := Party(first))
        return party

    def close(self, party: Party) -> None:
        with self._lock:
            self._parties.remove(party)

    def find(self, experiment: str) -> Party | None:
        """One that is still waiting for somebody."""
        with self._lock:
            return next(
                (one for one in self._parties if one.experiment == experiment and not one.is_whole), None
            )

    def join(self, request: Request) -> bool:
        with self._lock:
            for party in self._parties:
                wanted = request.role < party.size and request.role not in party.requests
                if wanted and party.experiment == request.experiment:
                    party.requests[request.role] = replace(request, mission=party.requests[0].mission)
                    return True
        return False


def absence_of(mission: Mission, joined: Container[int]) -> str:
    """Why a mission is given up before it has begun."""
    names = enumerate(mission.root.every("AgentSection/Name"))
    missing = ", ".join(f"{node.text} (role {role})" for role, node in names if role not in joined)
    return f"The mission never began, since not all agents joined it under its experiment id: {missing}."
