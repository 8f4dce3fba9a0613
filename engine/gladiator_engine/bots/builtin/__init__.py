"""The built-in bots' files. Listing them loads nothing heavy."""

from pathlib import Path


def built_in_bots() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
