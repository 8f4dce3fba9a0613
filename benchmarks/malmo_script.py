"""An ordinary Malmo script, which fights zombies. Takes the number of missions.

It prints a line at its first observation, and at the end the seconds that have passed since by its clock.
"""

import json
import math
import sys
import time

import MalmoPython

MISSION = """<Mission xmlns="http://ProjectMalmo.microsoft.com">
<About><Summary>A zombie in a pen</Summary></About>
<ServerSection>
  <ServerInitialConditions><Time><StartTime>18000</StartTime></Time></ServerInitialConditions>
  <ServerHandlers>
    <FlatWorldGenerator generatorString="3;7,2*3,2;1;" forceReset="true"/>
    <DrawingDecorator>
      <DrawCuboid x1="-10" y1="4" z1="-10" x2="10" y2="7" z2="10" type="stone"/>
      <DrawCuboid x1="-9" y1="4" z1="-9" x2="9" y2="7" z2="9" type="air"/>
    </DrawingDecorator>
    <ServerQuitFromTimeUp timeLimitMs="30000"/>
  </ServerHandlers>
</ServerSection>
<AgentSection><Name>Steve</Name>
  <AgentStart>
    <Placement x="0.5" y="4" z="0.5"/><Inventory><InventoryItem slot="0" type="iron_sword"/></Inventory>
  </AgentStart>
  <AgentHandlers>
    <ContinuousMovementCommands/><ChatCommands/><ObservationFromFullStats/><ObservationFromRay/>
    <ObservationFromNearbyEntities><Range name="near" xrange="20" yrange="5" zrange="20"/>
    </ObservationFromNearbyEntities>
    <RewardForDamagingEntity><Mob type="Zombie" reward="1"/></RewardForDamagingEntity>
  </AgentHandlers>
</AgentSection></Mission>"""

agent, began = MalmoPython.AgentHost(), None
for _ in range(int(sys.argv[1])):
    agent.startMission(MalmoPython.MissionSpec(MISSION, True), MalmoPython.MissionRecordSpec())
    while not agent.getWorldState().has_mission_begun:
        time.sleep(0.1)
    steps = 0
    while True:
        time.sleep(0.1)
        if not (state := agent.getWorldState()).is_mission_running:
            break
        seen, steps = json.loads(state.observations[-1].text), steps + 1
        if began is None:
            began = time.time()
            print("seen", flush=True)
        if zombies := [one for one in seen["near"] if one["name"] == "Zombie"]:
            yaw = math.degrees(math.atan2(seen["XPos"] - zombies[0]["x"], zombies[0]["z"] - seen["ZPos"]))
            agent.sendCommand(f"turn {((yaw - seen['Yaw'] + 180) % 360 - 180) / 90}")
            near = seen.get("LineOfSight", {}).get("type") == "Zombie" and seen["LineOfSight"]["inRange"]
            agent.sendCommand(f"move {-0.5 if near else 0.5}")
            agent.sendCommand(f"attack {int(near and steps % 6 == 0)}")
        else:
            agent.sendCommand("chat /summon zombie 7 4 7 {IsBaby:0}")
print(time.time() - began, flush=True)
