"""The one operation through which compiled threads talk. `backend.py` gives it its machine code."""

from engine.compiled.records import Array


def fetch_add(counters: Array[int], index: int, amount: int) -> int:
    """Add to a counter in one indivisible step, and return what it was."""
    counters[index] += amount
    return counters[index] - amount
