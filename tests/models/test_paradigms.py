import numpy as np
import pandas as pd
import pymc as pm
import pytest
from scipy import stats
from scipy.optimize import minimize

import wugless as wl
from wugless.data.counts.totals import fit_totals
from wugless.inference import nuts
from wugless.inference.posterior import posterior_of
from wugless.models.paradigms import dirichlet_multinomial as dm

H0 = [0.13, 0.07, 0.48, 0.08, 0.03, 0.21]


@pytest.fixture(scope="module")
def small():
    rng = np.random.default_rng(5)
    count = wl.simulate.corpus(rng.integers(5, 80, 24), h0=H0, concentration=8, seed=5).count
    stems = {"stem_final": ["dʲ", "mʲ", "tʲ"] * 8}
    return wl.data.Counts.exact(count[:, :3], cells=["1sg", "2sg", "3sg"], attributes=stems)


@pytest.fixture(scope="module")
def fit(small):
    return wl.fit(wl.models.Paradigms(), small, seed=1, draws=1500)


def test_conjugate_draws_agree_with_nuts_on_the_uncollapsed_model(small, fit):
    _, classes = np.unique(small.attribute("stem_final"), return_inverse=True)
    with pm.Model() as model:
        spread = pm.HalfNormal("class_sd", 0.5) * pm.ZeroSumNormal("z", shape=(3, 3))
        h0 = pm.math.softmax(pm.ZeroSumNormal("logit", 2, shape=3) + spread, axis=-1)
        h = pm.Dirichlet("h", pm.LogNormal("concentration", 2.5, 1.5) * h0[classes])
        pm.Multinomial("counts", small.total, h, observed=small.count)
    trace = nuts.sample(posterior_of(model), nuts.Settings(2000, 300, 4, 0.8), seed=2, jobs=1)
    draws, table = trace["posterior"]["h"].values.reshape(-1, small.count.size), fit.table()
    sd = draws.std(axis=0)
    assert np.abs((table["mean"] - draws.mean(axis=0)) / sd).max() < 0.15
    for end, q in {"lower": 0.025, "upper": 0.975}.items():
        assert np.abs((table[end] - np.quantile(draws, q, axis=0)) / sd).mean() < 0.15


@pytest.mark.parametrize("floor", [3, 10])
def test_the_floor_does_not_bias_the_concentration(floor):
    """By maximum likelihood, over several corpora."""

    def estimate(counts):
        index = dm.factors(counts, np.zeros(len(counts), int), fit_totals(counts))

        def loss(log_alpha):
            value, slope = dm.log_probability(np.exp(log_alpha), np.ones(len(counts)), *index)
            return -value.mean(), -slope * np.exp(log_alpha) / len(counts)

        return np.exp(minimize(loss, np.zeros(6), jac=True).x).sum()

    for seed in range(5):
        totals = np.random.default_rng(seed).lognormal(2.5, 2.2, 6000).astype(int)
        counts = wl.simulate.corpus(totals, h0=H0, concentration=12, floor=floor, seed=seed)
        assert estimate(counts) == pytest.approx(12, rel=0.1)
        assert estimate(wl.data.Counts.exact(counts.count, cells=counts.cells)) < 0.8 * 12


def test_a_fit_recovers_the_concentration_of_floored_counts_with_real_totals(rnc):
    counts = wl.simulate.corpus(rnc.total, h0=H0, concentration=12, floor=3, seed=1)
    fit = wl.fit(wl.models.Paradigms(), counts, seed=1)
    assert fit.diagnosis.ok
    assert fit.draws()["concentration"].mean() == pytest.approx(12, rel=0.1)
    assert fit.table()["simulated"].all()
    for check in fit.check():
        width = check.table["upper"] - check.table["lower"]
        assert (abs(check.table["observed"] - check.table["mean"]) <= width).all()


def test_the_papers_learner_has_its_closed_forms(cli, small):
    wl.data.write_counts(small, "small.csv")
    options = ("--centre", "mode", "--beta", 2, "--seed", 1, "--out", "o")
    assert cli("paradigms", "small.csv", *options).status == 0
    t = pd.read_csv("o/paradigms.csv")
    shape, size = 2 * t["h0"] + t["count"] + 1, 2 + t["total"] + 3
    assert t["map"].tolist() == pytest.approx(((shape - 1) / (size - 3)).tolist())
    assert t["mean"].tolist() == pytest.approx((shape / size).tolist())
    assert stats.beta.cdf(t["upper"], shape, size - shape) == pytest.approx(0.975, abs=0.025)
    assert pd.read_csv("o/distances.csv")["beta"].unique().tolist() == [0.05, 0.25, 1.25, 6.25]
    pd.testing.assert_frame_equal(wl.load("o/fit.nc").table(), t)


def test_the_mean_centring_describes_a_corpus_better(small, fit):
    learner = wl.fit(wl.models.Paradigms(centre="mode"), small, seed=1)
    table = wl.compare({"mode": learner, "mean": fit})
    alpha = 1.25 * learner.model.plug_in(small) + 1
    exact = stats.dirichlet_multinomial.logpmf(small.count, alpha, small.total).sum()
    assert table.loc["mode", "elpd"] == pytest.approx(exact)
    assert table.index.tolist() == ["mean", "mode"]


def test_diagnostics_keep_each_row_with_its_label(fit):
    table = fit.diagnosis.table.set_index("parameter")
    h0 = fit.idata["posterior"]["h0"].sel(stem_class="mʲ", cell="3sg")
    assert table.loc["h0[mʲ, 3sg]", "mean"] == pytest.approx(h0.mean().item())


def test_prediction_goes_by_label(fit):
    def one(stem):
        stems = {"stem_final": [stem]}
        new = wl.data.Counts.exact([[0, 0, 0]], cells=["3sg", "2sg", "1sg"], attributes=stems)
        return fit.predict(new).set_index("cell")["mean"]

    fitted = fit.draws(1000)["h0"].sel(stem_class="tʲ").mean("sample").to_series()
    assert one("tʲ").tolist() == pytest.approx(fitted.tolist())
    assert one("new").sum() == pytest.approx(1)
    assert one("new").tolist() != pytest.approx(fitted.tolist())


def test_prediction_takes_a_file(small, fit, tmp_path):
    wl.data.write_counts(small, tmp_path / "counts.csv")
    pd.testing.assert_frame_equal(fit.predict(tmp_path / "counts.csv"), fit.predict(small))


def test_replicates_keep_each_lexemes_total(small, fit):
    replicates = fit.model.simulate(small, fit.draws(5), np.random.default_rng(1))
    assert (replicates.sum(axis=2) == small.total[small.total > 0]).all()
    assert fit.latent(7)["h"].shape == (7, 24, 3)
