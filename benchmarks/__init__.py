"""Times every interface. `python -m benchmarks` runs them all; docs/speed.md has the results."""
