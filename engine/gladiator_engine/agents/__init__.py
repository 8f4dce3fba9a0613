"""What decides: the tabular learner, and what every agent has in common."""
