"""Compares the simulator with figures measured in the game. docs/fidelity.md has the method and the results.

`scenarios.py` and `tables.py` turn the two formats into a `Setup`. `world.py`, which alone knows the engine's
records, plays it. `comparing.py` decides what differs.

A new mob, item or effect in the engine's own tables is compared without any change here. Whatever else the
simulator lacks raises `NotSimulated`: look for its message, and put the new mechanic in that place.
"""
