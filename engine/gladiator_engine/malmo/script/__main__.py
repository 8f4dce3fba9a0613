"""Takes the options as JSON, the script and its arguments. `gladiator run` starts this."""

import sys
from pathlib import Path

import msgspec

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo.script.launch import INTERRUPTED, launch
from gladiator_engine.malmo.script.options import ScriptOptions

if __name__ == "__main__":
    options, script, *arguments = sys.argv[1:]
    try:
        sys.exit(launch(Path(script), arguments, msgspec.json.decode(options, type=ScriptOptions)))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except GladiatorError as error:
        sys.exit(f"Error: {error}")
