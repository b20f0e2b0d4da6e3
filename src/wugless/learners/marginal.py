"""How well each learner explains a set of trials, by quadrature: milliseconds, and no MCMC."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp

from wugless.data.experiments.design import Design
from wugless.data.experiments.trials import Trials
from wugless.learners.choices import choice_probabilities, locate, respond
from wugless.learners.grammar import PairLearner
from wugless.numerics import Floats

LAPSE_PRIOR = 9  # lapse ~ Beta(1, 9)
TEMPERATURE_PRIOR = 1.0  # temperature ~ LogNormal(0, 1)

_NODES = 21
_BOX = ((-14.0, 5.0), (-5.0, 5.0))  # of logit lapse and log temperature
_NEGLIGIBLE = 12  # log-density below the peak
_FILLED = 0.6  # the share of each side of the grid that the posterior must span


def evidence(trials: Trials, learners: Mapping[str, PairLearner], design: Design) -> pd.DataFrame:
    """How well each learner explains some trials, with all subjects taken to be alike.

    If a learner gives candidate c of C the probability g(c), a subject chooses it with

        P(c) = (1 − lapse) · g(c)^(1/temperature)/Z + lapse/C

    where Z makes the first term's shares add up to 1. The priors are lapse ~ Beta(1, 9) and
    temperature ~ LogNormal(0, 1). Both are integrated out on a grid, with no MCMC.

    Parameters
    ----------
    trials
        The responses. Those with an untaught suffix are left out for every learner.
    learners
        The learners by name, as from `named_learners`.
    design
        What each language's subjects were taught, and tested on.

    Returns
    -------
    DataFrame
        A row for each learner, in the order given. `log_marginal` is the log marginal likelihood.
        `log_likelihood`, `lapse` and `temperature` are at the posterior's mode.
    """
    places = locate(trials, design)
    counts = np.zeros((len(design.languages), len(design.items), len(design.candidates)))
    np.add.at(counts, tuple(places[:, places[2] >= 0]), 1)
    rows = [_integrate(choice_probabilities(one, design), counts) for one in learners.values()]
    table = pd.DataFrame(rows, pd.Index(list(learners), name="learner"))
    return table.assign(simulated=True) if trials.simulated else table


def _integrate(grammar: Floats, counts: Floats) -> dict[str, float]:
    """The midpoint rule, on a grid that closes in on the posterior until it fills it."""
    width = grammar.shape[-1]
    distinct, which = np.unique(grammar.reshape(-1, width), axis=0, return_inverse=True)
    pooled = np.zeros_like(distinct)
    np.add.at(pooled, which, counts.reshape(-1, width))
    box = np.array(_BOX)
    while True:
        (x, y), steps = np.linspace(box[:, 0], box[:, 1], _NODES, axis=1, retstep=True)
        lapse = expit(x)
        temperature = np.exp(y)
        chances = respond(distinct, lapse[:, None, None, None], temperature[:, None, None])
        fit = np.log(chances).reshape(_NODES, _NODES, -1) @ pooled.ravel()
        density = (
            fit
            + (np.log(LAPSE_PRIOR * lapse) + LAPSE_PRIOR * np.log1p(-lapse))[:, None]
            - (y / TEMPERATURE_PRIOR) ** 2 / 2
            - np.log(TEMPERATURE_PRIOR * np.sqrt(2 * np.pi))
        )
        i, j = np.nonzero(density > density.max() - _NEGLIGIBLE)
        kept = np.array([x[[i.min(), i.max()]], y[[j.min(), j.max()]]]) + np.outer(steps, [-1, 1])
        if (np.diff(kept) > _FILLED * np.diff(box)).all():
            break
        box = np.clip(kept, box[:, :1], box[:, 1:])
    a, b = np.unravel_index(density.argmax(), density.shape)
    return {
        "log_marginal": logsumexp(density) + np.log(steps.prod()),
        "log_likelihood": fit[a, b],
        "lapse": lapse[a],
        "temperature": temperature[b],
    }
