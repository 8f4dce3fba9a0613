"""What each mob looks like. To give a new mob a shape, add a row to MOBS under its key.

Lengths are sixteenths of a block. x is to the mob's right, y is up from its feet, and z is forward.
A mob that is not listed gets a plain shape of its own size.
"""

from typing import Any, NamedTuple

from gladiator_engine.pictures.textures import Texture


class Box(NamedTuple):
    size: tuple[float, float, float]
    at: tuple[float, float, float]  # the middle of its bottom; or of its top, from which a limb hangs
    colour: int | Texture
    face: str = ""  # a drawing of its front: rows with spaces between them, in the letters of INKS
    limb: bool = False
    stride: float = 0.0  # how far it swings in a walk, from -1 to 1
    pitch: float = 0.0  # degrees; a limb at -90 points forward
    roll: float = 0.0
    yaw: float = 0.0
    head: bool = False  # it looks up and down, turning where the first such box stands
    holds: bool = False  # the held item
    glows: bool = False


Shape = tuple[Box, ...]

# A dot is the box's own colour.
INKS = {
    "k": 0x141414,  # black
    "w": 0xF4F4F4,  # white
    "d": 0x4A4A4A,  # dark grey
    "r": 0xE02418,  # red
    "g": 0x2E9A3C,  # green
    "b": 0x3A56B4,  # blue
    "v": 0xD066F4,  # violet
    "p": 0xE89A9A,  # pink
    "n": 0x4A3220,  # brown
    "y": 0xF0C040,  # yellow
}


def pair(box: Box) -> Shape:
    """A box on the right, and its mirror image."""
    x, y, z = box.at
    return box, box._replace(at=(-x, y, z), stride=-box.stride, roll=-box.roll, yaw=-box.yaw, holds=False)


def limbs(
    size: tuple[float, float, float], at: tuple[float, float, float], colour: int, **more: Any
) -> Shape:
    return pair(Box(size, at, colour, limb=True, **more))


def four_legs(width: float, height: float, x: float, z: float, colour: int) -> Shape:
    size = width, height, width
    return *limbs(size, (x, height, z), colour, stride=1), *limbs(size, (x, height, -z), colour, stride=-1)


def biped(
    skin: int, shirt: int, trousers: int, face: str, *, limb: float = 4, reaching: bool = False
) -> Shape:
    arms = {"pitch": -85} if reaching else {"stride": -1}
    return (
        Box((8, 8, 8), (0, 23, 0), skin, face, head=True),
        Box((8, 11, 4), (0, 12, 0), shirt),
        *limbs((limb, 11, limb), (4 + limb / 2, 21 if reaching else 23, 0), skin, holds=True, **arms),
        *limbs((limb, 12, limb), (2.05, 12, 0), trousers, stride=1),
    )


def skeleton(bone: int, eyes: str = "k") -> Shape:
    face = "........ ........ ........ .ee..ee. .kk..kk. ...dd... .d.dd.d. ........".replace("e", eyes)
    head, _, *rest = biped(bone, bone, bone, face, limb=2, reaching=True)
    ribs = (Box((7, 1.3, 4), (0, y, 0), bone) for y in (11.5, 16.5, 19, 21.5))
    return head, Box((2, 11, 2), (0, 12, -0.5), bone), *ribs, *rest


def villager(skin: int, robe: int, eyes: str) -> Shape:
    face = "........ ........ ........ .nnnnnn. .we..ew. ........ ........ ..n..n..".replace("e", eyes)
    return (
        Box((8, 9, 8), (0, 22, 0), skin, face),
        Box((2, 4, 2), (0, 21, 5), skin - 0x141414),
        Box((8, 17, 6), (0, 5, 0), robe),
        Box((12, 4, 4), (0, 15, 4), robe - 0x0C0C0C),
        *limbs((3.8, 8, 4), (2, 8, 0), 0x3A3028, stride=1),
    )


def spider(colour: int) -> Shape:
    face = "........ ..r..r.. r......r .rr..rr. .rr..rr. ........ ..d..d.. ..d..d.."
    legs = (limbs((1.6, 16, 1.6), (2, 8, 1), colour, roll=-62, yaw=yaw, stride=0.4 * side)
            for yaw, side in ((-42, 1), (-14, -1), (14, 1), (42, -1)))  # fmt: skip
    return (
        Box((8, 8, 8), (0, 4, 7), colour + 0x0A0A0A, face),
        Box((6, 6, 6), (0, 5, 0), colour),
        Box((10, 9, 12), (0, 4, -9), Texture("patches", colour, colour + 0x140804)),
        *(leg for two in legs for leg in two),
    )


def bug(colour: int, face: str) -> Shape:
    return (
        Box((3, 3, 2), (0, 0, 4), colour, face),
        Box((6, 4.5, 4), (0, 0, 1), colour - 0x101010),
        Box((4, 3, 3), (0, 0, -2.5), colour),
        Box((2, 2, 4), (0, 0, -6), colour - 0x101010),
    )


