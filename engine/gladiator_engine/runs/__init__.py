"""Runs and policies on disk. docs/files.md describes the formats."""
