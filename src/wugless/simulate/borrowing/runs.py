"""Many lines of speakers, for each lexicon and condition."""

from collections.abc import Callable, Mapping, Sequence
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
from wugless.simulate.borrowing.speakers import MEASURES, Stems, Turnover, transmit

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
    progress: Callable[[int, int], None] | None = None,
) -> pd.DataFrame:
    """A row for each lexicon, condition, run, generation and palatalizing suffix.

    On novel stems: `productivity`, the share of velars that change before the suffix, and the
    suffix's `velar_share` and `other_share` of those stems. In the lexicon that the generation
    learned: the suffix's `velar_words`, the `exceptions` among them, its `other_words`, and all
    `words`. The learner is by default the MGL, and the lexicons the Russian verbs and diminutives.

    `start` is `fit.latent(n)` of a loans or experiment fit: each run's generation 0 speaks by one
    of its draws, and is marked `fitted`. An experiment's lexicons are its languages, by label.
    """
    if not 1 <= runs <= MAX_RUNS:
        raise InputError(f"The runs must be from 1 to {MAX_RUNS:,}, not {runs}.")
    if start is not None:
        start = fitted_rates(start)
    if isinstance(lexicons, Pairs):
        lexicons = {lexicons.source: lexicons}
    seed, tasks, keys = resolve_seed(seed), [], []
    for name, pairs in (lexicons or _usual_lexicons(start)).items():
        if not (suffixes := palatalizing_suffixes(pairs)):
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
    history = pd.concat(frames, ignore_index=True).astype(dict.fromkeys(MEASURES[3:], int))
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
