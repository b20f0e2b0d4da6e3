"""The predictors of the experiment: a row for each trial's suffix, then for its palatalization."""

import numpy as np
import pandas as pd
import xarray as xr

from wugless.data.experiments.subject_rates import RATES
from wugless.data.experiments.trials import Trials
from wugless.errors import unknown
from wugless.models.regression.design import Columns, Group, Regressors

ITEM_IN_LANGUAGE = "item:language"


def languages(trials: Trials) -> list[str]:
    """In sorted order. Effects set each against the first."""
    return sorted(trials.frame["language"].unique())


def experiment_design(data: Trials, fitted: Trials, item_slopes: bool) -> Regressors:
    """The columns and groups that `fitted` has, for the trials of `data`.

    With `item_slopes`, an item has a further effect in each language. That adds nothing if each
    language has its own items.
    """
    known = languages(fitted)
    for language in set(data.frame["language"]) - set(known):
        raise unknown("language", language, known)
    rows = pd.concat([data.frame] * 2, ignore_index=True)
    second = rows.index >= len(data)
    velar = rows["velar"].to_numpy()
    masks = [~second & ~velar, ~second & velar, second & velar, second & ~velar]
    kinds = pd.DataFrame(dict(zip(RATES, masks, strict=True)))
    intercepts = {
        f"{k} in {name}": kinds[k] & (rows["language"] == name) for k in RATES for name in known
    }
    slopes = {}
    for kind, is_velar in zip(RATES[2:], (True, False), strict=True):
        finals = fitted.frame.loc[fitted.frame["velar"] == is_velar, "final"]
        shares = finals.value_counts(normalize=True)
        for final, share in shares[1:].items():  # centred, so that intercepts are averages
            centred = ((rows["final"] == final) - share) * rows["final"].isin(shares.index)
            slopes[f"{kind}: {final} vs {shares.index[0]}"] = centred * kinds[kind]
    fixed = Columns.plain(
        {"intercept": pd.DataFrame(intercepts), "slope": pd.DataFrame(slopes, rows.index)}
    )
    varying = [("subject", kinds[list(RATES[:3])]), ("subject", kinds[[RATES[3]]])]
    stages = [pd.DataFrame({"suffix": ~second}), pd.DataFrame({"palatalization": second})]
    varying += [("item", stage) for stage in stages]
    if item_slopes and fitted.frame.groupby("item")["language"].nunique().max() > 1:
        rows[ITEM_IN_LANGUAGE] = rows["item"] + ":" + rows["language"]
        varying += [(ITEM_IN_LANGUAGE, stage) for stage in stages]
    groups = [
        Group.of(by, rows[by], Columns.plain({"sd": z}), by == "subject") for by, z in varying
    ]
    return Regressors(fixed, groups)


def population(trials: Trials, design: Regressors, draws: xr.Dataset) -> xr.Dataset:
    """In log-odds: each language's `means`, the `covariance` over subjects, and the items' SDs."""
    names = languages(trials)
    three, one, *items = design.roots(draws)
    item_sds = np.zeros((len(one), 4))  # the last two stay 0 if there are no item slopes
    item_sds[:, : len(items)] = np.hstack([root[:, 0] for root in items])
    means = draws["beta"].values[:, : len(RATES) * len(names)].reshape(-1, len(RATES), len(names))
    covariance = np.zeros((len(means), len(RATES), len(RATES)))
    covariance[:, :3, :3] = three @ three.swapaxes(1, 2)
    covariance[:, 3:, 3:] = one**2
    variables = {
        "means": (("sample", "language", "rate"), means.swapaxes(1, 2)),
        "covariance": (("sample", "rate", "other_rate"), covariance),
        "item_sd": (("sample", "stage"), item_sds[:, :2]),
        "item_language_sd": (("sample", "stage"), item_sds[:, 2:]),
    }
    return xr.Dataset(variables, {"language": names, "rate": list(RATES)})
