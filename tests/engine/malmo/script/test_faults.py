"""Small scripts that once gave a wrong result. Each exits with 0 if it gets the right one."""

import os
import subprocess
import sys

import pytest

from tests.malmo_support import SHARED

FOLDER = SHARED / "faults" / "scripts"
SCRIPTS = sorted(path for path in FOLDER.glob("*.py") if path.stem != "probe")


@pytest.mark.skipif(not SCRIPTS, reason="the scripts are not in ../shared")
@pytest.mark.parametrize("script", SCRIPTS or [FOLDER], ids=lambda path: path.stem)
def test_the_script_gets_the_right_result(script):
    version = ["--malmo-version", "0.22"] * (script.stem == "old-entity-fields")
    command = [sys.executable, "-m", "gladiator_tui", "run", "--headless", "--seed", "1", *version, script]
    done = subprocess.run(
        command,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
