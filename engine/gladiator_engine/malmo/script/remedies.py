"""What to try after a script's error, for the errors that other people's scripts often meet."""

import re

from gladiator_engine.malmo.server.versions import OLD_VERSIONS

_OLD_LIBRARIES = (
    "If the script was written for older libraries, install them under an older Python, "
    "and name that with --python."
)
_PACKAGES = {"past": "future", "cv2": "opencv-python", "sklearn": "scikit-learn", "PIL": "pillow"}
_PYTHON_2 = "Tkinter|cPickle|Queue|StringIO|ConfigParser|sets"
_REMEDIES = {
    rf"^(Syntax|Tab|Indentation)Error|No module named '({_PYTHON_2})'|name '(xrange|raw_input)' is not": (
        "If the script is written in Python 2, convert it first: 2to3 -w ."
    ),
    r"No module named '(keras|tensorflow|ray|gym|torch|sklearn)\.|from '(keras|tensorflow|ray|gym)[.']"
    r"|module '(keras|tensorflow|ray|gym|numpy|scipy)[.'].* has no attribute"
    r"|'DataFrame' object has no attribute|not recognized: \{'lr'": _OLD_LIBRARIES,
    r"TclError: (no display|couldn't connect)": "The script opens a window. Without a screen, use xvfb-run.",
    r"^FileNotFoundError.*\\\\": "The script names a file by a Windows path. Change that path.",
    r"^FileNotFoundError": "Run the script from the folder that it expects, and make any that it writes to.",
    r"argument '(yaw|pitch)'": "If the script was written before 2017, use --malmo-version 0.20.",
}


def remedy_for(error: str, version: str, python: str) -> str:
    """`error` is the end of a traceback. Returns nothing if there is no advice."""
    for pattern, remedy in _REMEDIES.items():
        if re.search(pattern, error, re.MULTILINE):
            return remedy
    if missing := re.search(r"No module named '(\w+)", error):
        return f"The script needs {_PACKAGES.get(missing[1], missing[1])}. Install it for {python}."
    if version not in OLD_VERSIONS and re.search(
        r"argument '(id'|motion)|and 'NoneType'|'NoneType' and", error
    ):
        return "If the script was written for Malmo 0.21 or 0.22, add --malmo-version 0.22."
    if version == "0.22" and "argument 'life'" in error:
        return "If the script was written for Malmo 0.21, use --malmo-version 0.21."
    return ""
