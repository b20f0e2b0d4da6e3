"""The Poisson-lognormal probability of a count or a range of counts, with its gradient.

P(y) = ∫ Poisson(y | eᵗ) · Normal(t | η, σ) dt, by Gauss–Hermite quadrature centred on the
integrand's mode and scaled to its curvature (Liu & Pierce 1994, Biometrika 81: 624–629).

Every count under a floor has the same range, so its ln P is one function of η and σ. That is
worked out once on a grid, and read from a bicubic spline, whose gradient is exact.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from wugless.fastmath import exp, inline, kernel, rough_log, short_exp
from wugless.numerics import Floats, Ints

MAX_SIGMA = 2.5  # ln P is good to 0.001 up to σ = 1.5, and to 0.02 here

_MIRRORED = [5, 4, 6, 3, 7, 2, 8, 1, 9, 0]
_NODES, _WEIGHTS = (a[_MIRRORED] for a in np.polynomial.hermite_e.hermegauss(10))
_LOG_WEIGHTS = np.log(_WEIGHTS / math.sqrt(2 * math.pi)) + _NODES**2 / 2
_BLOCK = 512  # terms at a time, so that the work arrays stay in the processor's cache
# The grid is in σ and z = (η − ln floor)/√(σ² + 1/floor). Below it P = 1; above, terms are summed.
_LOW = -10.0
_HIGH = 6.0
_Z_STEP = 0.125
_SIGMA_STEP = 0.0125


class Terms(NamedTuple):
    """Observation i sums the terms whose `row` is i. Neighbouring counts share one integral:

    weight · E[λʸ·e^(−λ) · (1 + linear·λ + square·λ²)].

    `floor` is the same for all observations that `spline` serves, and 0 for the others.
    """

    row: Ints
    y: Floats
    log_weight: Floats
    linear: Floats
    square: Floats
    floor: Floats
    spline: Floats


def terms(lower: Ints, upper: Ints) -> Terms:
    """The ranges, with a spline for the commonest that starts at 0 and takes several terms."""
    floors = np.where((lower == 0) & (upper >= 3), upper + 1, 0)
    values, counts = np.unique(floors[floors > 0], return_counts=True)
    floor = int(values[counts.argmax()]) if len(values) else 0
    spline = _spline(floor).copy() if floor else np.zeros((0, 0))
    row, y, log_weight, linear, square = _spelt_out(lower, upper)
    return Terms(row, y, log_weight, linear, square, float(floor) * (floors == floor), spline)


@lru_cache(maxsize=8)
def _spline(floor: int) -> Floats:
    """The coefficients of uniform B-splines, σ × z, through ln P(count < floor)."""
    from scipy.interpolate import make_interp_spline

    axes = [
        step * np.arange(round(width / step) + 1)
        for width, step in ((MAX_SIGMA, _SIGMA_STEP), (_HIGH - _LOW, _Z_STEP))
    ]
    sigma = np.maximum(axes[0], 1e-6)
    z = _LOW + axes[1]
    ranges = _spelt_out(np.zeros(len(z), np.int64), np.full(len(z), floor - 1))
    etas = math.log(floor) + np.outer(np.sqrt(sigma**2 + 1 / floor), z)
    grid = np.array(
        [_summed(eta, np.full(len(z), s), *ranges)[0] for eta, s in zip(etas, sigma, strict=True)]
    )
    for _ in axes:
        at = np.arange(len(grid), dtype=float)
        knots = np.arange(-3.0, len(at) + 3)
        end = [(3, np.zeros(grid.shape[1]))]
        grid = make_interp_spline(at, grid, t=knots, bc_type=(end, end)).c.T
    return np.ascontiguousarray(grid)


def _spelt_out(lower: Ints, upper: Ints) -> list[np.ndarray]:
    """Spell out each range: exactly up to 48, then by the midpoints of bins 1/12 wide."""
    parts: list[tuple[np.ndarray, ...]] = []
    row = np.arange(len(lower))
    start = lower
    while len(row) or not parts:
        width = np.minimum(np.maximum(start // 12, 3), upper[row] - start + 1)
        exact = width <= 3
        y = start + np.where(exact, 0, (width - 1) / 2)
        log_weight = np.where(exact, 0, np.log(width)) - gammaln(y + 1)
        linear = (exact & (width > 1)) / (y + 1)
        parts.append((row, y, log_weight, linear, linear * (width == 3) / (y + 2)))
        more = start + width <= upper[row]
        row = row[more]
        start = (start + width)[more]
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def draw_counts(eta: Floats, sigma: Floats, rng: np.random.Generator) -> Ints:
    return rng.poisson(np.exp(np.minimum(rng.normal(eta, sigma), 40)))  # within 64-bit integers


@kernel
def log_probability(
    eta: Floats,
    sigma: Floats,
    row: Ints,
    y: Floats,
    log_weight: Floats,
    linear: Floats,
    square: Floats,
    floor: Floats,
    spline: Floats,
) -> tuple[Floats, Floats, Floats]:
    """ln P for each observation, and its derivatives in η and σ."""
    highest = floor.max() if spline.size else 0.0
    if not highest:
        return _summed(eta, sigma, row, y, log_weight, linear, square)
    width = np.sqrt(sigma**2 + 1 / highest)
    z = (eta - math.log(highest)) / width
    gridded = (floor > 0) & (z < _HIGH) & (sigma >= 0) & (sigma < MAX_SIGMA + _SIGMA_STEP)
    rest = np.flatnonzero(~gridded)
    place = np.cumsum(~gridded) - 1
    kept = np.empty(len(row), np.int64)
    n = 0
    for j in range(len(row)):
        kept[n] = j
        n += not gridded[row[j]]
    kept = kept[:n]
    log_p = np.zeros(len(eta))
    d_eta = np.zeros(len(eta))
    d_sigma = np.zeros(len(eta))
    sums = _summed(
        eta[rest], sigma[rest], place[row[kept]],
        y[kept], log_weight[kept], linear[kept], square[kept],
    )  # fmt: skip
    for j, at in enumerate(rest):
        log_p[at] = sums[0][j]
        d_eta[at] = sums[1][j]
        d_sigma[at] = sums[2][j]
    for i in range(len(eta)):
        if gridded[i] and z[i] > _LOW:
            log_p[i], down, across = _read(spline, sigma[i] / _SIGMA_STEP, (z[i] - _LOW) / _Z_STEP)
            d_eta[i] = across / (_Z_STEP * width[i])
            d_sigma[i] = down / _SIGMA_STEP - d_eta[i] * z[i] * sigma[i] / width[i]
    return log_p, d_eta, d_sigma


@inline
def _read(spline: Floats, row: float, column: float) -> tuple[float, float, float]:
    """The spline's value, and its slopes down and across."""
    i = min(int(row), spline.shape[0] - 4)
    j = min(int(column), spline.shape[1] - 4)
    a, da = _basis(row - i)
    b, db = _basis(column - j)
    value = down = across = 0.0
    for k in range(4):
        c = spline[i + k, j], spline[i + k, j + 1], spline[i + k, j + 2], spline[i + k, j + 3]
        level = c[0] * b[0] + c[1] * b[1] + c[2] * b[2] + c[3] * b[3]
        value += a[k] * level
        down += da[k] * level
        across += a[k] * (c[0] * db[0] + c[1] * db[1] + c[2] * db[2] + c[3] * db[3])
    return value, down, across


