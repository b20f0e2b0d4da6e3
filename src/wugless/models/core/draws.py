"""Posterior draws along one dimension, and how well each quantity's chains mixed."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtri

from wugless.models.core.model import summary
from wugless.numerics import Floats


def stacked(idata: xr.DataTree) -> xr.Dataset:
    """The posterior along `sample`, chain after chain. The attribute `chains` counts those."""
    posterior = idata["posterior"].to_dataset().drop_vars(["chain", "draw"], errors="ignore")
    draws = posterior.stack(sample=("chain", "draw"), create_index=False).transpose("sample", ...)
    return draws.assign_attrs(chains=posterior.sizes["chain"])


def thinned(draws: xr.Dataset, most: int) -> xr.Dataset:
    """Every k-th draw, for the least k that leaves at most `most`."""
    return draws.isel(sample=slice(None, None, -(-draws.sizes["sample"] // most)))


def summarise(samples: Floats, chains: int) -> pd.DataFrame:
    """For sample × quantity, the columns of ArviZ's summary.

    Its estimators are given normal scores, which takes a third of the time of letting it rank.
    """
    from arviz_stats.base import array_stats as az

    table = pd.DataFrame(summary(samples))
    table.insert(1, "sd", samples.std(axis=0, ddof=1))
    values = np.ascontiguousarray(samples.T).reshape(samples.shape[1], chains, -1)
    scores = _normal_scores(values)
    folded = _normal_scores(abs(values - np.median(values, axis=(1, 2), keepdims=True)))
    return table.assign(
        ess_bulk=az.ess(scores, method="mean"),
        ess_tail=az.ess(values, method="tail", prob=(0.05, 0.95)),
        r_hat=np.maximum(az.rhat(scores, method="split"), az.rhat(folded, method="split")),
    )


def _normal_scores(values: Floats) -> Floats:
    flat = values.reshape(len(values), -1)
    scores, size = np.empty(flat.shape), flat.shape[1]
    quantiles = ndtri((np.arange(size) + 5 / 8) / (size + 1 / 4))
    np.put_along_axis(scores, flat.argsort(axis=1), quantiles[None], axis=1)
    scores[np.ptp(flat, axis=1) == 0] = np.nan
    return scores.reshape(values.shape)
