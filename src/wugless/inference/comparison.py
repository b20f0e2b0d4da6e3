"""Ranking fits by leave-one-out cross-validation (Vehtari, Gelman & Gabry 2017)."""

import warnings
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
import xarray as xr

from wugless.errors import InputError
from wugless.inference.result import Fit
from wugless.models.base import chunks

_VALUES_AT_ONCE = 4_000_000
_MAX_PARETO_K = 0.7


def compare(fits: Mapping[str, Fit], *, hold_out: str | None = None) -> pd.DataFrame:
    """The fits from best to worst, unrounded.

    `elpd` is the expected log predictive density, and `elpd_diff` its distance below the best,
    with standard errors `se` and `dse`. `p_loo` is the effective number of parameters.
    `unreliable` counts observations with a Pareto k above 0.7; `trusted` is the fit's diagnosis.
    With `hold_out`, as "item" or "subject", whole groups are left out in place of observations.
    """
    if len(fits) < 2:
        raise InputError("A comparison needs at least two fits.")
    (first, reference), *others = ((k, fit.model.observed(fit.data)) for k, fit in fits.items())
    for name, observed in others:
        if observed.attrs != reference.attrs:
            raise InputError(
                f"'{first}' is conditional on {reference.attrs['given']}, and '{name}' on "
                f"{observed.attrs['given']}. Their likelihoods cannot be compared."
            )
        if not observed.equals(reference):
            raise InputError(f"'{first}' and '{name}' were fitted to different observed data.")
    size = len(reference["observed"])
    loos = {
        name: _groupwise(fit, hold_out) if hold_out else _pointwise(fit, fit.log_likelihood, size)
        for name, fit in fits.items()
    }
    size = len(loos[first])
    best = max((loo["elpd"] for loo in loos.values()), key=np.sum)
    rows = [
        {
            "model": name,
            "elpd": loo["elpd"].sum(),
            "se": np.sqrt(size) * loo["elpd"].std(ddof=0),
            "p_loo": (loo["lppd"] - loo["elpd"]).sum(),
            "elpd_diff": (loo["elpd"] - best).sum(),
            "dse": np.sqrt(size) * (loo["elpd"] - best).std(ddof=0),
            "unreliable": (loo["k"] > _MAX_PARETO_K).sum(),
            "trusted": fits[name].diagnosis.ok,
        }
        for name, loo in loos.items()
    ]
    table = pd.DataFrame(rows).sort_values("elpd", ascending=False).set_index("model")
    return fits[first].labelled(table)


def _groupwise(fit: Fit, group: str) -> pd.DataFrame:
    """It needs the model's `held_out`: draw × group, with a group's own effects integrated out."""
    if not hasattr(fit.model, "held_out"):
        raise InputError(f"{type(fit.model).__name__} cannot hold out a whole {group}.")
    values, posterior = fit.model.held_out(fit.data, fit.draws(), group), fit.idata["posterior"]
    coords = {name: posterior[name].values for name in ("chain", "draw")}
    shaped = values.reshape(posterior.sizes["chain"], posterior.sizes["draw"], -1)
    array = xr.DataArray(shaped, coords, (*coords, "observation"))
    return _pointwise(fit, lambda rows: array[..., rows], values.shape[1])


def _pointwise(
    fit: Fit, log_likelihood: Callable[[slice], xr.DataArray], size: int
) -> pd.DataFrame:
    """ArviZ's PSIS-LOO, on as many observations at a time as fit in bounded memory."""
    import arviz_stats as az

    posterior, parts = fit.idata["posterior"].to_dataset(), []
    for rows in chunks(
        size, max(1, _VALUES_AT_ONCE // (posterior["chain"].size * posterior["draw"].size))
    ):
        values = log_likelihood(rows)
        # Repeated observations, such as a subject's like responses to like items, are done once.
        alike = pd.factorize(
            np.array([c.tobytes() for c in np.moveaxis(values.values, -1, 0)], object)
        )[0]
        values = values[..., np.unique(alike, return_index=True)[1]]
        top = values.max(("chain", "draw"))
        lppd = top.values + np.log(np.exp((values - top).values).mean(axis=(0, 1)))
        part = pd.DataFrame({"lppd": lppd, "elpd": lppd, "k": 0.0})
        # Where the likelihood is the same in every draw, leaving it out changes nothing.
        if (varies := (top - values.min(("chain", "draw")) > 1e-9).values).any():
            groups = {
                "posterior": posterior,
                "log_likelihood": values[..., varies].to_dataset(name="y"),
            }
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Estimated shape parameter")  # counted instead
                loo = az.loo(xr.DataTree.from_dict(groups), pointwise=True)
            part.loc[varies, ["elpd", "k"]] = np.column_stack([loo.elpd_i, loo.pareto_k])
        parts.append(part.iloc[alike])
    return pd.concat(parts, ignore_index=True)
