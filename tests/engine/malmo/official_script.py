"""A Malmo script as users write them, for Python 3.5 and the official package.

Arguments: PORT, how many missions, the mission's file. It prints a line of JSON for each mission.
"""

import json
import sys
import time

from malmo import MalmoPython

port, missions, path = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
agent, pool = MalmoPython.AgentHost(), MalmoPython.ClientPool()
pool.add(MalmoPython.ClientInfo("127.0.0.1", port))
with open(path, encoding="utf-8") as file:  # noqa: PTH123
    mission = MalmoPython.MissionSpec(file.read(), True)

for _ in range(missions):
    agent.startMission(mission, pool, MalmoPython.MissionRecordSpec(), 0, "test")
    record = {"observations": 0, "frames": 0, "reward": 0, "errors": [], "names": []}
    sent = killed = False
    while True:
        time.sleep(0.002)
        state = agent.getWorldState()
        record["errors"] += [error.text for error in state.errors]
        record["observations"] += state.number_of_observations_since_last_state
        record["frames"] += len(state.video_frames)
        record["reward"] += sum(reward.getValue() for reward in state.rewards)
        for observation in state.observations:
            listed = json.loads(observation.text).get("entities", [])
            record["names"] = sorted({*record["names"], *(entity["name"] for entity in listed)})
        if record["errors"] or (state.has_mission_begun and not state.is_mission_running):
            break
        if state.is_mission_running and not sent:
            agent.sendCommand("chat /summon zombie ~ ~ ~3")
            agent.sendCommand("attack 1")
            sent = True
        if record["observations"] > 100 and not killed:
            agent.sendCommand("chat /kill")
            agent.sendCommand("quit")
            killed = True
    print(json.dumps(record))
