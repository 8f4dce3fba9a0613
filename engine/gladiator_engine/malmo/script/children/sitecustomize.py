"""Python imports this as it starts in a script's process, which finds this folder in PYTHONPATH."""

import os
import sys

if os.environ.get("GLADIATOR_SCRIPT_PYTHON") == sys.prefix:
    from gladiator_engine.malmo.script.installing import install_in_child

    install_in_child()
elif "GLADIATOR_LINK" in os.environ and sys.version_info[:2] >= (3, 6):
    import importlib.util
    from pathlib import Path

    # This Python has no Gladiator, and must not see the libraries that lie beside it.
    path = Path(__file__).parents[1] / "portable" / "__init__.py"
    spec = importlib.util.spec_from_file_location("gladiator_portable", path)
    assert spec
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    importlib.import_module("gladiator_portable.remote").install()
