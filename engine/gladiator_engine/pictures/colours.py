"""Looking colours up in textures, and mixing them."""

from gladiator_engine.compiled.jit import inlined
from gladiator_engine.pictures.geometry import X, Z
from gladiator_engine.pictures.scene import BLURS, TEXELS, Scene


@inlined
def blur_of(span: float) -> int:
    """`span` is the number of texels that a pixel covers."""
    return int(span > 1.5) + int(span > 3) + int(span > 7)


@inlined
def shade_of(axis: int, upward: bool) -> int:
    """Of a block's face, out of 256."""
    return 175 if axis == X else 215 if axis == Z else 256 if upward else 150


@inlined
def texel(scene: Scene, texture: int, across: int, down: int, span: float) -> int:
    row = (texture * BLURS + blur_of(span)) * TEXELS + (down & (TEXELS - 1))
    return scene.textures[row * TEXELS + (across & (TEXELS - 1))]


@inlined
def dimmed(colour: int, share: int) -> int:
    """Shares are out of 256."""
    return ((colour & 0xFF00FF) * share >> 8) & 0xFF00FF | ((colour & 0xFF00) * share >> 8) & 0xFF00


@inlined
def mixed(colour: int, other: int, share: int) -> int:
    return dimmed(colour, 256 - share) + dimmed(other, share)
