"""How many tokens lexemes have: the prior of a total that a ranged count leaves open."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr, ndtr

from wugless.data.counts.counts import Counts
from wugless.fastmath import inline
from wugless.numerics import Floats

_SUMMED = 1_000  # terms of the normalizing constant; the rest is an integral
_MU_MEAN = 3
_MU_SD = 3
_LOG_SIGMA_MEAN = math.log(2)
_LOG_SIGMA_SD = 0.5


@inline
def log_density(total: float, mu: float, sigma: float) -> float:
    """The lognormal density at total + ½, up to a constant."""
    log = math.log(total + 0.5)
    return -log - ((log - mu) / sigma) ** 2 / 2


class Totals(NamedTuple):
    """p(N) ∝ LogNormal(N + ½ | μ, σ), for N = 0, 1, …"""

    mu: float
    sigma: float

    def log_probability(self, total: NDArray) -> Floats:
        def unscaled(n: NDArray) -> Floats:
            return -np.log(n + 0.5) - ((np.log(n + 0.5) - self.mu) / self.sigma) ** 2 / 2

        head = np.exp(unscaled(np.arange(_SUMMED))).sum()
        beyond = ndtr((self.mu - math.log(_SUMMED)) / self.sigma)
        tail = self.sigma * math.sqrt(2 * math.pi) * beyond
        return unscaled(total) - math.log(head + tail)


def fit_totals(counts: Counts) -> Totals:
    """Fit the lexemes too frequent to have been lost under the floor, as a truncated lognormal.

    Weak priors, μ ~ Normal(3, 3) and ln σ ~ Normal(ln 2, ½), steady the fit for a small table.
    """
    from scipy.optimize import minimize

    least = len(counts.cells) * (counts.floor - 1) + 1
    centres = (counts.pooled_lower + counts.pooled_upper) / 2
    middle = np.where(counts.shared, counts.count, centres).sum(axis=1)
    logs = np.log(middle[middle >= least] + 0.5)

    def loss(point: Floats) -> float:
        mu, log_sigma = point
        sigma = math.exp(log_sigma)
        each = log_sigma + log_ndtr((mu - math.log(least)) / sigma)
        prior = ((mu - _MU_MEAN) / _MU_SD) ** 2 / 2
        prior += ((log_sigma - _LOG_SIGMA_MEAN) / _LOG_SIGMA_SD) ** 2 / 2
        return (((logs - mu) / sigma) ** 2).sum() / 2 + len(logs) * each + prior

    mu, log_sigma = minimize(loss, x0=[3, 0.7], method="Nelder-Mead", bounds=[(-9, 30), (-1, 2)]).x
    return Totals(float(mu), math.exp(log_sigma))
