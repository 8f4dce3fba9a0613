"""Makes a run the current one: its modules importable, and its clock the script's. All can be undone."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path

import msgspec

from gladiator_engine.malmo.script.options import VARIABLE, ScriptOptions
from gladiator_engine.malmo.script.portable.modules import supply_modules
from gladiator_engine.malmo.script.portable.patches import replace, use_clock
from gladiator_engine.malmo.script.run import ScriptRun
from gladiator_engine.malmo.server.log import Log, LogEntry

_installed = ExitStack()


def install(run: ScriptRun) -> ExitStack:
    """In place of any other. Closing the result undoes it."""
    global _installed
    _installed.close()
    _installed = undo = ExitStack()
    replace(undo, ScriptRun, "active", run)
    supply_modules(undo, f"{__package__}.malmo_python")
    use_clock(undo, run.clock)
    return undo


def reach_children(run: ScriptRun) -> None:
    """Have the Python processes that this one starts install a run of their own."""
    own = msgspec.structs.replace(run.options, key=run.key, out=None, monitor=None, speed=None)
    os.environ[VARIABLE], os.environ[f"{VARIABLE}_PYTHON"] = msgspec.json.encode(own).decode(), sys.prefix
    os.environ["PYTHONPATH"] = children_path()


def children_path() -> str:
    """The PYTHONPATH with which Python finds our `sitecustomize`."""
    paths = (str(Path(__file__).with_name("children")), os.environ.get("PYTHONPATH"))
    return os.pathsep.join(filter(None, paths))


def install_in_child() -> None:
    install(ScriptRun(msgspec.json.decode(os.environ[VARIABLE], type=ScriptOptions)))
    _become_child()


def _become_child() -> None:
    if ScriptRun.active:
        ScriptRun.active.become_child(Log(_tell))


def _tell(entry: LogEntry) -> None:
    """At once, since a child may be ended without warning."""
    print(f"gladiator: {entry.kind}: {entry.text}", file=sys.stderr, flush=True)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_become_child)
