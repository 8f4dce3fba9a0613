"""XML as a tree whose elements know their line and column. Malmo's namespace is left off their names."""

import re
from xml.etree.ElementTree import Element, TreeBuilder, tostring
from xml.parsers import expat

from gladiator_engine.missions.findings import Audience, Finding, Level, MissionError

NAMESPACE = "http://ProjectMalmo.microsoft.com"
MAX_DEPTH = 32
MAX_ELEMENTS = 250_000

# Malmo's own reader lets two slips pass: space before the declaration, and none between attributes.
_LATE_DECLARATION = re.compile(r"\A\s+<\?xml\s[^>]*\?>")
_TAG = re.compile(r"""<\w[^<>"']*+(?:(?:"[^<"]*+"|'[^<']*+')[^<>"']*+)++>""")
_VALUE = re.compile(r"""("[^"]*"|'[^']*')(\w?)""")


class Node(Element):
    line = column = 1

    def every(self, path: str) -> list["Node"]:
        return [node for node in self.iterfind(path) if isinstance(node, Node)]

    def first(self, path: str) -> "Node | None":
        return next(iter(self.every(path)), None)

    def number(self, name: str) -> float:
        return float(self.attrib[name])

    def whole(self, name: str) -> int:
        return int(self.attrib[name])

    def flag(self, name: str) -> bool:
        return self.attrib[name] == "true"

    def point(self) -> tuple[float, float, float]:
        return self.number("x"), self.number("y"), self.number("z")

    def finding(self, level: Level, text: str, concerns: Audience = "all") -> Finding:
        return Finding(self.line, self.column, level, text, concerns)


def parse_xml(text: str, file: str) -> Node:
    """The root element. Entities cannot be declared, so nothing outside the text is ever read."""
    text = _LATE_DECLARATION.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
    try:
        return _parse(text, file)
    except MissionError:
        repaired = _TAG.sub(lambda tag: _VALUE.sub(_spaced, tag[0]), text)
        if repaired == text:
            raise
    return _parse(repaired, file)


def write_xml(root: Element) -> str:
    """One line of ASCII in Malmo's namespace, as the game needs it."""
    named = Element(root.tag, {"xmlns": NAMESPACE, **root.attrib})
    named.extend(root)
    return re.sub(r"[\r\n]", " ", tostring(named, encoding="us-ascii").decode())


def _spaced(value: re.Match[str]) -> str:
    return f"{value[1]} {value[2]}" if value[2] else value[1]


def _parse(text: str, file: str) -> Node:
    parser = expat.ParserCreate(namespace_separator=" ")
    builder = TreeBuilder(element_factory=Node)
    depth = count = 0

    def fault(level: Level, message: str) -> MissionError:
        return MissionError(
            file, [Finding(parser.CurrentLineNumber, parser.CurrentColumnNumber + 1, level, message)]
        )

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth, count
        depth, count = depth + 1, count + 1
        if depth > MAX_DEPTH or count > MAX_ELEMENTS:
            raise fault("refused", f"The limits are {MAX_ELEMENTS:,} elements, nested {MAX_DEPTH} deep.")
        namespace, _, tag = name.rpartition(" ")
        if namespace != NAMESPACE and (depth > 1 or tag != "ping"):
            raise fault("error", f'<{tag}> needs xmlns="{NAMESPACE}".')
        node = builder.start(tag, {key: value for key, value in attributes.items() if " " not in key})
        assert isinstance(node, Node)
        node.line, node.column = parser.CurrentLineNumber, parser.CurrentColumnNumber + 1

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(name.rpartition(" ")[2])

    def doctype(*_: object) -> None:
        raise fault("refused", "A DOCTYPE is not allowed. Remove it.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, doctype
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise fault("error", f"This is not well-formed XML: {expat.ErrorString(error.code)}.") from None
    root = builder.close()
    assert isinstance(root, Node)
    return root