def resized(shape: Shape, factor: float) -> Shape:
    def times(x: float, y: float, z: float) -> tuple[float, float, float]:
        return x * factor, y * factor, z * factor

    return tuple(box._replace(size=times(*box.size), at=times(*box.at)) for box in shape)


def plain(width: float, height: float, colour: int) -> Shape:
    """From a size in blocks."""
    return (
        Box((16 * width, 16 * height, 16 * width), (0, 0, 0), colour, "..... .k.k. ..... ..... ..... ....."),
    )


_UNDEAD_FACE = "........ ........ ........ .kk..kk. ........ ...dd... ..d..d.. ........"
_CREEPER = Texture("patches", 0x58B848, 0x2E8030)

PLAYER: Shape = (
    *biped(
        0xD8A078,
        0xB8302A,
        0x5A4030,
        "........ ........ ........ .wb..bw. ........ ........ ...nn... ........",
    ),
    Box((8.8, 3, 8.8), (0, 28.4, 0), 0xD0A038, head=True),  # a helmet, with a neck guard and a crest
    Box((8.8, 5, 4), (0, 23.5, -2.4), 0xD0A038, head=True),
    Box((1.6, 3, 9), (0, 31.4, -0.5), 0xD82820, head=True),
    Box((8.4, 1.6, 4.4), (0, 12, 0), 0xD0A038),
)
ALLY: Shape = tuple(  # with a teal tunic and crest
    box._replace(colour=0x28B8A8) if box.colour in (0xB8302A, 0xD82820) else box for box in PLAYER
)

