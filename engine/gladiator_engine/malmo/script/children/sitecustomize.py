"""Python imports this as it starts in a script's child process, which finds this folder in PYTHONPATH."""

import os
import sys

if os.environ.get("GLADIATOR_SCRIPT_PYTHON") == sys.prefix:  # another Python has no Gladiator
    from gladiator_engine.malmo.script.installing import install_in_child

    install_in_child()
