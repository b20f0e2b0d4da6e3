"""Exact multinomial draws over many categories, most of them rare."""

import math

import numpy as np

from wugless.fastmath import inline, kernel
from wugless.numerics import Floats

# Poisson distribution functions are tabulated for whole weights under _WEIGHTS whose mean is at
# most _MEAN. The mass past _LENGTH entries is then under 10⁻¹⁹.
_WEIGHTS = 512
_MEAN = 16
_LENGTH = 64
_SHORT = 8  # most draws end within so many entries
_MARGIN = 2.5  # SDs by which the sum of the Poisson counts is aimed low


@kernel
def resample(weights: Floats, tokens: int, counts: Floats, rng: np.random.Generator) -> None:
    """Fill `counts` with Multinomial(tokens, weights / Σ weights). Both arrays are flat.

    Independent Poisson counts are multinomial given their sum. Their means are set a little low,
    a sum above `tokens` is drawn again, and the tokens still missing are drawn one by one.
    """
    used = np.empty(len(weights) + 1, np.uint32)
    ends = np.empty(len(weights) + 1)
    size = np.uint64(0)
    mass = 0.0
    for i in range(len(weights)):  # keeps the categories with weight, without a branch
        mass += weights[i]
        used[size] = i
        ends[size] = mass
        size += np.uint64(weights[i] > 0)
    rate = max(tokens - _MARGIN * math.sqrt(tokens), 0) / mass
    table = _poisson_table(rate)
    counts[:] = 0
    total = tokens + 1
    while total > tokens:
        total = 0
        for i in used[:size]:
            row = np.uint64(min(weights[i], _WEIGHTS))
            if row < len(table) and row == weights[i]:
                count = 0
                u = rng.random()
                for j in range(_SHORT):
                    count += table[row, j] <= u
                if count == _SHORT:
                    for j in range(_SHORT, _LENGTH):
                        count += table[row, j] <= u
            else:
                count = rng.poisson(weights[i] * rate)
            counts[i] = count
            total += count
    for _ in range(tokens - total):
        counts[used[_first_above(ends, np.int64(size), rng.random() * mass)]] += 1


@inline
def _poisson_table(rate: float) -> Floats:
    """P(count ≤ j) for each whole weight."""
    table = np.empty((int(min(_MEAN / (rate + 1e-300) + 1, _WEIGHTS)), _LENGTH))
    means = rate * np.arange(len(table))
    p = np.exp(-means)
    total = np.zeros(len(table))
    for j in range(_LENGTH):
        inverse = 1 / (j + 1)
        for row in range(len(table)):
            total[row] += p[row]
            table[row, j] = total[row]
            p[row] = max(p[row] * means[row] * inverse, 1e-200)  # no slow subnormals
    return table


@inline
def _first_above(ends: Floats, size: np.int64, value: float) -> np.int64:
    """Binary search without branches, which a random value would make unpredictable."""
    at = np.int64(0)
    while size > 1:
        half = size // 2
        at += half * (ends[np.uint64(at + half - 1)] <= value)
        size -= half
    return at
