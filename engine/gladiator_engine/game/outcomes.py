"""The ways in which a fight ends."""

OUTCOMES = ("win", "death", "timeout", "self_destruct")
WIN, DEATH, TIMEOUT, SELF_DESTRUCT = range(len(OUTCOMES))
UNDECIDED = -1  # the fight goes on
