"""The manual's links lead somewhere, and its commands are ones that the command line takes."""

import re
import shlex
from pathlib import Path

import pytest

from gladiator_tui.cli import build_app
from gladiator_tui.commands.run import with_separator

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("benchmarks/**/*.md")])


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))
    assert [link for link in links if not leads_somewhere(page, link)] == []


def commands(page):
    """Those that stand on lines of their own, without the word `gladiator`."""
    text = page.read_text("utf-8").replace("\\\n", "")
    return [line.partition(" > ")[0] for line in re.findall(r"(?m)^ *(?:\$ )?gladiator (.*)", text)]


@pytest.mark.parametrize("command", sorted({command for page in PAGES for command in commands(page)}))
def test_commands_have_options_that_exist(command):
    name, *words = shlex.split(command, comments=True)
    build_app().parse_args([name, *(with_separator(words) if name == "run" else words)])


def test_the_readme_lists_every_page():
    readme = prose(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
