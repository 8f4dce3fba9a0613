"""Operations of the processor for which Python has no words. `backend.py` gives them their machine code."""

from engine.compiled.records import Array, Record


def fetch_add(counters: Array[int], index: int, amount: int) -> int:
    """Add to a counter in one indivisible step, and return what it was."""
    counters[index] += amount
    return counters[index] - amount


def fetch_max(counters: Array[int], index: int, least: int) -> int:
    """Raise a counter in one indivisible step, and return what it was."""
    before, counters[index] = counters[index], max(counters[index], least)
    return before


def prefetch(record: Record, offset: int) -> None:
    """Start loading the cache line that lies that many bytes into a record."""
