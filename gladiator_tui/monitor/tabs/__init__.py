"""One tab a file: which panels it holds, how they share its room, and its own keys."""
