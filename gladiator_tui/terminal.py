"""Plain text for the terminal: results on standard output, all else on standard error."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, TextIO

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def harmless(text: str) -> str:
    """Names and labels come from users' files, and must not drive the terminal.

    A file's name that is not UTF-8 holds surrogates, which no font can draw.
    """
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def tell(text: str) -> None:
    """A note or an error. Work goes on if nobody is listening."""
    with suppress(OSError):
        print(harmless(text), file=sys.stderr, flush=True)


def show(text: str = "") -> None:
    print(harmless(text))


_json_outputs: list[TextIO] = []


@contextmanager
def only_json() -> Iterator[None]:
    """Whatever else is printed, as by a user's code, goes to the standard error."""
    _json_outputs.append(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _json_outputs.pop()


def show_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False), file=_json_outputs[-1] if _json_outputs else None)


def table(rows: Sequence[Sequence[str]], left: int = 1, indent: str = "") -> str:
    """Columns of text, of which the first `left` are aligned left and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(cell.ljust(widths[i]) if i < left else cell.rjust(widths[i]) for i, cell in enumerate(row))
        for row in rows
    )
    return "\n".join(indent + line.rstrip() for line in lines)
