"""Agents that users write in Python: their base class, loading their files, and playing them."""
