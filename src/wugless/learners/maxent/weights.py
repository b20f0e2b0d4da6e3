"""The likelihood of constraint weights, and its maximum under Gaussian priors.

P(candidate) ∝ exp(−Σ weight · violations), within its tableau;  weight ≥ 0
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from wugless.data.tableaux.tableaux import Tableaux
from wugless.errors import InputError
from wugless.numerics import Floats

MAX_SD = 10_000
MAX_CONSTRAINTS = 3_000
_BARRIERS = 100.0 ** -np.arange(7)
_MAX_STEPS = 200


def log_shares(harmony: Floats, starts: NDArray[np.int64]) -> Floats:
    """The log-probability of each candidate, along the last axis."""
    firsts, sizes = starts[:-1], np.diff(starts)
    shifted = harmony - np.maximum.reduceat(harmony, firsts, axis=-1).repeat(sizes, axis=-1)
    totals = np.add.reduceat(np.exp(shifted), firsts, axis=-1)
    return shifted - np.log(totals).repeat(sizes, axis=-1)


@dataclass(frozen=True, eq=False)
class Contrasts:
    """Tableaux as the likelihood sees them: violations less the first candidate's.

    Tableaux of one group that are alike in these are pooled. `places` has the row of each of the
    source's candidates, and `groups` the group of each row.
    """

    violations: Floats
    frequencies: Floats
    starts: NDArray[np.int64]
    places: NDArray[np.int64]
    groups: NDArray[np.int64]

    @classmethod
    def of(cls, tableaux: Tableaux, groups: ArrayLike = 0) -> Self:
        if len(tableaux.constraints) > MAX_CONSTRAINTS:
            raise InputError(f"{tableaux.source} has over {MAX_CONSTRAINTS:,} constraints.")
        owners, firsts = tableaux.owners, tableaux.starts[:-1]
        relative = tableaux.violations - tableaux.violations[firsts][owners]
        group = np.broadcast_to(groups, len(tableaux))
        seen: dict[tuple[int, bytes], int] = {}
        model = [
            seen.setdefault((own, relative[span].tobytes()), span.start)
            for own, span in zip(group.tolist(), tableaux.spans(), strict=True)
        ]
        rows, places = np.unique(
            (model - firsts)[owners] + np.arange(len(owners)), return_inverse=True
        )
        starts = np.append(np.searchsorted(rows, list(seen.values())), len(rows))
        frequencies = np.bincount(places, tableaux.frequencies)
        return cls(relative[rows], frequencies, starts, places, group[owners][rows])

    @property
    def totals(self) -> Floats:
        """For each row, the summed frequency of its tableau."""
        return np.add.reduceat(self.frequencies, self.starts[:-1]).repeat(np.diff(self.starts))

    def log_likelihood(self, weights: Floats) -> float:
        return float(self.frequencies @ log_shares(-self.violations @ weights, self.starts))

    def residuals(self, weights: Floats) -> tuple[Floats, Floats]:
        """Row × constraint: G, whose columns sum to the gradient, and R, with information RᵀR."""
        shares = np.exp(log_shares(-self.violations @ weights, self.starts))[:, None]
        means = np.add.reduceat(shares * self.violations, self.starts[:-1])
        centred = self.violations - means.repeat(np.diff(self.starts), axis=0)
        return -self.frequencies[:, None] * centred, np.sqrt(
            self.totals[:, None] * shares
        ) * centred

    def mode(self, mean: Floats, sd: Floats, *, interior: bool = False) -> Floats:
        """The most probable weights, by Newton's method behind a log barrier that fades away.

        With `interior` the barrier stays at 1, which gives the mode of the weights' logarithms.
        """
        weights = 1 / np.abs(self.violations).max(axis=0, initial=1)
        least = 1e-4 * weights
        with threadpool_limits(1):  # the products are too small for threads to pay
            for barrier in _BARRIERS[:1] if interior else _BARRIERS:
                weights = self._climb(weights, mean, sd, barrier)
        return weights if interior else np.where(weights < least, 0, weights)

    def _climb(self, w: Floats, mean: Floats, sd: Floats, barrier: float) -> Floats:
        def height(w: Floats) -> float:
            return self.log_likelihood(w) + np.sum(barrier * np.log(w) - ((w - mean) / sd) ** 2 / 2)

        for _ in range(_MAX_STEPS):
            terms, root = self.residuals(w)
            slope = terms.sum(axis=0) - (w - mean) / sd**2 + barrier / w
            step = np.linalg.solve(curvature(root.T @ root, sd**-2 + barrier / w**2), slope)
            gain, here = slope @ step, height(w)
            if gain < 0.01 * barrier:
                break
            size, rounding = 0.99 / max(0.99, (-step / w).max()), 1e-14 * abs(here)
            while size > 1e-12 and height(w + size * step) < here + 0.1 * size * gain - rounding:
                size /= 2
            w = w + size * step
        return w


def curvature(information: Floats, precision: Floats) -> Floats:
    """Their sum, kept invertible where the first is singular and swamps the second."""
    return information + np.diag(precision + 1e-13 * information.diagonal())


def map_weights(tableaux: Tableaux, mean: ArrayLike = 0.0, sd: ArrayLike = 10.0) -> Floats:
    """The most probable weights, none negative, under Normal priors for each or for all."""
    return Contrasts.of(tableaux).mode(*checked_priors(tableaux, mean, sd))


def checked_priors(tableaux: Tableaux, mean: ArrayLike, sd: ArrayLike) -> tuple[Floats, Floats]:
    means, sds = (np.broadcast_to(x, len(tableaux.constraints)).astype(float) for x in (mean, sd))
    if not ((np.abs(means) <= MAX_SD) & (sds >= 1 / MAX_SD) & (sds <= MAX_SD)).all():
        raise InputError(
            f"A weight's prior needs a mean within ±{MAX_SD:,}, and a standard deviation from "
            f"{1 / MAX_SD:g} to {MAX_SD:,}."
        )
    return means, sds
