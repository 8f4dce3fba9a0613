"""A Malmo script for Python 3.5 and up. Takes PORT and a mission's file, and prints all that it is sent."""

import json
import sys
import time

from malmo import MalmoPython

ANSWERS = {
    3: ["chat /summon zombie 0 4 3 {IsBaby:0}", "pitch 0.1"],
    6: ["move 0.5", "attack 1", "attack 0", "nonsense"],
    12: ["turn 0.2", "attack 1", "hotbar.2 1", "chat hello"],
    18: ["tp 3.5 4 3.5", "jump 1"],
    24: ["quit"],
}
agent, pool = MalmoPython.AgentHost(), MalmoPython.ClientPool()
pool.add(MalmoPython.ClientInfo("127.0.0.1", int(sys.argv[1])))
agent.setObservationsPolicy(MalmoPython.ObservationsPolicy.KEEP_ALL_OBSERVATIONS)
agent.setRewardsPolicy(MalmoPython.RewardsPolicy.KEEP_ALL_REWARDS)
with open(sys.argv[2]) as file:  # noqa: PTH123
    agent.startMission(
        MalmoPython.MissionSpec(file.read(), True), pool, MalmoPython.MissionRecordSpec(), 0, ""
    )
seen, rewards = [], []
while True:
    time.sleep(0.005)
    state = agent.getWorldState()
    rewards += [round(reward.getValue(), 5) for reward in state.rewards]
    for observation in state.observations:
        seen.append(observation.text)
        for command in ANSWERS.get(len(seen), []):
            agent.sendCommand(command)
    if state.has_mission_begun and not state.is_mission_running:
        break
print(json.dumps({"observations": seen, "rewards": rewards}))
