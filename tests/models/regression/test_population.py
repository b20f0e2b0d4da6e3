"""Rates, contrasts and standard errors are about the population. All data here are simulated."""

import json
from dataclasses import replace
from itertools import product

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats
from scipy.special import expit, logit, softmax

import wugless as wl
from wugless.inference.standard_errors import (
    independent_variance,
    margin,
    outermost,
    shared_variance,
)
from wugless.models.core.evaluation import prior_draws
from wugless.models.loans import design as loan_design
from wugless.models.loans.population import StemRates, mean_shares
from wugless.models.rates import contrasts as rate_contrasts
from wugless.models.regression.population import OVER_NEW, mean_rate

QUICK = {"seed": 1, "chains": 2, "draws": 500, "jobs": 1}
SEEDED = settings(derandomize=True, deadline=None, max_examples=40)

pytestmark = pytest.mark.filterwarnings("ignore::wugless.inference.sampling.DiagnosticsWarning")


def by_quadrature(log_odds, sd):
    def integrand(z):
        return expit(log_odds + sd * z) * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)

    return integrate.quad(integrand, -12, 12, points=np.linspace(-8, 8, 33), limit=500)[0]


def from_the_prior(model, data, seed=1):
    return prior_draws(model.build(data), 1, np.random.default_rng(seed))


def captions(fit):
    sections = fit.model.findings(fit).sections
    blocks = [block for section in sections for block in section.blocks]
    return " ".join(getattr(block, "caption", block) for block in blocks)


def without(fit, *columns):
    """The fit as it opens from a file whose tables lack these columns."""
    tables = {k: v.drop(columns=list(columns), errors="ignore") for k, v in fit.tables().items()}
    return replace(fit, _tables=tables)


@SEEDED
@given(st.floats(-15, 15), st.floats(0, 25))
def test_a_mean_rate_is_the_integral(log_odds, sd):
    ours = mean_rate(np.array([[log_odds]]), np.array([[sd**2]])).item()
    assert ours == pytest.approx(by_quadrature(log_odds, sd), abs=1e-6)


def test_a_rare_rate_keeps_its_digits():
    assert mean_rate(np.array([[-30.0]]), np.array([[4.0]])).item() / np.exp(-28) == pytest.approx(
        1
    )


@pytest.fixture(scope="module")
def slopes():
    """Twelve subjects with very different slopes, whose mean is 0.5 and well within chance."""
    rng = np.random.default_rng(1)
    slope = 0.5 + 2 * stats.zscore(rng.normal(size=12))
    log_odds = rng.normal(size=(12, 1)) + np.outer(slope, [0, 1])
    table = pd.DataFrame(product(range(12), "ab"), columns=["subject", "x"])
    table["k"] = np.round(200 * expit(log_odds.ravel()))
    return wl.fit(wl.models.Rates("cbind(k, 200 - k) ~ x + (1 + x | subject)"), table, **QUICK)


def test_a_contrast_is_as_uncertain_as_its_effect(slopes):
    effect = slopes.table().set_index("term").loc["xb"]
    contrast = slopes.table("contrasts").iloc[0]
    assert contrast["lower"] < 0 < contrast["upper"]
    assert contrast["total_lower"] < 0 < contrast["total_upper"]
    assert contrast["log_odds_lower"] == pytest.approx(effect["lower"])
    assert contrast["p_positive"] == effect["p_positive"]
    assert contrast["total_difference"] == pytest.approx(np.diff(slopes.table("rates")["rate"])[1])


def test_kept_subjects_have_their_own_contrast(slopes):
    kept = replace(slopes, model=replace(slopes.model, keep="subject"), _tables={})
    contrast = kept.table("contrasts").iloc[0]
    raw = np.diff(slopes.data.frame.groupby("x")["k"].mean() / 200).item()
    assert contrast["difference"] == pytest.approx(raw, abs=0.01)
    assert contrast["upper"] - contrast["lower"] < 0.08
    assert "fitted levels of subject only" in captions(kept)
    with pytest.raises(wl.InputError, match="Did you mean 'subject'"):
        replace(slopes.model, keep=("subjct",)).resolved(slopes.data)


