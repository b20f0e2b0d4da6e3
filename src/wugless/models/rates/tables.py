"""The effects of a regression's groups, and the statistics that check it."""

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from wugless.data.tables.observations import Observations
from wugless.models.core.draws import summary
from wugless.models.core.model import Statistics
from wugless.models.core.sparse import membership
from wugless.models.formulas.expressions import columns_in
from wugless.models.formulas.syntax import Formula
from wugless.models.regression.design import Regressors
from wugless.numerics import Floats

MAX_SETTINGS = 40
FEW_VALUES = 5  # a number with no more than these is shown at each of them
_SHARES = {
    "0": 0,
    "to 20%": 0.2,
    "to 40%": 0.4,
    "to 60%": 0.6,
    "to 80%": 0.8,
    "under 1": 1 - 1e-15,
    "1": 1,
}


def groups(design: Regressors, draws: xr.Dataset) -> pd.DataFrame:
    """Each level's effects in log-odds, like lme4's ranef()."""
    parts = [pd.DataFrame(columns=["group", "level", "term", "mean", "lower", "upper"])]
    for group, effects in zip(design.groups, design.effects(draws), strict=True):
        for k, term in enumerate(group.columns.names):
            labels = {"group": group.name, "level": group.levels, "term": term}
            parts.append(pd.DataFrame(labels | summary(effects[..., k])))
    return pd.concat(parts[1:] or parts, ignore_index=True)


def checks(
    formula: Formula, design: Regressors, data: Observations, trials: Floats, values: NDArray
) -> Statistics:
    """Rates along each predictor, and their spread over each grouping and over rows of counts."""
    statistics = {"Successes": pd.DataFrame({"all": values.sum(axis=1)})}
    for name in columns_of(formula, formula.used):
        column = data.frame[name]
        if column.nunique() > (FEW_VALUES if column.dtype.kind == "f" else MAX_SETTINGS):
            column = pd.qcut(column.rank(method="min"), 5, labels=False, duplicates="drop") + 1
            name = f"fifths of {name}"
        codes, levels = pd.factorize(column, sort=True)
        shares = _shares(values, trials, codes)
        statistics[f"Rate by {name}"] = pd.DataFrame(shares, columns=list(map(shown, levels)))
    spreads = {g.name: _shares(values, trials, g.index).std(axis=1) for g in design.groups}
    if spreads:
        statistics["SD of the rates within a grouping"] = pd.DataFrame(spreads)
    if trials.max() > 1:
        bins = np.searchsorted([*_SHARES.values()], values[:, trials > 0] / trials[trials > 0])
        tallies = {label: (bins == k).sum(axis=1) for k, label in enumerate(_SHARES)}
        statistics["Rows by their share of successes"] = pd.DataFrame(tallies)
    return statistics


def _shares(values: NDArray, trials: Floats, codes: NDArray) -> Floats:
    members = membership(codes)
    return values @ members / np.maximum(trials @ members, 1)


def columns_of(formula: Formula, predictors: set[str]) -> list[str]:
    """The table's columns that these predictors are made of."""
    nodes = (node for name, node in formula.predictors.items() if name in predictors)
    return list(dict.fromkeys(name for node in nodes for name, _ in columns_in(node)))


def shown(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
