"""python -m benchmarks [NAME...] prints a Markdown table, of every benchmark or of those named."""

import importlib
import sys

from benchmarks.measuring import Figure, one_core
from benchmarks.yardstick import decisions_per_second

NAMES = (
    "training",
    "agents",
    "networks",
    "environments",
    "pictures",
    "starting",
    "monitor",
    "scaling",
    "malmo",
    "scripts",
    "sweep",
    "peers",
)


def row(figure: Figure) -> str:
    value = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
    target = (
        "" if figure.met is None else f"≥ {figure.at_least:g}" if figure.at_least else f"≤ {figure.at_most:g}"
    )
    verdict = " **missed**" if figure.met is False else ""
    return f"| {figure.name} | {value} {figure.unit} | {target}{verdict} | {figure.note} |"


def main(names: list[str]) -> None:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"No benchmark is called {unknown.pop()!r}. Choose from: {', '.join(NAMES)}.")
    print("| What | Measured | Target | |\n|---|---|---|---|")
    with one_core():
        print(row(Figure("yardstick", decisions_per_second(0), "decisions/s")))
    for name in names or NAMES:
        for figure in importlib.import_module(f"benchmarks.{name}").measure():
            print(row(figure), flush=True)


main(sys.argv[1:])
