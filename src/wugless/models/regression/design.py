"""The linear predictor of a hierarchical regression: η = offset + X·β + Σ Z·u[group]."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import ModuleType
from typing import Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from wugless.errors import InputError
from wugless.models.core.draws import by_label
from wugless.models.core.ops import Tensor
from wugless.numerics import Floats, Ints

MAX_EFFECTS = 50_000


@dataclass(frozen=True, eq=False)
class Columns:
    """Predictors, with the name of a prior for each.

    Parameters
    ----------
    names, matrix
        The predictors' names, and their values as row × predictor.
    back
        The priors are on standardised coefficients γ. Those of `matrix` are `back`·γ.
    priors
        For each predictor, a key of the model's `default_priors`. For a `Group` it is "sd".
    """

    names: Sequence[str]
    matrix: Floats
    back: Floats
    priors: Sequence[str]

    @classmethod
    def plain(cls, by_prior: dict[str, pd.DataFrame]) -> Self:
        """Columns that need no standardising, from a table of predictors for each prior."""
        frame = pd.concat(by_prior.values(), axis=1)
        priors = [name for name, part in by_prior.items() for _ in part.columns]
        return cls(list(frame.columns), frame.to_numpy(float), np.eye(len(priors)), priors)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def by_prior(self) -> dict[str, Ints]:
        """The places of each prior's columns."""
        priors = np.array(self.priors)
        return {name: np.flatnonzero(priors == name) for name in sorted(set(self.priors))}


@dataclass(frozen=True, eq=False)
class Group:
    """One term such as (1 + x | subject): an effect for each level and column, all correlated.

    Parameters
    ----------
    name
        The grouping, such as "subject".
    levels, index
        The labels of its levels, and each row's place among them.
    columns
        The predictors whose effects vary.
    redrawn
        Whether checks replace its effects with new ones from the population.
    """

    name: str
    levels: NDArray
    index: NDArray[np.intp]
    columns: Columns
    redrawn: bool = False

    @classmethod
    def of(cls, name: str, labels: ArrayLike, columns: Columns, redrawn: bool = False) -> Self:
        """The levels are the labels of the rows that the columns touch, if there are any."""
        labels = np.asarray(labels, str)
        touched = columns.matrix.any(axis=1)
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

    def root(self, sd: Tensor, partial: Tensor, xp: ModuleType = np) -> Tensor:
        """The lower triangular L for which L·Lᵀ is the covariance of the standardised effects.

        Each entry is its row's SD, times its partial correlation r, times √(1 − r²) for each r to
        its left. `xp` is NumPy or PyTensor, and the last axes run over the columns and pairs.
        """
        size = len(self.columns)
        if size == 1:
            return sd[..., 0, None, None]
        unit = np.eye(size * size).reshape(size, size, size, size)
        below = (partial[..., None, None] * unit[np.tril_indices(size, -1)]).sum(axis=-3)
        left = xp.log1p(-(below**2)) @ np.triu(np.ones((size, size)), 1)
        return sd[..., None] * (below + np.eye(size)) * xp.exp(left / 2)


