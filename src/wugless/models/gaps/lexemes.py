"""Lexemes as the `Gaps` model sees them: one cell's counts, and what predicts them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from wugless.data.counts.counts import Counts
from wugless.errors import unknown
from wugless.models.gaps.attributes import attribute_predictors, column_of, holds_numbers
from wugless.models.gaps.predictors import LOG_TOTAL, predictors
from wugless.numerics import Bools, Floats, Ints

_TELLING = 10  # other tokens, at which a lexeme tells half of what a very frequent one does


@dataclass(frozen=True, eq=False)
class Lexemes:
    """A table of `counts`, whose column `cell` is to be explained.

    Parameters
    ----------
    predictors
        Lexeme × predictor.
    exposure
        The log of the other cells' total, plus the model's offset.
    groups, group
        The labels of the groups that have their own rate of gaps, and each lexeme's place in them.
    """

    counts: Counts
    cell: int
    predictors: pd.DataFrame
    exposure: Floats
    groups: NDArray[np.str_]
    group: Ints

    @classmethod
    def of(cls, counts: Counts, x: pd.DataFrame, cell: str, by: str | None, offset: float) -> Self:
        """The lexemes of `counts`, with the predictors `x` and grouped by the attribute `by`."""
        labels = counts.attribute(by) if by else np.full(len(counts), "all")
        groups, group = np.unique(labels, return_inverse=True)
        exposure = x[LOG_TOTAL].to_numpy() + offset
        return cls(counts, counts.cell_index(cell), x, exposure, groups, group)

    def take(self, rows: slice | Bools) -> Self:
        """Some of the lexemes, with all of the groups."""
        return replace(
            self,
            counts=self.counts.take(rows),
            predictors=self.predictors[rows],
            exposure=self.exposure[rows],
            group=self.group[rows],
        )

    def average(self, values: Floats) -> Floats:
        """The mean over lexemes, each weighted by about how much its count can tell."""
        return np.average(values, axis=0, weights=expit(self.exposure - math.log(_TELLING)))

    @property
    def typical_use(self) -> Floats:
        """A rough value of the parameter `use`."""
        return self.average(np.log(self.counts.count[:, self.cell] + 0.5) - self.exposure)


def all_predictors(
    counts: Counts, fitted: Counts, cell: str, attributes: Sequence[str]
) -> pd.DataFrame:
    """The other cells' shares, and the attributes on the scale of the `fitted` lexemes."""
    cells = predictors(counts, fitted.cell_index(cell))
    return pd.concat([cells, attribute_predictors(counts, fitted, attributes)], axis=1)


def new_predictors(
    counts: Counts, fitted: Counts, cell: str, attributes: Sequence[str]
) -> pd.DataFrame:
    """The predictors of other lexemes, made in the company of the `fitted` ones."""
    labels = [column_of(name) for name in attributes if not holds_numbers(fitted, name)]
    for name in labels:
        for level in np.setdiff1d(counts.attribute(name), fitted.attribute(name)):
            raise unknown(name, level, np.unique(fitted.attribute(name)))
    return all_predictors(counts.extended(fitted), fitted, cell, attributes)[: len(counts)]
