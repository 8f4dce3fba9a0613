"""Finding a mission's files. This loads no heavy library, so that listing them is quick."""

import io
from importlib import resources
from pathlib import Path

from msgspec import Struct

from engine.errors import GladiatorError, unknown
from engine.paths import user_path

MAX_FILE_BYTES = 16 << 20


class MissionFiles(Struct, frozen=True):
    """A mission whole, as runs and policies store it."""

    name: str  # a built-in mission's name, or a file's name without its folder
    xml: str
    opponents: str | None = None  # TOML


def built_in_missions() -> tuple[str, ...]:
    names = (entry.name for entry in resources.files("missions").iterdir())
    return tuple(sorted(name.removesuffix(".xml") for name in names if name.endswith(".xml")))


def find_mission(name_or_path: str | Path) -> MissionFiles:
    """The built-in mission of that name, or else that file with the TOML file beside it."""
    name = str(name_or_path).strip().casefold()
    if name in built_in_missions():
        folder = resources.files("missions")
        xml, opponents = ((folder / f"{name}.{kind}").read_text("utf-8") for kind in ("xml", "toml"))
        return MissionFiles(name, xml, opponents)
    path = user_path(name_or_path)
    if not path.suffix and len(path.parts) < 2 and not path.is_file():
        raise unknown("mission", str(name_or_path), [*built_in_missions(), *map(str, Path().glob("*.xml"))])
    if path.suffix.casefold() == ".toml":
        raise GladiatorError(f"{path} lists opponents. Name the mission's XML file instead.")
    xml, beside = _read(path), path.with_suffix(".toml")
    return MissionFiles(path.name, xml, _read(beside) if beside.is_file() else None)


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise GladiatorError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except OSError as error:
        raise GladiatorError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise GladiatorError(f"{path} is not UTF-8 text. Save it with that encoding.") from None