@dataclass(frozen=True, eq=False)
class Regressors:
    """The predictors of a hierarchical regression: η = offset + X·β + Σ Z·u[level].

    In `draws`, each prior names a variable along `{prior}_term`, and `beta` holds β.

    Parameters
    ----------
    fixed, groups
        X, and a `Group` for each Z.
    offset
        A number to add to each row's η.
    notes
        Sentences for the report, on how the columns were made.
    """

    fixed: Columns
    groups: Sequence[Group]
    offset: Floats | float = 0.0
    notes: Sequence[str] = field(default=())

    def __post_init__(self) -> None:
        size = sum(group.size for group in self.groups)
        if size > MAX_EFFECTS:
            raise InputError(f"The model has {size:,} group effects; the limit is {MAX_EFFECTS:,}.")

    def __len__(self) -> int:
        return len(self.fixed.matrix)

    @cached_property
    def variables(self) -> list[str]:
        """The name of each group's effects. A user's own may not be allowed in netCDF."""
        names: list[str] = []
        for group in self.groups:
            for label in (group.name, group.labels[0], f"{group.labels[0]} {len(names)}"):
                name = "_".join(["by", *re.findall(r"\w+", label)])
                if name not in names:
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
    def coords(self) -> dict[str, Sequence[str] | NDArray]:
        coords: dict[str, Sequence[str] | NDArray] = {
            f"{k}_term": list(v) for k, v in self.scalars.groupby("prior")["label"]
        }
        for group, name in zip(self.groups, self.variables, strict=True):
            coords |= {f"{name}_level": group.levels, f"{name}_term": group.columns.names}
        pairs = [pair for group in self.groups for pair in group.pairs]
        return {**coords, "term": self.fixed.names, **({"pair": pairs} if pairs else {})}

    def others(self, draws: xr.Dataset) -> list[str]:
        """The variables in `draws` that are no part of this regression."""
        own = {"beta", "partial", *self.scalars["prior"], *self.variables}
        return [str(name) for name in draws if name not in own]

    def matrix(self, standardised: bool = False) -> sparse.csr_array:
        """Row × effect: X, and then each group's Z with its columns repeated for each level."""

        def values(columns: Columns) -> Floats:
            return columns.matrix @ columns.back if standardised else columns.matrix

        parts = [sparse.csr_array(values(self.fixed))]
        for group in self.groups:
            own = values(group.columns)
            rows, columns = np.nonzero(own)
            places = (rows, group.index[rows] * len(group.columns) + columns)
            parts.append(sparse.csr_array((own[rows, columns], places), (len(self), group.size)))
        return sparse.hstack(parts, format="csr")

    def roots(self, draws: xr.Dataset) -> list[Floats]:
        """For each group, draw × column × column: an A for which A·Aᵀ is its covariance."""
        nothing = xr.DataArray(np.empty((draws.sizes["sample"], 0)))
        roots = self.standardised_roots(
            draws.get("sd", nothing).values, draws.get("partial", nothing).values
        )
        return [group.columns.back @ root for group, root in zip(self.groups, roots, strict=True)]

    def standardised_roots(self, sd: Tensor, partial: Tensor, xp: ModuleType = np) -> list[Tensor]:
        """Each `Group.root`, from the SDs and partial correlations of all groups."""
        roots = []
        columns = pairs = slice(0, 0)
        for group in self.groups:
            columns = slice(columns.stop, columns.stop + len(group.columns))
            pairs = slice(pairs.stop, pairs.stop + len(group.pairs))
            roots.append(group.root(sd[..., columns], partial[..., pairs], xp))
        return roots

    def with_effects(self, draws: xr.Dataset, effects: Sequence[Floats]) -> xr.Dataset:
        """`draws`, with these effects for the groups."""
        named = zip(self.variables, effects, strict=True)
        return draws.assign({name: (draws[name].dims, values) for name, values in named})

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
        for name in self.others(draws):
            raise InputError(f"A prediction would leave out {name}. Give your model a predict.")
        return [
            by_label(draws[name], group.levels, from_population(root, len(group.levels), rng))
            for group, name, root in zip(
                other.groups, self.variables, self.roots(draws), strict=True
            )
        ]

    def predictor(
        self, beta: Floats, effects: Sequence[Floats], rows: NDArray | slice = slice(None)
    ) -> Floats:
        """Draw × row: η for these rows."""
        offset = np.broadcast_to(self.offset, len(self))[rows]
        total = beta @ self.fixed.matrix[rows].T + offset
        for group, values in zip(self.groups, effects, strict=True):
            for k, column in enumerate(group.columns.matrix[rows].T):
                total += values[..., k][..., group.index[rows]] * column
        return total


def from_population(root: Floats, levels: int, rng: np.random.Generator) -> Floats:
    """Draw × level × column: the effects of new levels."""
    return rng.standard_normal((len(root), levels, root.shape[1])) @ root.swapaxes(1, 2)
