"""The combat simulator. Start at `tick.py`."""
