<?xml version="1.0" encoding="UTF-8"?>
<Mission xmlns="http://ProjectMalmo.microsoft.com">
  <About>
    <Summary>The pit, too small to keep away in</Summary>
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
        <DrawCuboid x1="0" y1="3" z1="0" x2="12" y2="3" z2="12" type="obsidian"/>
        <DrawCuboid x1="0" y1="4" z1="0" x2="12" y2="11" z2="12" type="bedrock"/>
        <DrawCuboid x1="0" y1="12" z1="0" x2="12" y2="14" z2="12" type="glowstone"/>
        <DrawCuboid x1="1" y1="4" z1="1" x2="11" y2="11" z2="11" type="air"/>
      </DrawingDecorator>
      <ServerQuitFromTimeUp timeLimitMs="60000" description="out_of_time"/>
      <ServerQuitWhenAnyAgentFinishes/>
    </ServerHandlers>
  </ServerSection>
  <AgentSection mode="Adventure">
    <Name>Red</Name>
    <AgentStart>
      <Placement x="6.5" y="4" z="9.5" yaw="180"/>
      <Inventory>
        <InventoryItem slot="0" type="diamond_sword"/>
        <InventoryItem slot="1" type="bow"/>
        <InventoryItem slot="2" type="arrow" quantity="32"/>
        <InventoryItem slot="36" type="iron_boots"/>
        <InventoryItem slot="37" type="iron_leggings"/>
        <InventoryItem slot="38" type="iron_chestplate"/>
        <InventoryItem slot="39" type="iron_helmet"/>
      </Inventory>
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
  <AgentSection mode="Adventure">
    <Name>Blue</Name>
    <AgentStart>
      <Placement x="6.5" y="4" z="3.5" yaw="0"/>
      <Inventory>
        <InventoryItem slot="0" type="diamond_sword"/>
        <InventoryItem slot="1" type="bow"/>
        <InventoryItem slot="2" type="arrow" quantity="32"/>
        <InventoryItem slot="36" type="iron_boots"/>
        <InventoryItem slot="37" type="iron_leggings"/>
        <InventoryItem slot="38" type="iron_chestplate"/>
        <InventoryItem slot="39" type="iron_helmet"/>
      </Inventory>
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
