"""Log-likelihoods as functions of the linear predictor, with their first two derivatives."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from wugless.fastmath import exp, inline, kernel
from wugless.numerics import Floats


class Outcomes(NamedTuple):
    """Binomial rows, or else counts of words with and without an alternation.

    With W words and A of them alternating, η holds W log-means and then A log-odds. `counts` and
    `floors` are word × (plain, changed), with the alternating words first. A count under its floor
    is censored, and NaN is unknown.
    """

    successes: Floats
    trials: Floats
    counts: Floats
    floors: Floats

    @classmethod
    def binomial(cls, successes: ArrayLike, trials: ArrayLike) -> Self:
        return cls(_floats(successes), _floats(trials), np.empty((0, 2)), np.empty((0, 2)))

    @classmethod
    def words(cls, counts: ArrayLike, floors: ArrayLike) -> Self:
        return cls(np.empty(0), np.empty(0), _floats(counts), _floats(floors))

    def guess(self, rows: int) -> Floats:
        """The empirical link, to start from."""
        if len(self.trials):
            return np.log((self.successes + 0.5) / (self.trials - self.successes + 0.5))
        counts = np.nan_to_num(self.counts) + 0.5
        return np.r_[np.log(counts.sum(axis=1)), np.diff(np.log(counts))[:, 0]][:rows]


def _floats(values: ArrayLike) -> Floats:
    return np.array(values, np.float64, order="C")


@kernel
def log_likelihood(eta: Floats, outcomes: Outcomes, slope: Floats, weight: Floats) -> float:
    """The total, less a constant. Fills `slope` with its gradient and `weight` with information."""
    total = 0.0
    if len(outcomes.trials):
        terms = np.empty(len(eta))
        _binomial(eta, outcomes.successes, outcomes.trials, terms, slope, weight)
        for term in terms:
            total += term
    words = len(outcomes.counts)
    for i in range(words):
        alternates = words + i < len(eta)
        odds = eta[words + i] if alternates else -np.inf
        softplus, p = softplus_logistic(odds) if alternates else (0.0, 0.0)
        value, plain, plain_weight = poisson(
            eta[i] - softplus, outcomes.counts[i, 0], outcomes.floors[i, 0]
        )
        total, slope[i], weight[i] = total + value, plain, plain_weight
        if alternates:
            value, changed, changed_weight = poisson(
                eta[i] + odds - softplus, outcomes.counts[i, 1], outcomes.floors[i, 1]
            )
            total, slope[i], weight[i] = total + value, plain + changed, weight[i] + changed_weight
            slope[words + i] = changed * (1 - p) - plain * p
            weight[words + i] = changed_weight * (1 - p) ** 2 + plain_weight * p**2
    return total


@kernel
def _binomial(
    eta: Floats, successes: Floats, trials: Floats, terms: Floats, slope: Floats, weight: Floats
) -> None:
    for i in range(len(eta)):
        softplus, p = softplus_logistic(eta[i])
        terms[i] = successes[i] * eta[i] - trials[i] * softplus
        slope[i] = successes[i] - trials[i] * p
        weight[i] = trials[i] * p * (1 - p)


@inline
def softplus_logistic(x: float) -> tuple[float, float]:
    """ln(1 + eˣ) and its derivative, through the series of ln(1 + e) = 2 artanh(e/(2 + e))."""
    e = exp(-abs(x))
    both = 1 / ((1 + e) * (2 + e))
    t = e * (1 + e) * both
    s = t * t
    high = 1 / 17 + s * (1 / 19 + s * (1 / 21 + s * (1 / 23 + s * (1 / 25 + s * (1 / 27)))))
    middle = 1 / 7 + s * (1 / 9 + s * (1 / 11 + s * (1 / 13 + s * (1 / 15 + s * high))))
    log = 2 * t * (1 + s * (1 / 3 + s * (1 / 5 + s * middle)))
    return max(x, 0.0) + log, (1.0 if x > 0 else e) * (2 + e) * both


@kernel
def poisson(log_mean: float, count: float, floor: float) -> tuple[float, float, float]:
    """ln P(count), or ln P(N < floor) if it is censored; the slope; and minus the curvature.

    Under censoring these are E[N | N < floor] − μ and μ − Var[N | N < floor]. An exact count's
    term leaves out ln P(count | μ = count), which keeps it small when counts are large.
    """
    if math.isnan(count):
        return 0.0, 0.0, 0.0
    mean = exp(log_mean)
    if floor <= 1 and count == 0:
        return -mean, -mean, mean
    if count >= floor:
        return count * (log_mean - math.log(count)) + (count - mean), count - mean, mean
    # The terms are summed outwards from the largest, and the moments are taken about it.
    peak = np.floor(min(mean, floor - 1))
    mass, first, second = 1.0, 0.0, 0.0
    for step in (-1.0, 1.0):
        term, n = 1.0, peak + step
        while 0 <= n < floor and term > 1e-16:
            term *= mean / n if step > 0 else (n + 1) / mean
            mass, first = mass + term, first + term * (n - peak)
            second, n = second + term * (n - peak) ** 2, n + step
    shift = first / mass
    value = peak * log_mean - mean - math.lgamma(peak + 1) + math.log(mass)
    return value, peak + shift - mean, max(mean - second / mass + shift**2, 0.0)
