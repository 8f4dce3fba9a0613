"""The screen of `gladiator serve`."""
