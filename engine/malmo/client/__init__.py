"""Gladiator as the agent: the parts behind `engine.malmo.series`."""
