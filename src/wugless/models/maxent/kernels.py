"""The loops of the MaxEnt model's log-density."""

import math

import numpy as np
from numpy.typing import NDArray

from wugless.fastmath import inline, kernel
from wugless.numerics import Floats

type Indices = NDArray[np.int64]

_MAX_STEPS = 100
_SETTLED = 1e-6


@kernel
def choices(
    weights: Floats, counts: Floats, starts: Indices, marks: Floats, columns: Indices, rows: Indices
) -> tuple[Floats, Floats]:
    """Each candidate's count · log-probability, and the gradient of their sum.

    `marks`, `columns` and `rows` are the violations as a compressed sparse row matrix.
    """
    terms, odds, slopes = np.zeros(len(counts)), np.empty(len(counts)), np.zeros(len(weights))
    for t in range(len(starts) - 1):
        top, total, size = -math.inf, 0.0, 0.0
        for c in range(starts[t], starts[t + 1]):
            harmony = 0.0
            for k in range(rows[c], rows[c + 1]):
                harmony -= marks[k] * weights[columns[k]]
            terms[c], top = harmony, max(top, harmony)
        for c in range(starts[t], starts[t + 1]):
            odds[c] = 1.0 if terms[c] == top else math.exp(terms[c] - top)
            total += odds[c]
            size += counts[c]
        log_total = top + math.log(total)
        for c in range(starts[t], starts[t + 1]):
            terms[c] = counts[c] * (terms[c] - log_total)
            excess = size * odds[c] / total - counts[c]
            for k in range(rows[c], rows[c + 1]):
                slopes[columns[k]] += marks[k] * excess
    return terms, slopes


@kernel
def mirror(
    target: Floats, precision: Floats, centre: Floats, order: Indices, starts: Indices
) -> tuple[Floats, ...]:
    """Solve precision · centre·(eˣ − 1) + x/centre = target for x, by Newton's method.

    The precision is 0 outside its blocks, whose members are `order[starts[b]:starts[b + 1]]`.
    It returns x; terms that sum to ln |∂eˣ/∂target|; that sum's gradient in x; and ∂x/∂target.
    """
    n = len(target)
    x, terms, slopes, error = np.zeros(n), np.empty(n), np.empty(n), np.empty(n)
    inverse, w = np.zeros((n, n)), centre.copy()
    for b in range(len(starts) - 1):
        block, moved = order[starts[b] : starts[b + 1]], math.inf
        for _ in range(_MAX_STEPS):
            for i in block:
                error[i] = target[i] - x[i] / centre[i]
                for j in block:
                    error[i] -= precision[i, j] * (w[j] - centre[j])
                    inverse[i, j] = precision[i, j] * w[j]
                inverse[i, i] += 1 / centre[i]
            _invert(inverse, block, terms)
            last, moved = not moved > _SETTLED, 0.0
            for i in block:
                step = 0.0
                for j in block:
                    step += inverse[i, j] * error[j]
                # The shorter of the Newton steps in x and in eˣ, which cannot overshoot far.
                x[i] += math.log1p(step) if step > 0 else step
                w[i], moved = centre[i] * math.exp(x[i]), max(moved, abs(step))
            if last:
                break
    for i in range(n):
        terms[i], slopes[i] = x[i] - math.log(terms[i]), inverse[i, i] / centre[i]
    return x, terms, slopes, inverse


@inline
def _invert(matrix: Floats, block: Indices, pivots: Floats) -> None:
    """Gauss–Jordan, in place. Unlike LAPACK's it raises nothing for NaN, which NUTS may try."""
    for k in block:
        pivots[k], matrix[k, k] = matrix[k, k], 1.0
        scale = 1 / pivots[k]
        for j in block:
            matrix[k, j] *= scale
        for i in block:
            if i != k:
                factor, matrix[i, k] = matrix[i, k], 0.0
                for j in block:
                    matrix[i, j] -= factor * matrix[k, j]
