import arviz_stats as az
import numpy as np
import pytest
import xarray as xr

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
