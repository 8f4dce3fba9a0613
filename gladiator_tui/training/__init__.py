"""Trains the networks that ship, with PyTorch, through the public environments alone."""
