"""Searches of a bot's settings. docs/sweeps.md describes them."""
