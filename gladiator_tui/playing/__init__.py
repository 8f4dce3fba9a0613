"""The screen of `gladiator play`: the monitor, with the keys given to the fight."""
