import subprocess
import sys
from pathlib import Path

EVERYTHING = """
import importlib, pkgutil, sys, gladiator_engine
for module in pkgutil.walk_packages(gladiator_engine.__path__, "gladiator_engine."):
    try:
        importlib.import_module(module.name)
    except ModuleNotFoundError as error:
        assert error.name in ("malmo", "ray"), error  # another interpreter's, and an optional extra
print(*sorted({"textual", "rich", "gladiator_tui"} & set(sys.modules)), len(sys.modules))
"""


def test_the_engine_imports_nothing_of_the_screen():
    output = subprocess.check_output(
        [sys.executable, "-c", EVERYTHING], cwd=Path(__file__).parents[2], text=True
    )
    *leaked, loaded = output.split()
    assert not leaked
    assert int(loaded) > 200
