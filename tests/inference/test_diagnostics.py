import arviz_stats as az
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.special import ndtri

import wugless as wl
from wugless.inference import sampling
from wugless.inference.diagnostics import diagnose


def tree(values):
    posterior = xr.Dataset({"x": (("chain", "draw", "k"), values)})
    steps = {"chain": range(values.shape[0]), "draw": range(values.shape[1])}
    stats = xr.Dataset({"diverging": (("chain", "draw"), np.zeros(values.shape[:2], bool))})
    return xr.DataTree.from_dict(
        {"posterior": posterior.assign_coords(steps), "sample_stats": stats}
    )


def test_the_figures_are_arvizs():
    rng = np.random.default_rng(0)
    values = rng.standard_t(3, (4, 300, 3))
    values[..., 1] = values[..., 1].cumsum(axis=1)
    values[0, :, 2] *= 3
    values[..., 0] = values[..., 0].round()  # with ties
    ours, posterior = diagnose(tree(values)).table, tree(values)["posterior"].to_dataset()
    np.testing.assert_allclose(ours["r_hat"], az.rhat(posterior)["x"], rtol=1e-4)
    np.testing.assert_allclose(ours["ess_bulk"], az.ess(posterior)["x"])
    tail = az.ess(posterior, method="tail", prob=(0.05, 0.95))
    np.testing.assert_allclose(ours["ess_tail"], tail["x"])


@pytest.mark.parametrize("elements", [1, 100])
def test_a_chain_that_is_off_or_stuck_fails_among_few_effects_or_many(elements):
    values = np.random.default_rng(1).normal(size=(4, 800, elements))
    assert diagnose(tree(values)).ok
    values[0, :, 0] += 0.7
    assert "disagree about x[0]" in str(diagnose(tree(values)))
    values[..., 0] = 1.0
    assert not diagnose(tree(values)).ok


@pytest.mark.parametrize(("repeats", "draws"), [(1, [800]), (10, [800, 800]), (100, [800, 1500])])
def test_a_run_that_falls_just_short_is_topped_up_and_a_worse_one_replaced(
    monkeypatch, repeats, draws
):
    """The stand-in sampler's ESS is 3,200 / `repeats`, until it takes smaller steps."""
    asked, model = [], wl.models.Rates("cbind(a, b) ~ 1")

    def sample(settings, seed, **_):
        asked.append(settings.draws)
        times = repeats if settings.target_accept == 0.9 else 1
        scores = ndtri(
            (np.arange(settings.draws // times // 2) + 0.5) / (settings.draws // times // 2)
        )
        halves = np.random.default_rng(seed).permuted(np.tile(scores, (8, 1)), axis=1)
        return tree(halves.reshape(4, -1, 1).repeat(times, axis=1))

    monkeypatch.setattr(sampling, "sampler", lambda *_: sample)
    fit = wl.fit(model, pd.DataFrame({"a": [1], "b": [2]}), seed=1)
    assert asked == draws and fit.diagnosis.ok
    assert fit.draws().sizes["sample"] == 4 * fit.provenance["sampler"]["draws"]
