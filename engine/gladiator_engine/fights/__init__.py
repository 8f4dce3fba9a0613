"""A bot set against opponents, fight after fight. Start at `series.py`."""
