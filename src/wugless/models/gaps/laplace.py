"""A normal approximation to the posterior of normal use, from which the sampler sets out.

It decides only where chains start and in what coordinates they move, never what they sample.
"""

import numpy as np
from scipy.linalg import block_diag
from scipy.special import expit

from wugless.models.gaps.poisson_lognormal import MAX_SIGMA, Terms, log_probability
from wugless.numerics import Floats

_GAP_LOG_ODDS = -4
_STEPS, _HALVINGS, _CLOSE = 40, 12, 0.01
_NUDGE = 1e-3


def approximate(
    exposure: Floats, x: Floats, z: Floats, ranges: Terms, depth: float | None, use: float
) -> tuple[Floats, Floats]:
    """The mode and precision of use, use_slope, spread and spread_slope, under the default priors.

    `x` and `z` are centred predictors, and `use` is a first guess. With a `depth`, `ranges` holds
    each lexeme twice. A lexeme that is under the floor as expected adds almost no precision.
    """
    x, z = (np.column_stack([np.ones(len(design)), design]) for design in (x, z))
    design, p = block_diag(x, z), x.shape[1]
    mean, prior = np.zeros(design.shape[1]), np.full(design.shape[1], 0.3**-2)
    mean[[0, p]], prior[:p], prior[[0, p]] = (-1.5, -0.5), 0.5**-2, (2**-2, 1)
    shifts = np.log([[1.0]] if depth is None else [[1.0], [depth]])
    odds = np.array([[0], [_GAP_LOG_ODDS]])[: len(shifts)]

    def likelihood(linear: Floats) -> tuple[float, Floats]:
        """Its log, and the slopes of that in each lexeme's two linear predictors."""
        eta, share = exposure + linear[0], expit(np.clip(linear[1], -10, 10))
        sigma = np.tile(MAX_SIGMA * share, len(shifts))
        parts = log_probability((eta + shifts).ravel(), sigma, *ranges)
        log_p, d_eta, d_sigma = (part.reshape(len(shifts), -1) for part in parts)
        total = np.logaddexp.reduce(log_p + odds)
        slopes = np.array([d_eta, d_sigma * MAX_SIGMA * share * (1 - share)])
        return total.sum(), (slopes * np.exp(log_p + odds - total)).sum(axis=1)

    def height(point: Floats) -> float:
        cost = float(prior @ (point - mean) ** 2 / 2)
        return likelihood((design @ point).reshape(2, -1))[0] - cost

    point = np.r_[use, np.zeros(len(mean) - 1)]
    for _ in range(_STEPS):  # Newton's method
        linear = (design @ point).reshape(2, -1)
        slopes = likelihood(linear)[1]
        bends = [(slopes - likelihood(linear + h[:, None])[1]) / _NUDGE for h in _NUDGE * np.eye(2)]
        cross = x.T @ (bends[0][1][:, None] * z)
        observed = np.block(
            [[x.T @ (bends[0][0][:, None] * x), cross], [cross.T, z.T @ (bends[1][1][:, None] * z)]]
        )
        scale = np.sqrt(np.outer(prior, prior))
        values, vectors = np.linalg.eigh(observed / scale)
        precision = (vectors * (1 + abs(values))) @ vectors.T * scale
        gradient = design.T @ slopes.ravel() - prior * (point - mean)
        step, here = np.linalg.solve(precision, gradient), height(point)
        if gradient @ step < _CLOSE:
            break
        tries = (point + step / 2**k for k in range(_HALVINGS))
        point = next((there for there in tries if height(there) > here), point)
    return point, precision
