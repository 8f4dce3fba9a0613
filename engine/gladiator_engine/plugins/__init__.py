"""A user's own measures and rewards. docs/plugins.md is the manual."""
