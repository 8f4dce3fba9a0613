import os
import subprocess
import sys

import pytest

LEARN = """
import hashlib, sys
if sys.argv[1] == "stock":
    from numba.core.compiler import Compiler
    from gladiator_engine.compiled import backend, jit
    backend.Pipeline, jit.fill_cache = Compiler, lambda entries, progress: None
import gladiator_tui
for bot, rules in ("general", "1.8"), ("champion", "1.11.2"):
    policy, _ = gladiator_tui.train(bot, fights=600, seed=1, armed=True, jitter=True, rules=rules)
    print(hashlib.sha256(b"".join(table.tobytes() for table in policy.values.values())).hexdigest())
"""


def test_stock_numba_learns_the_same_tables(request, tmp_path):
    if not request.config.getoption("--slow"):
        pytest.skip("compiles for minutes: add --slow")

    def learn(pipeline, **environment):
        command = [sys.executable, "-c", LEARN, pipeline]
        return subprocess.check_output(command, env=os.environ | environment, text=True).split()

    ours = learn("ours")
    assert len(ours) == 2
    assert learn("stock", GLADIATOR_CACHE=str(tmp_path)) == ours
