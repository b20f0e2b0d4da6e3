"""Table 3 of Daland, Sims & Pierrehumbert (2007), and the claims that rest on it.

A claim is judged by a contrast between conditions, taken run by run, with its 95% t interval.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pandas as pd

from wugless.data.consonants import CONSONANTS
from wugless.data.counts import Floats
from wugless.errors import InputError
from wugless.learners.paradigm import PAPER_BETAS
from wugless.simulate.measures import over_runs
from wugless.simulate.settings import Learning, Weighting
from wugless.simulate.sweep_result import Sweep

_KAPPAS = (30, 300)
_NO_ANALOGY = 6.32
_PRINTED = {
    ("random", 30): (4.95, 3.46, 1.91, 2.59),
    ("random", 300): (4.97, 3.72, 1.90, 2.62),
    ("phonological", 30): (5.77, 5.28, 3.07, 1.87),
    ("phonological", 300): (5.99, 5.14, 3.10, 1.84),
}
NEGLIGIBLE = 0.3  # generations; the paper's own κ columns differ by up to 0.26


def paper_grid(
    weighting: Weighting = "phonological", like: Learning | None = None
) -> list[Learning]:
    """The 17 conditions. `weighting` is that of the third scenario; `like` gives the learner."""
    like = like or Learning()
    cells = product(("random", weighting), _KAPPAS, PAPER_BETAS)
    first = replace(like, beta=0.0, kappa=_KAPPAS[0], analogy="random")
    return [first, *(replace(like, beta=b, kappa=k, analogy=a) for a, k, b in cells)]


def table3(sweep: Sweep) -> pd.DataFrame:
    """The lifetimes of a sweep of `paper_grid`, with the printed τ beside them."""
    _check(sweep)
    table = sweep.lifetimes()
    table.insert(5, "paper_tau", [_NO_ANALOGY, *np.ravel(list(_PRINTED.values()))])
    return table


def table3_claims(sweep: Sweep) -> pd.DataFrame:
    """Each claim under each threshold: "holds" or "fails" if the interval says so, else "open".

    An "equal" claim needs the whole interval within ±0.3 generations; the others need it above 0.
    """
    _check(sweep)
    rows = []
    for reading, criteria in enumerate(sweep.readings):
        for claim, contrast, values, test in _contrasts(sweep, reading):
            mean, lower, upper = map(float, over_runs(values))
            if test == "equal":
                holds = lower > -NEGLIGIBLE and upper < NEGLIGIBLE
                fails = lower > NEGLIGIBLE or upper < -NEGLIGIBLE
            else:
                holds, fails = lower > 0, upper < 0
            verdict = "holds" if holds else "fails" if fails else "open"
            rows.append((criteria.threshold, claim, contrast, mean, lower, upper, verdict, True))
    names = ["threshold", "claim", "contrast", "ours", "lower", "upper", "verdict", "simulated"]
    return pd.DataFrame(rows, columns=names)


def _contrasts(sweep: Sweep, reading: int) -> Iterator[tuple[str, str, Floats, str]]:
    def grid(values: Floats) -> Floats:
        """Analogy × κ × β × run."""
        return values[1:].reshape(2, len(_KAPPAS), len(PAPER_BETAS), -1)

    lifetime = grid(sweep.scalar("mean_lifetime", reading))
    by_beta = [sweep.scalar("mean_lifetime", reading)[0], *lifetime.mean(axis=(0, 1))]
    for (low, high), (longer, shorter) in zip(
        pairwise((0, *PAPER_BETAS)), pairwise(by_beta), strict=True
    ):
        yield (
            "Lifetime falls with β",
            f"mean lifetime, β = {low:g} less {high:g}",
            longer - shorter,
            "above",
        )
    kappa = (lifetime[:, 1] - lifetime[:, 0]).mean(axis=(0, 1))
    yield "κ hardly matters", "mean lifetime, κ = 300 less 30", kappa, "equal"

    weighted = sweep.conditions[-1].analogy
    longer = (lifetime[1] - lifetime[0]).mean(axis=(0, 1))
    contrast = f"mean lifetime, {weighted} less random"
    yield "Phonological analogy keeps gaps longer", contrast, longer, "above"
    if (dental := np.array([_is_dental(stem) for stem in sweep.stems])).any() and not dental.all():
        spread = sweep.measures["spread"][:, :, reading]
        with np.errstate(invalid="ignore"):
            rates = [
                spread[:, :, rows, 2].sum(-1) / spread[:, :, rows, 1].sum(-1)
                for rows in (dental, ~dental)
            ]
        excess = 100 * grid(rates[0] - rates[1])
        contrast = f"% of dental less % of other stems with a new gap, {weighted} less random"
        yield (
            "It spreads gaps to dental stems",
            contrast,
            (excess[1] - excess[0]).mean(axis=(0, 1)),
            "above",
        )

    # The paper's rise is under random analogy, from β = 1.25 to 6.25.
    decay, fit = (
        grid(sweep.scalar(name, reading))[0].mean(axis=0) for name in ("decay", "r_squared")
    )
    real = lifetime[0].mean(axis=0)
    yield (
        "The regression's τ rises at β = 6.25",
        "1/τ, β = 1.25 less 6.25",
        decay[2] - decay[3],
        "above",
    )
    yield "The regression fits worse there", "R², β = 1.25 less 6.25", fit[2] - fit[3], "above"
    yield (
        "Mean lifetime falls there, so a rise in τ would be an artefact",
        "mean lifetime, β = 1.25 less 6.25",
        real[2] - real[3],
        "above",
    )


def _is_dental(stem: str) -> bool:
    features = CONSONANTS.get(stem)
    return features is not None and features.place == "dental" and not features.sonorant


def _check(sweep: Sweep) -> None:
    if list(sweep.conditions) != paper_grid(sweep.conditions[-1].analogy, sweep.conditions[0]):
        raise InputError("Table 3 needs a sweep of the conditions from paper_grid().")
