"""The linear predictor of a hierarchical regression: η = offset + X·β + Σ Z·u[group]."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from wugless.errors import InputError
from wugless.models.core.model import by_label
from wugless.numerics import Floats

MAX_EFFECTS = 50_000


@dataclass(frozen=True, eq=False)
class Columns:
    """Predictors, with the name of a prior for each.

    The priors are on standardised coefficients γ. Those of `matrix` are `back`·γ.
    """

    names: Sequence[str]
    matrix: Floats
    back: Floats
    priors: Sequence[str]

    @classmethod
    def plain(cls, by_prior: dict[str, pd.DataFrame]) -> Self:
        """Columns that need no standardising."""
        frame = pd.concat(by_prior.values(), axis=1)
        priors = [name for name, part in by_prior.items() for _ in part.columns]
        return cls(list(frame.columns), frame.to_numpy(float), np.eye(len(priors)), priors)

    def __len__(self) -> int:
        return len(self.names)


@dataclass(frozen=True, eq=False)
class Group:
    """One term such as (1 + x | subject): an effect for each level and column, all correlated.

    Checks replace the effects of a group that is `redrawn` with new ones from the population.
    """

    name: str
    levels: NDArray
    index: NDArray[np.intp]
    columns: Columns
    redrawn: bool = False

    @classmethod
    def of(cls, name: str, labels: ArrayLike, columns: Columns, redrawn: bool = False) -> Self:
        """The levels are the labels of the rows that the columns touch, if there are any."""
        labels, touched = np.asarray(labels, str), columns.matrix.any(axis=1)
        levels = pd.Index(labels[touched] if touched.any() else labels).unique()
        index = np.maximum(levels.get_indexer(labels), 0)
        return cls(name, levels.to_numpy(str), index, columns, redrawn)

    @property
    def size(self) -> int:
        return len(self.levels) * len(self.columns)

    @property
    def labels(self) -> list[str]:
        return [f"{self.name}_{name}" for name in self.columns.names]

    @property
    def pairs(self) -> list[str]:
        """A label for each entry under the diagonal, row by row."""
        rows, columns = np.tril_indices(len(self.columns), -1)
        names = np.array(self.columns.names)
        return [f"{self.name}_{names[b]}_{names[a]}" for a, b in zip(rows, columns, strict=True)]

    def shapes(self, lkj: float) -> Floats:
        """The partial correlations of an LKJ matrix are independent Beta(α, α) on (−1, 1).

        These are the α (Lewandowski, Kurowicka & Joe 2009, J. Multivariate Analysis 100: 1989).
        """
        return lkj + (len(self.columns) - 2 - np.tril_indices(len(self.columns), -1)[1]) / 2

    def root(self, sd: Any, partial: Any, stack: Callable[..., Any] = np.stack) -> Any:
        """A with A·Aᵀ the covariance of a level's effects. The last axes run over the columns."""
        size, rows, at = len(self.columns), [], 0
        for a in range(size):
            rest, row = sd[..., a], []
            for _ in range(a):
                row.append(rest * partial[..., at])
                rest, at = rest * (1 - partial[..., at] ** 2) ** 0.5, at + 1
            rows.append(stack([*row, rest, *[0 * rest] * (size - a - 1)], axis=-1))
        return self.columns.back @ stack(rows, axis=-2)


@dataclass(frozen=True, eq=False)
class Regressors:
    """In `draws`, each prior names a variable along `{prior}_term`; `beta` holds β."""

    fixed: Columns
    groups: Sequence[Group]
    offset: Floats | float = 0.0
    notes: Sequence[str] = field(default=())

    def __post_init__(self) -> None:
        if (size := sum(group.size for group in self.groups)) > MAX_EFFECTS:
            raise InputError(f"The model has {size:,} group effects; the limit is {MAX_EFFECTS:,}.")

    def __len__(self) -> int:
        return len(self.fixed.matrix)

    @cached_property
    def variables(self) -> list[str]:
        """The name of each group's effects. A user's own may not be allowed in netCDF."""
        names: list[str] = []
        for group in self.groups:
            for label in (group.name, group.labels[0], f"{group.labels[0]} {len(names)}"):
                if (name := "_".join(["by", *re.findall(r"\w+", label)])) not in names:
                    break
            names.append(name)
        return names

    @cached_property
    def scalars(self) -> pd.DataFrame:
        """The prior and label of every standardised coefficient, and then of every SD."""
        priors = [*self.fixed.priors, *(p for g in self.groups for p in g.columns.priors)]
        labels = [*self.fixed.names, *(label for g in self.groups for label in g.labels)]
        return pd.DataFrame({"prior": priors, "label": labels})

    @cached_property
    def coords(self) -> dict[str, Any]:
        coords: dict[str, Any] = {
            f"{k}_term": list(v) for k, v in self.scalars.groupby("prior")["label"]
        }
        for group, name in zip(self.groups, self.variables, strict=True):
            coords |= {f"{name}_level": group.levels, f"{name}_term": group.columns.names}
        pairs = [pair for group in self.groups for pair in group.pairs]
        return {**coords, "term": self.fixed.names, **({"pair": pairs} if pairs else {})}

    def roots(self, draws: xr.Dataset) -> list[Floats]:
        """For each group, draw × column × column: the `Group.root` of its covariance."""
        scalars = np.empty((draws.sizes["sample"], len(self.scalars)))
        for prior, rows in self.scalars.groupby("prior").indices.items():
            scalars[:, rows] = draws[prior].values
        partial = draws["partial"].values if "pair" in self.coords else scalars[:, :0]
        return self.split_roots(scalars, partial, np.stack)

    def split_roots(self, scalars: Any, partial: Any, stack: Callable[..., Any]) -> list[Any]:
        roots, at, pair = [], len(self.fixed), 0
        for group in self.groups:
            roots.append(group.root(scalars[..., at:], partial[..., pair:], stack))
            at, pair = at + len(group.columns), pair + len(group.pairs)
        return roots

    def effects(self, draws: xr.Dataset, rng: np.random.Generator | None = None) -> list[Floats]:
        """For each group, draw × level × column. Given `rng`, groups are `redrawn`."""
        return [
            from_population(root, len(group.levels), rng)
            if rng is not None and group.redrawn
            else draws[name].values
            for group, name, root in zip(
                self.groups, self.variables, self.roots(draws), strict=True
            )
        ]

    def effects_for(self, other: Self, draws: xr.Dataset, rng: np.random.Generator) -> list[Floats]:
        """The effects of another design's levels: by label, or else from the population."""
        return [
            by_label(draws[name], group.levels, from_population(root, len(group.levels), rng))
            for group, name, root in zip(
                other.groups, self.variables, self.roots(draws), strict=True
            )
        ]

    def predictor(self, beta: Any, effects: Sequence[Any], rows: Any = slice(None)) -> Any:
        """η for these rows, from arrays or tensors whose leading axes run over draws."""
        offset = np.broadcast_to(self.offset, len(self))[rows]
        total = beta @ self.fixed.matrix[rows].T + offset
        for group, values in zip(self.groups, effects, strict=True):
            for k, column in enumerate(group.columns.matrix[rows].T):
                total += values[..., k][..., group.index[rows]] * column
        return total


def from_population(root: Floats, levels: int, rng: np.random.Generator) -> Floats:
    """Draw × level × column: the effects of new levels."""
    return rng.standard_normal((len(root), levels, root.shape[1])) @ root.swapaxes(1, 2)
