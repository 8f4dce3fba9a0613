"""Everything below the screen: the simulator, bots, Malmo and runs. Not a public import."""
