"""The simulator for learners other than Gladiator's own. `gladiator_tui/environments.py` dresses it for Gymnasium."""
