"""Coordinates for positive weights w near a centre m, whose posterior has about the precision P.

    R·u = P·(w − m) + ln(w/m)/m

The right side is the gradient of a convex function, so one to one. It is linear across a ridge
on which weights trade off, and logarithmic along it where a weight nears 0. Whitening the
logarithms would bend the ridge; whitening the weights would leave a wall at each end.

P is the precision among the weights on a ridge, and its diagonal elsewhere, since each step
takes the cube of their number. R makes u standard normal near m.
"""

import math

import numpy as np
import pytensor
import pytensor.tensor as pt

from wugless.fastmath import inline, kernel
from wugless.models.core.ops import Kernel, Tensor
from wugless.numerics import Floats, Ints

_RIDGE = 10  # a weight's variance, over its variance given the others
_MAX_STEPS = 100
_SETTLED = 1e-6


def mirrored(u: Tensor, centre: Floats, precision: Floats) -> tuple[Tensor, Tensor]:
    """The weights at the coordinates `u`, and ln |∂w/∂u| less a constant."""
    barrier = np.diag(centre**-2)
    spread = np.linalg.inv(np.linalg.cholesky(precision + barrier)).T
    ridge = (spread**2).sum(axis=1) * (precision + barrier).diagonal() > _RIDGE
    kept = np.where(np.outer(ridge, ridge) | np.eye(len(centre), dtype=bool), precision, 0)
    order = np.argsort(~ridge, kind="stable")
    starts = np.append(0, np.arange(ridge.sum(), len(centre) + 1))
    target = pytensor.shared((kept + barrier) @ spread) @ u
    x, terms, *_ = _Mirror()(target, *map(pytensor.shared, (kept, centre, order, starts)))
    return pytensor.shared(centre) * pt.exp(x), terms.sum()


@kernel
def mirror(
    target: Floats, precision: Floats, centre: Floats, order: Ints, starts: Ints
) -> tuple[Floats, ...]:
    """Solve precision · centre·(eˣ − 1) + x/centre = target for x, by Newton's method.

    The precision is 0 outside its blocks, whose members are `order[starts[b]:starts[b + 1]]`.
    It returns x; terms that sum to ln |∂eˣ/∂target|; that sum's gradient in x; and ∂x/∂target.
    """
    n = len(target)
    x = np.zeros(n)
    w = centre.copy()
    terms = np.empty(n)
    error = np.empty(n)
    inverse = np.zeros((n, n))
    for b in range(len(starts) - 1):
        block = order[starts[b] : starts[b + 1]]
        moved = math.inf
        for _ in range(_MAX_STEPS):
            for i in block:
                error[i] = target[i] - x[i] / centre[i]
                for j in block:
                    error[i] -= precision[i, j] * (w[j] - centre[j])
                    inverse[i, j] = precision[i, j] * w[j]
                inverse[i, i] += 1 / centre[i]
            _invert(inverse, block, terms)
            last = not moved > _SETTLED
            moved = 0.0
            for i in block:
                step = 0.0
                for j in block:
                    step += inverse[i, j] * error[j]
                # The shorter of the Newton steps in x and in eˣ, which cannot overshoot far.
                x[i] += math.log1p(step) if step > 0 else step
                w[i] = centre[i] * math.exp(x[i])
                moved = max(moved, abs(step))
            if last:
                break
    return x, x - np.log(terms), np.diag(inverse) / centre, inverse


@inline
def _invert(matrix: Floats, block: Ints, pivots: Floats) -> None:
    """Gauss–Jordan, in place. Unlike LAPACK's it raises nothing for NaN, which NUTS may try."""
    for k in block:
        pivots[k] = matrix[k, k]
        matrix[k, k] = 1.0
        scale = 1 / pivots[k]
        for j in block:
            matrix[k, j] *= scale
        for i in block:
            if i != k:
                factor = matrix[i, k]
                matrix[i, k] = 0.0
                for j in block:
                    matrix[i, j] -= factor * matrix[k, j]


class _Mirror(Kernel):
    """The gradient of its second output is that of the plain sum of its terms."""

    function = mirror
    like = (0, 0, 0, 1)
    results = 2

    def slopes(self, inputs: Tensor, outputs: Tensor, cotangents: Tensor) -> list[Tensor]:
        return [(cotangents[0] + cotangents[1] * outputs[2]) @ outputs[3]]
