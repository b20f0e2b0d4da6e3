"""The compiled density against PyMC's own, and its parts against SciPy."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, special, stats

import wugless as wl
from wugless.models.regression.log_prior import encoded, log_prior
from wugless.models.regression.logit_normal import log_logit_normal
from wugless.models.regression.outcomes import poisson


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


@pytest.mark.parametrize("case", [rates, loans, experiment])
def test_the_density_is_pymcs_in_other_coordinates(case):
    from pymc.model.transform.conditioning import remove_value_transforms

    model, source = case()
    data = model.prepared(source)
    density, built = model.density(data), remove_value_transforms(model.build(data))
    terms = built.compile_fn(built.logp(sum=False), inputs=built.value_vars, mode="FAST_COMPILE")
    differences = []
    for seed in range(3):
        theta = density.start(seed)
        draw = density.posterior(density.expand(theta)[None, None]).isel(chain=0)
        values = terms({v.name: draw[v.name].values[0] for v in built.free_RVs})
        jacobian = np.linalg.slogdet(slopes(density.expand, theta))[1]
        value, gradient = density(theta)
        differences.append(value - jacobian - sum(part.sum() for part in values))
        numerical = slopes(lambda point: density(point)[0], theta)
        np.testing.assert_allclose(gradient, numerical, rtol=1e-5, atol=1e-4)
        pointwise = model.log_likelihood(data, draw.rename(draw="sample"))
        if case is not rates:  # whose rows' own effects are integrated out
            np.testing.assert_allclose(pointwise[0], values[-1], rtol=1e-7, atol=1e-9)
    assert np.ptp(differences) < 1e-4


def test_the_partial_correlations_make_an_lkj_matrix():
    model, frame = rates()
    group, rng = model.design(model.prepared(frame)).groups[0], np.random.default_rng(0)
    shapes = group.shapes(model.lkj)
    root = group.root(np.ones((5000, 3)), 2 * rng.beta(shapes, shapes, (5000, 3)) - 1)
    root = np.linalg.solve(group.columns.back, root)
    marginal = stats.beta(model.lkj + 0.5, model.lkj + 0.5, -1, 2)  # LKJ's, in three dimensions
    for values in (root @ root.swapaxes(1, 2))[:, *np.tril_indices(3, -1)].T:
        assert stats.kstest(values, marginal.cdf).pvalue > 1e-4


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("Normal(1, 2)", stats.norm(1, 2)),
        ("StudentT(4, 1, 2)", stats.t(4, 1, 2)),
        ("Logistic(1, 2)", stats.logistic(1, 2)),
        ("Laplace(1, 2)", stats.laplace(1, 2)),
        ("HalfNormal(2)", stats.halfnorm(0, 2)),
        ("HalfStudentT(4, 2)", stats.t(4, 0, 2)),
        ("HalfCauchy(2)", stats.halfcauchy(0, 2)),
        ("Exponential(2)", stats.expon(0, 0.5)),
        ("LogNormal(1, 2)", stats.lognorm(2, 0, np.e)),
        ("Gamma(3, 2)", stats.gamma(3, 0, 0.5)),
    ],
)
def test_priors(text, reference):
    points, prior = np.array([0.2, 1.7, 6.0]), np.array(encoded(wl.models.Prior.parse(text)), float)
    values, gradients = np.transpose([log_prior(x, prior) for x in points])
    assert np.ptp(values - reference.logpdf(points)) < 1e-10
    np.testing.assert_allclose(gradients, slopes(reference.logpdf, points).diagonal(), atol=1e-6)


@given(st.floats(-8, 6), st.integers(2, 500))
def test_a_censored_count_has_the_poisson_distribution_function(log_mean, floor):
    value, slope, _ = poisson(log_mean, 0.0, float(floor))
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
    density = wl.models.Loans().density(wl.data.read_loans(sheet.assign(count=counts), floor=5))
    assert np.abs(density(density.mode)[1]).max() < 1
