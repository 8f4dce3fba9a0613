"""A portrait of each fighter, eight pixels square: its colours, and its rows as indexes of them."""

from functools import cache

from gladiator_tui.monitor.drawing.text import Line, Span

SIZE = 8

# fmt: off
_FACES = {
    "player": ("#8fb4dc #5d7fa6 #e2b48c #20242e #d9534f",
               "...44... .004400. 00000000 01111110 02322320 02222220 01222210 .1.22.1."),
    "blaze": ("#f7c948 #e08a1e #fff6d8 #3a1d08 #8a4510",
              "0.0..0.0 00000000 00000000 02300320 01011010 11111111 14144141 44444444"),
    "cave_spider": ("#1f5058 #2f7680 #ff4d4d #9fe8ee",
                    "........ .011110. 02011020 00200200 02200220 00000000 .030030. ..3..3.."),
    "creeper": ("#6fcf5f #4da845 #16241a #a2e594",
                "03010030 10003001 02200220 02231220 30022003 01222210 00222201 13200230"),
    "endermite": ("#5b4390 #8a68cf #ff7ad9 #c9b0ff",
                  "3......3 .1....1. ..0110.. .011110. 00122100 .012210. 0.0000.0 .0....0."),
    "ghast": ("#e6e8f2 #c3c7d8 #555a6e",
              "00000000 00000000 02200220 01000010 01022010 00000000 1.1.1.11 1.1.1..1"),
    "silverfish": ("#8e99a6 #b9c2cd #1c1f27 #626c79",
                   "...33... .3.11.3. ..1001.. 3011110. .0000003 31211210 .011110. 3..00..3"),
    "skeleton": ("#d6cfbb #b3ab95 #2c2a28",
                 ".000000. 00000000 00000000 02200220 02200220 10011001 .212121. .000000."),
    "spider": ("#4d3c38 #6b534c #ff4d4d #d9b99a",
               "........ .011110. 02011020 00200200 02200220 00000000 .030030. ..3..3.."),
    "witch": ("#5a3c78 #63c76a #cfa07e #a8765a #2a1f38",
              "....0... ...00... ..0110.. 00000000 .222222. .242242. .223322. ..2332.."),
    "wolf": ("#d5d2cc #8f8a84 #22242a #c9a67f",
             "11....11 10....01 00000000 02000020 00000000 00322300 10333301 .103301."),
    "zombie": ("#6db37a #3d7048 #16241a #54945f",
               "11111111 11011101 00000000 02200220 00033000 00300300 03222230 30000003"),
    "zombie_pigman": ("#f0a0ae #6fa864 #f3ede0 #2c2024 #c9707f",
                      "00001111 00000121 00000222 02300332 00444420 00344300 00000011 01020211"),
}
# fmt: on


@cache
def face_of(key: str, faded: bool = False) -> list[Line]:
    """Four lines. They are blank for a mob that has no portrait."""
    colours, pixels = _FACES.get(key, ("", " ".join(["." * SIZE] * SIZE)))
    inks = {str(index): colour + "/30" * faded for index, colour in enumerate(colours.split())}
    rows = [[inks.get(pixel, "ground") for pixel in row] for row in pixels.split()]
    return [
        [Span("▀", f"{upper} on {lower}") for upper, lower in zip(*pair, strict=True)]
        for pair in zip(rows[::2], rows[1::2], strict=True)
    ]
