"""Kapatsinski (2010, §4): rules, schemas and constraints, judged on the same responses."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from wugless.data.experiments.design import ITEMS, Design, designs_of, paper_design
from wugless.data.experiments.trials import Trials
from wugless.data.pairs.pairs import Pairs
from wugless.errors import InputError
from wugless.inference.comparison import compare, comparisons
from wugless.inference.result import Fit
from wugless.inference.sampling import fit
from wugless.learners.choices import forecast
from wugless.learners.grammar import PairLearner
from wugless.learners.marginal import evidence
from wugless.learners.named import named_learners
from wugless.models.responding.model import GROUPS, Responding
from wugless.seeds import resolve_seed
from wugless.simulate.datasets.subjects import experiment

MAX_EXPERIMENTS = 100_000


@dataclass(frozen=True, eq=False)
class Ranking:
    """`table` is `wl.compare`'s, once for each thing `held_out`.

    `stand_ins` is how many sets of generated stems stood in for unknown training words.
    """

    fits: Mapping[str, Fit]
    table: pd.DataFrame
    stand_ins: int = 0


def rank_fits(fits: Mapping[str, Fit], stand_ins: int = 0) -> Ranking:
    """By single observations, and by whole items and subjects if every model can."""
    if all(isinstance(one.model, Responding) for one in fits.values()):
        tables = dict(zip(["trial", *GROUPS], comparisons(fits, [None, *GROUPS]), strict=True))
    else:
        tables = {"observation": compare(fits)}
    return Ranking(fits, pd.concat(tables, names=["held_out"]).reset_index(), stand_ins)


def compare_learners(
    trials: Trials,
    learners: Mapping[str, PairLearner] | None = None,
    training: Mapping[str, Pairs] | None = None,
    *,
    priors: Mapping[str, str] | None = None,
    seed: int | None = None,
    **sampling: Any,
) -> Ranking:
    """Fit `Responding` for each learner, by default the MGL, schemas and Harmonic Grammar.

    `training` holds the pairs taught in each language, if these are not the paper's I and II.
    `sampling` goes to `wl.fit`.
    """
    learners, designs = _rivals(learners), designs_of(trials, training)
    model, seed = Responding(priors=priors or {}), resolve_seed(seed)
    forecasts = {name: forecast(trials, learner, designs) for name, learner in learners.items()}
    fits = {name: fit(model, data, seed=seed, **sampling) for name, data in forecasts.items()}
    return rank_fits(fits, len(designs) if len(designs) > 1 else 0)


def learner_recovery(
    learners: Mapping[str, PairLearner] | None = None,
    design: Design | None = None,
    *,
    items: int = ITEMS,
    runs: int = 200,
    seed: int | None = None,
    **subjects: Any,
) -> pd.DataFrame:
    """For `runs` experiments simulated from each learner: the share that each learner wins.

    The winner has the highest marginal likelihood by `wl.learners.evidence`; a tie is shared.
    Without a `design`, each run has the paper's languages with new stems, and `items` novel words.
    `subjects` goes to `wl.simulate.experiment`.
    """
    learners = _rivals(learners)
    if not 1 <= runs <= MAX_EXPERIMENTS:
        raise InputError(f"The runs must be from 1 to {MAX_EXPERIMENTS:,}, not {runs}.")
    rng = np.random.default_rng(resolve_seed(seed))
    wins = pd.DataFrame(0.0, pd.Index(list(learners), name="true"), list(learners))
    for _ in range(runs):
        taught = design or paper_design(items, stems=int(rng.integers(2**31)))
        for name, learner in learners.items():
            trials = experiment(learner, taught, seed=int(rng.integers(2**31)), **subjects)
            scores = evidence(trials, learners, taught)["log_marginal"]
            best = scores > scores.max() - 1e-6
            wins.loc[name] += best / best.sum()
    return (wins / runs).reset_index().assign(runs=runs, simulated=True)


def _rivals(learners: Mapping[str, PairLearner] | None) -> Mapping[str, PairLearner]:
    if learners is not None and len(learners) < 2:
        raise InputError("A comparison needs at least two learners.")
    return learners or named_learners()
