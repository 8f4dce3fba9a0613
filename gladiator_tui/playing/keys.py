"""The keys of `gladiator play`. The panel of keys and the help are made from these."""

from textual.binding import Binding

from gladiator_tui.monitor import keys

CONTROLS = {
    "w": "forward",
    "a": "left",
    "s": "back",
    "d": "right",
    "e": "sprint",
    "x": "stop",
    "space": "jump",
    "c": "crouch",
    "j": "attack",
    "f": "attack",
    "k": "bow",
    "g": "bow",
    "l": "block",
    "b": "block",
    "1": "sword",
    "2": "axe",
    "3": "hand",
    "t": "target",
    "left": "turn_left",
    "right": "turn_right",
    "up": "look_up",
    "down": "look_down",
}
CONTROLS |= {f"shift+{arrow}": f"{CONTROLS[arrow]}_far" for arrow in ("left", "right", "up", "down")}
EXPLAINED = {
    "w a s d": "Tap to keep going that way, or hold to go until you let go. Two together make a diagonal.",
    "e, x": "Sprint; stop",
    "space, c": "Jump; crouch or stand up",
    "j or f": "Attack. Held, it strikes whenever the weapon is charged.",
    "k or g": "Draw the bow, and again to shoot; or hold it and let go",
    "l or b": "Block, and again to stop; or hold it and let go",
    "1 2 3": "Attack with the sword, the axe or the hand",
    "t": "Aim at the next opponent",
    "← → ↑ ↓": "Turn and look, further with shift. With the aim on, they move you.",
}
GAME = [
    Binding("enter", "go_on", tooltip="Begin the fight, or go on to the next"),
    Binding("p", "pause", "pause", tooltip="Pause, or go on"),
    Binding("m", "aim", "aim", tooltip="Turn the automatic aim off or on"),
    *keys.VIEW[:2],
    Binding("r", "replays", "replay", tooltip="Replay a fight, which e then exports"),
    Binding("right_square_bracket", "faster", "speed", key_display="[ ]", tooltip="Go faster"),
    Binding("left_square_bracket", "slower", key_display="[", tooltip="Go slower"),
    Binding("i", "switch_side", tooltip="Show the thoughts of the next of several players"),
]
APP = [
    Binding("question_mark", "help", "help", key_display="?", tooltip="Help"),
    Binding("q", "leave", "quit", tooltip="Quit. In a fight, the first press pauses."),
]
