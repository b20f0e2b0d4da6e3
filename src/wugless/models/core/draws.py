"""Posterior draws along one dimension, and their summaries."""

from itertools import product

import numpy as np
import pandas as pd
import xarray as xr
from arviz_stats.base import array_stats as az
from numpy.typing import NDArray

from wugless.numerics import Floats

INTERVAL = (0.025, 0.975)


def stacked(idata: xr.DataTree) -> xr.Dataset:
    """The posterior along `sample`, chain after chain. The attribute `chains` counts those."""
    posterior = idata["posterior"].to_dataset().drop_vars(["chain", "draw"], errors="ignore")
    draws = posterior.stack(sample=("chain", "draw"), create_index=False).transpose("sample", ...)
    return draws.assign_attrs(chains=posterior.sizes["chain"])


def thinned(draws: xr.Dataset, most: int) -> xr.Dataset:
    """Every k-th draw, for the least k that leaves at most `most`."""
    return draws.isel(sample=slice(None, None, -(-draws.sizes["sample"] // most)))


def summary(samples: NDArray) -> dict[str, Floats]:
    """The mean and the 95% equal-tailed interval over the first axis."""
    lower, upper = np.quantile(samples, INTERVAL, axis=0)
    return {"mean": samples.mean(axis=0), "lower": lower, "upper": upper}


def scalars(draws: xr.Dataset) -> pd.DataFrame:
    """Sample × element of every variable, with names such as h0[d, 1sg]."""
    names = [
        f"{name}[{', '.join(map(str, labels))}]" if labels else str(name)
        for name, array in draws.items()
        for labels in product(*(array[dim].values for dim in array.dims[1:]))
    ]
    flat = [array.values.reshape(draws.sizes["sample"], -1) for array in draws.values()]
    return pd.DataFrame(np.hstack(flat), columns=names)


def by_label(effects: xr.DataArray, labels: NDArray, population: Floats) -> Floats:
    """Sample × label × …: the fitted effect where there is one, else the draw in `population`."""
    at = pd.Index(effects[effects.dims[1]].values).get_indexer(labels)
    known = (at >= 0).reshape(-1, *[1] * (effects.ndim - 2))
    return np.where(known, effects.values[:, at], population)


def summarise(samples: Floats, chains: int) -> pd.DataFrame:
    """For sample × quantity: the mean, SD and interval, with ArviZ's ESS and R-hat."""
    table = pd.DataFrame(summary(samples))
    table.insert(1, "sd", samples.std(axis=0, ddof=1))
    values = _by_chain(samples, chains)
    return table.assign(
        ess_bulk=az.ess(values, method="bulk"),
        ess_tail=az.ess(values, method="tail", prob=(0.05, 0.95)),
        r_hat=r_hat(samples, chains),
    )


def r_hat(samples: Floats, chains: int) -> Floats:
    """ArviZ's rank-normalised R-hat for sample × quantity. A constant has none."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return az.rhat(_by_chain(samples, chains), method="rank")


def _by_chain(samples: Floats, chains: int) -> Floats:
    return np.ascontiguousarray(samples.T).reshape(samples.shape[1], chains, -1)
