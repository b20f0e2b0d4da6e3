"""Exact multinomial draws over many categories, most of them rare."""

import math

import numpy as np

from wugless.data.counts import Floats
from wugless.fastmath import kernel

_TABLE = 4096
_INVERT_BELOW = 24  # a Poisson count with a smaller mean is drawn by inversion


@kernel
def resample(heard: Floats, tokens: int, spoken: Floats, rng: np.random.Generator) -> None:
    """Fill `spoken` with Multinomial(tokens, heard / Σ heard), for flat arrays of whole numbers.

    Independent Poisson counts are multinomial given their sum. Their means are set a little low,
    a sum above `tokens` is drawn again, and the tokens still missing are drawn one by one.
    """
    used = np.flatnonzero(heard)
    ends = np.cumsum(heard[used])
    rate = max(tokens - 2.5 * math.sqrt(tokens), 0) / ends[-1]
    none = np.full(_TABLE, -1.0)  # P(0) for each small count heard
    inverse = 1 / np.arange(1, 257)
    spoken[:] = 0
    total = tokens + 1
    while total > tokens:
        total = 0
        for i in used:
            mean, count = heard[i] * rate, 0
            if mean < _INVERT_BELOW and heard[i] < _TABLE:
                times = int(heard[i])
                if none[times] < 0:
                    none[times] = math.exp(-mean)
                p = none[times]
                u = rng.random() - p
                while u > 0 and count < len(inverse):
                    p *= mean * inverse[count]
                    u -= p
                    count += 1
            else:
                count = rng.poisson(mean)
            spoken[i] = count
            total += count
    for _ in range(tokens - total):
        spoken[used[np.searchsorted(ends, rng.random() * ends[-1], side="right")]] += 1
