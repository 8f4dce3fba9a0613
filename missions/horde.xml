<?xml version="1.0" encoding="UTF-8"?>
<Mission xmlns="http://ProjectMalmo.microsoft.com">
  <About>
    <Summary>A crowd of zombies at once</Summary>
    <Description>The room and equipment of arena, with a limit of 120 seconds.</Description>
  </About>
  <ServerSection>
    <ServerInitialConditions>
      <Time>
        <StartTime>6000</StartTime>
        <AllowPassageOfTime>false</AllowPassageOfTime>
      </Time>
      <Weather>clear</Weather>
      <AllowSpawning>false</AllowSpawning>
    </ServerInitialConditions>
    <ServerHandlers>
      <FlatWorldGenerator generatorString="3;7,59*1,3*3,2;1;"/>
      <DrawingDecorator>
        <DrawCuboid x1="-10" y1="63" z1="-10" x2="10" y2="69" z2="10" type="iron_block"/>
        <DrawCuboid x1="-10" y1="70" z1="-10" x2="10" y2="70" z2="10" type="glowstone"/>
        <DrawCuboid x1="-9" y1="64" z1="-9" x2="9" y2="69" z2="9" type="air"/>
      </DrawingDecorator>
      <ServerQuitFromTimeUp timeLimitMs="120000" description="out_of_time"/>
      <ServerQuitWhenAnyAgentFinishes/>
    </ServerHandlers>
  </ServerSection>
  <AgentSection mode="Survival">
    <Name>Gladiator</Name>
    <AgentStart>
      <Placement x="0.5" y="64" z="5.5" yaw="180"/>
      <Inventory>
        <InventoryItem slot="0" type="iron_sword"/>
        <InventoryItem slot="39" type="iron_helmet"/>
      </Inventory>
    </AgentStart>
    <AgentHandlers>
      <ContinuousMovementCommands turnSpeedDegs="240"/>
      <InventoryCommands/>
      <ChatCommands/>
      <MissionQuitCommands/>
      <ObservationFromFullStats/>
      <ObservationFromNearbyEntities>
        <Range name="entities" xrange="20" yrange="10" zrange="20"/>
      </ObservationFromNearbyEntities>
    </AgentHandlers>
  </AgentSection>
</Mission>
