"""A regression's effects as mean rates in the population, and as contrasts between them.

These are average predictive comparisons (Gelman & Pardoe 2007, Sociological Methodology 37: 23–51):
every row is given one value of a predictor, keeps its other predictors, and gets new subjects and
items.

Where slopes vary, subjects differ more at one value than at another, and a wider spread pulls a
mean rate towards 50%. So two mean rates can differ although the effect is 0, and as many subjects
go up as down. A contrast's `difference` therefore holds the variance at its mean over the values,
which makes it 0 when the effect is. Its `total_difference` is that of the mean rates themselves.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from wugless.data.tables.observations import Observations
from wugless.errors import InputError
from wugless.models.core.draws import summary, thinned
from wugless.models.formulas.expressions import columns_in
from wugless.models.formulas.matrices import design_for
from wugless.models.formulas.syntax import Formula
from wugless.models.rates.tables import FEW_VALUES, MAX_SETTINGS, columns_of, shown
from wugless.models.regression.design import Regressors
from wugless.models.regression.population import OVER_NEW, Parameters, mean_rate, new_groupings
from wugless.numerics import Floats

ALL = "(all)"
_ROWS = 900  # the most that stand for a table
_STRATA = 30
_SORTING_DRAWS = 4
_LEAST_DRAWS = 800
_MOST_VALUES = 400_000
_QUANTILES = (0.1, 0.5, 0.9)
_RATES = ["predictor", "value", "given", "rate", "lower", "upper"]
_CONTRASTS = [
    *("predictor", "value", "against", "given"),
    *("difference", "lower", "upper"),
    *("log_odds", "log_odds_lower", "log_odds_upper"),
    "p_positive",
    *("total_difference", "total_lower", "total_upper"),
]

# The value that every row is given, by column.
type Setting = dict[str, object]


class Means(NamedTuple):
    """Draws of three means over the rows. `at_common_spread` is the rate that contrasts use."""

    rate: Floats
    at_common_spread: Floats
    log_odds: Floats


class Comparison(NamedTuple):
    """The means at each value of a predictor, with the values of others as `given`."""

    predictor: str
    given: str
    means: dict[str, Means]


@dataclass(frozen=True, eq=False)
class Averages:
    """The rates and contrasts of a regression. The groupings in `kept` keep their fitted levels."""

    formula: Formula
    design: Regressors
    data: Observations
    kept: Collection[str] = ()

    def tables(self, draws: xr.Dataset) -> dict[str, pd.DataFrame]:
        """The tables `rates` and `contrasts`."""
        distinct, _ = self._distinct_rows({})
        draws = thinned(draws, max(_LEAST_DRAWS, _MOST_VALUES // len(distinct)))
        rates = []
        contrasts = []
        for predictor, given, means in self.comparisons(draws):
            for value, mean in means.items():
                rates.append((predictor, value, given, *summary(mean.rate).values()))
            for base, value in combinations(means, 2):
                numbers = _contrast(means[value], means[base])
                contrasts.append((predictor, value, base, given, *numbers))
        over = {OVER_NEW: new_groupings(self.design, self.kept)}
        return {
            "rates": pd.DataFrame(rates, columns=_RATES).assign(**over),
            "contrasts": pd.DataFrame(contrasts, columns=_CONTRASTS).assign(**over),
        }

    def quantities(self, draws: xr.Dataset) -> dict[str, Floats]:
        """The draws of every rate and of both differences, by name."""
        values = {}
        for predictor, given, means in self.comparisons(draws):
            where = f" | {given}" if given else ""
            for value, mean in means.items():
                values[f"rate[{predictor} {value}{where}]"] = mean.rate
            for base, value in combinations(means, 2):
                label = f"[{predictor} {value} vs {base}{where}]"
                difference = means[value].at_common_spread - means[base].at_common_spread
                values[f"difference{label}"] = difference
                values[f"total_difference{label}"] = means[value].rate - means[base].rate
        return values

    def comparisons(self, draws: xr.Dataset) -> Iterator[Comparison]:
        """The rows as they are, and then with each value of each predictor."""
        yield Comparison(ALL, "", {"": self._means([{}], draws)[0]})
        for name, given in _crossings(self.formula, self.data):
            values = _values(self.data.frame[name])
            try:
                means = self._means([{**given, name: value} for value in values], draws)
            except InputError:  # a value that other columns rule out, as in log(a - b)
                continue
            where = ", ".join(f"{other} = {shown(value)}" for other, value in given.items())
            yield Comparison(name, where, dict(zip(map(shown, values), means, strict=True)))

    def _means(self, settings: list[Setting], draws: xr.Dataset) -> list[Means]:
        """For settings of the same columns."""
        rows, weights = self._distinct_rows(settings[0])
        if len(rows) > _ROWS:
            rows = self._representatives(rows, weights, settings, draws)
            weights = np.full(_ROWS, 1 / _ROWS)
        parameters = Parameters.of(self.design, draws, self.kept)
        designs = [self._design_at(setting, rows) for setting in settings]
        common = np.zeros((draws.sizes["sample"], len(rows)))
        for design in designs:
            common += parameters.variance(design) / len(designs)
        means = []
        for design in designs:
            log_odds = parameters.log_odds(design)
            variance = parameters.variance(design)
            rate = mean_rate(log_odds, variance) @ weights
            at_common_spread = rate
            if not np.allclose(variance, common):
                at_common_spread = mean_rate(log_odds, common) @ weights
            means.append(Means(rate, at_common_spread, log_odds @ weights))
        return means

    def _distinct_rows(self, setting: Setting) -> tuple[NDArray, Floats]:
        """One of each kind of row that `setting` leaves, and the share of the table that it has."""
        names = columns_of(self.formula, self.formula.used)
        names += [name for offset in self.formula.offsets for name, _ in columns_in(offset)]
        keys = [self.data.frame[name].to_numpy() for name in names if name not in setting]
        keys += [group.index for group in self.design.groups if group.name in self.kept]
        kinds = np.zeros(len(self.data), np.int64)
        for key in keys:
            codes, levels = pd.factorize(key)
            kinds = pd.factorize(kinds * len(levels) + codes)[0]
        _, rows, counts = np.unique(kinds, return_index=True, return_counts=True)
        return rows, counts / counts.sum()

    def _representatives(
        self, rows: NDArray, weights: Floats, settings: list[Setting], draws: xr.Dataset
    ) -> NDArray:
        """Rows evenly spaced in their contrast and their rate, so that their means are the table's.

        A random sample would add an error that is larger than a big table's intervals.
        """
        parameters = Parameters.of(self.design, thinned(draws, _SORTING_DRAWS), self.kept)
        first = parameters.rate(self._design_at(settings[0], rows)).mean(axis=0)
        last = parameters.rate(self._design_at(settings[-1], rows)).mean(axis=0)
        contrast = last - first
        strata = np.searchsorted(np.quantile(contrast, np.arange(1, _STRATA) / _STRATA), contrast)
        direction = (-1) ** strata  # up one stratum and down the next, so that there is no jump
        order = np.lexsort((direction * (first + last), strata))
        places = (np.arange(_ROWS) + 0.5) / _ROWS
        return rows[order[np.searchsorted(weights[order].cumsum(), places)]]

    def _design_at(self, setting: Setting, rows: NDArray) -> Regressors:
        frame = self.data.frame.iloc[rows].reset_index(drop=True)
        for name, value in setting.items():
            frame[name] = pd.Series(value, frame.index, frame[name].dtype)
        design = design_for(self.formula, self.design, replace(self.data, frame=frame), self.data)
        groups = [
            replace(fitted, index=fitted.index[rows], columns=group.columns)
            for fitted, group in zip(self.design.groups, design.groups, strict=True)
        ]
        return replace(design, groups=groups)


def _contrast(means: Means, base: Means) -> list[Floats | float]:
    """The numbers in a row of `contrasts`."""
    difference = means.at_common_spread - base.at_common_spread
    return [
        *summary(difference).values(),
        *summary(means.log_odds - base.log_odds).values(),
        (difference > 0).mean(),
        *summary(means.rate - base.rate).values(),
    ]


def _crossings(formula: Formula, data: Observations) -> Iterator[tuple[str, Setting]]:
    """Each column alone, and at each value of a column that it interacts with."""
    terms = [columns_of(formula, set(term)) for term in formula.fixed]
    singles = dict.fromkeys((name,) for term in terms for name in term)
    pairs = dict.fromkeys(pair for term in terms for pair in combinations(term, 2))
    for name, *others in (*singles, *pairs):
        settings = list(product(*(_values(data.frame[other]) for other in others)))
        if len(settings) * len(_values(data.frame[name])) <= MAX_SETTINGS:
            yield from ((name, dict(zip(others, each, strict=True))) for each in settings)


def _values(column: pd.Series) -> list[object]:
    """A factor's levels, or a number's 10th, 50th and 90th percentiles."""
    if column.dtype.kind != "f" or column.nunique() <= FEW_VALUES:
        return list(column.drop_duplicates().sort_values())
    return list(column.quantile(_QUANTILES, interpolation="nearest").unique())
