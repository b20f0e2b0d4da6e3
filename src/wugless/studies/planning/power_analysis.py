"""The chance that an experiment finds its effects, by simulating it and refitting."""

from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from wugless import runner
from wugless.data.experiments.design import ITEMS, paper_design
from wugless.errors import InputError
from wugless.inference import nuts
from wugless.inference.result import Fit
from wugless.inference.sampling import sampler
from wugless.learners.grammar import PairLearner
from wugless.models.core.draws import stacked, summary
from wugless.models.experiment import statistics as classical
from wugless.models.experiment import tables as named
from wugless.models.experiment.model import Experiment
from wugless.seeds import resolve_seed
from wugless.simulate.datasets.population import Population
from wugless.simulate.datasets.subjects import experiment

MAX_RUNS = 100_000
MAX_TRIALS = 100_000

_QUICK = nuts.Settings(draws=400, tune=80, chains=1, target_accept=0.8)
_PAIR = " (II vs I)"
# Each effect, and the paper's test of it.
_EFFECTS = {
    named.LANGUAGE.format("palatalization") + _PAIR: (classical.T, "palatalization, II"),
    named.LANGUAGE.format("nonvelar_suffix") + _PAIR: (classical.T, "nonvelar_suffix, II"),
    named.OVERALL: (classical.R, "two rates"),
    named.INDIRECT + _PAIR: None,
    named.SCHEMAS: None,
}


def power(
    source: PairLearner | Population | Fit | None = None,
    *,
    subjects: Sequence[int] = (15,),
    items: Sequence[int] = (ITEMS,),
    runs: int = 100,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
    progress: Callable[[int, int], None] | None = None,
    **responding: float,
) -> pd.DataFrame:
    """A row for each number of `subjects` a language, number of `items`, and effect.

    Experiments come from a learner (with `responding` passed to `wl.simulate.experiment`), from
    stated effects, or each from one draw of an `Experiment` fit. The default is the paper's
    printed effects. `power` is the share whose 95% interval lies on the side of 0 where the
    `estimate` is on average, with a Jeffreys interval; `wrong_sign` the share on the other side.
    `paper_test` is the share in which the paper's own test has p < .05 on the right side.
    """
    sizes = check_sizes(subjects, items, runs)
    seed, source = resolve_seed(seed), source or Population.stated()
    sources: list[Any] = [source] * runs
    if isinstance(source, Fit):
        if not isinstance(source.model, Experiment):
            raise InputError("Power starts from a fit of wugless experiment.")
        draws = source.latent(runs)
        sources = [Population.of_draw(draws.isel(sample=run)) for run in range(runs)]
    experiment(sources[0], paper_design(min(items)), subjects=2, seed=0, **responding)
    tasks = [
        runner.Task(_one, (sources[run], *size, responding), seed, run)
        for size, run in product(sizes, range(runs))
    ]
    results = []
    for result in runner.run(tasks, jobs=jobs, scheduler=scheduler, checkpoint=checkpoint):
        results.append(result["values"])
        if progress:
            progress(len(results), len(tasks))
    values, rows = np.reshape(results, (len(sizes), runs, len(_EFFECTS), -1)), []
    for size, own in zip(sizes, values, strict=True):
        for name, (mean, lower, upper, test) in zip(_EFFECTS, own.transpose(1, 2, 0), strict=True):
            usable = ~np.isnan(mean)
            estimate = mean[usable].mean() if usable.any() else np.nan
            found = np.sign(estimate) * (1.0 * (lower > 0) - (upper < 0))
            paper = (np.sign(estimate) * test > 0).mean() if _EFFECTS[name] else np.nan
            ends = share((found > 0).sum(), runs)
            rows.append(
                (*size, name, *ends, (found < 0).mean(), paper, estimate, runs, runs - usable.sum())
            )
    columns = ["subjects", "items", "effect", "power", "lower", "upper", "wrong_sign", "paper_test"]
    return pd.DataFrame(rows, columns=[*columns, "estimate", "runs", "unusable"]).assign(
        simulated=True
    )


def check_sizes(subjects: Sequence[int], items: Sequence[int], runs: int) -> list[tuple[int, int]]:
    sizes = list(product(sorted(set(subjects)), sorted(set(items))))
    if not sizes or min(subjects) < 2 or min(items) < 6:
        raise InputError("An experiment needs at least 2 subjects a language and 6 items.")
    if 2 * max(subjects) * max(items) > MAX_TRIALS:
        raise InputError(f"The largest design has more than the limit of {MAX_TRIALS:,} trials.")
    if not 1 <= runs * len(sizes) <= MAX_RUNS:
        raise InputError(f"There must be from 1 to {MAX_RUNS:,} runs in all.")
    paper_design(max(items))  # refuses more items than there are stems
    return sizes


def share(successes: int, runs: int) -> tuple[float, float, float]:
    """The share, and its 95% Jeffreys interval."""
    lower, upper = stats.beta.interval(0.95, successes + 0.5, runs - successes + 0.5)
    return successes / runs, lower * (successes > 0), upper if successes < runs else 1.0


def _one(
    source: Any, subjects: int, items: int, responding: dict[str, Any], rng: np.random.Generator
) -> runner.Result:
    """Effect × (mean, lower, upper, the sign that the paper's test finds)."""
    simulating, sampling, stems = map(int, rng.integers(2**31, size=3))
    design = paper_design(items, stems=stems)  # a learner's answers depend on the stems
    trials = experiment(source, design, subjects=subjects, seed=simulating, **responding)
    model, values = Experiment(), np.full((len(_EFFECTS), 4), np.nan)
    try:
        model.resolved(trials)
    except InputError:  # as when no response varies: such an experiment finds nothing
        return {"values": values}
    sample = sampler(model, trials)
    effects = model.effects(trials, stacked(sample(_QUICK, seed=sampling, jobs=1)))
    codes = model.codes(trials)
    observed, p = classical.statistics(trials, codes[None]), classical.p_values(trials, codes)
    for k, (name, test) in enumerate(_EFFECTS.items()):
        values[k, :3] = list(summary(effects[name]).values())
        if test:
            values[k, 3] = np.sign(observed[test[0]][test[1]][0]) * (p[test[0]][test[1]] < 0.05)
    return {"values": values}
