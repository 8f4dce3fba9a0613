"""Tabular bots: their files, senses, choices and learning. Start at `agent.py`."""
