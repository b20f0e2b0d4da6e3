"""Ranking fits by leave-one-out cross-validation (Vehtari, Gelman & Gabry 2017)."""

import warnings
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from wugless.errors import InputError
from wugless.inference.result import Fit
from wugless.inference.standard_errors import (
    independent_variance,
    margin,
    nested,
    outermost,
    shared_variance,
)
from wugless.numerics import chunks

_VALUES_AT_ONCE = 4_000_000
_MAX_PARETO_K = 0.7


def compare(fits: Mapping[str, Fit], *, hold_out: str | None = None) -> pd.DataFrame:
    """The fits from best to worst, unrounded.

    `elpd` is the expected log predictive density, and `elpd_diff` its distance below the best,
    with standard errors `se` and `dse`. `elpd_diff` ± `margin` is a 95% interval.
    `p_loo` is the effective number of parameters.
    `unreliable` counts observations with a Pareto k above 0.7; `trusted` is the fit's diagnosis.
    With `hold_out`, as "item" or "subject", whole groups are left out in place of observations.

    The standard errors allow for observations that share a subject, an item or any other grouping
    that one of the models has, so they are about new subjects and items.
    """
    return comparisons(fits, [hold_out])[0]


def comparisons(fits: Mapping[str, Fit], hold_outs: Sequence[str | None]) -> list[pd.DataFrame]:
    """The table of `compare` for each thing held out. They share most of their work."""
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
    singles = {name: _pointwise(fit, fit.log_likelihood, size) for name, fit in fits.items()}
    clusters = [fit.model.clusters(fit.data) for fit in fits.values()]
    groupings = outermost(labels for own in clusters for labels in own.values())
    tables = []
    for group in hold_outs:
        if not group:
            tables.append(_ranked(fits, singles, singles, groupings))
            continue
        loos = {name: _groupwise(fit, group) for name, fit in fits.items()}
        held = clusters[0].get(group)
        crossed = [codes for codes in groupings if held is None or not nested(codes, held)]
        tables.append(_ranked(fits, loos, singles, crossed))
    return tables


def _ranked(
    fits: Mapping[str, Fit],
    loos: Mapping[str, pd.DataFrame],
    singles: Mapping[str, pd.DataFrame],
    groupings: Sequence[NDArray],
) -> pd.DataFrame:
    """`loos` has each fit's results for what is held out, and `singles` for single observations.

    A held-out subject's score cannot be split among the items. So what the other `groupings` add
    to a variance is always taken from the single observations.
    """

    def error(held_out: pd.Series, single: pd.Series) -> float:
        own = independent_variance(held_out.to_numpy())
        return np.sqrt(own + shared_variance(single.to_numpy(), groupings))

    best = max(loos, key=lambda name: loos[name]["elpd"].sum())
    rows = []
    for name, loo in loos.items():
        single = singles[name]["elpd"]
        behind = loo["elpd"] - loos[best]["elpd"]
        single_behind = single - singles[best]["elpd"]
        row = {
            "model": name,
            "elpd": loo["elpd"].sum(),
            "se": error(loo["elpd"], single),
            "p_loo": (loo["lppd"] - loo["elpd"]).sum(),
            "elpd_diff": behind.sum(),
            "dse": error(behind, single_behind),
            "unreliable": (loo["k"] > _MAX_PARETO_K).sum(),
            "trusted": fits[name].diagnosis.ok,
            "margin": margin(behind.to_numpy(), single_behind.to_numpy(), groupings),
        }
        rows.append(row)
    table = pd.DataFrame(rows).sort_values("elpd", ascending=False).set_index("model")
    return next(iter(fits.values())).labelled(table)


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
