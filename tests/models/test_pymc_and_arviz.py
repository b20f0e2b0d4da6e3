"""Every model is an ordinary PyMC model, and every fit ordinary ArviZ data."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import arviz as az
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pymc as pm
import pytest
from scipy.special import expit

import wugless as wl
from wugless.models.core.evaluation import observed_values

pytestmark = pytest.mark.filterwarnings("ignore:Numba will use object mode")

# For each model, a parameter to intervene on.
PARAMETERS = {
    "gaps": "use",
    "paradigms": "concentration",
    "rates": "intercept",
    "loans": "size",
    "experiment": "intercept",
    "maxent": "weight",
    "responding": "temperature",
}
# PyMC would compile each of these functions anew. `pm.sample` below does compile.
QUICK = {"compile_kwargs": {"mode": "FAST_COMPILE"}}


@pytest.fixture(scope="module", params=PARAMETERS)
def fit(request, tmp_path_factory):
    """A loaded fit, and from the first release at that."""
    folder = tmp_path_factory.mktemp("fits")
    shutil.unpack_archive(Path(__file__).parents[1] / "fixtures/format-1-models.zip", folder)
    return wl.load(folder / f"{request.param}.nc")


@pytest.fixture
def model(fit):
    return fit.model.build(fit.data)


@pytest.fixture
def name(fit):
    return PARAMETERS[type(fit.model).__name__.lower()]


@pytest.fixture
def few(fit):
    return fit.idata.isel(chain=[0], draw=slice(10), missing_dims="ignore")


def logp(model, point):
    values = {value.name: point[value.name] for value in model.value_vars}
    return model.compile_logp(mode="FAST_COMPILE")(values)


def test_a_copy_has_the_same_density(model):
    point = model.initial_point()
    assert np.isfinite(logp(model, point))
    assert logp(model.copy(), point) == pytest.approx(logp(model, point))


def test_do_and_observe_differ_by_the_parameters_prior(model, name, few):
    value = few["posterior"][name].values[0, 0]
    done, seen = pm.do(model, {name: value}), pm.observe(model, {name: value})
    assert name not in [variable.name for variable in done.free_RVs]
    point = done.initial_point()
    prior = pm.logp(model[name], value).sum().eval(mode="FAST_COMPILE")
    assert logp(seen, point) - logp(done, point) == pytest.approx(prior)
    assert logp(pm.do(model, {name: value * 1.5}), point) != pytest.approx(logp(done, point))


def test_other_values_can_be_observed(fit, model):
    values = fit.model.simulate(fit.data, fit.draws(1), np.random.default_rng(1))[0]
    again = pm.observe(model, {model.observed_RVs[0].name: values})
    point = model.initial_point()
    point = {
        name: value + np.random.default_rng(1).normal(0, 0.1, value.shape)
        for name, value in point.items()
    }
    assert np.isfinite(logp(again, point))
    assert logp(again, point) != pytest.approx(logp(model, point))


def test_pymcs_predictive_draws_and_log_likelihood(fit, model, few):
    observed, shape = model.observed_RVs[0].name, observed_values(model).shape
    prior = pm.sample_prior_predictive(3, model, random_seed=1, **QUICK)
    assert prior["prior_predictive"][observed].shape == (1, 3, *shape)
    again = pm.sample_posterior_predictive(few, model, random_seed=1, progressbar=False, **QUICK)
    replicates = again["posterior_predictive"][observed].values
    assert replicates.shape == (1, 10, *shape)
    assert np.median(replicates.mean(axis=0)) == pytest.approx(
        np.median(observed_values(model)), rel=0.5, abs=1
    )
    theirs = pm.compute_log_likelihood(
        few, model=model, extend_inferencedata=False, progressbar=False, **QUICK
    )
    ours = wl.models.Model.log_likelihood(fit.model, fit.data, fit.draws().isel(sample=slice(10)))
    np.testing.assert_allclose(theirs[observed].values[0], ours, rtol=1e-7, atol=1e-9)


def test_pm_sample_moves_every_parameter(model):
    with model:
        step = pm.NUTS(max_treedepth=3, early_max_treedepth=3, **QUICK)
        trace = pm.sample(
            10,
            tune=20,
            chains=1,
            step=step,
            random_seed=1,
            progressbar=False,
            compute_convergence_checks=False,
        )
    for variable in model.free_RVs:
        assert (trace["posterior"][variable.name].std("draw") > 0).all()


@pytest.mark.parametrize("fit", ["gaps"], indirect=True)  # compiling takes most of a minute
def test_pm_sample_with_its_defaults_finds_the_same_posterior(fit, model, name):
    trace = pm.sample(
        150,
        tune=150,
        chains=1,
        model=model,
        random_seed=1,
        progressbar=False,
        compute_convergence_checks=False,
    )
    ours = fit.draws()[name]
    distance = trace["posterior"][name].values.mean(axis=(0, 1)) - ours.mean("sample")
    assert (abs(distance) < 1.5 * ours.std("sample")).all()


@pytest.mark.filterwarnings("ignore:Estimated shape parameter")
def test_arviz_takes_the_fit(fit, name):
    tree = fit.to_arviz()
    assert {"prior", "posterior_predictive", "log_likelihood"} <= set(tree.children)
    assert az.loo(tree).elpd == pytest.approx(wl.compare({"a": fit, "b": fit})["elpd"]["a"])
    assert len(az.compare({"a": tree, "b": tree})) == 2
    for collection in (
        az.plot_ppc_dist(tree, num_samples=5),
        az.plot_prior_posterior(tree, var_names=[name]),
    ):
        figure = collection.viz["figure"].item()
        assert any(axes.lines or axes.collections for axes in figure.axes)
        plt.close(figure)


def test_the_draws_are_thinned_to_the_stated_memory(fit):
    whole = fit.to_arviz()
    small = fit.to_arviz(megabytes=whole.nbytes / 1.5e6)
    assert whole.nbytes / 12 < small.nbytes <= whole.nbytes / 1.5
    draws = small["posterior"]["draw"].values
    for group in ("posterior", "log_likelihood"):
        assert small[group].to_dataset().equals(whole[group].to_dataset().sel(draw=draws))
    with pytest.raises(wl.InputError, match="needs at least megabytes="):
        fit.to_arviz(megabytes=1e-4)


@dataclass(frozen=True, kw_only=True)
class WithPractice(wl.models.Rates):
    """Subjects get better by an amount that levels off, which no formula can say."""

    default_priors: ClassVar = {
        **wl.models.Rates.default_priors,
        "gain": "Normal(0, 2)",
        "patience": "LogNormal(1.5, 0.5)",
    }

    def observe(self, data, eta):
        trial = pm.Data("trial", np.arange(len(data)) % 40.0)
        to_come = pm.math.exp(-trial / self.prior("patience"))
        super().observe(data, eta - self.prior("gain") * to_come)


def test_a_subclass_that_adds_a_term_is_sampled_as_well_and_as_fast():
    """The trials are simulated."""
    rng = np.random.default_rng(1)
    subject, trial = np.divmod(np.arange(60 * 40), 40)
    item, x = rng.integers(30, size=len(trial)), rng.normal(size=len(trial)).round(3)
    odds = (
        rng.normal(0.5, 1, 60)[subject] + rng.normal(0, 0.7, 30)[item] + x - 2 * np.exp(-trial / 5)
    )
    trials = pd.DataFrame(
        {"y": rng.binomial(1, expit(odds)), "x": x, "subject": subject, "item": item}
    )
    formula = "y ~ x + (1 | subject) + (1 | item)"
    parent, child = (
        wl.fit(kind(formula), trials, seed=1) for kind in (wl.models.Rates, WithPractice)
    )

    def ess_per_gradient(fit):
        return fit.diagnosis.table["ess_bulk"].min() / fit.idata["sample_stats"]["n_steps"].sum()

    assert child.diagnosis.ok
    assert ess_per_gradient(child) > ess_per_gradient(parent) / 2
    gain = child.table().set_index("term").loc["gain"]
    assert abs(gain["mean"] - 2) < 4 * gain["sd"] < 2
    assert wl.compare({"parent": parent, "child": child}).index[0] == "child"
    assert "leave out patience and gain" in wl.report.of_fit(child).html()
    with pytest.raises(wl.InputError, match="would leave out"):
        child.predict(trials.head())


def test_a_subclass_that_intervenes_keeps_its_parents_coordinates_where_it_can():
    trials = pd.DataFrame({"y": [0, 1, 1, 0, 1, 1], "x": [1, 2, 4, 3, 5, 1], "g": list("aabbcc")})
    spec = wl.models.Rates("y ~ x + (1 | g)")
    data = spec.prepared(trials)
    assert spec.coordinates(data, pm.do(spec.build(data), {"sd": np.ones(1)})) is not None
    assert spec.coordinates(data, pm.do(spec.build(data), {"slope": np.ones(1)})) is None
