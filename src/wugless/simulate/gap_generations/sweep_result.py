"""The result of a sweep: each run's measures, and tables of their means over runs."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugless.data.counts.counts import Counts
from wugless.numerics import Floats
from wugless.simulate.gap_generations.measures import KINDS, MAIN, SCALARS, over_runs
from wugless.simulate.gap_generations.settings import Community, Criteria, Learning

_TABLES = ("lifetimes", "histograms", "survival", "cells", "spread", "persistence")


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """The result of `sweep`: each run's measures, and tables of their means over runs.

    Every table has a column `simulated`. Intervals are 95% t intervals of the mean over runs.

    Parameters
    ----------
    counts : Counts
        The seed corpus.
    conditions : tuple of Learning
        The conditions that were run.
    community : Community
        Who spoke how much to whom.
    readings : tuple of Criteria
        The criteria with the threshold that was asked for, and then with the other.
    origin : {"draw", "point", "posterior"}
        How each run got its corpus.
    seed : int
        The seed that repeats the sweep.
    stems : tuple of str
        The stem classes.
    named : tuple of str
        The lexemes whose paths were kept.
    measures : mapping of str to array
        Each is condition × run × …, and has the reading next if it depends on that.
    """

    counts: Counts
    conditions: tuple[Learning, ...]
    community: Community
    readings: tuple[Criteria, ...]
    origin: str
    seed: int
    stems: tuple[str, ...]
    named: tuple[str, ...]
    measures: Mapping[str, NDArray]

    @property
    def runs(self) -> int:
        return self.measures["scalars"].shape[1]

    def scalar(self, name: str, reading: int = 0) -> Floats:
        """Give one measure of every run.

        Parameters
        ----------
        name : str
            A measure in `lifetimes()`, such as "mean_lifetime". For `tau_regression`, there is its
            inverse, "decay".
        reading : int
            0 for the threshold that was asked for, and 1 for the other.

        Returns
        -------
        array, condition × run
        """
        return self.measures["scalars"][:, :, reading, SCALARS.index(name)]

    def lifetimes(self) -> pd.DataFrame:
        """A row for each condition. The other threshold's main measures have it as a prefix."""
        columns: dict[str, Floats] = {}
        for reading, criteria in enumerate(self.readings):
            prefix = f"{criteria.threshold}_" if reading else ""
            for name in MAIN if reading else SCALARS:
                mean, lower, upper = over_runs(self.scalar(name, reading).T)
                if name == "decay":  # τ is infinite where the histogram does not fall
                    with np.errstate(divide="ignore"):
                        mean, lower, upper = (1 / np.maximum(x, 0) for x in (mean, upper, lower))
                    name = "tau_regression"
                elif name == "r_squared":
                    lower = lower.clip(0, 1)
                    upper = upper.clip(0, 1)
                name = prefix + name
                columns |= {name: mean, f"{name}_lower": lower, f"{name}_upper": upper}
        criteria = self.readings[0]
        how = {"cell": criteria.cell, "observe": criteria.observe, "threshold": criteria.threshold}
        return self._table({}, **columns, **how, runs=self.runs, seed=self.seed)

    def histograms(self) -> pd.DataFrame:
        """The paper's Figure 1: the number of gaps with each lifetime."""
        index = {"kind": KINDS, "lifetime": range(1, self.community.generations + 1)}
        return self._table(index, **_interval("gaps", self.measures["histogram"][:, :, 0]))

    def survival(self) -> pd.DataFrame:
        """The chance that a gap lasts at least so many generations in a row."""
        index = {"kind": KINDS, "generations": range(1, self.community.generations + 1)}
        curves = self.measures["survival"][:, :, 0]
        return self._table(index, **_interval("survival", curves, most=1))

    def cells(self) -> pd.DataFrame:
        """Gaps in every cell: in the corpus, in the last generation, and new in that generation."""
        initial, final, new = np.moveaxis(self.measures["cells"][:, :, 0], -1, 0)
        means = {"initial_gaps": initial.mean(axis=1), "final_gaps": final.mean(axis=1)}
        return self._table({"cell": self.counts.cells}, **means, **_interval("new_gaps", new))

    def spread(self) -> pd.DataFrame:
        """By stem class: the share of eligible lexemes without a gap at first that ever get one."""
        initial, open_to, new = np.moveaxis(self.measures["spread"][:, :, 0], -1, 0)
        tallies = {"initial_gaps": initial, "eligible": open_to, "new_gaps": new}
        means = {name: tally.mean(axis=1) for name, tally in tallies.items()}
        rate = _interval("rate", new / np.where(open_to > 0, open_to, np.nan), most=1)
        return self._table({"stem_class": self.stems}, **means, **rate)

    def persistence(self) -> pd.DataFrame:
        """For each lexeme, `p_gap_g`: the share of runs in which it is a gap in generation g."""
        p = np.moveaxis(self.measures["p_gap"][:, 0, 0], 1, 0)
        columns = {f"p_gap_{g}": values.round(6) for g, values in enumerate(p)}
        return self._table({"lexeme": self.counts.lexemes}, **columns)

    def tables(self) -> dict[str, pd.DataFrame]:
        """All the tables, by the names of their methods."""
        return {name: getattr(self, name)() for name in _TABLES}

    def _table(self, index: Mapping[str, Sequence], /, **columns: object) -> pd.DataFrame:
        """From arrays that are condition × the dimensions of `index`."""
        rows = pd.MultiIndex.from_product(
            [range(len(self.conditions)), *index.values()], names=["", *index]
        )
        labels = pd.DataFrame(map(asdict, self.conditions)).iloc[rows.get_level_values(0)]
        values = {k: v.ravel() if isinstance(v, np.ndarray) else v for k, v in columns.items()}
        levels = {name: rows.get_level_values(name).to_numpy() for name in index}
        return pd.DataFrame(
            {**labels.reset_index(drop=True), **levels, **values, "simulated": True}
        )


def _interval(name: str, values: NDArray, most: float = np.inf) -> dict[str, Floats]:
    mean, lower, upper = over_runs(np.moveaxis(values, 1, 0))
    return {name: mean, "lower": lower.clip(0, most), "upper": upper.clip(0, most)}
