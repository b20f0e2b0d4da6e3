"""Kapatsinski (2010, §4): rules, schemas and constraints, judged on the same responses."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import pandas as pd

from wugless.data.experiments.design import designs_of
from wugless.data.experiments.trials import Trials
from wugless.data.pairs.pairs import Pairs
from wugless.inference.comparison import compare, comparisons
from wugless.inference.result import Fit
from wugless.inference.sampling import fit
from wugless.learners.choices import forecast
from wugless.learners.grammar import PairLearner
from wugless.models.responding.model import GROUPS, Responding
from wugless.seeds import resolve_seed
from wugless.studies.planning.recovery import rivals


@dataclass(frozen=True, eq=False)
class Ranking:
    """Fits, ranked by how well they predict data that were held out.

    Parameters
    ----------
    fits : mapping of str to Fit
        The fits, by name.
    table : pandas.DataFrame
        The table of `wl.compare`, once for each thing `held_out`.
    stand_ins : int
        How many sets of generated stems stood in for unknown training words.
    """

    fits: Mapping[str, Fit]
    table: pd.DataFrame
    stand_ins: int = 0


def rank_fits(fits: Mapping[str, Fit], stand_ins: int = 0) -> Ranking:
    """Rank fits of the same data by how well they predict what is held out.

    Single observations are held out. If every model is `Responding`, so are whole items and whole
    subjects.

    Parameters
    ----------
    fits : mapping of str to Fit
        The fits, by name.
    stand_ins : int
        How many sets of generated stems stood in for unknown training words, for the report.
    """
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
    draws: int | None = None,
    tune: int | None = None,
    chains: int = 4,
    target_accept: float | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> Ranking:
    """Rank learners by how well they predict the same responses, by fitting `Responding` to each.

    Parameters
    ----------
    trials : Trials
        The subjects' responses.
    learners : mapping of str to learner, optional
        At least two. The default is the MGL, schemas and Harmonic Grammar.
    training : mapping of str to Pairs, optional
        The pairs taught in each language, if these are not the paper's I and II.
    priors : mapping of str to str, optional
        Replacements for the priors of `Responding`.
    seed, draws, tune, chains, target_accept, jobs, progress
        As for `wl.fit`. All the fits have the same seed.

    References
    ----------
    Kapatsinski (2010), §4.
    """
    learners = rivals(learners)
    designs = designs_of(trials, training)
    model = Responding(priors=priors or {})
    seed = resolve_seed(seed)
    forecasts = {name: forecast(trials, learner, designs) for name, learner in learners.items()}
    sample = partial(fit, draws=draws, tune=tune, chains=chains, target_accept=target_accept)
    fits = {
        name: sample(model, data, seed=seed, jobs=jobs, progress=progress)
        for name, data in forecasts.items()
    }
    return rank_fits(fits, len(designs) if len(designs) > 1 else 0)
