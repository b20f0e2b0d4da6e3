"""The groups of draws that ArviZ asks for, and that a fit is too large to keep."""

import math

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from wugless.errors import InputError
from wugless.models.core.draws import stacked
from wugless.models.core.evaluation import prior_draws
from wugless.models.core.model import Model

_PRIOR_DRAWS = 500
_LEAST_DRAWS = 4  # in a chain
_COPIES_OF_LABELS = 4


def with_all_groups(
    model: Model, data: object, idata: xr.DataTree, megabytes: float, rng: np.random.Generator
) -> xr.DataTree:
    """`idata`, thinned to fit in `megabytes`, with its prior, replicates and log-likelihood."""
    [(name, observed)] = idata["observed_data"].data_vars.items()
    draws = idata["posterior"].sizes["draw"]
    # A draw may be in both a prior and a posterior, with a replicate for each and a likelihood.
    labels = _COPIES_OF_LABELS * idata.isel(draw=slice(0), missing_dims="ignore").nbytes
    size = 2 * idata.nbytes / draws + 3 * 8 * observed.size * idata["posterior"].sizes["chain"]
    most = (1e6 * megabytes - labels) / size
    if not most >= _LEAST_DRAWS:
        needed = math.ceil((size * _LEAST_DRAWS + labels) / 1e6)
        raise InputError(f"This fit needs at least megabytes={needed}, not {megabytes}.")
    every = math.ceil(draws / int(min(most, draws)))
    tree = idata.isel(draw=slice(None, None, every), missing_dims="ignore").copy(deep=True)
    posterior = stacked(tree)
    steps = {dim: tree["posterior"].coords[dim].values for dim in ("chain", "draw")}

    def group(values: NDArray, steps: dict[str, NDArray]) -> xr.Dataset:
        dims = observed.dims[: values.ndim - 1]  # a likelihood may be that of a whole row
        shape = (*map(len, steps.values()), *values.shape[1:])
        labels = {dim: observed[dim].values for dim in dims}
        return xr.Dataset({name: ((*steps, *dims), values.reshape(shape))}, steps | labels)

    tree["log_likelihood"] = group(model.log_likelihood(data, posterior), steps)
    tree["posterior_predictive"] = group(model.simulate(data, posterior, rng), steps)
    built = model.built(data)
    if not built.potentials:  # with one, there is no way to draw from the prior
        prior = prior_draws(built, min(_PRIOR_DRAWS, posterior.sizes["sample"]), rng)
        steps = {"chain": np.arange(1), "draw": np.arange(prior.sizes["sample"])}
        tree["prior"] = prior.rename(sample="draw").expand_dims("chain").assign_coords(steps)
        tree["prior_predictive"] = group(model.simulate(data, prior, rng), steps)
    for node in tree.leaves:
        if "group" in node.dims:  # ArviZ has its own use for this name
            node.dataset = node.to_dataset().rename(group="group_level")
    tree.attrs["simulated"] = int(getattr(data, "simulated", False))
    return tree
