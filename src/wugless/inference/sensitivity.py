"""How far the posterior moves if the prior, or the likelihood, is raised to a power near 1.

Kallioinen, Paananen, Bürkner & Vehtari (2024), Statistics and Computing 34: 57. Only the top of a
hierarchy is scaled: the distribution of group effects is part of the model, not a belief about it.
"""

import warnings

import arviz_stats as az
import numpy as np
import pandas as pd
import xarray as xr
from pytensor.graph import ancestors

from wugless.models.core.draws import scalars
from wugless.models.core.evaluation import log_probability, values_of
from wugless.models.core.model import Model
from wugless.numerics import Floats, batches

THRESHOLD = 0.05
STEADY = "steady"
BOTH = "prior and data both matter"
WEAK_DATA = "prior outweighs data"


def power_scale(model: Model, data: object, draws: xr.Dataset) -> pd.DataFrame:
    """A row for each parameter, and none if nothing was sampled."""
    log_prior = _log_prior(model, data, draws)
    if log_prior is None:
        return pd.DataFrame(columns=["parameter", "prior", "likelihood", "verdict"])
    totals = []
    for at in batches(draws.sizes["sample"], model.observed(data)["observed"].size):
        each = model.log_likelihood(data, draws.isel(sample=at))
        totals.append(each.reshape(len(each), -1).sum(axis=1))
    values = scalars(draws.drop_vars(model.auxiliary, errors="ignore"))
    values = values.loc[:, values.std() > 1e-12 * values.abs().max()]
    groups = {
        "posterior": values.to_numpy(float),
        "log_prior": log_prior,
        "log_likelihood": np.concatenate(totals),
    }
    dims = ("chain", "draw", "parameter")
    tree = xr.DataTree.from_dict(
        {name: xr.Dataset({"x": (dims[: x.ndim + 1], x[None])}) for name, x in groups.items()}
    )
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # ArviZ's use of xarray
        prior, likelihood = (az.psense(tree, group=g)["x"].values for g in ("prior", "likelihood"))
    verdict = np.select([prior < THRESHOLD, likelihood < THRESHOLD], [STEADY, WEAK_DATA], BOTH)
    return pd.DataFrame(
        {"parameter": values.columns, "prior": prior, "likelihood": likelihood, "verdict": verdict}
    )


def _log_prior(model: Model, data: object, draws: xr.Dataset) -> Floats | None:
    built = model.built(data)
    tops = [
        variable
        for variable in built.free_RVs
        if variable.name not in model.auxiliary
        and set(built.free_RVs).isdisjoint(ancestors(variable.owner.inputs))
    ]
    if not tops:
        return None
    return values_of(built, [sum(log_probability(built, each).sum() for each in tops)], draws)[0]