def test_a_caption_says_what_the_saved_table_is_about(slopes):
    assert "averaged over new levels of subject" in captions(slopes)
    old = captions(without(slopes, OVER_NEW, "total_difference", "total_lower", "total_upper"))
    assert "fitted levels of subject only" in old
    assert "new levels" not in old and "total_difference" not in old


def test_no_effect_is_no_difference_whatever_the_spreads(slopes):
    draws = slopes.draws(50).copy(deep=True)
    draws["beta"][:] = [2.0, 0.0]
    values = slopes.model.derived(slopes.data, draws)
    assert abs(values["difference[x b vs a]"]).max() < 1e-12
    assert values["total_difference[x b vs a]"].mean() < -0.02


@pytest.fixture(scope="module")
def crossed():
    """A model with every kind of term, 3,000 rows that all differ, and a draw of its parameters."""
    rng = np.random.default_rng(2)
    table = pd.DataFrame(product(range(60), range(50)), columns=["subject", "item"])
    table = table.assign(x=rng.normal(size=3000), w=rng.normal(size=3000), k=1, rest=2)
    table["f"] = rng.choice(["a", "b"], 3000)
    formula = "cbind(k, rest) ~ f * x + offset(w) + (1 + f | subject) + (0 + x | item)"
    model = wl.models.Rates(formula, overdispersion=True, priors={"sd": "HalfNormal(1)"})
    data = model.prepared(table)
    return model, data, from_the_prior(model, data)


def test_rates_are_those_of_simulated_new_subjects_and_items(crossed):
    model, data, draw = crossed
    values = model.derived(data, draw)
    many = xr.concat([draw] * 400, "sample")
    rng = np.random.default_rng(3)
    for level in "ab":
        strangers = data.frame.drop(columns=["subject", "item"]).assign(f=level)
        simulated = model.predict(data, strangers, many, rng)["predicted_rate"].mean()
        assert values[f"rate[f {level}]"].item() == pytest.approx(simulated, abs=0.004)


def test_the_rows_that_stand_for_a_table_have_its_means(crossed, monkeypatch):
    model, data, draw = crossed
    few = pd.DataFrame(model.derived(data, draw))
    monkeypatch.setattr(rate_contrasts, "_ROWS", len(data))
    pd.testing.assert_frame_equal(few, pd.DataFrame(model.derived(data, draw)), atol=0.002)


def test_suffix_shares_are_their_integrals():
    sd = np.array([0, 0.5, 3.0])
    two = mean_shares(np.tile([1.0, -0.5], (3, 1, 1)), sd)[:, 0, 0]
    assert two == pytest.approx([by_quadrature(1.5, 2**0.5 * each) for each in sd], abs=0.002)
    sizes = np.array([2, 0, -1, -3.0])
    noise = np.random.default_rng(1).normal(0, 2, (400_000, 4))
    simulated = softmax(sizes + noise, axis=1).mean(axis=0)
    assert mean_shares(sizes[None, None], np.array([2.0]))[0, 0] == pytest.approx(
        simulated, abs=0.004
    )


def test_loan_rates_are_those_of_simulated_new_stems():
    stems = wl.data.load("english-loan-stems")["input"][::14]
    model = wl.models.Loans(priors={"sd": "HalfNormal(1.5)"})
    data = model.prepared(wl.data.loan_forms(stems).assign(count=9))
    draw = from_the_prior(model, data)
    design = model.design(data)
    many = xr.concat([draw] * 500, "sample").isel(sample=np.tile(range(500), 10))
    own = design.predictor(many["beta"].values, design.effects(many, np.random.default_rng(1)))
    use, palatalization = loan_design.choice_and_palatalization(data, own)
    rates = StemRates.of(data, design, draw).rates
    np.testing.assert_allclose(rates["use"][0], use.mean(axis=0), atol=0.03)
    np.testing.assert_allclose(rates["failure"][0], 1 - palatalization.mean(axis=0), atol=0.03)


