"""Malmo's protocol, from both ends: `client` plays the agent, and `server` plays Minecraft."""