@inline
def _basis(t: float) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The four cubic B-splines that are not 0 at t in [0, 1], and their slopes."""
    s = 1 - t
    values = s**3 / 6, 2 / 3 - t * t * (1 - t / 2), 2 / 3 - s * s * (1 - s / 2), t**3 / 6
    return values, (-s * s / 2, t * (1.5 * t - 2), s * (2 - 1.5 * s), t * t / 2)


@kernel
def _summed(
    eta: Floats,
    sigma: Floats,
    row: Ints,
    y: Floats,
    log_weight: Floats,
    linear: Floats,
    square: Floats,
) -> tuple[Floats, Floats, Floats]:
    """With u = (t − η)/σ the derivatives are E[u]/σ and (E[u²] − 1)/σ, under the integrand."""
    n = len(eta)
    log_variance = 2 * np.log(sigma)
    peak = np.empty(len(y))
    mass = np.empty(len(y))
    first = np.empty(len(y))
    second = np.empty(len(y))
    work = np.empty((11, _BLOCK))
    for start in range(0, len(y), _BLOCK):
        at = slice(start, min(start + _BLOCK, len(y)))
        for j, i in enumerate(row[at]):
            work[0, j] = eta[i]
            work[1, j] = sigma[i]
            work[2, j] = log_variance[i]
        _integrate(y[at], linear[at], square[at], work, peak[at], mass[at], first[at], second[at])
    top = np.full(n, -np.inf)
    for j in range(len(y)):
        peak[j] += log_weight[j]
        top[row[j]] = max(top[row[j]], peak[j])
    for j in range(len(y)):
        peak[j] -= top[row[j]]
    for j in range(len(y)):
        peak[j] = exp(peak[j])
    total = np.zeros(n)
    d_eta = np.zeros(n)
    d_sigma = np.zeros(n)
    for j in range(len(y)):
        total[row[j]] += peak[j] * mass[j]
        d_eta[row[j]] += peak[j] * first[j]
        d_sigma[row[j]] += peak[j] * second[j]
    for i in range(n):
        d_eta[i] /= total[i] * sigma[i]
        d_sigma[i] = (d_sigma[i] / total[i] - 1) / sigma[i]
        top[i] += math.log(total[i])
    return top, d_eta, d_sigma


@kernel
def _integrate(
    y: Floats,
    linear: Floats,
    square: Floats,
    work: Floats,
    peak: Floats,
    mass: Floats,
    first: Floats,
    second: Floats,
) -> None:
    """The integrand's log height at its mode, and its moments in u relative to that height."""
    # By index: unpacking `work` would hide that its rows are contiguous, and halve the speed.
    eta = work[0]
    sigma = work[1]
    log_variance = work[2]
    x = work[3]
    v = work[4]
    rate = work[5]
    mode = work[6]
    scale = work[7]
    growth = work[8]
    tilt = work[9]
    stretch = work[10]
    # At the mode, v = ln(σ²·eᵗ) solves eᵛ + v = x. Short loops let steps overlap in the processor.
    for j in range(len(y)):
        x[j] = log_variance[j] + eta[j] + sigma[j] ** 2 * y[j]
        v[j] = rough_log(x[j]) if x[j] > 1.5 else min(x[j], 0.6 * x[j] - 0.55)
    for _ in range(2):  # Halley's method
        for j in range(len(y)):
            e = exp(v[j])
            error = e + v[j] - x[j]
            v[j] -= 2 * error * (e + 1) / (2 * (e + 1) ** 2 - error * e)
    for j in range(len(y)):
        t = v[j] - log_variance[j]
        e = exp(v[j])
        rate[j] = e / sigma[j] ** 2
        mode[j] = (t - eta[j]) / sigma[j]
        scale[j] = 1 / math.sqrt(1 + e)
    for j in range(len(y)):
        peak[j] = y[j] * (v[j] - log_variance[j]) - rate[j] - mode[j] ** 2 / 2
    mass[:] = first[:] = second[:] = tilt[:] = stretch[:] = 0
    for q in range(len(_NODES)):
        node = _NODES[q]
        log_weight = _LOG_WEIGHTS[q]
        if node > 0:
            for j in range(len(y)):
                growth[j] = short_exp(sigma[j] * scale[j] * node)
        for j in range(len(y)):
            step = scale[j] * node
            power = step * (y[j] * sigma[j] - mode[j] - step / 2) - rate[j] * (growth[j] - 1)
            x[j] = scale[j] * short_exp(power + log_weight)
        for j in range(len(y)):
            here = rate[j] * growth[j]
            u = mode[j] + scale[j] * node
            v[j] = x[j] * (1 + here * (linear[j] + here * square[j]))
            rise = x[j] * here * (linear[j] + 2 * here * square[j])
            x[j] = sigma[j] * (v[j] * (y[j] - here) + rise) - v[j] * u  # the integrand's slope in u
        for j in range(len(y)):
            u = mode[j] + scale[j] * node
            mass[j] += v[j]
            first[j] += v[j] * u
            second[j] += v[j] * u * u
        for j in range(len(y)):
            tilt[j] += x[j]
            stretch[j] += x[j] * scale[j] * node
            growth[j] = 1 / growth[j]  # for the mirrored node, which comes next
    # The nodes move with η and σ. That would not change an exact integral, but it changes this sum,
    # and NUTS stalls on a gradient that is not quite that of its density.
    for j in range(len(y)):
        share = scale[j] ** 2
        widening = mass[j] + stretch[j]
        moved = share * (tilt[j] - widening * sigma[j] * (1 - share) / 2)
        first[j] += moved
        second[j] += 2 * mode[j] * moved + share * widening
