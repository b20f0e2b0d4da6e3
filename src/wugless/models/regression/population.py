"""Rates in the population that a regression's subjects, items or stems were drawn from.

A rate that uses the fitted effects of these subjects is about them alone, and its interval leaves
out the luck of having drawn them. For new ones, a row's log-odds are normal, with the mean X·β and
the variance Σ zᵀ·cov·z over the groupings. The mean rate is an integral over that distribution. It
is computed within each draw, so that an interval holds the posterior's uncertainty and no other.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from scipy.special import expit, ndtri

from wugless.models.regression.design import Regressors
from wugless.numerics import Floats

# The column in which a table names the groupings whose levels are new. A table that lacks it, or
# leaves it empty, is about the fitted levels.
OVER_NEW = "over_new"


@dataclass(frozen=True, eq=False)
class Parameters:
    """Draws of β, and for each grouping its fitted effects and the root of its covariance.

    `new` says for each grouping whether its levels are taken from the population.
    """

    beta: Floats
    effects: Sequence[Floats]
    roots: Sequence[Floats]
    new: Sequence[bool]

    @classmethod
    def of(cls, design: Regressors, draws: xr.Dataset, kept: Collection[str] = ()) -> Self:
        """The groupings named in `kept` keep their fitted effects, and all others are new."""
        new = [group.name not in kept for group in design.groups]
        return cls(draws["beta"].values, design.effects(draws), design.roots(draws), new)

    def log_odds(self, design: Regressors, rows: NDArray | slice = slice(None)) -> Floats:
        """Draw × row: the mean of η over new levels, which is also its median."""
        kept = [k for k, new in enumerate(self.new) if not new]
        without_new = replace(design, groups=[design.groups[k] for k in kept])
        return without_new.predictor(self.beta, [self.effects[k] for k in kept], rows)

    def variance(self, design: Regressors, rows: NDArray | slice = slice(None)) -> Floats:
        """Draw × row: the variance of η over new levels."""
        total = np.zeros((len(self.beta), len(design.fixed.matrix[rows])))
        for group, root, new in zip(design.groups, self.roots, self.new, strict=True):
            if new:
                columns = group.columns.matrix[rows]
                products = columns[:, :, None] * columns[:, None, :]
                covariance = root @ root.swapaxes(1, 2)
                total += np.tensordot(covariance, products, axes=([1, 2], [1, 2]))
        return np.maximum(total, 0)  # rounding can take it under

    def rate(self, design: Regressors, rows: NDArray | slice = slice(None)) -> Floats:
        """Draw × row: the mean rate over new levels."""
        return mean_rate(self.log_odds(design, rows), self.variance(design, rows))


def mean_rate(log_odds: Floats, variance: Floats) -> Floats:
    """Draw × row: the mean of logistic(η), where η is normal with this mean and variance."""
    from wugless.models.regression.logit_normal import logistic_mean

    if not variance.any():
        return expit(log_odds)
    return logistic_mean(np.ascontiguousarray(log_odds), np.ascontiguousarray(np.sqrt(variance)))


def new_groupings(design: Regressors, kept: Collection[str] = ()) -> str:
    """What goes in the column `OVER_NEW`."""
    names = [group.name for group in design.groups if group.name not in kept]
    return ", ".join(dict.fromkeys(names))


def normal_points(number: int, dimensions: int) -> Floats:
    """Point × dimension: evenly spread standard normal points, the same at every call.

    They stand for a population where an integral has several dimensions. `number` is a power of 2.
    """
    from scipy.stats import qmc

    return ndtri(qmc.Sobol(dimensions, scramble=False).random(number) + 0.5 / number)
