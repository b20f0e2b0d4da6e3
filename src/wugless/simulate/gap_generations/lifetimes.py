"""How long gaps last in a run. `gap` is generation × track: a lexeme in one observer's counts."""

import numpy as np
from numpy.typing import NDArray

from wugless.numerics import Bools, Floats, Ints


def histogram(gap: Bools) -> Ints:
    """How many tracks are a gap in 1, 2, … of the generations, in a row or not (the paper's §4)."""
    return np.bincount(gap.sum(axis=0), minlength=len(gap) + 1)[1:]


def mean_lifetime(tally: NDArray) -> float:
    return tally @ np.arange(1, len(tally) + 1) / tally.sum() if tally.any() else np.nan


def regression(tally: NDArray) -> tuple[float, float]:
    """The rate 1/τ in ln(tally) = a − lifetime/τ, and R², over the bins that aren't empty."""
    lifetime = np.flatnonzero(tally)
    if len(lifetime) < 2:
        return np.nan, np.nan
    (xx, xy), (_, yy) = np.cov(lifetime, np.log(tally[lifetime]))
    r_squared = xy**2 / (xx * yy) if yy > 0 else np.nan
    return -xy / xx, r_squared


def survival(gap: Bools) -> Floats:
    """Kaplan–Meier S(t): the chance that a gap lasts at least t = 1, 2, … generations in a row.

    A spell that reaches the last generation is censored there. Past the longest spell seen, S stays
    at its last value.
    """
    generations = len(gap)
    edges = np.diff(gap[:, gap.any(axis=0)].T.astype(np.int8), prepend=0, append=0)
    starts = np.nonzero(edges == 1)[1]
    ends = np.nonzero(edges == -1)[1]
    if not len(starts):
        return np.full(generations, np.nan)
    lengths = ends - starts
    ended = np.bincount(lengths[ends < generations], minlength=generations + 1)[1:-1]
    went_on = len(lengths) - np.bincount(lengths, minlength=generations + 1).cumsum()[1:-1]
    return np.cumprod([1, *(1 - ended / np.maximum(ended + went_on, 1))])
