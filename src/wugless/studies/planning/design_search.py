"""Which artificial languages best tell two learners apart."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wugless import runner
from wugless.data.experiments.design import ITEMS, paper_design
from wugless.errors import InputError
from wugless.learners.grammar import PairLearner
from wugless.learners.mgl.learner import MGL
from wugless.learners.schemas import Schemas
from wugless.seeds import SEEDS, resolve_seed
from wugless.simulate.datasets.subjects import LAPSE, SPREAD
from wugless.studies.planning.recovery import log_marginals
from wugless.studies.planning.sizes import check_sizes, share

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
    lapse: float = LAPSE,
    temperature: float = 1.0,
    spread: float = SPREAD,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
    progress: runner.Progress | None = None,
) -> pd.DataFrame:
    """Find the artificial languages that best tell learners apart.

    Each learner is in turn the true one. It wins an experiment if its Bayes factor over the best
    rival is above 10, with the lapse rate and temperature inferred.

    Parameters
    ----------
    learners : mapping of str to learner, optional
        At least two. The default is rules and schemas.
    designs : mapping of str to mapping
        For each design's name, its keywords for `wl.data.paper_design`. Each run has new stems,
        unless the design sets them.
    subjects, items : sequence of int
        The numbers to try, of subjects in each language and of novel words.
    runs : int
        The number of experiments for each design, size and true learner.
    lapse, temperature, spread : float
        How the subjects respond. See `wl.simulate.experiment`.
    seed : int, optional
        Makes the result repeatable.
    jobs : int, optional
        The number of cores to use. The default is all.
    scheduler : str, optional
        The address of a Dask scheduler, to run on its cluster.
    checkpoint : str or Path, optional
        A folder for finished runs. With the same seed, an interrupted call goes on from there.
    progress : callable, optional
        Called with the number of rows done, and their total.

    Returns
    -------
    pandas.DataFrame
        A row for each size and design, the best design first. `power` is the share of wins, with a
        95% Jeffreys interval, and `log_bayes_factor` is a mean. Both are for the learner that is
        `hardest` to recognise. `misled` is the largest share of any learner's experiments that a
        rival wins.
    """
    learners = {"rules": MGL(), "schemas": Schemas()} if learners is None else dict(learners)
    if len(learners) < 2:
        raise InputError("Separating learners takes at least two.")
    sizes = check_sizes(subjects, items, runs)
    seed = resolve_seed(seed)
    responding = {"lapse": lapse, "temperature": temperature, "spread": spread}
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
    columns = ["subjects", "items", "design", "power", "lower", "upper", "misled"]
    columns += ["log_bayes_factor", "hardest", "runs"]
    table = pd.DataFrame(rows, columns=columns).assign(simulated=True)
    order = ["subjects", "items", "log_bayes_factor"]
    return table.sort_values(order, ascending=[True, True, False], ignore_index=True)


def _one(
    learners: dict[str, PairLearner],
    settings: dict[str, Any],
    subjects: int,
    items: int,
    runs: int,
    responding: dict[str, float],
    rng: np.random.Generator,
) -> runner.Result:
    """True learner × run: its log Bayes factor over the best rival."""
    margins = np.empty((len(learners), runs))
    for run in range(runs):
        design = paper_design(items, **{"stems": int(rng.integers(SEEDS)), **settings})
        scores = log_marginals(learners, design, {"subjects": subjects, **responding}, rng)
        margins[:, run] = [row[k] - np.delete(row, k).max() for k, row in enumerate(scores)]
    return {"margins": margins}
