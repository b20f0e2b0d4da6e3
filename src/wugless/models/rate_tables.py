"""A regression's effects as rates and contrasts, and the statistics that check it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from wugless.data.counts import Floats
from wugless.data.observations import Observations
from wugless.errors import InputError
from wugless.models.base import Statistics, summary
from wugless.models.draws import thinned
from wugless.models.formulas.expressions import columns_in
from wugless.models.formulas.matrices import design_for
from wugless.models.formulas.syntax import Formula
from wugless.models.multilevel.design import Regressors

_ROWS, _DRAWS = 2000, 800
_MAX_SETTINGS = 40
_QUANTILES = (0.1, 0.5, 0.9)
_SHARES = {
    "0": 0,
    "to 20%": 0.2,
    "to 40%": 0.4,
    "to 60%": 0.6,
    "to 80%": 0.8,
    "under 1": 1 - 1e-15,
    "1": 1,
}
_RATES = ["predictor", "value", "given", "rate", "lower", "upper"]
_CONTRASTS = ["predictor", "value", "against", "given", "difference", "lower", "upper"]
_CONTRASTS += ["log_odds", "log_odds_lower", "log_odds_upper", "p_positive"]


def rates(
    formula: Formula,
    design: Regressors,
    data: Observations,
    draws: xr.Dataset,
    rng: np.random.Generator,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The mean rate if every row had one value of a predictor, and the differences between values.

    The rows keep their other predictors and their fitted effects. These are the average predictive
    comparisons of Gelman & Pardoe (2007), Sociological Methodology 37: 23–51.
    """
    draws = thinned(draws, _DRAWS)
    beta, effects = draws["beta"].values, design.effects(draws)
    rows = np.sort(rng.permutation(len(data))[:_ROWS])

    def average(setting: dict[str, object]) -> tuple[Floats, Floats]:
        frame = data.frame.iloc[rows].copy()
        for name, value in setting.items():
            frame[name] = pd.Series(value, frame.index, frame[name].dtype)
        new = design_for(formula, design, replace(data, frame=frame), data)
        groups = [
            replace(old, index=old.index[rows], columns=group.columns)
            for old, group in zip(design.groups, new.groups, strict=True)
        ]
        eta = replace(new, groups=groups).predictor(beta, effects)
        return expit(eta).mean(axis=1), eta.mean(axis=1)

    rate_rows, contrast_rows = [("(all)", "", "", *summary(average({})[0]).values())], []
    for name, given in _comparisons(formula, data):
        where = ", ".join(f"{k} = {_shown(v)}" for k, v in given.items())
        try:
            means = {_shown(v): average({**given, name: v}) for v in _values(data.frame[name])}
        except InputError:  # a value that other columns rule out, as in log(a - b)
            continue
        rate_rows += [(name, v, where, *summary(rate).values()) for v, (rate, _) in means.items()]
        for base, value in combinations(means, 2):
            rate, odds = (a - b for a, b in zip(means[value], means[base], strict=True))
            both = (*summary(rate).values(), *summary(odds).values(), (rate > 0).mean())
            contrast_rows.append((name, value, base, where, *both))
    return pd.DataFrame(rate_rows, columns=_RATES), pd.DataFrame(contrast_rows, columns=_CONTRASTS)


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
    for name in _columns(formula, formula.used):
        column = data.frame[name]
        if column.nunique() > (5 if column.dtype.kind == "f" else _MAX_SETTINGS):
            column = pd.qcut(column.rank(method="min"), 5, labels=False, duplicates="drop") + 1
            name = f"fifths of {name}"
        codes, levels = pd.factorize(column, sort=True)
        shares = _shares(values, trials, codes)
        statistics[f"Rate by {name}"] = pd.DataFrame(shares, columns=list(map(_shown, levels)))
    spreads = {g.name: _shares(values, trials, g.index).std(axis=1) for g in design.groups}
    if spreads:
        statistics["SD of the rates within a grouping"] = pd.DataFrame(spreads)
    if trials.max() > 1:
        bins = np.searchsorted([*_SHARES.values()], values[:, trials > 0] / trials[trials > 0])
        tallies = {label: (bins == k).sum(axis=1) for k, label in enumerate(_SHARES)}
        statistics["Rows by their share of successes"] = pd.DataFrame(tallies)
    return statistics


def _shares(values: NDArray, trials: Floats, codes: NDArray) -> Floats:
    members = sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))
    return values @ members / np.maximum(trials @ members, 1)


def _columns(formula: Formula, predictors: set[str]) -> list[str]:
    nodes = (node for name, node in formula.predictors.items() if name in predictors)
    return list(dict.fromkeys(name for node in nodes for name, _ in columns_in(node)))


def _comparisons(formula: Formula, data: Observations) -> Iterator[tuple[str, dict[str, object]]]:
    """Each column alone, and at each value of a column that it interacts with."""
    terms = [_columns(formula, set(term)) for term in formula.fixed]
    singles = dict.fromkeys((name,) for term in terms for name in term)
    pairs = dict.fromkeys(pair for term in terms for pair in combinations(term, 2))
    for name, *others in (*singles, *pairs):
        settings = list(product(*(_values(data.frame[other]) for other in others)))
        if len(settings) * len(_values(data.frame[name])) <= _MAX_SETTINGS:
            yield from ((name, dict(zip(others, each, strict=True))) for each in settings)


def _values(column: pd.Series) -> list[object]:
    """A factor's levels, or a number's 10th, 50th and 90th percentiles."""
    if column.dtype.kind != "f" or column.nunique() <= 5:
        return list(column.drop_duplicates().sort_values())
    return list(column.quantile(_QUANTILES, interpolation="nearest").unique())


def _shown(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
