"""Each test works on its own copy of the engine, with one tiny entry in it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gladiator_engine

CALLEE = "from gladiator_engine.compiled.jit import kernel\n@kernel\ndef factor() -> int:\n    return {}\n"
CALLER = """from gladiator_engine.compiled.jit import entry
from gladiator_engine.sim.callee import factor
@entry
def scale(number: int) -> int:
    return number * factor()
"""
SCALE = "from gladiator_engine.sim.caller import scale; print(scale(7))"


@pytest.fixture
def launch(tmp_path):
    ignored = shutil.ignore_patterns("*.policy", "__pycache__")
    shutil.copytree(Path(gladiator_engine.__file__).parent, tmp_path / "gladiator_engine", ignore=ignored)
    (tmp_path / "gladiator_engine/sim/callee.py").write_text(CALLEE.format(2))
    (tmp_path / "gladiator_engine/sim/caller.py").write_text(CALLER)

    def run(code=SCALE, cache="cache"):
        environment = os.environ | {"GLADIATOR_CACHE": str(tmp_path / cache), "PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-c", code]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    return run


def test_a_later_launch_loads_and_an_edit_in_another_file_recompiles(launch, tmp_path):
    hits = SCALE + "; print(sum(scale.prepare().stats.cache_hits.values()))"
    assert launch(hits) == ["14", "1"]  # the child compiled it
    (tmp_path / "gladiator_engine/sim/callee.py").write_text(CALLEE.format(30))
    assert launch() == ["210"]


def test_another_processor_that_shares_the_cache_compiles_with_progress(launch):
    launch()
    told = "from gladiator_engine.sim.caller import scale; scale.prepare(lambda share: print('compiling'))"
    other = "import llvmlite.binding; llvmlite.binding.get_host_cpu_name = lambda: 'generic'; "
    assert launch(told) == [] and "compiling" in launch(other + told)


def test_works_without_a_folder_to_write_to(launch, tmp_path):
    (tmp_path / "file").write_text("")
    assert launch(cache="file/cache") == ["14"]


def test_a_damaged_cache_is_compiled_again(launch, tmp_path):
    launch()
    for pattern in ("*.nbc", "*.nbi"):
        for path in (tmp_path / "cache").rglob(pattern):
            path.write_bytes(path.read_bytes()[:40])
        assert launch() == ["14"]


def test_giving_up_leaves_a_cache_that_works(launch):
    give_up = """
from gladiator_engine.sim.caller import scale
try:
    scale.prepare(lambda share: 1 / 0)
except ZeroDivisionError:
    print("gave-up")
"""
    assert launch(give_up) == ["gave-up"]
    assert launch() == ["14"]


@pytest.mark.parametrize(("mistake", "named"), [("world.tock", "'tock'"), ("world + 1", "World")])
def test_a_mistake_in_a_kernel_is_named_briefly(launch, tmp_path, mistake, named):
    (tmp_path / "gladiator_engine/sim/callee.py").write_text(
        CALLEE.format("1")
        + "from gladiator_engine.sim.state import World\n"
        + f"@kernel\ndef slip(world: World) -> int:\n    return {mistake}"
    )
    code = """
from gladiator_engine.compiled import backend
from gladiator_engine.sim.callee import slip
try:
    backend._translate(slip)
except Exception as error:
    print(error)
"""
    message = " ".join(launch(code))
    assert message.startswith("slip") and named in message
    assert len(message) < 2000
