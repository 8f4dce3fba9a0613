"""Habits of older Pythons, which `2to3` leaves alone. Each would be an error, so no working code changes."""

import ast
import builtins
import collections
import operator
import random
import re
import sys
from collections import abc
from contextlib import ExitStack
from functools import cmp_to_key
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from gladiator_engine.malmo.script.portable.callers import is_library, is_ours
from gladiator_engine.malmo.script.portable.old_files import allow_old_files
from gladiator_engine.malmo.script.portable.patches import replace

_ORDERINGS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_COMPARE, _SORT = "__compare_as_python_2__", "__sort_as_python_2__"
_NUMPY_NAMES = {
    **{kind.__name__: kind for kind in (int, float, object, str)},
    **{"bool8": np.bool_, "float_": np.float64, "Inf": np.inf, "NaN": np.nan, "product": np.prod},
}
_seed, _sample = random.seed, random.sample


class ScriptLoader(SourceFileLoader):
    """It keeps no .pyc file, which plain Python would then take for its own."""

    orders_none = False  # only for the Malmo versions that had no Python 3, since it slows comparisons

    def get_code(self, fullname: str) -> CodeType:
        source = Path(self.path).read_bytes()
        try:
            tree = ast.parse(source, self.path)
        except IndentationError:  # a tab reached the next multiple of 8 columns
            tree = ast.parse(
                re.sub(rb"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(), source), self.path
            )
        if self.orders_none:
            tree = ast.fix_missing_locations(_Orderings().visit(tree))
        return compile(tree, self.path, "exec", dont_inherit=True)


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: abc.Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(fullname, path, target)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader:
            if not is_library(spec.origin) and not is_ours(fullname):
                spec.loader = ScriptLoader(fullname, spec.origin)
        return spec


class _Orderings(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if len(node.ops) > 1 or not (name := _ORDERINGS.get(type(node.ops[0]))):
            return node
        arguments = [ast.Constant(name), node.left, node.comparators[0]]
        return ast.copy_location(ast.Call(ast.Name(_COMPARE, ast.Load()), arguments, []), node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if getattr(node.func, "attr", None) == "sort" or getattr(node.func, "id", None) == "sorted":
            node.func, node.args = ast.Name(_SORT, ast.Load()), [node.func, *node.args]
        return node


def allow_old_python(undo: ExitStack, orders_none: bool) -> None:
    replace(undo, ScriptLoader, "orders_none", orders_none)
    replace(undo, builtins, _COMPARE, _compare)
    replace(undo, builtins, _SORT, _sort)
    replace(undo, builtins, "cmp", lambda left, right: (left > right) - (left < right))
    replace(undo, random, "seed", _seed_with_anything)
    replace(undo, random, "sample", _sample_of_any_set)
    allow_old_files(undo)
    for module, names in (
        (collections, {name: getattr(abc, name) for name in abc.__all__}),
        (np, _NUMPY_NAMES),
    ):
        for name in names.keys() - vars(module).keys():
            vars(module)[name] = names[name]
            undo.callback(delattr, module, name)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder := _Finder())
    undo.callback(sys.meta_path.remove, finder)


def _compare(name: str, left: Any, right: Any) -> Any:
    """None was less than everything."""
    if left is None or right is None:
        left, right = left is not None, right is not None
    return getattr(operator, name)(left, right)


def _sort(sort: Any, /, *args: Any, **kwargs: Any) -> Any:
    """It took a function that compares two items."""
    if sort is sorted or type(getattr(sort, "__self__", None)) is list:
        own = int(sort is sorted)
        kwargs |= dict(zip(("cmp", "key", "reverse"), args[own:], strict=False))
        if (compare := kwargs.pop("cmp", None)) is not None:
            key = kwargs.get("key") or (lambda item: item)
            kwargs["key"] = lambda item: cmp_to_key(compare)(key(item))
        args = args[:own]
    return sort(*args, **kwargs)


def _seed_with_anything(a: Any = None, version: int = 2) -> None:
    _seed(a if isinstance(a, float | int | str | bytes | bytearray | None) else hash(a), version)


def _sample_of_any_set(population: Any, *args: Any, **kwargs: Any) -> Any:
    return _sample(tuple(population) if isinstance(population, abc.Set) else population, *args, **kwargs)
