"""Two agents, for Python 3.5 and the official package as well as for `gladiator run`. The first one attacks.

Arguments: the mission's file, how many missions, a way, and two ports. The ways are `together`, `threads`,
`fork`, `spawn`, and the number of the one role to play.
It prints a line of JSON for each agent and mission.
"""

import json
import multiprocessing
import os
import sys
import threading
import time

from malmo import MalmoPython

path, missions, way, *ports = sys.argv[1:]


def start(host, role):
    pool = MalmoPython.ClientPool()
    for port in ports:
        pool.add(MalmoPython.ClientInfo("127.0.0.1", int(port)))
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        mission = MalmoPython.MissionSpec(file.read(), True)
    for _ in range(50):
        try:
            return host.startMission(mission, pool, MalmoPython.MissionRecordSpec(), role, "duel")
        except MalmoPython.MissionException as error:
            reason = str(error)
            time.sleep(0.1)
    sys.exit(reason)


def follow(host, record):
    """Returns whether the mission goes on."""
    state = host.getWorldState()
    record["errors"] += [error.text for error in state.errors]
    record["reward"] += sum(reward.getValue() for reward in state.rewards)
    for frame in state.video_frames:
        record["frame"] = [frame.width, frame.zPos, len(set(frame.pixels)) > 9]
    for seen in (json.loads(observation.text) for observation in state.observations):
        record.setdefault("names", [entity["name"] for entity in seen["entities"]])
        record.update({key: seen[key] for key in ("Name", "Life", "PlayersKilled") if key in seen})
        if record["role"] == 0 and state.is_mission_running:
            for command in ("move 1", "attack 1", "attack 0"):
                host.sendCommand(command)
    return not record["errors"] and (state.is_mission_running or not state.has_mission_begun)


def play(*roles):
    hosts = [MalmoPython.AgentHost() for _ in roles]
    for _ in range(int(missions)):
        records = [{"role": role, "errors": [], "reward": 0} for role in roles]
        for index, role in enumerate(roles):
            start(hosts[index], role)
        while any(list(map(follow, hosts, records))):
            time.sleep(0.005)
        os.write(1, "".join(json.dumps(record) + "\n" for record in records).encode())


if __name__ == "__main__" and way == "together":
    play(0, 1)
elif way.isdigit():
    play(int(way))
elif __name__ == "__main__":
    kind = threading.Thread if way == "threads" else multiprocessing.get_context(way).Process
    players = [kind(target=play, args=(role,)) for role in (1, 0)]
    for player in players:
        player.start()
    for player in players:
        player.join()
