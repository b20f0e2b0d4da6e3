"""Ranking fits by leave-one-out cross-validation (Vehtari, Gelman & Gabry 2017)."""

import warnings
from collections.abc import Mapping, Sequence

import arviz_stats as az
import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy.special import logsumexp

from wugless.errors import InputError
from wugless.inference.result import Fit
from wugless.inference.standard_errors import (
    independent_variance,
    margin,
    nested,
    outermost,
    shared_variance,
)
from wugless.numerics import VALUES_AT_ONCE, batches, chunks

# The model gives every observation's log-likelihood together, so it is asked for many at a time.
_VALUES_IN_A_PASS = 15 * VALUES_AT_ONCE
_CONSTANT = 1e-9


def compare(fits: Mapping[str, Fit], *, hold_out: str | None = None) -> pd.DataFrame:
    """Rank fits of the same data by PSIS leave-one-out cross-validation, as ArviZ computes it.

    The standard errors allow for observations that share a subject, an item or any other grouping
    that one of the models has, so they are about new subjects and items.

    Parameters
    ----------
    fits
        Two or more, by name.
    hold_out
        "item" or "subject", to leave out whole groups in place of observations.

    Returns
    -------
    pandas.DataFrame
        From best to worst, unrounded. `elpd` is the expected log predictive density, and
        `elpd_diff` its distance below the best, with standard errors `se` and `dse`.
        `elpd_diff` ± `margin` is a 95% interval. `p_loo` is the effective number of parameters.
        `unreliable` counts the observations whose Pareto k is above ArviZ's limit for this number
        of draws, and `trusted` is the fit's diagnosis.

    References
    ----------
    Vehtari, Gelman & Gabry (2017), Statistics and Computing 27: 1413–1432.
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
    singles = {name: _single(fit, size) for name, fit in fits.items()}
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
            "unreliable": loo["unreliable"].sum(),
            "trusted": fits[name].diagnosis.ok,
            "margin": margin(behind.to_numpy(), single_behind.to_numpy(), groupings),
        }
        rows.append(row)
    table = pd.DataFrame(rows).sort_values("elpd", ascending=False).set_index("model")
    return next(iter(fits.values())).labelled(table)


def _single(fit: Fit, size: int) -> pd.DataFrame:
    draws = fit.idata["posterior"].sizes["chain"] * fit.idata["posterior"].sizes["draw"]
    passes = chunks(size, max(1, _VALUES_IN_A_PASS // draws))
    parts = [_loo(fit, fit.log_likelihood(rows)) for rows in passes]
    return pd.concat(parts, ignore_index=True)


def _groupwise(fit: Fit, group: str) -> pd.DataFrame:
    """It needs the model's `held_out`: draw × group, with a group's own effects integrated out."""
    if not hasattr(fit.model, "held_out"):
        raise InputError(f"{type(fit.model).__name__} cannot hold out a whole {group}.")
    return _loo(fit, fit.by_chain(fit.model.held_out(fit.data, fit.draws(), group)))


def _loo(fit: Fit, log_likelihood: xr.DataArray) -> pd.DataFrame:
    """ArviZ's PSIS-LOO, on as many observations at a time as fit in bounded memory."""
    posterior = fit.idata["posterior"].to_dataset()
    parts = []
    for rows in batches(log_likelihood.shape[-1], log_likelihood[..., 0].size):
        values = log_likelihood[..., rows]
        # Repeated observations, such as a subject's like responses to like items, are done once.
        columns = [column.tobytes() for column in np.moveaxis(values.values, -1, 0)]
        alike, _ = pd.factorize(np.array(columns, object))
        values = values[..., np.unique(alike, return_index=True)[1]]
        lppd = logsumexp(values.values, axis=(0, 1)) - np.log(values[..., 0].size)
        part = pd.DataFrame({"lppd": lppd, "elpd": lppd, "unreliable": False})
        # Where the likelihood is the same in every draw, leaving it out changes nothing.
        varies = np.ptp(values.values, axis=(0, 1)) > _CONSTANT
        if varies.any():
            groups = {
                "posterior": posterior,
                "log_likelihood": values[..., varies].to_dataset(name="y"),
            }
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Estimated shape parameter")  # counted instead
                loo = az.loo(xr.DataTree.from_dict(groups), pointwise=True)
            part.loc[varies, "elpd"] = loo.elpd_i.values
            part.loc[varies, "unreliable"] = loo.pareto_k.values > loo.good_k
        parts.append(part.iloc[alike])
    return pd.concat(parts, ignore_index=True)
