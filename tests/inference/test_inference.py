import os
import signal
import threading
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pymc as pm
import pytest
import xarray as xr

import wugless as wl
from wugless.inference import nuts
from wugless.inference.diagnostics import diagnose
from wugless.inference.posterior import posterior_of
from wugless.inference.sampling import DiagnosticsWarning

DATA = wl.data.Counts.exact([[3, 1], [5, 1], [4, 1], [8, 1]], cells=["a", "b"])


@dataclass(frozen=True, kw_only=True)
class Rate(wl.models.Model):
    """A user's model, with nothing but `build`."""

    default_priors: ClassVar = {"rate": "Gamma(2, 1)"}

    def build(self, data):
        with pm.Model() as model:
            pm.Poisson("y", self.prior("rate"), observed=data.count[:, 0])
        return model


@pytest.fixture(scope="module")
def compiled():
    return posterior_of(Rate().build(DATA))


def test_a_new_model_needs_only_build(tmp_path):
    fit = wl.fit(Rate(priors={"rate": "Gamma(alpha=4, beta=2)"}), DATA, seed=1, draws=2000)
    assert fit.table()["mean"].item() == pytest.approx((4 + 20) / (2 + 4), abs=0.15)
    assert all(check.passed for check in fit.check())
    assert fit.log_likelihood().shape == (4, 2000, 4)
    fit.save(tmp_path / "fit.nc")
    assert wl.load(tmp_path / "fit.nc").model == fit.model
    assert "Gamma(alpha=4, beta=2)" in wl.report.of_fit(fit).html()


def test_a_short_run_warns():
    with pytest.warns(DiagnosticsWarning, match="Do not trust.*--draws"):
        assert not wl.fit(Rate(), DATA, seed=1, draws=20).diagnosis.ok


def test_one_seed_gives_the_same_draws_on_any_number_of_cores(compiled):
    settings = nuts.Settings(50, 50, 4, 0.9)
    runs = [nuts.sample(compiled, settings, seed=s, jobs=j) for s, j in [(1, 1), (1, 2), (2, 2)]]
    one, two, other = (run["posterior"]["rate"].values for run in runs)
    assert (one == two).all()
    assert (one != other).any()


def test_ctrl_c_raises_instead_of_returning_part_of_a_chain(compiled):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    timer = threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        nuts.sample(compiled, nuts.Settings(1_000_000, 100, 4, 0.9), seed=1, jobs=1)


def test_a_discrete_latent_variable_is_refused():
    with pm.Model() as model:
        pm.Bernoulli("gap", 0.5)
    with pytest.raises(wl.InputError, match="discrete gap"):
        posterior_of(model)


@pytest.mark.parametrize(
    ("shift", "diverging", "words"),
    [(0, 0, "can be trusted"), (1, 0, "disagree"), (0, 1, "1 draws diverged")],
)
def test_diagnoses(shift, diverging, words):
    x = np.random.default_rng(1).normal(size=(4, 1000)) + shift * np.arange(4)[:, None]
    flags = np.arange(4000).reshape(4, 1000) < diverging
    groups = {"posterior": {"x": x}, "sample_stats": {"diverging": flags}}
    tree = {
        g: xr.Dataset({k: (("chain", "draw"), v) for k, v in d.items()}) for g, d in groups.items()
    }
    assert words in str(diagnose(xr.DataTree.from_dict(tree)))


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ({"grup_sd": "HalfNormal(1)"}, "Did you mean 'group_sd'"),
        ({"use": "Norml(0, 1)"}, "Did you mean 'Normal'"),
        ({"use": "Normal(0, sd=1)"}, "Unknown parameter"),
        ({"use": "Normal(0)"}, "takes mu, sigma"),
        ({"use": "Normal(0, -1)"}, "sigma cannot be"),
        ({"use": "Normal(0, open('x'))"}, "not a number"),
        ({"group_sd": "Normal(0, 1)"}, "is positive"),
    ],
)
def test_a_wrong_prior_is_an_error(priors, message):
    with pytest.raises(wl.InputError, match=message):
        wl.models.Gaps(priors=priors)


def test_chains_begin_where_the_model_says():
    with pm.Model() as model:
        pm.Poisson("y", Rate().prior("rate", start=50.0), observed=DATA.count[:, 0])
    assert posterior_of(model).start == pytest.approx(np.log(50))
