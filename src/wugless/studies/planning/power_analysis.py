"""The chance that an experiment finds its effects, by simulating it and refitting."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from wugless import runner
from wugless.data.experiments.design import ITEMS, paper_design
from wugless.data.experiments.trials import Trials
from wugless.errors import InputError
from wugless.inference import nuts
from wugless.inference.result import Fit
from wugless.inference.sampling import sampler
from wugless.learners.grammar import PairLearner
from wugless.models.core.draws import stacked, summary
from wugless.models.experiment import statistics as classical
from wugless.models.experiment import tables as named
from wugless.models.experiment.model import Experiment
from wugless.numerics import Floats
from wugless.seeds import resolve_seed
from wugless.simulate.datasets.population import Population
from wugless.simulate.datasets.subjects import LAPSE, SPREAD, experiment
from wugless.studies.planning.sizes import check_sizes, share

_QUICK = nuts.Settings(draws=400, tune=80, chains=1, target_accept=0.8)
_LEVEL = 0.05
_COLUMNS = [
    *("subjects", "items", "effect", "power", "lower", "upper", "wrong_sign", "paper_test"),
    *("estimate", "runs", "unusable"),
]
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
    lapse: float = LAPSE,
    temperature: float = 1.0,
    spread: float = SPREAD,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
    progress: runner.Progress | None = None,
) -> pd.DataFrame:
    """The chance that an experiment finds each of its effects.

    Parameters
    ----------
    source
        What the experiments are simulated from: a learner, stated effects, or an `Experiment` fit,
        of which each experiment takes one draw. The default is the paper's printed effects.
    subjects, items
        The numbers to try, of subjects in each language and of novel words.
    runs
        The number of experiments of each size.
    lapse, temperature, spread
        How a learner's subjects respond. See `wl.simulate.experiment`.
    seed
        Makes the result repeatable.
    jobs, scheduler
        The cores to use (default: all), or the address of a Dask scheduler.
    checkpoint
        A folder for finished runs. With the same seed, an interrupted call goes on from there.
    progress
        Called with the number of experiments done, and their total.

    Returns
    -------
    pandas.DataFrame
        A row for each size and effect. `power` is the share whose 95% interval lies on the side of
        0 where the `estimate` is on average, with a Jeffreys interval, and `wrong_sign` the share
        on the other side. `paper_test` is the share in which the paper's own test has p < .05 on
        the right side.
    """
    sizes = check_sizes(subjects, items, runs)
    seed = resolve_seed(seed)
    sources = _sources(source or Population.stated(), runs)
    simulate = partial(experiment, lapse=lapse, temperature=temperature, spread=spread)
    simulate(sources[0], paper_design(min(items)), subjects=2, seed=0)  # refuses bad settings now
    tasks = [
        runner.Task(_one, (partial(simulate, sources[run]), *size), seed, run)
        for size, run in product(sizes, range(runs))
    ]
    results = []
    for result in runner.run(tasks, jobs=jobs, scheduler=scheduler, checkpoint=checkpoint):
        results.append(result["values"])
        if progress:
            progress(len(results), len(tasks))
    values = np.reshape(results, (len(sizes), runs, len(_EFFECTS), -1))
    rows = [
        (*size, name, *_summary(effect, tested=bool(_EFFECTS[name])))
        for size, own in zip(sizes, values, strict=True)
        for name, effect in zip(_EFFECTS, own.transpose(1, 2, 0), strict=True)
    ]
    return pd.DataFrame(rows, columns=_COLUMNS).assign(simulated=True)


def _sources(source: PairLearner | Population | Fit, runs: int) -> list[PairLearner | Population]:
    if not isinstance(source, Fit):
        return [source] * runs
    if not isinstance(source.model, Experiment):
        raise InputError("Power starts from a fit of wugless experiment.")
    draws = source.latent(runs)
    return [Population.of_draw(draws.isel(sample=run)) for run in range(runs)]


def _summary(values: Floats, tested: bool) -> tuple:
    """The numbers in a row, from those of each run."""
    mean, lower, upper, test = values
    usable = ~np.isnan(mean)
    estimate = mean[usable].mean() if usable.any() else np.nan
    found = np.sign(estimate) * (1.0 * (lower > 0) - (upper < 0))
    paper = (np.sign(estimate) * test > 0).mean() if tested else np.nan
    ends = share((found > 0).sum(), len(mean))
    return *ends, (found < 0).mean(), paper, estimate, len(mean), (~usable).sum()


def _one(
    simulate: Callable[..., Trials], subjects: int, items: int, rng: np.random.Generator
) -> runner.Result:
    """Effect × (mean, lower, upper, the sign that the paper's test finds)."""
    simulating, sampling, stems = map(int, rng.integers(2**31, size=3))
    design = paper_design(items, stems=stems)  # a learner's answers depend on the stems
    trials = simulate(design, subjects=subjects, seed=simulating)
    model = Experiment()
    values = np.full((len(_EFFECTS), 4), np.nan)
    try:
        model.resolved(trials)
    except InputError:  # as when no response varies: such an experiment finds nothing
        return {"values": values}
    sample = sampler(model, trials)
    effects = model.effects(trials, stacked(sample(_QUICK, seed=sampling, jobs=1)))
    codes = model.codes(trials)
    observed = classical.statistics(trials, codes[None])
    p = classical.p_values(trials, codes)
    for k, (name, test) in enumerate(_EFFECTS.items()):
        values[k, :3] = list(summary(effects[name]).values())
        if test:
            statistic, part = test
            values[k, 3] = np.sign(observed[statistic][part][0]) * (p[statistic][part] < _LEVEL)
    return {"values": values}