MOBS: dict[str, Shape] = {
    "blaze": (
        Box(
            (8, 8, 8),
            (0, 20, 0),
            0xF0B428,
            "........ ........ ........ .wk..kw. ........ ........ nnnnnnnn nnnnnnnn",
            glows=True,
        ),
        *pair(Box((2, 8, 2), (7, 13, 4), 0xF09A18, glows=True)),
        *pair(Box((2, 8, 2), (5, 13, -6), 0xF09A18, glows=True)),
        *pair(Box((2, 8, 2), (3.5, 6, 4), 0xD87410, glows=True)),
        *pair(Box((2, 8, 2), (4.5, 6, -3), 0xD87410, glows=True)),
        *pair(Box((2, 7, 2), (2, 0, 0), 0xB05410, glows=True)),
    ),
    "cave_spider": resized(spider(0x143A44), 0.62),
    "chicken": (
        Box((4, 6, 3), (0, 7, 4), 0xF0F0F0, ".... k..k .... ...."),
        Box((4, 1.6, 2), (0, 9, 6.5), 0xE8A830),
        Box((2, 2, 1.5), (0, 7, 6), 0xD82820),
        Box((6, 5, 8), (0, 4, 0), 0xF0F0F0),
        *pair(Box((1, 3.5, 6), (3.5, 5, 0), 0xD4D4D4)),
        *limbs((1, 4, 1), (1.5, 4, 0), 0xE8A830, stride=1),
    ),
    "cow": (
        Box(
            (8, 8, 6),
            (0, 15, 11),
            0x4C3826,
            "...ww... ...w.... kw....wk ........ ........ ..pppp.. ..kppk.. ..pppp..",
        ),
        *pair(Box((1, 3, 1), (4.5, 21, 11), 0xD8D4C4)),
        Box((12, 10, 18), (0, 11, -1), Texture("patches", 0x4C3826, 0xE4E0DC)),
        *four_legs(4, 11, 4, 6, 0x40301E),
    ),
    "creeper": (
        Box(
            (8, 8, 8),
            (0, 18, 0),
            _CREEPER,
            "........ .kk..kk. .kk..kk. ........ ...kk... ..kkkk.. ..kkkk.. .k....k.",
        ),
        Box((8, 12, 4), (0, 6, 0), _CREEPER),
        *four_legs(4, 6, 2.05, 4, 0x3C9038),
    ),
    "enderman": (
        Box(
            (8, 8, 8),
            (0, 38, 0),
            0x1A181E,
            "........ ........ ........ ........ vwv..vwv ........ ........ ........",
        ),
        Box((8, 11, 4), (0, 27, 0), 0x1A181E),
        *limbs((2, 28, 2), (5, 38, 0), 0x1A181E, stride=-0.5),
        *limbs((2, 27, 2), (2, 27, 0), 0x1A181E, stride=0.5),
    ),
    "endermite": bug(0x54386E, "... .v. ..."),
    "ghast": (
        Box(
            (64, 56, 64),
            (0, 8, 0),
            0xF0F0F0,
            "........ ........ .kk..kk. ..d..d.. ..d..d.. ...kk... ...kk... ........",
        ),
        *limbs((7, 34, 7), (22, 9, 20), 0xDCDCDC, pitch=10),
        *limbs((7, 42, 7), (8, 9, 0), 0xDCDCDC, pitch=16),
        *limbs((7, 30, 7), (20, 9, -20), 0xDCDCDC, pitch=22),
    ),
    "horse": (
        Box((10, 10, 22), (0, 12, 0), 0x8A5630),
        Box((4, 13, 6), (0, 18, 8), 0x8A5630, pitch=25),
        Box((2, 14, 2), (0, 20, 4.5), 0x2E2016, pitch=25),
        Box((5, 5, 11), (0, 26, 16), 0x96603A, "..... ..w.. ..w.. .k.k. .....", pitch=25),
        *pair(Box((1.4, 3, 1), (1.6, 32, 13.5), 0x2E2016)),
        Box((3, 13, 3), (0, 21, -11), 0x2E2016, limb=True, pitch=20),
        *four_legs(3, 12, 3.4, 8.5, 0x74482A),
    ),
    "husk": biped(0x8C7C58, 0x5E5240, 0x463C30, _UNDEAD_FACE, reaching=True),
    "mooshroom": (
        Box(
            (8, 8, 6), (0, 15, 11), 0xA01414, "...ww... ...w.... kw....wk ........ ........ ..pppp.. ..kppk.."
        ),
        Box((12, 10, 18), (0, 11, -1), Texture("patches", 0xA01414, 0xC8C4C0)),
        Box((1.5, 3, 1.5), (0, 21, -4), 0xD8D4C4),
        Box((5, 2, 5), (0, 24, -4), Texture("patches", 0xD82820, 0xF4F4F4)),
        *four_legs(4, 11, 4, 6, 0x8C1010),
    ),
    "pig": (
        Box(
            (8, 8, 8),
            (0, 7, 9),
            0xF0A8A4,
            "........ ........ kw....wk ........ ........ ........ ........ ........",
        ),
        Box((4, 3, 1), (0, 8, 13.5), 0xDC8484, ".... n..n ...."),
        Box((10, 8, 16), (0, 6, -1), 0xF0A8A4),
        *four_legs(4, 6, 3, 5.5, 0xE09894),
    ),
    "rabbit": (
        Box((4, 3.5, 4), (0, 4, 3), 0x9C7C58, ".... k..k .pp. ...."),
        *pair(Box((1.2, 4, 0.8), (1.2, 7.5, 2), 0x8C6C48, head=True)),
        Box((5, 4, 7), (0, 1, -1), 0x9C7C58),
        Box((2, 2, 1.5), (0, 2.5, -5), 0xF0F0EC),
        *pair(Box((1.5, 1, 5), (2.2, 0, -1), 0x8C6C48)),
    ),
    "sheep": (
        Box((6, 6, 8), (0, 15, 10), 0xE8E8E4, "...... nnnnnn kwnnwk nnnnnn .nppn. .nppn."),
        Box((12, 10, 18), (0, 10, -1), Texture("patches", 0xF0F0EC, 0xDADAD4)),
        *four_legs(3.5, 10, 3, 6, 0xB49C88),
    ),
    "silverfish": bug(0x8C9298, "... k.k ..."),
    "skeleton": skeleton(0xD4D4CC),
    "spider": spider(0x342C28),
    "stray": (*skeleton(0xA8BCBC, "w"), Box((8.4, 9, 4.6), (0, 14, 0), 0x566C70)),
    "villager": villager(0xC4926C, 0x6E4C38, "g"),
    "witch": (
        *villager(0xB8A088, 0x4A2A68, "v"),
        Box((11, 1.5, 11), (0, 29.5, 0), 0x26222C),
        Box((7, 4, 7), (0, 31, 0), 0x26222C, ".... .... gyyg"),
        Box((3.5, 5, 3.5), (0, 34.5, -0.5), 0x26222C, pitch=-15),
    ),
    "wither_skeleton": resized(skeleton(0x38383A), 1.2),
    "wolf": (
        Box((6, 6, 4), (0, 7.5, 7), 0xDCD8D4, "...... ...... .k..k. ...... ...... ......"),
        Box((3, 3, 3), (0, 7.5, 10.5), 0xC8B4A0, ".k. ... ddd"),
        *pair(Box((2, 2, 1), (2, 13.5, 6), 0x8C8884)),
        Box((8, 7, 6), (0, 6.5, 2), 0xD0CCC8),
        Box((6, 6, 9), (0, 7, -5), 0xDCD8D4),
        Box((2, 8, 2), (0, 12, -9), 0xC4C0BC, limb=True, pitch=60),
        *four_legs(2, 7, 1.8, 5, 0xD0CCC8),
    ),
    "zombie": biped(0x5A9448, 0x1E9CA0, 0x44409A, _UNDEAD_FACE, reaching=True),
    "zombie_pigman": biped(
        0xE49894,
        0xC88880,
        0x6A4C30,
        "gg...... g....... ........ .kw..wk. ........ ..nppn.. ......gg .....ggg",
        reaching=True,
    ),
    "zombie_villager": (
        *biped(0x5A9448, 0x6E4C38, 0x54402E, _UNDEAD_FACE.replace("k", "r"), reaching=True),
        Box((2, 4, 2), (0, 22, 5), 0x4A8038),
    ),
}
