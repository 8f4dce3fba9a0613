"""The colours, by name. Each differs enough from its ground in brightness to be read as a grey."""

import os
from functools import cache
from typing import Any

from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

DARK, LIGHT = "gladiator-dark", "gladiator-light"

_COLOURS = {  # in the dark theme, and in the light one
    "ground": ("#14161c", "#fbf9f4"),
    "raised": ("#1e222c", "#efebe1"),
    "line": ("#363c4b", "#d0cabb"),
    "faint": ("#626b80", "#98968f"),
    "dim": ("#929bb0", "#666a76"),
    "text": ("#dde1ea", "#262931"),
    "accent": ("#f2b45c", "#ad6200"),
    "you": ("#74bcff", "#1668bd"),
    "good": ("#84d690", "#217a36"),
    "bad": ("#ff8a85", "#c42b32"),
    "chance": ("#cba6ff", "#7640c4"),
    "fire": ("#ff9a47", "#d14900"),
    "teal": ("#62d6cc", "#087d78"),
    "black": ("#14161c", "#14161c"),
    "white": ("#f4f5f8", "#f4f5f8"),
}


def install(app: App[Any]) -> None:
    for column, name in enumerate((DARK, LIGHT)):
        colour = {key: pair[column] for key, pair in _COLOURS.items()}
        theme = Theme(
            name,
            dark=name == DARK,
            primary=colour["accent"],
            secondary=colour["you"],
            accent=colour["accent"],
            success=colour["good"],
            warning=colour["fire"],
            error=colour["bad"],
            foreground=colour["text"],
            background=colour["ground"],
            surface=colour["raised"],
            panel=colour["raised"],
            variables={"block-cursor-foreground": colour["ground"], "border-blurred": colour["line"]},
        )
        app.register_theme(theme)
    app.theme = LIGHT if "light" in os.environ.get("TEXTUAL_THEME", "") else DARK
    for name in BUILTIN_THEMES:
        app.unregister_theme(name)


@cache
def style_of(ink: str, theme: str) -> Style:
    """An ink is written like `bold accent on raised`. `good/30` is 30% of that colour over the ground."""
    front, _, back = f" {ink}".partition(" on ")
    words = front.split()
    colour = next((word for word in words if word not in ("bold", "italic")), "text")
    return Style(
        color=_colour(colour, theme).rich_color,
        bgcolor=_colour(back or "ground", theme).rich_color,
        bold="bold" in words or None,
        italic="italic" in words or None,
    )


def _colour(word: str, theme: str) -> Color:
    name, _, strength = word.partition("/")
    colour = Color.parse(_COLOURS[name][theme == LIGHT] if name in _COLOURS else name)
    return _colour("ground", theme).blend(colour, int(strength) / 100) if strength else colour
