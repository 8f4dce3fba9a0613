"""What is behind `gladiator rank`: many entries, scored on equal terms. Start at ranking.py."""
