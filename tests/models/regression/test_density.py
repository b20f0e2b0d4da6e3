"""The sampled density against a slow and obvious one, and its parts against SciPy."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, special, stats

import wugless as wl
from wugless.inference.posterior import posterior_of
from wugless.models.core.evaluation import prior_draws
from wugless.models.loans.censored_poisson import log_under
from wugless.models.regression.logit_normal import log_logit_normal
from wugless.studies.calibrations import CALIBRATIONS


def rates():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "yes": rng.integers(6, size=60),
            "no": rng.integers(6, size=60),
            "x": rng.normal(3, 2, 60).round(4),
            "z": rng.normal(size=60).round(4),
            "subject": rng.integers(14, size=60),
            "item": rng.integers(16, size=60),
            "site": rng.integers(3, size=60),
        }
    )
    formula = "cbind(yes, no) ~ x + offset(z) + (x + z | subject) + (x | item) + (1 | site)"
    return wl.models.Rates(formula, overdispersion=True, lkj=1.5), frame


def loans():
    sheet = wl.data.loan_forms(["лок", "диг", "дринк", "спам", "чат"])
    counts = np.random.default_rng(2).lognormal(1.5, 1.5, len(sheet)).round()
    counts[3] = np.nan
    return wl.models.Loans(), sheet.assign(count=counts, floor=4)


def experiment():
    people = wl.simulate.Population.stated()
    trials = wl.simulate.experiment(people, wl.data.paper_design(12), subjects=3, seed=1)
    return wl.models.Experiment(), trials


def slopes(function, point, step=1e-6):
    moves = step * np.eye(len(point))
    return np.array([function(point + d) - function(point - d) for d in moves]) / (2 * step)


def obvious_likelihood(model, data, draw):
    eta = model.predictor(data, draw)[0]
    if isinstance(model, wl.models.Rates):
        successes, trials, _ = model.response(data)
        return stats.binom.logpmf(successes, trials, special.expit(eta))
    if isinstance(model, wl.models.Experiment):
        suffix, change = special.expit(eta).reshape(2, -1)
        chances = [1 - suffix, suffix * (1 - change), suffix * change]
        return np.log(np.choose(model.codes(data), chances))
    rate = np.zeros(len(data))
    rate[: len(eta) - len(data)] = special.expit(eta[len(data) :])
    known = data.possible & ~np.isnan(data.counts)
    mean = (np.exp(eta[: len(data), None]) * np.column_stack([1 - rate, rate]))[known]
    count, floor = data.counts[known], data.floors[known]
    under = stats.poisson.logcdf(floor - 1, mean)
    return np.where(count < floor, under, stats.poisson.logpmf(count, mean))


def obvious_prior(model, design, draw):
    total = 0
    for name in set(design.scalars["prior"]):
        prior = model.prior_of(name).keywords
        total += stats.norm(prior.get("mu", 0), prior["sigma"]).logpdf(draw[name]).sum()
    shapes = np.concatenate([group.shapes(model.lkj) for group in design.groups])
    if len(shapes):
        total += stats.beta(shapes, shapes, -1, 2).logpdf(draw["partial"]).sum()
    for [effects], [root] in zip(design.effects(draw), design.roots(draw), strict=True):
        total += stats.multivariate_normal(cov=root @ root.T).logpdf(effects).sum()
    return total


@pytest.mark.parametrize("case", [rates, loans, experiment])
def test_the_density_is_the_obvious_one_in_other_coordinates(case):
    model, source = case()
    data = model.prepared(source)
    built = model.build(data)
    posterior = posterior_of(built, model.coordinates(data, built))

    def draws(positions):
        return posterior.draws(positions[None]).isel(chain=0).rename(draw="sample")

    def flat(positions):
        values = draws(positions)
        return np.hstack(
            [values[v.name].values.reshape(len(positions), -1) for v in built.free_RVs]
        )

    differences = []
    for seed in range(3):
        theta = posterior.start + np.random.default_rng(seed).uniform(-1, 1, len(posterior.start))
        draw, moves = draws(theta[None]), 1e-6 * np.eye(len(theta))
        jacobian = np.linalg.slogdet((flat(theta + moves) - flat(theta - moves)) / 2e-6)[1]
        value, gradient = posterior.density(theta)
        likelihood = obvious_likelihood(model, data, draw)
        prior = obvious_prior(model, model.design(data), draw)
        differences.append(value - jacobian - prior - likelihood.sum())
        numerical = slopes(lambda point: posterior.density(point)[0], theta)
        np.testing.assert_allclose(gradient, numerical, rtol=1e-5, atol=1e-4)
        pointwise = wl.models.Model.log_likelihood(model, data, draw)
        np.testing.assert_allclose(pointwise[0], likelihood, rtol=1e-7, atol=1e-9)
    assert np.ptp(differences) < 1e-4


def test_the_partial_correlations_make_an_lkj_matrix():
    model, frame = rates()
    group, rng = model.design(model.prepared(frame)).groups[0], np.random.default_rng(0)
    shapes = group.shapes(model.lkj)
    root = group.root(np.ones((5000, 3)), 2 * rng.beta(shapes, shapes, (5000, 3)) - 1)
    marginal = stats.beta(model.lkj + 0.5, model.lkj + 0.5, -1, 2)  # LKJ's, in three dimensions
    for values in (root @ root.swapaxes(1, 2))[:, *np.tril_indices(3, -1)].T:
        assert stats.kstest(values, marginal.cdf).pvalue > 1e-4


@given(st.floats(-8, 6), st.integers(2, 500))
def test_a_censored_count_has_the_poisson_distribution_function(log_mean, floor):
    value, slope = log_under(log_mean, float(floor))
    terms = stats.poisson.logpmf(np.arange(floor), np.exp(log_mean))
    assert value == pytest.approx(special.logsumexp(terms), abs=1e-9)
    assert slope == pytest.approx(
        special.softmax(terms) @ np.arange(floor) - np.exp(log_mean), abs=1e-8
    )


@given(st.sampled_from([1, 7, 300, 50_000]), st.floats(0, 1), st.floats(-6, 6), st.floats(0.05, 3))
def test_a_rows_effect_is_integrated_out(trials, share, eta, sd):
    successes, z = round(share * trials), np.linspace(-60, 60, 200_001)
    odds = eta + sd * z
    terms = successes * odds - trials * np.logaddexp(0, odds) + stats.norm.logpdf(z)
    if abs(z[terms.argmax()]) < 50:
        expected = terms.max() + np.log(integrate.trapezoid(np.exp(terms - terms.max()), z))
        counts = np.array([[successes], [trials]], float)
        ours = log_logit_normal(*counts, np.array([[eta]]), np.array([[sd]]))
        assert ours[0, 0] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_the_mode_is_found_with_counts_from_none_to_a_hundred_billion(seed):
    sheet = wl.data.loan_forms(wl.data.load("english-loan-stems")["input"][::14], ["noun"])
    counts = np.exp(np.random.default_rng(seed).uniform(-3, 25, len(sheet))).round()
    model, data = wl.models.Loans(), wl.data.read_loans(sheet.assign(count=counts), floor=5)
    built = model.build(data)
    coordinates = model.coordinates(data, built)
    posterior = posterior_of(built, coordinates)
    _, gradient = posterior.density(posterior.start)
    assert np.abs(gradient[-len(coordinates.start) :]).max() < 1  # in posterior SDs


@pytest.mark.parametrize("seed", range(5))
def test_the_spreads_stay_in_bounds_where_the_likelihood_is_not_concave(seed):
    """Counts simulated from the prior have words that are common in one form and unlisted."""
    model, sheet = CALIBRATIONS["loans"]()
    data, rng = model.prepared(sheet), np.random.default_rng([1, seed])
    truth = prior_draws(model.build(data), 1, rng)
    data = model.with_observed(data, model.simulate(data, truth, rng)[0])
    built = model.build(data)
    model.coordinates(data, built)
    assert built["sd"].tag.start.max() < 20
