"""Compares the simulator with figures measured in the game. docs/fidelity.md has the method and the results.

`scenarios.py` and `tables.py` turn the two formats into a `Setup`, `world.py` plays it in the simulator, and
`comparing.py` decides what differs. A new action or quantity goes into `world.py`, which alone knows the
engine's records. A new mob, item or effect in the engine's own tables is compared without any change here.
"""
