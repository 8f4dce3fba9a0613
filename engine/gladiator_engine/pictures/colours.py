"""Looking colours up in textures, and mixing them."""

from gladiator_engine.compiled.jit import inlined
from gladiator_engine.pictures.scene import BLURS, TEXELS, Scene


@inlined
def texel(scene: Scene, texture: int, across: int, down: int, span: float) -> int:
    """`span` is the number of texels that a pixel covers."""
    blur = int(span > 1.5) + int(span > 3) + int(span > 7)
    row = (texture * BLURS + blur) * TEXELS + (down & (TEXELS - 1))
    return scene.textures[row * TEXELS + (across & (TEXELS - 1))]


@inlined
def dimmed(colour: int, share: int) -> int:
    """Shares are out of 256."""
    return ((colour & 0xFF00FF) * share >> 8) & 0xFF00FF | ((colour & 0xFF00) * share >> 8) & 0xFF00


@inlined
def mixed(colour: int, other: int, share: int) -> int:
    return dimmed(colour, 256 - share) + dimmed(other, share)
