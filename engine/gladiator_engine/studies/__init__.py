"""The two 2017 studies: what they published, and their experiments run again. Start at `reproduce.py`."""
