"""Finding a mission's files. This loads no heavy library, so that listing them is quick."""

import codecs
import io
from contextlib import suppress
from pathlib import Path
from xml.parsers import expat

from msgspec import Struct

from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.paths import user_path

MAX_FILE_BYTES = 16 << 20
_DECLARATION_BYTES = 256
TRIALS = ("timing", "distance", "creeper", "dodging", "cover", "lava", "crowd", "guarding", "rival", "wilds")
_IN_WHEEL = Path(__file__).with_name("builtin")
_FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[3] / "missions"  # in a checkout


class MissionFiles(Struct, frozen=True):
    """A mission whole, as runs and policies store it."""

    name: str  # a built-in mission's name, or a file's name without its folder
    xml: str
    opponents: str | None = None  # TOML


def built_in_missions() -> tuple[str, ...]:
    names = (entry.name for entry in _FOLDER.iterdir())
    return tuple(sorted(name.removesuffix(".xml") for name in names if name.endswith(".xml")))


def find_mission(name_or_path: str | Path) -> MissionFiles:
    """The built-in mission of that name, or else that file with the TOML file beside it."""
    name = str(name_or_path).strip().casefold()
    if name in built_in_missions():
        xml, opponents = ((_FOLDER / f"{name}.{kind}").read_text("utf-8") for kind in ("xml", "toml"))
        return MissionFiles(name, xml, opponents)
    path = user_path(name_or_path)
    if name == "trials" and not path.is_file():
        raise GladiatorError(f"Only rank takes all the trials at once. Choose one of: {', '.join(TRIALS)}.")
    if not path.suffix and len(path.parts) < 2 and not path.is_file():
        raise unknown("mission", str(name_or_path), [*built_in_missions(), *map(str, Path().glob("*.xml"))])
    if path.suffix.casefold() == ".toml":
        raise GladiatorError(f"{path} lists opponents. Name the mission's XML file instead.")
    data, beside = _read(path), _opponents_beside(path)
    xml = _text(path, data, _declared_encoding(data))
    return MissionFiles(path.name, xml, _text(beside, _read(beside), "UTF-8") if beside else None)


def _opponents_beside(xml: Path) -> Path | None:
    """Its name may be in any letter case, as on Windows."""
    wanted = xml.with_suffix(".toml")
    try:
        names = [path for path in xml.parent.iterdir() if path.stem.casefold() == xml.stem.casefold()]
    except OSError:  # a folder that may be read from but not listed
        names = [wanted]
    others = {path.stem for path in names if path.suffix.casefold() == ".xml"} - {xml.stem}
    found = sorted(
        path
        for path in names
        if path.suffix.casefold() == ".toml" and path.stem not in others and path.is_file()
    )
    if len(found) > 1:
        raise GladiatorError(f"Both {found[0]} and {found[1]} could be the opponents of {xml}. Keep one.")
    return found[0] if found else None


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise GladiatorError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise GladiatorError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
    return data.removeprefix(codecs.BOM_UTF8)


def _declared_encoding(xml: bytes) -> str:
    """UTF-8, unless the parser reads and accepts a declaration of another."""
    parser = expat.ParserCreate()
    declared: list[str | None] = [None]
    parser.XmlDeclHandler = lambda version, encoding, standalone: declared.append(encoding)
    with suppress(expat.ExpatError, LookupError, ValueError):  # faults are reported when it is read in full
        parser.Parse(xml[:_DECLARATION_BYTES].lstrip())
    believed = parser.ErrorCode != expat.errors.codes[expat.errors.XML_ERROR_INCORRECT_ENCODING]
    return (believed and declared[-1]) or "UTF-8"


def _text(path: Path, data: bytes, encoding: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except LookupError:
        raise GladiatorError(f"{path} declares the unknown encoding {encoding!r}. Use UTF-8.") from None
    except UnicodeError:
        raise GladiatorError(f"{path} is not {encoding} text. Save it with that encoding.") from None
