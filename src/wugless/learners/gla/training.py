"""What some runs of the algorithm learned, and whether they settled."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

from wugless.data.tableaux.praat import write_ot_grammar
from wugless.data.tableaux.tableaux import Tableaux
from wugless.learners.gla.kernel import DECISIONS, LEAST_WEIGHTS
from wugless.learners.gla.stages import Stages
from wugless.numerics import Floats

# A weight drifts if its net movement is this many times a random walk's,
DRIFT_Z = 5.0
# and at least this many plasticity steps per datum.
DRIFT_RATE = 0.001


@dataclass(frozen=True, eq=False, repr=False)
class Training:
    """Runs of the algorithm on some tableaux, from `GLA.train`.

    Parameters
    ----------
    tableaux
        The data.
    stages
        The data as they were learned. With two stages, each has its own copy of the constraints.
    decision, seed
        How winners were decided, and the seed that repeats the runs.
    times, history
        Run × time × constraint: the weights after each number of data in `times`.
    drift
        Run × constraint: each weight's net movement over the last half of the last plasticity, in
        steps per datum.
    drift_z
        The same movement over the root of its summed squared steps: about 1 or less for a weight
        that has settled.
    shares, draws
        Run × candidate: how often each won its tableau in `draws` evaluations after learning.
    """

    tableaux: Tableaux
    stages: Stages
    decision: str
    seed: int
    times: Floats
    history: Floats
    drift: Floats
    drift_z: Floats
    shares: Floats
    draws: int

    def __repr__(self) -> str:
        state = "converged" if self.converged else "NOT converged"
        return f"{len(self.history)} runs of the GLA ({state}) on {self.tableaux}"

    @property
    def constraints(self) -> tuple[str, ...]:
        """Their names. With two stages, each is there for the affix and again for the stem."""
        return self.stages.tableaux.constraints

    @property
    def final(self) -> Floats:
        """The weights, by run and constraint."""
        return self.history[:, -1]

    @cached_property
    def drifting(self) -> list[str]:
        """The constraints that were still moving one way at the end, over the runs together."""
        z = self.drift_z.sum(0) / np.sqrt(len(self.drift_z))
        moving = (abs(z) > DRIFT_Z) & (abs(self.drift.mean(0)) > DRIFT_RATE)
        return list(compress(self.constraints, moving))

    @property
    def converged(self) -> bool:
        """Whether no constraint is `drifting`."""
        return not self.drifting

    @property
    def harmonies(self) -> Floats:
        """−Σ weight × violations, by run and candidate; with two stages, at the second."""
        return harmonies(self.stages.tableaux, self.final, self.decision)[:, self.stages.rows[-1]]

    def weights(self) -> pd.DataFrame:
        """Each weight's mean, SD and central 95% range over the runs, highest first."""
        frame = pd.DataFrame({"constraint": self.constraints, "weight": self.final.mean(0)})
        frame = frame.assign(**_spread(self.final), initial=self.history[0, 0])
        frame["converged"] = ~frame["constraint"].isin(self.drifting)
        return self._labelled(frame.sort_values("weight", ascending=False, ignore_index=True))

    def runs(self) -> pd.DataFrame:
        """The weights of each run."""
        index = pd.MultiIndex.from_product([self.constraints, range(len(self.final))])
        frame = index.to_frame(index=False, name=["constraint", "run"])
        return self._labelled(frame[["run", "constraint"]].assign(weight=self.final.T.ravel()))

    def predictions(self) -> pd.DataFrame:
        """Each candidate's observed share, and its probability and harmony over the runs."""
        tableaux = self.tableaux
        totals = tableaux.totals[tableaux.owners]
        frame = tableaux.labels().assign(
            frequency=tableaux.frequencies,
            observed=tableaux.frequencies / np.where(totals, totals, np.nan),
            probability=self.shares.mean(0),
            **_spread(self.shares),
        )
        if self.decision != "ot":
            frame["harmony"] = self.harmonies.mean(0)
        return self._labelled(frame)

    @property
    def misfit(self) -> float:
        """The share of the data that would have to move to make observed and predicted equal."""
        expected = self.shares.mean(0) * self.tableaux.totals[self.tableaux.owners]
        return float(abs(expected - self.tableaux.frequencies).sum() / 2 / expected.sum())

    def write_praat(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write an OTGrammar for Praat, with the mean weights of the runs.

        Parameters
        ----------
        path
            The file to write.
        overwrite
            Whether to replace a file that exists.
        """
        write_ot_grammar(
            self.stages.tableaux,
            path,
            weights=self.final.mean(0).tolist(),
            decision=self.decision,
            overwrite=overwrite,
        )

    def _labelled(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.assign(generated="yes") if self.tableaux.simulated else frame


def harmonies(tableaux: Tableaux, weights: Floats, decision: str) -> Floats:
    floor = LEAST_WEIGHTS[DECISIONS.index(decision)]
    return -np.maximum(weights, floor) @ tableaux.violations.T


def _spread(values: Floats) -> dict[str, Floats]:
    if len(values) == 1:
        return dict.fromkeys(("sd", "lower", "upper"), np.full(values.shape[1], np.nan))
    lower, upper = np.quantile(values, [0.025, 0.975], axis=0)
    return {"sd": values.std(0, ddof=1), "lower": lower, "upper": upper}
