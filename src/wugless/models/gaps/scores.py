"""Weighing a gap against normal use. Parameters are sample × lexeme arrays."""

import math

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp

from wugless.data.counts.counts import Counts
from wugless.models.core.draws import INTERVAL
from wugless.models.gaps.poisson_lognormal import draw_counts, log_probability, terms
from wugless.numerics import Floats, Ints


def evidence(
    eta: Floats, sigma: Floats, depth: float, lower: Ints, upper: Ints
) -> tuple[Floats, Floats]:
    """ln P(range | normal use), and ln P(range | gap) less that."""
    ranges = terms(lower, upper)
    normal, gap = (
        np.array(
            [log_probability(e + shift, s, *ranges)[0] for e, s in zip(eta, sigma, strict=True)]
        )
        for shift in (0, math.log(depth))
    )
    return normal, gap - normal


def log_mixture(rate: Floats, log_ratio: Floats) -> Floats:
    """ln(1 − rate + rate·ratio)."""
    with np.errstate(divide="ignore"):
        return np.logaddexp(np.log1p(-rate), np.log(rate) + log_ratio)


def quoted(
    counts: Counts, cell: int, eta: Floats, sigma: Floats, rate: Floats, depth: float
) -> dict[str, Floats]:
    """What users quote, for each draw: p_gap and the expected count, and the number of gaps.

    The lexemes are those at five places in the order of the cell's share of the lexeme's tokens,
    with half a token added. The first is the likeliest gap by that share alone.
    """
    _, ratio = evidence(eta, sigma, depth, counts.lower[:, cell], counts.upper[:, cell])
    p_gap = rate * np.exp(ratio - log_mixture(rate, ratio))
    by_share = np.argsort((counts.count[:, cell] + 0.5) / (counts.total + 1), kind="stable")
    quantities = {"number of gaps": p_gap.sum(axis=1)}
    for percentile in (0, 2, 10, 50, 90):
        lexeme = by_share[len(counts) * percentile // 100]
        expected = np.exp(eta[:, lexeme] + sigma[:, lexeme] ** 2 / 2)
        quantities[f"p_gap[percentile {percentile}]"] = p_gap[:, lexeme]
        quantities[f"expected[percentile {percentile}]"] = expected
    return quantities


def score(
    counts: Counts,
    cell: int,
    eta: Floats,
    sigma: Floats,
    rate: Floats,
    depth: float,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """The probability of a gap, its Bayes factor, and the count expected under normal use.

    The Bayes factor is the posterior odds of a gap over the odds given by the group's rate.

    A count shared with a homograph or another cell gives the weakest evidence that any count in
    its range would: for a gap only if all the shared tokens are still too few, against one only if
    the cell's own tokens are enough. So shared tokens add no evidence either way.
    """
    lower = counts.lower[:, cell]
    upper = counts.upper[:, cell]
    shared = counts.ambiguous[:, cell] & (upper >= counts.floor)
    _, ratio = evidence(eta, sigma, depth, lower, np.where(shared, lower, upper))
    spread = np.ascontiguousarray(sigma[:, shared])
    _, least = evidence(eta[:, shared], spread, depth, upper[shared], upper[shared])
    ratio[:, shared] = np.minimum(np.maximum(least, 0), ratio[:, shared])
    # Both odds are taken without the rate's own scale, which may be 0.
    mixture = log_mixture(rate, ratio)
    mean_rate = rate.mean(axis=0)
    weight = np.divide(rate, mean_rate, out=np.ones_like(rate), where=mean_rate > 0)
    for_gap = logsumexp(ratio - mixture, axis=0, b=weight)
    against = logsumexp(-mixture, axis=0, b=(1 - rate) / (1 - mean_rate))
    low, high = np.quantile(draw_counts(eta, sigma, rng), INTERVAL, axis=0, method="inverted_cdf")
    with np.errstate(divide="ignore"):
        p_gap = expit(for_gap - against + np.log(mean_rate / (1 - mean_rate)))
    return pd.DataFrame(
        {
            "expected": np.median(np.exp(eta + sigma**2 / 2), axis=0),
            "p_gap": p_gap,
            "bayes_factor": np.exp(np.minimum(for_gap - against, 700)),
            "expected_lower": low,
            "expected_upper": high,
        }
    )
