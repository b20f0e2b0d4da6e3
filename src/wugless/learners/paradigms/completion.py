"""Drawing ranged counts within their ranges, under the Dirichlet-multinomial model.

A Gibbs sampler with h integrated out. Given the other cells' total M, a cell's count has
p(x) ∝ Γ(x + α_k)/x! · N!/Γ(N + A) · p(N), with N = M + x, on its range. In a syncretic set, that
range is what keeps the set's sum within its own. The set's tokens are then split afresh: given
their sum, its cells are Dirichlet-multinomial with their own α.
"""

import math

import numpy as np

from wugless.data.counts.totals import Totals, log_density
from wugless.fastmath import exp, inline, kernel, lgamma_digamma
from wugless.learners.paradigms.splitting import split_afresh
from wugless.numerics import Floats, Ints

_WARM_UP = 20
_NARROW = 16  # a range with at most this many counts is enumerated
_TABULATED = 1024  # totals whose density is worked out in advance
_MAX_TRIES = 100  # in a step of slice sampling


@kernel
def complete(
    ranges: Ints,
    sets: Ints,
    alpha: Floats,
    classes: Ints,
    totals: Totals,
    rng: np.random.Generator,
) -> Ints:
    """Sample × lexeme × cell counts, one sweep for each draw of α.

    Parameters
    ----------
    ranges, sets
        As in `Counts.ranges` and `Syncretism.stacked`.
    alpha, classes
        The sample × class × cell prior counts, and each lexeme's class.
    totals
        The distribution of lexemes' totals.
    """
    lower, start, upper = ranges
    mu, sigma = totals
    completed = np.empty((len(alpha), *start.shape), np.int64)
    cumulative = np.empty(_NARROW)
    density = np.array([log_density(n, mu, sigma) for n in range(_TABULATED)])
    steps = np.exp(density[1:] - density[:-1])
    for i in range(len(start)):
        x = start[i].copy()
        syncretic = sets.shape[1] > 0 and sets[2, i].any()
        for sweep in range(-_WARM_UP, len(alpha)):
            a = alpha[max(sweep, 0), classes[i]]
            strength = a.sum()
            for k in range(len(x)):
                low = lower[i, k]
                high = upper[i, k]
                if syncretic and sets[2, i, k] > 0:
                    beside = _sum_of_set(x, sets[0, i], k) - x[k]
                    low = max(low, sets[1, i, k] - beside)
                    high = min(high, sets[2, i, k] - beside)
                width = high - low + 1
                if width == 1:
                    continue
                rest = x.sum() - x[k]
                if width > _NARROW:
                    x[k] = _slice(x[k], low, high, rest, a[k], strength, mu, sigma, rng)
                    continue
                weight = 1.0
                total = 0.0
                for j in range(width):
                    total += weight
                    cumulative[j] = total
                    n = rest + low + j
                    weight *= (low + j + a[k]) * (n + 1) / ((low + j + 1) * (n + strength))
                    if n < len(steps):
                        weight *= steps[n]
                    else:
                        weight *= exp(log_density(n + 1, mu, sigma) - log_density(n, mu, sigma))
                x[k] = low
                u = rng.random() * total
                for j in range(width - 1):
                    x[k] += cumulative[j] < u
            if syncretic:
                split_afresh(x, lower[i], upper[i], sets[0, i], a, rng)
            for k in range(len(x)):
                completed[max(sweep, 0), i, k] = x[k]
    return completed


@inline
def _sum_of_set(x: Ints, first: Ints, cell: int) -> int:
    total = 0
    for k in range(first[cell], len(x)):
        total += x[k] * (first[k] == first[cell])
    return total


@kernel
def _slice(
    x: int,
    lower: int,
    upper: int,
    rest: int,
    a: float,
    strength: float,
    mu: float,
    sigma: float,
    rng: np.random.Generator,
) -> int:
    """A step of slice sampling (Neal 2003) in u, where x + 1 = ⌊eᵘ⌋, from the whole range."""
    here = math.log(x + 1 + rng.random())
    level = here + _log_weight(x, rest, a, strength, mu, sigma) - rng.standard_exponential()
    left = math.log(lower + 1)
    right = math.log(upper + 2)
    for _ in range(_MAX_TRIES):
        u = left + (right - left) * rng.random()
        proposal = min(max(int(exp(u)) - 1, lower), upper)
        if u + _log_weight(proposal, rest, a, strength, mu, sigma) >= level:
            return proposal
        if u < here:
            left = u
        else:
            right = u
    return x


@inline
def _log_weight(x: int, rest: int, a: float, strength: float, mu: float, sigma: float) -> float:
    n = rest + x
    cell = lgamma_digamma(x + a)[0] - lgamma_digamma(x + 1.0)[0]
    total = lgamma_digamma(n + 1.0)[0] - lgamma_digamma(n + strength)[0]
    return cell + total + log_density(n, mu, sigma)
