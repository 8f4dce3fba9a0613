"""Takes the options as JSON, the script and its arguments. `gladiator run` starts this."""

import sys
from pathlib import Path

import msgspec

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo.script.launch import INTERRUPTED, launch
from gladiator_engine.malmo.script.options import ScriptOptions

try:
    sys.exit(launch(Path(sys.argv[2]), sys.argv[3:], msgspec.json.decode(sys.argv[1], type=ScriptOptions)))
except KeyboardInterrupt:
    sys.exit(INTERRUPTED)
except GladiatorError as error:
    sys.exit(f"Error: {error}")
