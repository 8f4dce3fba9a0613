"""Networks for the tests."""

from itertools import pairwise

import numpy as np


def random_layers(*widths, seed=0):
    rng = np.random.default_rng(seed)
    return [
        (
            rng.normal(0, 3 / inputs**0.5, (outputs, inputs)).astype("f4"),
            rng.normal(0, 0.1, outputs).astype("f4"),
        )
        for inputs, outputs in pairwise(widths)
    ]
