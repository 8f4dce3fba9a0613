"""The keys that work on every tab. The bottom line, the help and the palette are all made from these.

A binding's description is its word in the bottom line, and its tooltip is its line in the other two.
"""

from collections.abc import Iterable

from textual.binding import Binding, BindingType

from gladiator_tui.monitor.panels.bars import Hint

RUN = [
    Binding("space", "pause", "pause", tooltip="Pause, or go on"),
    Binding("full_stop", "step(1)", key_display=".", tooltip="Play one decision, and pause"),
    Binding("right_square_bracket", "faster", "speed", key_display="[ ]", tooltip="Go faster"),
    Binding("left_square_bracket", "slower", key_display="[", tooltip="Go slower"),
    Binding(
        "plus,equals_sign",
        "epsilon(0.05)",
        "ε",
        key_display="+ -",
        tooltip="Explore more: epsilon (ε) up by 0.05",
    ),
    Binding("minus", "epsilon(-0.05)", key_display="-", tooltip="Explore less: epsilon down by 0.05"),
    Binding("s", "save", "save", tooltip="Save the policy"),
    Binding("t", "tune", "tune", tooltip="Tune the learner, the reward and the opponents"),
    Binding("g", "greedy", "greedy", tooltip="Show greedy fights, or go back to the run"),
    Binding("r", "replays", "replay", tooltip="Replay a fight"),
    Binding("p", "policies", "policies", tooltip="Save a policy by name, or go back to one"),
    Binding("n", "start", "new", tooltip="Start a new run, or open a saved one"),
]
VIEW = [
    Binding("v", "view", "view", tooltip="See the arena as a map, in first person or from behind"),
    Binding("z", "zoom", "zoom", tooltip="Zoom the map: follow the fight, close up, or the whole room"),
    Binding("b", "enlarge", "big", tooltip="Make a panel big, then the next; esc goes back"),
]
SIDE = Binding("i", "switch_side", "other side", tooltip="Show another player's view, state and Q-values")
REPLAY = [
    Binding("right", "seek(1)", "tick", key_display="←→", tooltip="One tick on"),
    Binding("left", "seek(-1)", tooltip="One tick back"),
    Binding("comma", "step(-1)", "decision", key_display=", .", tooltip="One decision back"),
    Binding("pagedown", "seek(100)", tooltip="Five seconds on"),
    Binding("pageup", "seek(-100)", tooltip="Five seconds back"),
    Binding("home", "seek(-1_000_000_000)", tooltip="To the start"),
    Binding("end", "seek(1_000_000_000)", tooltip="To the end"),
    Binding("e", "save_replay", "export", tooltip="Export it as a file for `gladiator watch`"),
    Binding("escape", "close_replay", "close", tooltip="Close it"),
]
APP = [
    Binding("tab", "next_tab(1)", tooltip="Next tab, or press its number"),
    Binding("shift+tab", "next_tab(-1)", tooltip="The tab before"),
    Binding("d", "switch_theme", tooltip="Dark or light theme"),
    Binding("ctrl+p", "command_palette", "commands", key_display="^p", tooltip="Find any command"),
    Binding("question_mark", "help", "help", key_display="?", tooltip="Help"),
    Binding("q", "quit", "quit", tooltip="Save and quit"),
]
_KEY_NAMES = {
    "plus": "+",
    "l": "l",
    "right_square_bracket": "]",
    "comma": ",",
    "right": "→",
    "left": "←",
    "up": "↑",
    "down": "↓",
}
_KEY_NAMES |= {"escape": "esc", "ctrl+p": "ctrl+p"}


def only_bindings(bindings: Iterable[BindingType]) -> list[Binding]:
    return [binding for binding in bindings if isinstance(binding, Binding)]


def name_of(binding: Binding) -> str:
    """Of its own key. Its `key_display` may name a pair."""
    key = binding.key.partition(",")[0]
    return _KEY_NAMES.get(key) or binding.key_display or key


def hints(bindings: Iterable[BindingType], prefix: str = "") -> tuple[Hint, ...]:
    return tuple(
        (binding.key_display or name_of(binding), binding.description, prefix + binding.action)
        for binding in only_bindings(bindings)
        if binding.description
    )
