"""Reads and rewrites the tables of a Markdown page, each found by the heading above it."""

import re
from pathlib import Path

Rows = list[dict[str, str]]  # cells by the names of their columns


def read_table(page: Path, heading: str) -> Rows:
    lines = _find(page.read_text("utf-8"), heading)[1].splitlines()
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def write_table(page: Path, heading: str, rows: Rows) -> None:
    text = page.read_text("utf-8")
    start, end = _find(text, heading).span(1)
    page.write_text(text[:start] + markdown(rows) + text[end:], "utf-8")


def markdown(rows: Rows) -> str:
    header, *body = (f"| {' | '.join(cells)} |\n" for cells in (rows[0], *(row.values() for row in rows)))
    return header + "|---" * len(rows[0]) + "|\n" + "".join(body)


def _find(text: str, heading: str) -> re.Match[str]:
    found = re.search(rf"^#+ {re.escape(heading)}\n(?:(?![#|]).*\n)*((?:\|.*\n)+)", text, re.MULTILINE)
    if found is None:
        raise LookupError(f"There is no table under the heading {heading!r}.")
    return found
