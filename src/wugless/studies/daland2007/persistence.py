"""Table 3 of Daland, Sims & Pierrehumbert (2007): its conditions, and its printed values."""

from dataclasses import fields, replace
from itertools import product

import numpy as np
import pandas as pd

from wugless.errors import InputError
from wugless.learners.paradigms.learner import PAPER_BETAS
from wugless.simulate.gap_generations.settings import Learning, Weighting
from wugless.simulate.gap_generations.sweep_result import Sweep

KAPPAS = (30, 300)
PRINTED_TAU = np.array([
    6.32,                    # no analogy
    4.95, 3.46, 1.91, 2.59,  # random, κ = 30
    4.97, 3.72, 1.90, 2.62,  # random, κ = 300
    5.77, 5.28, 3.07, 1.87,  # phonological, κ = 30
    5.99, 5.14, 3.10, 1.84,  # phonological, κ = 300
])  # fmt: skip


def paper_grid(
    weighting: Weighting = "phonological", like: Learning | None = None
) -> list[Learning]:
    """List the 17 conditions of the paper's Table 3, for `wl.simulate.sweep`.

    The first has no analogy. The others cross random and weighted analogy with κ = 30 and 300, and
    with β = 0.05, 0.25, 1.25 and 6.25.

    Parameters
    ----------
    weighting : {"phonological", "unnormalised"}
        The analogy of the paper's third scenario.
    like : Learning, optional
        Gives the `learner` and the `centre`. The default is the paper's.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), Table 3.
    """
    like = like or Learning()
    cells = product(("random", weighting), KAPPAS, PAPER_BETAS)
    first = replace(like, beta=0.0, kappa=KAPPAS[0], analogy="random")
    return [first, *(replace(like, beta=b, kappa=k, analogy=a) for a, k, b in cells)]


def table3(sweep: Sweep) -> pd.DataFrame:
    """Put the paper's printed τ, as `paper_tau`, beside a sweep's `lifetimes()`.

    Parameters
    ----------
    sweep : Sweep
        A sweep of the conditions from `paper_grid`.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), Table 3.
    """
    check_grid(sweep)
    table = sweep.lifetimes()
    table.insert(len(fields(Learning)), "paper_tau", PRINTED_TAU)
    return table


def check_grid(sweep: Sweep) -> None:
    if list(sweep.conditions) != paper_grid(sweep.conditions[-1].analogy, sweep.conditions[0]):
        raise InputError("Table 3 needs a sweep of the conditions from paper_grid().")
