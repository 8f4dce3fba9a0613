"""The `gladiator` command. Each subcommand has a file in commands/, loaded only when it is called."""

import io
import os
import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING

from gladiator_engine.errors import GladiatorError
from gladiator_tui.terminal import only_json, show, table, tell

if TYPE_CHECKING:
    from cyclopts import App, CycloptsError

ABOUT = "Watch an agent learn to fight in Minecraft, live in your terminal."
COMMANDS = {
    "train": ("train:train", "Train a bot in the monitor, or with --headless. This is the default."),
    "watch": ("watch:watch", "Show a policy fighting, a run that is training elsewhere, or a replay."),
    "play": ("play:play", "Fight mobs, or any policy, from the keyboard."),
    "eval": ("evaluate:evaluate", "Score a policy in greedy fights, with 95% intervals."),
    "record": ("record:record", "Save a fight of a policy, or a replay, as an animated GIF."),
    "export": ("export:export", "Print a run's fights, or its Q-tables, as CSV."),
    "report": ("report:report", "Plot runs as the studies did, in one HTML page."),
    "retrain": ("retrain:retrain", "Train a shipped bot again from nothing."),
    "check": ("check:check", "Say what is wrong with a mission file, and what the simulator ignores."),
    "run": ("run:run", "Run a Malmo script on the simulator, hundreds of times faster than Minecraft."),
    "serve": ("serve:serve", "Play Minecraft's part on a Malmo port, for any Malmo script."),
    "sweep": ("sweep:sweep", "Search a bot's settings over many seeds."),
    "rank": ("rank:rank", "Rank runs, policies, bots and agents on equal terms."),
    "reproduce": ("reproduce:reproduce", "Rerun the two studies, beside their published results."),
    "list": ("listing:listing", "List bots, missions, mobs and runs, or print a built-in file."),
}
INTERRUPTED, PIPE_CLOSED = 130, 141


def overview() -> str:
    """`gladiator --help`, which is quick because it loads no parser."""
    commands = table([[name, summary] for name, (_, summary) in COMMANDS.items()], left=2, indent="  ")
    more = (
        "`gladiator COMMAND --help` lists a command's options, and `gladiator --version` gives the version."
    )
    return f"Usage: gladiator COMMAND [OPTIONS]\n\n{ABOUT}\n\n{commands}\n\n{more}"


def build_app() -> "App":
    from cyclopts import App, Parameter

    app = App(
        name="gladiator",
        help=ABOUT,
        help_format="plaintext",
        default_parameter=Parameter(negative=(), json_list=False, json_dict=False),
        result_action="return_value",
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
    )
    for place, (name, (function, summary)) in enumerate(COMMANDS.items()):
        app.command(f"gladiator_tui.commands.{function}", name=name, help=summary, sort_key=place)
    return app


def main() -> None:
    words = sys.argv[1:]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "train")
    elif words[0] == "help":
        words = [*words[1:], "--help"]
    elif words[0] == "run":
        from gladiator_tui.commands.run import with_separator

        words[1:] = with_separator(words[1:])
    if words in (["--help"], ["-h"]):
        return show(overview())
    # The processes that we start do not need the threads that NumPy would give each of them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(exit_code_of(words))


def _explained(error: "CycloptsError") -> str:
    """In plainer words than the parser's, for the commonest slips."""
    from cyclopts import UnknownOptionError, UnusedCliTokensError

    from gladiator_engine.bots.definition import Learner

    if isinstance(error, UnusedCliTokensError) and error.unused_tokens:
        word = error.unused_tokens[0]
        return f"{word!r} belongs to no option. Write lists with commas, and quote a value that has spaces."
    if isinstance(error, UnknownOptionError):
        key = (error.token.keyword or error.token.value).lstrip("-").partition("=")[0].replace("-", "_")
        if key in Learner.__struct_fields__:
            return f"{key} is a setting of the bot, not an option. Write --set {key}=VALUE."
    return str(error)


def exit_code_of(words: list[str]) -> int:
    from cyclopts import CycloptsError

    try:
        with only_json() if "--json" in words and words[0] != "run" else nullcontext():
            code = build_app()(words)
        sys.stdout.flush()
        return code if isinstance(code, int) else 0
    except CycloptsError as error:
        command = f" {words[0]}" if words[0] in COMMANDS else ""
        tell(f"Error: {_explained(error)}\nSee `gladiator{command} --help`.")
        return 2
    except GladiatorError as error:
        tell(f"Error: {error}")
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if not error.filename:  # then it is the output, which Python would try again on its way out
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        tell(f"Error: {error.filename or 'Cannot write the output'}: {error.strerror or error}.")
        return 1
