"""A report's files: one HTML page with no script and nothing to fetch, or an image of each plot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs.folders import numbered
from gladiator_engine.runs.storage import write_atomically, writing
from gladiator_tui.reports.charts import Chart

PAGES, IMAGES = (".html", ".htm"), (".png", ".svg")
_FIGURE = re.compile(r"[-+−–(\[\d]|$")


@dataclass(frozen=True)
class PageTable:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: Sequence[str | PageTable | Chart]  # text is a paragraph


def write_page(path: Path, title: str, sections: Sequence[Section]) -> None:
    check_destination(path)
    style = Path(__file__).with_name("page.css").read_text("utf-8")
    body = "\n".join(
        f"<section>\n<h2>{escape(section.heading)}</h2>\n{''.join(map(_html_of, section.blocks))}</section>"
        for section in sections
    )
    page = (
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n"
        f"<main>\n<h1>{escape(title)}</h1>\n{body}\n</main>\n</html>\n"
    )
    with write_atomically(path) as file:
        file.write(page.encode(errors="replace"))


def write_images(path: Path, sections: Sequence[Section]) -> list[Path]:
    """The first plot goes to `path`, and the others beside it, with their headings added to the name."""
    from gladiator_tui.reports.drawing import image_of

    check_destination(path, IMAGES)
    paths: list[Path] = []
    for section in sections:
        for chart in (block for block in section.blocks if isinstance(block, Chart)):
            words = "-".join(re.findall(r"\w+", section.heading.partition(":")[0].lower()))
            names = numbered(path.parent, f"{path.stem}-{words}", path.suffix) if paths else iter([path])
            paths.append(next(name for name in names if name not in paths))
            with write_atomically(paths[-1]) as file:
                file.write(image_of(chart, path.suffix[1:].casefold(), section.heading))
    return paths


def check_destination(path: Path, suffixes: Sequence[str] = PAGES) -> None:
    """A file may replace an earlier one of its kind, but not a policy or a bot file. Call this first."""
    with writing(path):
        if path.is_dir():
            raise GladiatorError(f"{path} is a folder. Name a file, such as {path / 'report.html'}.")
        if path.suffix.casefold() not in suffixes and (path.suffix or path.exists()):
            raise GladiatorError(f"{path} is not a page. Name a file that ends in {' or '.join(suffixes)}.")
        path.parent.mkdir(parents=True, exist_ok=True)


def _html_of(block: str | PageTable | Chart) -> str:
    if isinstance(block, str):
        return f"<p>{escape(block)}</p>\n"
    if isinstance(block, Chart):
        from gladiator_tui.reports.drawing import image_of

        svg = image_of(block, "svg").decode()
        return (
            f"<figure>{svg[svg.index('<svg') :]}<figcaption>{escape(block.caption)}</figcaption></figure>\n"
        )
    numeric = [all(map(_FIGURE.match, column)) for _, *column in zip(block.header, *block.rows, strict=True)]

    def row(tag: str, cells: Sequence[str]) -> str:
        starts = (f'<{tag} class="figures">' if right else f"<{tag}>" for right in numeric)
        html = (f"{start}{escape(cell)}</{tag}>" for start, cell in zip(starts, cells, strict=True))
        return f"<tr>{''.join(html)}</tr>\n"

    head, rows = row("th", block.header), "".join(row("td", cells) for cells in block.rows)
    return f'<div class="scrolls"><table><thead>{head}</thead><tbody>\n{rows}</tbody></table></div>\n'
