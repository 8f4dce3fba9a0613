import math
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from gladiator_engine.errors import GladiatorError
from gladiator_engine.paths import user_path
from gladiator_tui.commands.options import need_terminal, speed_of
from gladiator_tui.commands.serve import MalmoVersion, Rules, Seed, Switch


def run(
    script: Path,
    /,
    *args: Annotated[str, Parameter(allow_leading_hyphen=True)],
    headless: Switch = False,
    speed: Annotated[str | None, Parameter(metavar="N|max")] = None,
    rules: Rules = None,
    malmo_version: MalmoVersion = "0.37",
    seed: Seed = None,
    out: Annotated[Path | None, Parameter(metavar="DIR")] = None,
    missions: Annotated[int | None, Parameter(metavar="N", validator=validators.Number(gte=1))] = None,
    python: Annotated[str | None, Parameter(metavar="PYTHON")] = None,
    together: Switch = False,
) -> int:
    """Run a Malmo script on the simulator, by a virtual clock. It exits with the script's code.

    Args:
        script: A Python file that imports MalmoPython. Gladiator's options go before it.
        args: For the script.
        headless: Leave the terminal to the script, instead of showing the monitor.
        speed: A multiple of real time. Default: 1 in the monitor, and max without it.
        seed: For the mobs' random choices. Default: a random one, which is reported.
        out: Save each mission's result in this new folder, for `gladiator report`.
        missions: Stop the script when it asks for one more than this.
        python: Run the script under this Python, 3.6 or later, which has the libraries that it needs.
        together: Share missions of several agents with your other runs that are given this option.
    """
    pace, script = speed_of(speed, math.inf if headless else 1.0), user_path(script)
    if script.suffix.casefold() != ".py" or not script.is_file():
        raise GladiatorError(
            f"{script} is not a .py file." if script.exists() else f"There is no file {script}."
        )
    from gladiator_engine.malmo.script.options import ScriptOptions, command_for
    from gladiator_engine.malmo.server.versions import rules_for

    rules, folder = rules_for(malmo_version, rules), str(user_path(out)) if out else None
    if python is not None and together:
        raise GladiatorError("--python cannot be used with --together. Start all roles from one script.")
    options = ScriptOptions(
        rules,
        malmo_version,
        seed,
        missions,
        pace if pace < math.inf else None,
        folder,
        python=None if python is None else _interpreter(python),
        together=together,
    )
    if not headless:
        need_terminal("Use --headless to run the script without one.")
    # Python orders a set of strings anew in each process, unless it is told a seed as it starts.
    restart = seed is not None and "PYTHONHASHSEED" not in os.environ
    if restart:
        os.environ["PYTHONHASHSEED"] = "0"
    if not headless:
        from gladiator_tui.serving.script_app import show_script

        return show_script(script, list(args), options)
    if restart:
        command = command_for(script, list(args), options)
        return subprocess.call(command) if sys.platform == "win32" else os.execv(command[0], command)
    from gladiator_engine.malmo.script.launch import launch

    return launch(script, list(args), options)


def _interpreter(python: str) -> str:
    path = shutil.which(Path(python).expanduser() if python.startswith("~") else python)
    if path is None:
        raise GladiatorError(
            f"--python: there is no program {python!r}. Name one such as old-env/bin/python."
        )
    asking = [path, "-c", "import sys; print(sys.version_info >= (3, 6))"]
    with suppress(OSError, subprocess.SubprocessError):
        if subprocess.run(asking, input=b"", capture_output=True, timeout=30).stdout.strip() == b"True":
            return path
    raise GladiatorError(f"--python: {python} is not Python 3.6 or later.")


def with_separator(words: list[str]) -> list[str]:
    """All that follows the script is the script's, even a word that names one of our options."""
    place = 0
    while place < len(words) and words[place].startswith("-") and words[place] != "--":
        place += (
            1 if "=" in words[place] or words[place] in ("--headless", "--together", "--help", "-h") else 2
        )
    return words if words[place:][:1] in ([], ["--"]) else [*words[:place], "--", *words[place:]]
