"""The loops of the MaxEnt model's log-density."""

import math

import numpy as np
from numpy.typing import NDArray

from wugless.data.counts import Floats
from wugless.fastmath import inline, kernel

_MAX_STEPS = 100
_SETTLED = 1e-6


@kernel
def choices(harmony: Floats, counts: Floats, starts: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """For each candidate: count · log-probability, and the derivative of the sum of these."""
    terms, slopes = np.empty(len(harmony)), np.empty(len(harmony))
    for t in range(len(starts) - 1):
        top, total, size = -math.inf, 0.0, 0.0
        for c in range(starts[t], starts[t + 1]):
            top = max(top, harmony[c])
        for c in range(starts[t], starts[t + 1]):
            slopes[c] = 1.0 if harmony[c] == top else math.exp(harmony[c] - top)
            total += slopes[c]
            size += counts[c]
        log_total = top + math.log(total)
        for c in range(starts[t], starts[t + 1]):
            terms[c] = counts[c] * (harmony[c] - log_total)
            slopes[c] = counts[c] - size * slopes[c] / total
    return terms, slopes


@kernel
def mirror(target: Floats, precision: Floats, centre: Floats) -> tuple[Floats, ...]:
    """Solve precision · centre·(eˣ − 1) + x/centre = target for x, by Newton's method.

    It returns x; terms that sum to ln |∂eˣ/∂target|; that sum's gradient in x; and ∂x/∂target.
    """
    n = len(target)
    x, terms, slopes, error = np.zeros(n), np.empty(n), np.empty(n), np.empty(n)
    inverse, w, moved = np.empty((n, n)), centre.copy(), math.inf
    for _ in range(_MAX_STEPS):
        for i in range(n):
            error[i] = target[i] - x[i] / centre[i]
            for j in range(n):
                error[i] -= precision[i, j] * (w[j] - centre[j])
                inverse[i, j] = precision[i, j] * w[j]
            inverse[i, i] += 1 / centre[i]
        _invert(inverse, terms)
        last, moved = not moved > _SETTLED, 0.0
        for i in range(n):
            step = 0.0
            for j in range(n):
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
def _invert(matrix: Floats, pivots: Floats) -> None:
    """Gauss–Jordan, in place. Unlike LAPACK's it raises nothing for NaN, which NUTS may try."""
    n = len(pivots)
    for k in range(n):
        pivots[k], matrix[k, k] = matrix[k, k], 1.0
        row, scale = matrix[k], 1 / pivots[k]
        for j in range(n):
            row[j] *= scale
        for i in range(n):
            if i != k:
                other = matrix[i]
                factor, other[k] = other[k], 0.0
                for j in range(n):
                    other[j] -= factor * row[j]
