"""A run as it goes on: the worker that advances it, and all that a screen needs to follow it."""
