"""Which artificial languages best tell two learners apart."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wugless import runner
from wugless.data.experiments.design import ITEMS, paper_design
from wugless.errors import InputError
from wugless.learners.grammar import PairLearner
from wugless.learners.marginal import evidence
from wugless.learners.mgl.learner import MGL
from wugless.learners.schemas import Schemas
from wugless.seeds import resolve_seed
from wugless.simulate.datasets.subjects import experiment
from wugless.studies.planning.power_analysis import check_sizes, share

DECISIVE = 10  # a Bayes factor

# Settings of `paper_design`.
DESIGNS: Mapping[str, Mapping[str, Any]] = {
    "the paper's": {},
    "tʃ → tʃi pairs in both languages": {"affricates": 30},
    "tʃ → tʃi pairs in one of two like languages": {"affricates": (0, 30), "i_share": 0.5},
    "no -a in Language II": {"suffix_a": (True, False)},
    "6% and 94% of non-velars take -i": {"i_share": (0.0625, 0.9375)},
    "8 velars": {"velars": 8},
    "96 non-velars": {"others": 96},
}


def separating_designs(
    learners: Mapping[str, PairLearner] | None = None,
    designs: Mapping[str, Mapping[str, Any]] = DESIGNS,
    *,
    subjects: Sequence[int] = (2, 5, 15),
    items: Sequence[int] = (ITEMS,),
    runs: int = 100,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
    progress: Callable[[int, int], None] | None = None,
    **responding: float,
) -> pd.DataFrame:
    """For each design and size, best first: how often the true learner wins by a factor of 10.

    Each learner is the true one in `runs` experiments, and the rivals' lapse rate and temperature
    are inferred. `power` and `log_bayes_factor` are those of the `hardest` learner to recognise.
    The default learners are rules and schemas. Each run has new stems, unless a design sets them.
    """
    learners = {"rules": MGL(), "schemas": Schemas()} if learners is None else dict(learners)
    if len(learners) < 2:
        raise InputError("Separating learners takes at least two.")
    sizes, seed = check_sizes(subjects, items, runs), resolve_seed(seed)
    cells = list(product(designs, sizes))
    tasks = [
        runner.Task(_one, (learners, dict(designs[name]), *size, runs, responding), seed, k)
        for k, (name, size) in enumerate(cells)
    ]
    results = runner.run(tasks, jobs=jobs, scheduler=scheduler, checkpoint=checkpoint)
    rows = []
    for (name, size), result in zip(cells, results, strict=True):
        hardest = result["margins"].mean(axis=1).argmin()
        margins = result["margins"][hardest]
        wins = share((margins > np.log(DECISIVE)).sum(), runs)
        misled = (result["margins"] < -np.log(DECISIVE)).mean(axis=1).max()
        rows.append((*size, name, *wins, misled, margins.mean(), list(learners)[hardest], runs))
        if progress:
            progress(len(rows), len(tasks))
    columns = [
        "subjects",
        "items",
        "design",
        "power",
        "lower",
        "upper",
        "misled",
        "log_bayes_factor",
    ]
    table = pd.DataFrame(rows, columns=[*columns, "hardest", "runs"]).assign(simulated=True)
    order = ["subjects", "items", "log_bayes_factor"]
    return table.sort_values(order, ascending=[True, True, False], ignore_index=True)


def _one(
    learners: dict[str, PairLearner],
    settings: dict[str, Any],
    subjects: int,
    items: int,
    runs: int,
    responding: dict[str, Any],
    rng: np.random.Generator,
) -> runner.Result:
    """True learner × run: its log Bayes factor over the best rival."""
    margins = np.empty((len(learners), runs))
    for run in range(runs):
        design = paper_design(items, **{"stems": int(rng.integers(2**31)), **settings})
        for k, true in enumerate(learners.values()):
            seed = int(rng.integers(2**31))
            trials = experiment(true, design, subjects=subjects, seed=seed, **responding)
            marginals = evidence(trials, learners, design)["log_marginal"].to_numpy()
            margins[k, run] = marginals[k] - np.delete(marginals, k).max()
    return {"margins": margins}
