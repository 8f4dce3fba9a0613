"""The sign for each thing in a fight. Each can be told from the others without its colour."""

from gladiator_engine.bots.definition import Action, Table
from gladiator_engine.fights.frames import Figure
from gladiator_tui.monitor.drawing.text import Span

MOBS = {
    "blaze": ("Bl", "#f7c948"),
    "cave_spider": ("Cs", "#4fc1c9"),
    "creeper": ("Cr", "#7be06a"),
    "endermite": ("En", "#b794f6"),
    "ghast": ("Gh", "#d9dcec"),
    "silverfish": ("Si", "#a4b0bd"),
    "skeleton": ("Sk", "#d6cfbb"),
    "spider": ("Sp", "#d9887a"),
    "witch": ("Wi", "#e08ae0"),
    "wolf": ("Wo", "#c9a67f"),
    "zombie": ("Zo", "#6db37a"),
    "zombie_pigman": ("Zp", "#f5a3b5"),
    "husk": ("Hu", "#c2ad7a"),
    "stray": ("St", "#a8ccd0"),
    "wither_skeleton": ("Ws", "#8d8f99"),
    "zombie_villager": ("Zv", "#8fbf6a"),
    "enderman": ("Em", "#c77dff"),
    # Those that never attack are in small letters
    "chicken": ("ch", "#f2f2ea"),
    "cow": ("co", "#b5916c"),
    "horse": ("ho", "#cf9257"),
    "mooshroom": ("mo", "#e8736b"),
    "pig": ("pi", "#f3b3b0"),
    "rabbit": ("ra", "#d2b48c"),
    "sheep": ("sh", "#e4e4dc"),
    "villager": ("vi", "#d9a679"),
}

MARKS = {
    "burning": Span("▲", "fire"),
    "poison": Span("♣", "good"),
    "slowness": Span("«", "dim"),
    "speed": Span("»", "teal"),
    "weakness": Span("▼", "dim"),
    "strength": Span("!", "bad"),
    "regeneration": Span("♥", "bad"),
    "fire_resistance": Span("◊", "fire"),
    "resistance": Span("□", "text"),
    "hunger": Span("%", "dim"),
    "health_boost": Span("+", "bad"),
    "absorption": Span("○", "accent"),
    "wither": Span("†", "dim"),
    "jump_boost": Span("^", "good"),
    "haste": Span("/", "accent"),
    "mining_fatigue": Span("_", "dim"),
    "saturation": Span("=", "good"),
    "blindness": Span("●", "dim"),
    "invisibility": Span("?", "dim"),
    "levitation": Span("∩", "teal"),
    "water_breathing": Span("≈", "teal"),
    "drawing": Span(")", "accent"),
    "blocking": Span("■", "text"),
    "drinking": Span("∪", "chance"),
    "charging": Span("*", "fire"),
    "calm": Span("~", "dim"),
}

PROJECTILES = {
    "arrow": Span("╱", "bold text"),
    "fireball": Span("◉", "bold fire"),
    "small_fireball": Span("•", "bold fire"),
    "potion": Span("¡", "bold chance"),
}
FIRE = Span("▲", "fire")
GROUP = Span("++", "bold black on #c0c4cc")
CORPSE = Span("×", "dim")
COMPASS = "↓↙←↖↑↗→↘"  # from yaw 0, which is south, in steps of 45°
SHAFTS = "│╱─╲"

_MOVES = {(1, 0): "↑", (1, 1): "↗", (0, 1): "→", (-1, 1): "↘", (-1, 0): "↓", (-1, -1): "↙", (0, -1): "←"}
_MOVES |= {(1, -1): "↖"}
_STEPS = {"north": "↑", "east": "→", "south": "↓", "west": "←"}


def token(key: str) -> Span:
    """A mob that is not listed above gets its first two letters."""
    letters, colour = MOBS.get(key, (key[:2].title().ljust(2), "#c0c4cc"))
    return Span(letters, f"bold black on {colour}")


def player_token(ally: int) -> Span:
    return Span("Al", "bold black on #6fdcc8") if ally else Span("Pl", "bold black on #ff8a80")


def token_of(figure: Figure) -> Span:
    """Of a mob or of another player."""
    return player_token("ally" in figure.marks) if figure.key == "player" else token(figure.key)


def action_glyphs(table: Table) -> list[str]:
    """A different character for each of a table's actions."""
    taken: list[str] = []
    for name, action in table.actions.items():
        letters = (letter for letter in name.upper() + name if letter.isascii() and letter.isalnum())
        wishes = (_natural_glyph(name, action), *letters, *"abcdefghijklmnop")
        taken.append(next(wish for wish in wishes if wish and wish not in taken))
    return taken


def _natural_glyph(name: str, action: Action) -> str:
    if name[-1:].isascii() and name[-1:].isdigit():
        return name[-1]
    if action.attack in ("tap", "hold"):
        return "†"
    if action.step:
        return _STEPS[action.step]
    if action.turn:
        return "»" if action.turn > 0 else "«"
    ahead, aside = ((value > 0) - (value < 0) for value in (action.move or 0, action.strafe or 0))
    return _MOVES.get((ahead, aside), "•" if action == Action() else "")
