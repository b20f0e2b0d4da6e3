"""The fast likelihoods against SciPy, by brute force."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from scipy.optimize import approx_fprime

import wugless as wl
from wugless import fastmath
from wugless.data.counts.totals import Totals
from wugless.learners.paradigms.completion import complete
from wugless.models.gaps import poisson_lognormal
from wugless.models.paradigms import dirichlet_multinomial as dm

TOTALS = Totals(2.0, 1.5)


@given(st.floats(-250, 250), st.floats(1e-6, 1e12))
def test_special_functions(x, positive):
    assert fastmath.exp(x) == pytest.approx(np.exp(x), rel=1e-13)
    assert fastmath.short_exp(x) == pytest.approx(np.exp(x), rel=1e-9)
    expected = special.gammaln(positive), special.digamma(positive)
    assert fastmath.lgamma_digamma(positive) == pytest.approx(expected, rel=1e-11, abs=1e-11)


@pytest.mark.parametrize(("sigma", "error"), [(0.1, 1e-3), (1, 1e-3), (1.5, 1e-3), (2.5, 0.02)])
def test_poisson_lognormal(sigma, error):
    u = np.linspace(-12, 12, 12001)
    ranges = [(0, 0), (1, 1), (0, 1), (0, 2), (0, 9), (0, 39), (7, 7), (300, 300)]
    for (low, high), eta in product(ranges, [-3.0, 0.0, 2.0, 5.5]):
        poisson = stats.poisson.pmf(np.arange(low, high + 1)[:, None], np.exp(eta + sigma * u))
        exact = (poisson * stats.norm.pdf(u)).sum() * (u[1] - u[0])
        if exact < 1e-12:
            continue
        terms = poisson_lognormal.terms(np.array([low]), np.array([high]))

        def ours(point, terms=terms):
            return np.ravel(poisson_lognormal.log_probability(point[:1], point[1:], *terms))

        point = np.array([eta, sigma])
        assert ours(point)[0] == pytest.approx(np.log(exact), abs=error)
        slopes = [(ours(point + h)[0] - ours(point - h)[0]) / 2e-4 for h in 1e-4 * np.eye(2)]
        assert ours(point)[1:] == pytest.approx(slopes, abs=1e-4, rel=1e-4)


@pytest.mark.parametrize("floor", [4, 10, 40])
def test_the_spline_under_a_floor_is_the_sum_far_into_both_tails(floor):
    rng, n = np.random.default_rng(floor), 3000
    sigma = np.exp(rng.uniform(np.log(0.01), np.log(2.5), n))
    eta = np.log(floor) + rng.uniform(-14, 14, n) * np.sqrt(sigma**2 + 1 / floor)
    lower, upper = np.zeros(n, int), np.full(n, floor - 1)
    lower[::7], upper[::7] = 5, 60
    terms = poisson_lognormal.terms(lower, upper)
    ours = poisson_lognormal.log_probability(eta, sigma, *terms)
    summed = poisson_lognormal.log_probability(eta, sigma, *terms._replace(floor=np.zeros(n)))
    assert 0 < abs(ours[0] - summed[0]).max() < 1e-3
    for slope, (a, b) in zip(ours[1:], 1e-6 * np.eye(2), strict=True):
        up = poisson_lognormal.log_probability(eta + a, sigma + b, *terms)[0]
        down = poisson_lognormal.log_probability(eta - a, sigma - b, *terms)[0]
        assert slope == pytest.approx((up - down) / 2e-6, rel=1e-3, abs=1e-2)


def test_poisson_lognormal_of_a_huge_count_is_the_lognormal_density():
    y = np.array([5_000_000_000])
    terms = poisson_lognormal.terms(y, y)
    ours = poisson_lognormal.log_probability(np.array([21.0]), np.array([0.8]), *terms)[0]
    assert ours == pytest.approx(stats.lognorm.logpdf(y, 0.8, scale=np.exp(21)), abs=1e-3)


def joint(lower, upper, alpha):
    """Every table within the bounds, with its probability."""
    x = np.array(list(product(*map(range, lower, np.add(upper, 1), strict=True))))
    n = x.sum(axis=1)
    given_total = np.where(n > 0, stats.dirichlet_multinomial.pmf(x, alpha, n), 1)
    return x, given_total * np.exp(TOTALS.log_probability(n))


@given(st.integers(0, 9999), st.sampled_from([1, 3, 4]))
def test_dirichlet_multinomial_with_ranges_homographs_and_unseen_lexemes(seed, floor):
    rng = np.random.default_rng(seed)
    count = rng.integers(0, 7, (12, 3))
    counts = wl.data.Counts.exact(count, cells=list("abc"))
    wider = rng.integers(0, 4, count.shape) * (rng.random(count.shape) < 0.2)
    counts = replace(counts, upper=count + wider, shared=rng.random(count.shape) < 0.15).floored(
        floor
    )
    counts = counts.take(dm.informative(counts))
    classes, alpha = rng.integers(0, 2, len(counts)), rng.gamma(2, 1, (2, 3)) + 0.05
    index, weight = dm.factors(counts, classes, TOTALS), rng.random(len(counts))
    value, gradient = dm.log_probability(alpha.ravel(), weight, *index)
    for i, kept in enumerate(~counts.shared):
        a = alpha[classes[i], kept]
        seen = 1 - joint([0] * len(a), [floor - 1] * len(a), a)[1].sum() if floor > 1 else 1
        exact = joint(counts.lower[i, kept], counts.upper[i, kept], a)[1].sum() / seen
        assert value[i] == pytest.approx(np.log(exact), abs=1e-9)
    slopes = approx_fprime(
        alpha.ravel(), lambda a: dm.log_probability(a, weight, *index)[0] @ weight
    )
    assert gradient == pytest.approx(slopes, abs=1e-4, rel=1e-4)


def test_totals_are_a_distribution():
    assert np.exp(TOTALS.log_probability(np.arange(3_000_000))).sum() == pytest.approx(1, abs=1e-6)


def test_ranged_counts_are_drawn_from_their_exact_posterior():
    lower, upper, alpha = np.array([[0, 4, 30]]), np.array([[2, 400, 30]]), np.array([0.6, 2, 3.0])
    counts = replace(wl.data.Counts.exact(lower, cells=list("abc")), upper=upper)
    alphas = np.tile(alpha, (40_000, 1, 1))
    sets, rng = counts.syncretism.stacked, np.random.default_rng(1)
    drawn = complete(counts.ranges, sets, alphas, np.zeros(1, int), TOTALS, rng)[:, 0]
    x, p = joint(lower[0], upper[0], alpha)
    assert ((drawn >= lower) & (drawn <= upper)).all()
    for k in (0, 1):
        exact = np.bincount(x[:, k], p / p.sum()).cumsum()
        seen = np.bincount(drawn[:, k], minlength=len(exact)).cumsum() / len(drawn)
        assert np.abs(seen - exact).max() < 0.02
