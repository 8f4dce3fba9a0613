"""Makes a run the current one: its modules importable, and its clock the script's. All can be undone."""

import importlib
import os
import sys
from contextlib import ExitStack
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

import msgspec

from gladiator_engine.malmo.script.options import VARIABLE, ScriptOptions
from gladiator_engine.malmo.script.patches import replace, use_clock
from gladiator_engine.malmo.script.run import ScriptRun
from gladiator_engine.malmo.server.log import Log, LogEntry

_PACKAGES = ("malmo", "marlo")
_installed = ExitStack()


class _Supplier(MetaPathFinder, Loader):
    """Supplies our modules, each under whatever package a script expects it in."""

    def __init__(self, modules: dict[str, str], packages: tuple[str, ...] = ()) -> None:
        self._modules, self._packages = modules, packages

    def supplies(self, name: str) -> bool:
        package, _, module = name.rpartition(".")
        return name in self._packages or (module in self._modules and package != __package__)

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return (
            ModuleSpec(fullname, self, is_package=fullname in self._packages)
            if self.supplies(fullname)
            else None
        )

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if name in self._packages:
            importlib.import_module(f"{name}.MalmoPython")
            vars(module)["__getattr__"] = lambda wanted: _lacking(name, wanted)
        else:
            sys.modules[name] = importlib.import_module(
                f"{__package__}.{self._modules[name.rpartition('.')[2]]}"
            )


def _lacking(package: str, name: str) -> None:
    raise AttributeError(
        f"{package}.{name} is missing: of {package}, the simulator supplies only MalmoPython."
    )


# The first stands in even for the real thing. The last gives way to what a script brings with it.
_FIRST = _Supplier({"MalmoPython": "malmo_python", "minecraftbootstrap": "minecraftbootstrap"})
_LAST = _Supplier({"malmoutils": "malmoutils"}, _PACKAGES)


def install(run: ScriptRun) -> ExitStack:
    """In place of any other. Closing the result undoes it."""
    global _installed
    _installed.close()
    _installed = undo = ExitStack()
    replace(undo, ScriptRun, "active", run)
    undo.callback(sys.modules.update, _forget_modules())
    undo.callback(_forget_modules)
    sys.meta_path[:] = [_FIRST, *sys.meta_path, _LAST]
    for supplier in (_FIRST, _LAST):
        undo.callback(sys.meta_path.remove, supplier)
    use_clock(undo, run.clock)
    return undo


def reach_children(run: ScriptRun) -> None:
    """Have the Python processes that this one starts install a run of their own."""
    own = msgspec.structs.replace(run.options, key=run.key, out=None, monitor=None, speed=None)
    os.environ[VARIABLE], os.environ[f"{VARIABLE}_PYTHON"] = msgspec.json.encode(own).decode(), sys.prefix
    paths = (str(Path(__file__).with_name("children")), os.environ.get("PYTHONPATH"))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def install_in_child() -> None:
    install(ScriptRun(msgspec.json.decode(os.environ[VARIABLE], type=ScriptOptions)))
    _become_child()


def _become_child() -> None:
    if ScriptRun.active:
        ScriptRun.active.become_child(Log(_tell))


def _tell(entry: LogEntry) -> None:
    """At once, since a child may be ended without warning."""
    print(f"gladiator: {entry.kind}: {entry.text}", file=sys.stderr, flush=True)


def _forget_modules() -> dict[str, ModuleType]:
    """Those that scripts know, whoever supplied them."""
    names = list(sys.modules)
    return {name: sys.modules.pop(name) for name in names if _FIRST.supplies(name) or _LAST.supplies(name)}


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_become_child)
