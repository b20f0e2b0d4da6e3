"""Many lines of speakers, for each lexicon and condition."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from wugless import runner
from wugless.data.catalogue import load
from wugless.data.experiments.design import paper_language
from wugless.data.experiments.responses import palatalizing_suffixes
from wugless.data.pairs.pairs import Pairs
from wugless.errors import InputError
from wugless.learners.grammar import PairLearner
from wugless.learners.mgl.learner import MGL
from wugless.seeds import resolve_seed
from wugless.simulate.borrowing.first_speakers import first_speech, fitted_rates
from wugless.simulate.borrowing.speakers import IN_LEXICON, MEASURES, Stems, Turnover, transmit

MAX_RUNS = 10_000
RUSSIAN = ("russian-denominal-verbs", "russian-diminutives")
_LANGUAGES = {"I": "language-1", "II": "language-2"}


def palatalization(
    lexicons: Pairs | Mapping[str, Pairs] | None = None,
    learner: PairLearner | None = None,
    conditions: Sequence[Turnover] = (Turnover(),),
    *,
    runs: int = 8,
    start: xr.Dataset | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
    progress: runner.Progress | None = None,
) -> pd.DataFrame:
    """Simulate generations of speakers whose lexicon takes in loans and loses rare words.

    Each generation learns a grammar from the words that it heard, gives each loan a form from
    that grammar, and passes on a random sample of its tokens.

    Parameters
    ----------
    lexicons : Pairs or mapping of str to Pairs, optional
        The first generation's words. The default is the Russian verbs and diminutives, or with
        the `start` of an experiment, its languages by their labels.
    learner : learner, optional
        How each generation learns. The default is the MGL.
    conditions : sequence of Turnover
        How the lexicon changes. Each condition is run on each lexicon.
    runs : int
        The number of runs of each.
    start : xarray.Dataset, optional
        `fit.latent(n)` of a loans or experiment fit. Each run's generation 0 speaks by one of its
        draws, and is marked `fitted`.
    seed : int, optional
        Makes the result repeatable.
    jobs : int, optional
        The number of cores to use. The default is all.
    scheduler : str, optional
        The address of a Dask scheduler, to run on its cluster.
    checkpoint : str or Path, optional
        A folder for finished runs. With the same seed, an interrupted call goes on from there.
    progress : callable, optional
        Called with the number of runs done, and their total.

    Returns
    -------
    pandas.DataFrame
        A row for each lexicon, condition, run, generation and palatalizing suffix. On novel stems:
        `productivity`, the share of velars that change before the suffix, and the suffix's
        `velar_share` and `other_share` of those stems. In the lexicon that the generation learned:
        the suffix's `velar_words`, the `exceptions` among them, its `other_words`, and all `words`.

    References
    ----------
    Kapatsinski (2010).
    """
    if not 1 <= runs <= MAX_RUNS:
        raise InputError(f"The runs must be from 1 to {MAX_RUNS:,}, not {runs}.")
    if start is not None:
        start = fitted_rates(start)
    if isinstance(lexicons, Pairs):
        lexicons = {lexicons.source: lexicons}
    seed = resolve_seed(seed)
    tasks = []
    keys = []
    for name, pairs in (lexicons or _usual_lexicons(start)).items():
        suffixes = palatalizing_suffixes(pairs)
        if not suffixes:
            raise InputError(f"{pairs.source} has no suffix before which most velars palatalize.")
        Stems(pairs)  # refuses a lexicon without models for loans before any run starts
        firsts = _firsts(start, pairs, name, runs)
        for turnover, run in product(conditions, range(runs)):
            arguments = (pairs, learner or MGL(), turnover, suffixes, firsts[run % len(firsts)])
            tasks.append(runner.Task(transmit, arguments, seed, run))
            keys.append((name, turnover, run, suffixes))
    frames = []
    results = runner.run(tasks, jobs=jobs, scheduler=scheduler, checkpoint=checkpoint)
    for (name, turnover, run, suffixes), result in zip(keys, results, strict=True):
        generation, suffix = np.indices(result["productivity"].shape).reshape(2, -1)
        labels = {"lexicon": name, **vars(turnover), "run": run, "generation": generation}
        values = {measure: result[measure].ravel() for measure in MEASURES}
        values["words"] = result["words"][generation]
        frames.append(pd.DataFrame(labels | {"suffix": np.array(suffixes)[suffix]} | values))
        if progress:
            progress(len(frames), len(tasks))
    history = pd.concat(frames, ignore_index=True).astype(dict.fromkeys(IN_LEXICON, int))
    fitted = (history["generation"] == 0) & (start is not None)
    return history.assign(fitted=fitted, seed=seed, simulated=True)


def _usual_lexicons(start: xr.Dataset | None) -> dict[str, Pairs]:
    if start is not None and "language" in start.dims:
        labels = start["language"].values.tolist()
        return {label: load(_LANGUAGES[paper_language(label)]) for label in labels}
    lexicons = {name: load(name) for name in RUSSIAN}
    if start is None:
        return lexicons
    fitted = {k: v for k, v in lexicons.items() if first_speech(start.isel(sample=0), v, k)}
    return fitted or lexicons


def _firsts(start: xr.Dataset | None, pairs: Pairs, name: str, runs: int) -> list:
    if start is None:
        return [None]
    draws = (start.isel(sample=n) for n in range(min(runs, start.sizes["sample"])))
    firsts = [first_speech(draw, pairs, name) for draw in draws]
    if not all(firsts):
        raise InputError(f"The fit has no rates for the stems and suffixes of {pairs.source}.")
    return firsts
