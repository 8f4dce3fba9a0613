"""The built-in missions: Malmo XML, each with a TOML file for its opponents."""
