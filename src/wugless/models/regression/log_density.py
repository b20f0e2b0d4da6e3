"""The log posterior and its gradient, compiled once for every design."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wugless.fastmath import kernel
from wugless.models.regression.log_prior import log_prior
from wugless.models.regression.outcomes import Outcomes, log_likelihood, softplus_logistic
from wugless.models.regression.transport import Transport, backward, forward
from wugless.numerics import Floats


class Regression(NamedTuple):
    """The standardised design: `dense` as column × row, and the rest as a CSR matrix.

    `dense_effects` says which effects the dense columns multiply, and `sizes` holds each group's
    levels and columns. `priors` has a row for each coefficient and SD, and `shapes` the α of each
    partial correlation.
    """

    dense: Floats
    dense_effects: NDArray[np.uint32]
    starts: NDArray[np.uint32]
    columns: NDArray[np.uint32]
    values: Floats
    offset: Floats
    sizes: NDArray[np.int64]
    priors: Floats
    shapes: Floats


@kernel
def log_density(
    theta: Floats, model: Regression, outcomes: Outcomes, transport: Transport, natural: Floats
) -> tuple[float, Floats]:
    """θ holds z, the SDs through softplus, and the partial correlations through tanh.

    `natural` is filled with the effects, SDs and partial correlations themselves.
    """
    n, sds, entries = len(transport.pull), 0, 1
    for k in range(len(model.sizes)):
        sds, entries = sds + model.sizes[k, 1], entries + model.sizes[k, 1] ** 2
    p = len(model.priors) - sds
    gradient, dx, total = np.zeros(len(theta)), np.zeros(n), 0.0
    for i in range(n, n + sds):
        natural[i], _ = softplus_logistic(theta[i])
    for i in range(n + sds, len(theta)):
        natural[i] = math.tanh(theta[i])
        total += model.shapes[i - n - sds] * math.log(1 - natural[i] ** 2)
        gradient[i] = -2 * model.shapes[i - n - sds] * natural[i]

    precisions, dprecisions = np.zeros(entries), np.zeros(entries)
    roots, inverses = np.zeros(entries), np.zeros(entries)
    _precisions(natural[n:], model.sizes, sds, roots, inverses, precisions)

    v, y, r = np.empty(n), np.empty(n), np.empty(len(transport.information))
    total += forward(theta, precisions, transport, natural, v, y, r)
    total += _likelihood(natural, model, outcomes, dx)
    total += _normal_effects(natural, p, model.sizes, precisions, inverses, dx, dprecisions)
    for i in range(p):
        value, slope = log_prior(natural[i], model.priors[i])
        total, dx[i] = total + value, dx[i] + slope
    backward(dx, transport, v, y, r, gradient, dprecisions)

    _precisions_backward(natural[n:], model.sizes, sds, roots, inverses, dprecisions, gradient[n:])
    for i in range(n, n + sds):
        value, slope = log_prior(natural[i], model.priors[p + i - n])
        softplus, logistic = softplus_logistic(theta[i])
        total += value + theta[i] - softplus
        gradient[i] = (gradient[i] + slope) * logistic + 1 - logistic
    return total, gradient


@kernel
def _likelihood(x: Floats, model: Regression, outcomes: Outcomes, dx: Floats) -> float:
    rows, some = len(model.offset), np.empty(len(model.dense))
    for k in range(len(some)):
        some[k] = x[model.dense_effects[k]]
    eta, slope = np.dot(some, model.dense), np.empty(rows)
    for i in range(rows):
        value = model.offset[i]
        for at in range(model.starts[i], model.starts[i + 1]):
            value += model.values[at] * x[model.columns[at]]
        eta[i] += value
    total = log_likelihood(eta, outcomes, slope, np.empty(rows))
    np.dot(model.dense, slope, some)
    for k in range(len(some)):
        dx[model.dense_effects[k]] = some[k]
    for i in range(rows):
        value = slope[i]
        for at in range(model.starts[i], model.starts[i + 1]):
            dx[model.columns[at]] += model.values[at] * value
    return total


@kernel
def _normal_effects(
    x: Floats,
    at: int,
    sizes: NDArray[np.int64],
    precisions: Floats,
    inverses: Floats,
    dx: Floats,
    dprecisions: Floats,
) -> float:
    """Σ over levels of ½ ln |Σ⁻¹| − ½ uᵀΣ⁻¹u. `_precisions_backward` has the first term's slope."""
    total, slot = 0.0, 1
    for k in range(len(sizes)):
        levels, m = sizes[k]
        for a in range(m):
            total += levels * math.log(inverses[slot + a * m + a])
            for b in range(m):
                squares, precision = 0.0, precisions[slot + a * m + b]
                for j in range(at, at + levels * m, m):
                    squares += x[j + a] * x[j + b]
                    dx[j + a] -= precision * x[j + b]
                total -= precision * squares / 2
                dprecisions[slot + a * m + b] -= squares / 2
        at, slot = at + levels * m, slot + m * m
    return total


@kernel
def _precisions(
    scales: Floats,
    sizes: NDArray[np.int64],
    pair: int,
    roots: Floats,
    inverses: Floats,
    precisions: Floats,
) -> None:
    """From SDs and partial correlations to each group's L, L⁻¹ and Σ⁻¹ = (L·Lᵀ)⁻¹."""
    sd, slot = 0, 1
    for k in range(len(sizes)):
        m = sizes[k, 1]
        for a in range(m):
            rest, row = scales[sd + a], slot + a * m
            for b in range(a):
                roots[row + b] = rest * scales[pair]
                rest, pair = rest * math.sqrt(1 - scales[pair] ** 2), pair + 1
            roots[row + a], inverses[row + a] = rest, 1 / rest
            for b in range(a):
                for c in range(b, a):
                    inverses[row + b] -= roots[row + c] * inverses[slot + c * m + b] / rest
            for b in range(a + 1):
                for c in range(a + 1):
                    precisions[slot + b * m + c] += inverses[row + b] * inverses[row + c]
        sd, slot = sd + m, slot + m * m


@kernel
def _precisions_backward(
    scales: Floats,
    sizes: NDArray[np.int64],
    pair: int,
    roots: Floats,
    inverses: Floats,
    dprecisions: Floats,
    gradient: Floats,
) -> None:
    """Add the gradient in the SDs and in artanh of the partial correlations.

    With G the gradient in Σ⁻¹, that in L is −L⁻ᵀ·(L⁻¹(G + Gᵀ)L⁻ᵀ + levels·I).
    """
    sd, slot = 0, 1
    for k in range(len(sizes)):
        levels, m = sizes[k]
        inverse = inverses[slot : slot + m * m].reshape(m, m)
        half = np.dot(np.dot(inverse, dprecisions[slot : slot + m * m].reshape(m, m)), inverse.T)
        for a in range(m):
            later = 0.0  # Σ of dL·L over the row's entries to the right
            for b in range(a, -1, -1):
                droot = -levels * inverse[a, a] if a == b else 0.0
                for c in range(a, m):
                    droot -= inverse[c, a] * (half[c, b] + half[b, c])
                if b < a:
                    rest = scales[sd + a]
                    for c in range(b):
                        rest *= math.sqrt(1 - scales[pair + c] ** 2)
                    partial = scales[pair + b]
                    gradient[pair + b] += droot * rest * (1 - partial**2) - partial * later
                later += droot * roots[slot + a * m + b]
            gradient[sd + a] += later / scales[sd + a]
            pair += a
        sd, slot = sd + m, slot + m * m
