"""The measures of a run, and their means and intervals over runs."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from wugless.numerics import Floats, Ints
from wugless.simulate.gap_generations import lifetimes
from wugless.simulate.gap_generations.history import Run, simulate_run

KINDS = ("all", "initial", "new")
MAIN = ("mean_lifetime", "decay", "r_squared", "survival_mean")
SCALARS = (
    *MAIN, "gaps_ever",
    "initial_gaps", "initial_left", "initial_lifetime", "new_gaps", "new_left", "new_lifetime",
)  # fmt: skip


def measure_run(
    run: Run, stems: Ints, named: Sequence[int], rng: np.random.Generator
) -> dict[str, NDArray]:
    """Simulate a run and keep only its measures, each with readings first.

    `stems` numbers each lexeme's stem class, and `named` lists those whose paths are kept.
    """
    history = simulate_run(run, rng)
    readings = [
        _measure(history["gap"][:, r], history["eligible"][:, r], stems)
        for r in range(len(run.readings))
    ]
    measures = {name: np.array([reading[name] for reading in readings]) for name in readings[0]}
    count = history["count"][:, list(named)]
    with np.errstate(invalid="ignore"):  # a lexeme that is lost has no share
        path = count[..., run.cells.index(run.readings[0].cell)] / count.sum(axis=-1)
    return {**measures, "path": path.T, "cells": history["cells"]}


def _measure(gap: NDArray, eligible: NDArray, stems: Ints) -> dict[str, NDArray]:
    """From generation × observer × lexeme arrays. Numbers of gaps are per observer."""
    observers = gap.shape[1]
    initial = gap[0]
    later = gap[1:]
    kinds = [later.reshape(len(later), -1), later[:, initial], later[:, ~initial]]
    tallies = [lifetimes.histogram(kind) / observers for kind in kinds]
    curves = np.array([lifetimes.survival(kind) for kind in kinds])
    scalars = [
        lifetimes.mean_lifetime(tallies[0]),
        *lifetimes.regression(tallies[0]),
        curves[0].sum(),
        tallies[0].sum(),
        initial.sum() / observers,
        kinds[1][-1].sum() / observers,
        lifetimes.mean_lifetime(tallies[1]),
        tallies[2].sum(),
        kinds[2][-1].sum() / observers,
        lifetimes.mean_lifetime(tallies[2]),
    ]
    spread = [initial, eligible[1:].any(axis=0) & ~initial, later.any(axis=0) & ~initial]
    return {
        "scalars": np.array(scalars),
        "histogram": np.array(tallies),
        "survival": curves,
        "spread": np.column_stack([np.bincount(stems, flags.mean(axis=0)) for flags in spread]),
        "p_gap": gap.mean(axis=1, dtype=np.float32),
    }


def over_runs(values: NDArray) -> tuple[Floats, Floats, Floats]:
    """The mean over the first axis and its 95% t interval, of the runs in which it is defined."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # under two such runs
        n = np.isfinite(values).sum(axis=0)
        mean = np.nanmean(values, axis=0)
        half = stdtrit(n - 1, 0.975) * np.nanstd(values, axis=0, ddof=1) / np.sqrt(n)
    return mean, mean - half, mean + half
