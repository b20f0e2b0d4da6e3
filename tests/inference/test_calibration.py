"""Calibration passes a right model and catches a wrong one. All data here are simulated."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd
import pymc as pm
import pytest
import xarray as xr
from scipy import stats

import wugless as wl
from wugless.inference import calibration
from wugless.inference.calibration_result import Calibration
from wugless.inference.sampling import sampler
from wugless.models.core.evaluation import prior_draws
from wugless.studies.calibrations import CALIBRATIONS, CONTROL

DATA = wl.data.Counts.exact(np.full((8, 2), 5), cells=["a", "b"])


@dataclass(frozen=True, kw_only=True)
class CopiedRate(wl.models.Model):
    """Right with `copies=1`. Otherwise its likelihood counts each observation that many times."""

    copies: int = 1
    default_priors: ClassVar = {"rate": "Gamma(3, 0.6)"}

    def build(self, data):
        with pm.Model() as model:
            pm.Poisson("y", self.prior("rate"), observed=np.tile(data.count[:, 0], self.copies))
        return model

    def with_observed(self, data, values):
        count = np.column_stack([values[: len(data)], data.count[:, 1]])
        return wl.data.Counts.exact(count, cells=data.cells, simulated=True)

    def log_likelihood(self, data, draws, rows=slice(None)):
        return stats.poisson.logpmf(data.count[rows, 0], draws["rate"].values[:, None])

    def derived(self, data, draws):
        rate = draws["rate"].values
        return {"p_more[first]": stats.poisson.sf(data.count[0, 0], rate)}


def verdicts(position):
    """Those of a calibration with these positions, replicate × quantity."""
    dims = ("replicate", "quantity")
    names = ("position", "true", "sd", "coverage_50", "coverage_95")
    runs = xr.Dataset(dict.fromkeys(names, (dims, position)))
    labelled = runs.assign_coords(quantity=[f"x{k}" for k in range(position.shape[1])])
    return Calibration(CopiedRate(), "", labelled, 0).table()["verdict"].tolist()


def test_the_verdict_names_the_fault():
    rng = np.random.default_rng(1)
    z, two = rng.normal(size=400), rng.choice([-1, 1], 400) + rng.normal(0, 0.1, 400)
    position = stats.norm.cdf([z, z - 0.4, z + 0.4, z * 1.4, z / 1.4, two]).T
    expected = ["calibrated", "too high", "too low", "too narrow", "too wide", "misshapen"]
    assert verdicts(position) == expected


def test_false_alarms_are_rare():
    rng = np.random.default_rng(1)
    alarms = sum(set(verdicts(rng.random((50, 6)))) != {"calibrated"} for _ in range(150))
    assert alarms <= 6  # 1.5 are expected at most


def test_prior_draws_are_independent_and_labelled():
    with pm.Model(coords={"cell": ["a", "b", "c"]}) as model:
        pm.Normal("y", pm.Normal("x", 0, 2), 1)
        pm.ZeroSumNormal("z", dims="cell")
    rng = np.random.default_rng(1)
    draws = prior_draws(model, 300, rng)
    x, noise, z = draws["x"], draws["y"] - draws["x"], draws["z"].sel(cell="a")
    assert np.cov([x / 2, noise, z / (2 / 3) ** 0.5]) == pytest.approx(np.eye(3), abs=0.3)


def test_it_passes_a_right_likelihood_and_catches_a_wrong_one():
    quick = {"replicates": 25, "draws": 100, "tune": 100, "seed": 1, "jobs": 1}
    right, wrong = (wl.calibrate(CopiedRate(copies=copies), DATA, **quick) for copies in (1, 9))
    assert right.ok
    assert right.table()["learnt"][0] > 0.7
    assert wrong.table()["verdict"][0] == "too narrow"
    derived = wrong.table().set_index("quantity").loc["p_more[first]"]
    assert derived["verdict"] == "too narrow"
    report = wl.report.of_calibrations({"right": right, "wrong": wrong})
    assert "intervals of wrong" in report.warnings[-1]
    assert "NOT CALIBRATED" in report.html()


@pytest.mark.parametrize("name", [name for name in CALIBRATIONS if name != CONTROL])
def test_every_model_takes_back_its_own_replicate(name):
    model, data = CALIBRATIONS[name]()
    data, rng = model.prepared(data), np.random.default_rng(1)
    model = model.resolved(data)
    before = model.observed(data)["observed"].values.copy()
    truth = prior_draws(model.build(data), 1, rng)
    values = model.simulate(data, truth, rng)[0]
    replicate = model.with_observed(data, values)
    listed = np.where(values < getattr(data, "floor", 0), 0, values)
    np.testing.assert_array_equal(model.observed(replicate)["observed"], listed)
    np.testing.assert_array_equal(model.observed(data)["observed"], before)
    assert replicate.simulated
    derived = pd.DataFrame(model.derived(replicate, truth), index=[0])
    assert np.isfinite(derived.to_numpy()).all()


def test_the_command_resumes_and_catches_the_wrong_likelihood(cli, monkeypatch, tmp_path):
    fits = []

    def interrupted(model, data):
        fits.append(data)
        if len(fits) == 4:
            raise KeyboardInterrupt
        return sampler(model, data)

    model, data = CALIBRATIONS[CONTROL]()
    few = data.take(slice(None, None, 3)).floored(10)
    monkeypatch.setitem(CALIBRATIONS, CONTROL, lambda: (replace(model, analogy="random"), few))
    monkeypatch.setattr(calibration, "sampler", interrupted)
    command = ("calibrate", CONTROL, "--replicates", 10, "--draws", 100, "--jobs", 1, "--seed", 1)
    assert cli(*command, "--out", "out").status == 130
    resumed = cli(*command, "--out", "out")
    assert (resumed.status, len(fits)) == (0, 11)
    assert "Resuming, with 3" in resumed.out
    table = pd.read_csv(tmp_path / "out/calibrate.csv", index_col="quantity")
    assert table.loc["concentration", ["model", "verdict"]].tolist() == [CONTROL, "too low"]
    written = {file.name for file in (tmp_path / "out").iterdir()}
    assert written == {"calibrate.csv", "report.html", ".wugless-results.json"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gap"], "Did you mean 'gaps'"),
        (["gaps", "--replicates", 2], "at least 10"),
        (["gaps", "--replicates", 10**9], "at most 100,000"),
    ],
)
def test_bad_settings(cli, arguments, message):
    outcome = cli("calibrate", *arguments)
    assert outcome.status == 2
    assert message in outcome.err


@pytest.mark.parametrize(
    ("prior", "verdict"),
    [
        ("Gamma(1.1, 0.1)", "steady"),
        ("Gamma(20, 10)", "prior and data both matter"),
        ("Gamma(5000, 1000)", "prior outweighs data"),
    ],
)
def test_sensitivity_to_the_prior(prior, verdict):
    fit = wl.fit(CopiedRate(priors={"rate": prior}), DATA, seed=1, jobs=1)
    assert fit.sensitivity()["verdict"].tolist() == [verdict]
    answer = wl.report.of_fit(fit, sensitivity=True).answer[-1]
    assert answer.startswith("None" if verdict == "steady" else "Sensitive")
