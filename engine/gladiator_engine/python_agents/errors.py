"""Turns an exception in a user's code into a message with their own traceback."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gladiator_engine.errors import GladiatorError

_OUR_FOLDER = Path(__file__).parent.parent


class AgentError(GladiatorError):
    pass


@contextmanager
def blaming(name: str) -> Iterator[None]:
    try:
        yield
    except AgentError:
        raise
    except (Exception, SystemExit) as error:
        report = traceback.TracebackException.from_exception(error)
        theirs = [frame for frame in report.stack if not _is_ours(Path(frame.filename))]
        if isinstance(error, GladiatorError) and not theirs:
            raise AgentError(f"{name}: {error}") from None
        report.stack = traceback.StackSummary.from_list(theirs)
        raise AgentError(f"{name} raised an exception.\n{''.join(report.format()).rstrip()}") from error


def _is_ours(file: Path) -> bool:
    return file.is_relative_to(_OUR_FOLDER) or file.name == "contextlib.py"
