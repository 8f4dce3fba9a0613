"""What also runs in a script's own Python, under `--python`. It needs only 3.6 and the standard library."""
