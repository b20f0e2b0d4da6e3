"""The likelihood of constraint weights, and its maximum under Gaussian priors.

P(candidate) ∝ exp(−Σ weight · violations), within its tableau;  weight ≥ 0
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from wugless.data.tableaux.tableaux import Tableaux
from wugless.errors import InputError
from wugless.numerics import Floats, Ints

MAX_SD = 10_000
MAX_CONSTRAINTS = 3_000
_BARRIERS = 100.0 ** -np.arange(7)
_MAX_STEPS = 200
_AS_ZERO = 1e-4  # a weight that ends under this share of its starting value is 0
_SETTLED = 0.01  # climbing stops when a step promises less than this share of the barrier
_TO_EDGE = 0.99  # a step goes at most this share of the way to a weight of 0
_ENOUGH = 0.1  # a step is halved until it gains this share of what it promises,
_LEAST_STEP = 1e-12  # or is this small
_ROUNDING = 1e-14  # relative error of the log-density
_RIDGE = 1e-13


def log_shares(harmony: Floats, starts: Ints) -> Floats:
    """The log-probability of each candidate, along the last axis."""
    firsts = starts[:-1]
    sizes = np.diff(starts)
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
    starts: Ints
    places: Ints
    groups: Ints

    @classmethod
    def of(cls, tableaux: Tableaux, groups: ArrayLike = 0) -> Self:
        if len(tableaux.constraints) > MAX_CONSTRAINTS:
            raise InputError(f"{tableaux.source} has over {MAX_CONSTRAINTS:,} constraints.")
        owners = tableaux.owners
        firsts = tableaux.starts[:-1]
        relative = tableaux.violations - tableaux.violations[firsts][owners]
        group = np.broadcast_to(groups, len(tableaux))
        seen: dict[tuple[int, bytes], int] = {}
        model = [
            seen.setdefault((own, relative[span].tobytes()), span.start)
            for own, span in zip(group.tolist(), tableaux.spans(), strict=True)
        ]
        model_rows = (model - firsts)[owners] + np.arange(len(owners))
        rows, places = np.unique(model_rows, return_inverse=True)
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
        expected = self.totals[:, None] * shares
        return -self.frequencies[:, None] * centred, np.sqrt(expected) * centred

    def mode(self, mean: Floats, sd: Floats, *, interior: bool = False) -> Floats:
        """The most probable weights, by Newton's method behind a log barrier that fades away.

        With `interior` the barrier stays at 1, which gives the mode of the weights' logarithms.
        """
        weights = 1 / np.abs(self.violations).max(axis=0, initial=1)
        least = _AS_ZERO * weights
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
            gain = slope @ step
            if gain < _SETTLED * barrier:
                break
            here = height(w)
            floor = here - _ROUNDING * abs(here)
            size = _TO_EDGE / max(_TO_EDGE, (-step / w).max())
            while size > _LEAST_STEP and height(w + size * step) < floor + _ENOUGH * size * gain:
                size /= 2
            w = w + size * step
        return w


def curvature(information: Floats, precision: Floats) -> Floats:
    """Their sum, kept invertible where the first is singular and swamps the second."""
    return information + np.diag(precision + _RIDGE * information.diagonal())


def map_weights(tableaux: Tableaux, mean: ArrayLike = 0.0, sd: ArrayLike = 10.0) -> Floats:
    """The most probable weights of a MaxEnt grammar, under Normal priors.

    With P(candidate) ∝ exp(−Σ weight · violations) within each tableau, they maximize

        Σ frequency · ln P(candidate) − Σ (weight − mean)²/(2·sd²),  with no weight under 0

    Parameters
    ----------
    tableaux
        The candidates, their violations and their frequencies.
    mean, sd
        The priors' means and standard deviations: one for all constraints, or one for each.

    Returns
    -------
    array
        A weight for each of ``tableaux.constraints``.

    References
    ----------
    Goldwater & Johnson (2003).
    """
    return Contrasts.of(tableaux).mode(*checked_priors(tableaux, mean, sd))


def checked_priors(tableaux: Tableaux, mean: ArrayLike, sd: ArrayLike) -> tuple[Floats, Floats]:
    means = np.broadcast_to(mean, len(tableaux.constraints)).astype(float)
    sds = np.broadcast_to(sd, len(tableaux.constraints)).astype(float)
    if not ((np.abs(means) <= MAX_SD) & (sds >= 1 / MAX_SD) & (sds <= MAX_SD)).all():
        raise InputError(
            f"A weight's prior needs a mean within ±{MAX_SD:,}, and a standard deviation from "
            f"{1 / MAX_SD:g} to {MAX_SD:,}."
        )
    return means, sds
