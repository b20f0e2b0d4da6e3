"""Whether the learner that made an experiment's responses can be told from its rivals."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from wugless.data.experiments.design import ITEMS, Design, paper_design
from wugless.errors import InputError
from wugless.learners.grammar import PairLearner
from wugless.learners.marginal import evidence
from wugless.learners.named import named_learners
from wugless.numerics import Floats
from wugless.seeds import SEEDS, resolve_seed
from wugless.simulate.datasets.subjects import LAPSE, SPREAD, SUBJECTS, experiment

MAX_EXPERIMENTS = 100_000
_TIE = 1e-6  # in log marginal likelihood


def learner_recovery(
    learners: Mapping[str, PairLearner] | None = None,
    design: Design | None = None,
    *,
    items: int = ITEMS,
    runs: int = 200,
    subjects: int = SUBJECTS,
    lapse: float = LAPSE,
    temperature: float = 1.0,
    spread: float = SPREAD,
    seed: int | None = None,
) -> pd.DataFrame:
    """Simulate experiments from each learner, and count how often each learner wins them.

    The winner has the highest marginal likelihood by `wl.learners.evidence`. A tie is shared.

    Parameters
    ----------
    learners : mapping of str to learner, optional
        At least two. The default is the MGL, schemas and Harmonic Grammar.
    design : Design, optional
        The experiment. Without it, each run has the paper's languages with new stems.
    items : int
        The number of novel words, if there is no `design`.
    runs : int
        The number of experiments from each learner.
    subjects, lapse, temperature, spread
        The subjects in each language, and how they respond. See `wl.simulate.experiment`.
    seed : int, optional
        Makes the result repeatable.

    Returns
    -------
    pandas.DataFrame
        A row for each `true` learner, with the share of its experiments that each learner wins.
    """
    learners = rivals(learners)
    if not 1 <= runs <= MAX_EXPERIMENTS:
        raise InputError(f"The runs must be from 1 to {MAX_EXPERIMENTS:,}, not {runs}.")
    rng = np.random.default_rng(resolve_seed(seed))
    people = {"subjects": subjects, "lapse": lapse, "temperature": temperature, "spread": spread}
    wins = pd.DataFrame(0.0, pd.Index(list(learners), name="true"), list(learners))
    for _ in range(runs):
        taught = design or paper_design(items, stems=int(rng.integers(SEEDS)))
        scores = log_marginals(learners, taught, people, rng)
        best = scores > scores.max(axis=1, keepdims=True) - _TIE
        wins += best / best.sum(axis=1, keepdims=True)
    return (wins / runs).reset_index().assign(runs=runs, simulated=True)


def log_marginals(
    learners: Mapping[str, PairLearner],
    design: Design,
    people: Mapping[str, Any],
    rng: np.random.Generator,
) -> Floats:
    """True learner × learner judged, on one experiment from each. `people` goes to `experiment`."""
    rows = []
    for true in learners.values():
        trials = experiment(true, design, seed=int(rng.integers(SEEDS)), **people)
        rows.append(evidence(trials, learners, design)["log_marginal"])
    return np.array(rows)


def rivals(learners: Mapping[str, PairLearner] | None) -> Mapping[str, PairLearner]:
    if learners is not None and len(learners) < 2:
        raise InputError("A comparison needs at least two learners.")
    return learners or named_learners()
