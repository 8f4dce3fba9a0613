"""Supplies MalmoPython and its helpers, each under whatever package a script expects it in."""

import importlib
import sys
from contextlib import ExitStack
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

from .callers import is_ours


class _Supplier(MetaPathFinder, Loader):
    def __init__(self, modules: "dict[str, str]", packages: "tuple[str, ...]" = ()) -> None:
        self._modules, self._packages = modules, packages

    def supplies(self, name: str) -> bool:
        return name in self._packages or (name.rpartition(".")[2] in self._modules and not is_ours(name))

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if not self.supplies(fullname):
            return None
        return ModuleSpec(fullname, self, is_package=fullname in self._packages)

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if name in self._packages:
            importlib.import_module(f"{name}.MalmoPython")
            vars(module)["__getattr__"] = lambda wanted: _lacking(name, wanted)
        else:
            sys.modules[name] = importlib.import_module(self._modules[name.rpartition(".")[2]], __package__)


def supply_modules(undo: ExitStack, malmo_python: str) -> None:
    """`malmo_python` names the module that stands for MalmoPython."""
    # The first stands in even for the real thing. The last gives way to what a script brings with it.
    first = _Supplier({"MalmoPython": malmo_python, "minecraftbootstrap": ".minecraftbootstrap"})
    last = _Supplier({"malmoutils": ".malmoutils"}, ("malmo", "marlo"))

    def forget() -> "dict[str, ModuleType]":
        names = [name for name in list(sys.modules) if first.supplies(name) or last.supplies(name)]
        return {name: sys.modules.pop(name) for name in names}

    undo.callback(sys.modules.update, forget())
    undo.callback(forget)
    sys.meta_path[:] = [first, *sys.meta_path, last]
    for supplier in (first, last):
        undo.callback(sys.meta_path.remove, supplier)


def _lacking(package: str, name: str) -> None:
    raise AttributeError(
        f"{package}.{name} is missing: of {package}, the simulator supplies only MalmoPython."
    )
