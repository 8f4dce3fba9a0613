"""Runs Malmo scripts on the simulator, in their own process and by a virtual clock."""
