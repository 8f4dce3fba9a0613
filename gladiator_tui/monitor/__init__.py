"""The monitor: a Textual app that shows a run as it goes on."""
