"""Gladiator as the game: the simulator behind a Malmo port."""
