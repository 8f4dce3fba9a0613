"""Gladiator as the agent: the parts behind `gladiator_engine.malmo.game`."""