def test_a_chance_pattern_in_these_stems_is_not_the_populations():
    """Only the penultimate matters. By a margin within chance, more stems in g have a consonant
    there, and the predictions follow the rates. Every count is large.
    """
    cluster = np.r_[np.arange(20) < 8, np.arange(20) < 12]
    failure = expit(4 * cluster - 2 + np.tile(np.linspace(-0.3, 0.3, 4), 10))
    stems = pd.DataFrame({"stem": [f"s{n}" for n in range(40)], "suffix": "i"}).assign(
        final=np.repeat(["k", "g"], 20),
        penultimate=np.where(cluster, "consonant", "vowel"),
        prediction=np.linspace(0.9, 0.1, 40),
    )
    plain = stems.assign(palatalized="no", count=np.round(1e4 * failure))
    changed = stems.assign(palatalized="yes", count=1e4 - plain["count"])
    fit = wl.fit(wl.models.Loans(), pd.concat([plain, changed]), **QUICK)
    tests = fit.table("tests").set_index("comparison")
    finals = tests.filter(like="failure before -i:", axis=0).iloc[0]
    error = (stats.sem(failure[:20]) ** 2 + stats.sem(failure[20:]) ** 2) ** 0.5
    assert finals["upper"] - finals["lower"] == pytest.approx(3.92 * error, rel=0.25)
    ranks = tests.loc["prediction against palatalization before -i"]
    assert ranks["upper"] - ranks["lower"] == pytest.approx(3.92 / 39**0.5, rel=0.3)
    assert "population of stems" in captions(fit)
    assert "these words only" in captions(without(fit, OVER_NEW))


def test_an_experiments_rates_are_those_of_simulated_new_subjects_and_items():
    trials = wl.simulate.experiment(
        wl.simulate.Population.stated(), wl.data.paper_design(12), subjects=2, seed=1
    )
    model = wl.models.Experiment()
    draw = from_the_prior(model, trials)
    many = xr.concat([draw] * 200, "sample").isel(sample=np.tile(range(200), 50))
    frame = trials.frame
    strangers = frame.assign(subject="new " + frame["subject"], item="new " + frame["item"])
    rows = model.predict(trials, replace(trials, frame=strangers), many, np.random.default_rng(1))
    values = model.derived(trials, draw)
    for language in ("I", "II"):
        means = rows[frame["language"] == language].groupby(frame["velar"]).mean(numeric_only=True)
        simulated = {
            "nonvelar_suffix": means.loc[False, "suffix_mean"],
            "velar_suffix": means.loc[True, "suffix_mean"],
            "palatalization": means.loc[True, "palatalization_mean"],
            "nonvelar_palatalization": means.loc[False, "palatalization_mean"],
        }
        for name, rate in simulated.items():
            assert values[f"rate[{name}, {language}]"].item() == pytest.approx(rate, abs=0.015)


def test_a_language_effect_in_these_items_is_not_the_populations():
    """The subjects are alike, and each item has its own large effect of the language."""
    people = wl.simulate.Population.stated(
        nonvelar_suffix=(0.5, 0.5), suffix_sd=0, palatalization_sd=0, item_sd=0
    )
    people = replace(people, item_language_sd=np.ones(2))
    trials = wl.simulate.experiment(people, wl.data.paper_design(24), subjects=40, seed=1)
    fit = wl.fit(wl.models.Experiment(), trials, **QUICK)
    effect = fit.table().set_index("term").loc["language effect on nonvelar_suffix (II vs I)"]
    others = trials.frame.query("~velar").assign(used=lambda frame: frame["suffix"] == "i")
    by_item = logit(others.pivot_table("used", "item", "language").clip(0.02, 0.98))
    assert effect["sd"] == pytest.approx(stats.sem(by_item["II"] - by_item["I"]), rel=0.35)
    assert fit.latent(100)["item_language_sd"][:, 0].mean() == pytest.approx(1, abs=0.5)


