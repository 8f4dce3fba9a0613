"""How mobs behave. Start at `behaviours.py`."""
