"""Facts of the game that the simulator, the bots and Malmo share. Nothing here loads Numba."""
