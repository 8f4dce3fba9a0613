"""Gladiator: teach an agent to fight in Minecraft."""
