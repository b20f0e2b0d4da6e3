"""How far the posterior moves if the prior, or the likelihood, is raised to a power near 1.

Kallioinen, Paananen, Bürkner & Vehtari (2024), Statistics and Computing 34: 57. Only the top of a
hierarchy is scaled: the distribution of group effects is part of the model, not a belief about it.
"""

import warnings
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from wugless.models.core.model import Model, scalars
from wugless.numerics import Floats, chunks

THRESHOLD = 0.05
STEADY, BOTH, WEAK_DATA = "steady", "prior and data both matter", "prior outweighs data"
_VALUES_AT_ONCE = 3_000_000


def power_scale(model: Model, data: Any, draws: xr.Dataset) -> pd.DataFrame:
    """A row for each parameter, and none if nothing was sampled."""
    import arviz_stats as az

    if (log_prior := _log_prior(model, data, draws)) is None:
        return pd.DataFrame(columns=["parameter", "prior", "likelihood", "verdict"])
    n, observed = draws.sizes["sample"], model.observed(data)["observed"]
    log_likelihood = sum(
        model.log_likelihood(data, draws, rows).reshape(n, -1).sum(axis=1)
        for rows in chunks(len(observed), max(1, _VALUES_AT_ONCE // n))
    )
    values = scalars(draws.drop_vars(model.auxiliary, errors="ignore"))
    values = values.loc[:, values.std() > 1e-12 * values.abs().max()]
    groups = {
        "posterior": values.to_numpy(float),
        "log_prior": log_prior,
        "log_likelihood": np.asarray(log_likelihood),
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


def _log_prior(model: Model, data: Any, draws: xr.Dataset) -> Floats | None:
    import pymc as pm
    from pytensor.graph.traversal import ancestors

    from wugless.inference.graphs import evaluate

    free = model.build(data).free_RVs
    terms = [
        pm.logp(variable, draws[variable.name].values)
        for variable in free
        if variable.name not in model.auxiliary
        and set(free).isdisjoint(ancestors(variable.owner.inputs))
    ]
    values = [value.reshape(draws.sizes["sample"], -1) for value in evaluate(terms, {})]
    return np.hstack(values).sum(axis=1) if values else None
