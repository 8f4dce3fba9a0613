"""The simulator for other learners. `gladiator_tui/environments.py` dresses it for Gymnasium."""
