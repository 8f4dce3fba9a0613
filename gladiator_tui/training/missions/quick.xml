<?xml version="1.0" encoding="UTF-8"?>
<Mission xmlns="http://ProjectMalmo.microsoft.com">
  <About>
    <Summary>Varied fights that must be won quickly</Summary>
  </About>
  <ServerSection>
    <ServerInitialConditions>
      <Time>
        <StartTime>18000</StartTime>
        <AllowPassageOfTime>false</AllowPassageOfTime>
      </Time>
      <Weather>clear</Weather>
      <AllowSpawning>false</AllowSpawning>
    </ServerInitialConditions>
    <ServerHandlers>
      <FlatWorldGenerator generatorString="3;7,2*3,2;1;"/>
      <DrawingDecorator>
        <DrawCuboid x1="0" y1="3" z1="0" x2="30" y2="3" z2="30" type="obsidian"/>
        <DrawCuboid x1="0" y1="4" z1="0" x2="30" y2="11" z2="30" type="bedrock"/>
        <DrawCuboid x1="0" y1="12" z1="0" x2="30" y2="14" z2="30" type="glowstone"/>
        <DrawCuboid x1="1" y1="4" z1="1" x2="29" y2="11" z2="29" type="air"/>
      </DrawingDecorator>
      <ServerQuitFromTimeUp timeLimitMs="25000" description="out_of_time"/>
      <ServerQuitWhenAnyAgentFinishes/>
    </ServerHandlers>
  </ServerSection>
  <AgentSection mode="Survival">
    <Name>Gladiator</Name>
    <AgentStart>
      <Placement x="15" y="4" z="20" yaw="-180"/>
    </AgentStart>
    <AgentHandlers>
      <ContinuousMovementCommands turnSpeedDegs="900"/>
      <InventoryCommands/>
      <ChatCommands/>
      <MissionQuitCommands/>
      <ObservationFromFullStats/>
      <ObservationFromNearbyEntities>
        <Range name="entities" xrange="30" yrange="10" zrange="30"/>
      </ObservationFromNearbyEntities>
    </AgentHandlers>
  </AgentSection>
</Mission>