def test_an_experiment_saved_without_item_slopes_opens_as_it_was_fitted(tmp_path):
    trials = wl.simulate.experiment(
        wl.simulate.Population.stated(), wl.data.paper_design(12), subjects=3, seed=1
    )
    fit = wl.fit(wl.models.Experiment(item_slopes=False), trials, **QUICK | {"draws": 50})
    without(fit, OVER_NEW).save(tmp_path / "fit.nc")
    with h5py.File(tmp_path / "fit.nc", "r+") as file:
        record = json.loads(file.attrs["wugless"])
        del record["spec"]["item_slopes"]
        file.attrs["wugless_format"] = 1
        file.attrs["wugless"] = json.dumps(record)
    old = wl.load(tmp_path / "fit.nc")
    pd.testing.assert_frame_equal(old.predict(trials), fit.predict(trials))
    assert "on an average item" in captions(old)
    assert "the same for every item" in captions(old)


def variance(values, *groupings):
    return independent_variance(values) + shared_variance(values, outermost(groupings))


@SEEDED
@given(st.lists(st.floats(-9, 9), min_size=3, max_size=12), st.integers(2, 5))
def test_copies_of_a_response_tell_nothing_new(own, copies):
    subject = np.repeat(range(len(own)), copies)
    values = np.array(own)[subject]
    expected = (len(values) * stats.sem(own)) ** 2
    rows = np.arange(len(values))
    assert variance(values, subject) == pytest.approx(expected, abs=1e-6)
    assert variance(values, rows, subject, -subject, 0 * rows) == pytest.approx(expected, abs=1e-6)


def test_crossed_subjects_and_items_both_count():
    rng = np.random.default_rng(1)
    subject, item = np.divmod(np.arange(600), 20)
    estimates = []
    for _ in range(300):
        values = rng.normal(size=30)[subject] + rng.normal(size=20)[item] + rng.normal(size=600)
        estimates.append(variance(values, subject, item))
    assert np.mean(estimates) == pytest.approx(30 * 20**2 + 20 * 30**2 + 600, rel=0.08)


def test_compare_counts_subjects_and_not_trials():
    """Five subjects go by one predictor and four by another, which is no lead for the first."""
    table = pd.DataFrame(product(range(9), [0, 1], [0, 1], range(40)), columns=[*"sabr"])
    cue = table["a"].where(table["s"] < 5, table["b"])
    table["y"] = np.where(table["r"] < 38, cue, 1 - cue)
    fits = {x: wl.fit(wl.models.Rates(f"y ~ {x} + (1 | s)"), table, **QUICK) for x in "ab"}
    behind = wl.compare(fits).loc["b"]
    scores = [fit.log_likelihood().mean(["chain", "draw"]).values for fit in fits.values()]
    by_subject = np.bincount(table["s"], scores[0] - scores[1])
    assert behind["dse"] == pytest.approx(9 * stats.sem(by_subject), rel=0.05)
    assert -behind["elpd_diff"] < behind["dse"]


def test_each_simulated_experiment_has_its_own_stems():
    taught = set()

    class Watched(wl.learners.Schemas):
        def learn(self, pairs, *, seed=0):
            taught.add(tuple(pairs.inputs))
            return super().learn(pairs, seed=seed)

    learners = {"one": Watched(), "other": wl.learners.MGL()}
    small = {"subjects": [2], "items": [6], "runs": 3, "jobs": 1}
    for study in (
        lambda: wl.studies.learner_recovery(learners, items=6, runs=3, seed=1),
        lambda: wl.studies.separating_designs(learners, {"paper": {}}, seed=2, **small),
        lambda: wl.studies.power(learners["one"], seed=3, **small),
    ):
        taught.clear()
        study()
        assert len({frozenset(stems) for stems in taught}) >= 3


@pytest.mark.parametrize("subjects", [4, 20])
def test_the_margin_of_a_lead_is_that_of_a_t_test_over_subjects(subjects):
    rng = np.random.default_rng(subjects)
    subject = np.repeat(np.arange(subjects), 200)
    values = rng.normal(size=subjects)[subject] + rng.normal(size=len(subject))
    totals = np.bincount(subject, values)
    interval = stats.ttest_1samp(totals, 0).confidence_interval()
    expected = subjects * (interval.high - interval.low) / 2
    assert margin(totals, values, []) == pytest.approx(expected)
    assert margin(values, values, [subject]) == pytest.approx(expected, rel=1e-3)
