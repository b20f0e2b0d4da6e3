"""Daland, Sims & Pierrehumbert (2007, §3–6): the simulations.

A contrast between conditions is taken run by run, since run r has one seed corpus in them all.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax, rel_entr, softmax

from wugless.learners.paradigms.learner import PAPER_BETAS, map_paradigms
from wugless.numerics import Floats
from wugless.simulate.gap_generations.sweep_result import Sweep
from wugless.studies.daland2007.corpus import is_dental
from wugless.studies.daland2007.persistence import KAPPAS, PRINTED_TAU, check_grid, table3
from wugless.studies.replication.claim import Claim, judge
from wugless.studies.replication.estimates import Estimate
from wugless.studies.replication.verdicts import GENERATIONS, MORE, Printed, Stated, negligible
from wugless.studies.stacking import stack

_RANDOM = 0
_WEIGHTED = 1


def table3_claims(sweep: Sweep) -> pd.DataFrame:
    """Judge the paper's claims that compare the conditions of its Table 3.

    A contrast between conditions is taken run by run, since run r has one seed corpus in them all.

    Parameters
    ----------
    sweep : Sweep
        A sweep of the conditions from `paper_grid`.

    Returns
    -------
    pandas.DataFrame
        A row for each `threshold` and claim: what was `published`, `ours` with its 95% interval,
        and the `verdict`.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §5, Table 3 and note 9.
    """
    check_grid(sweep)
    tables = {c.threshold: judge(_contrasts(sweep, r)) for r, c in enumerate(sweep.readings)}
    return stack(tables, "threshold").assign(simulated=True)


def table3_cells(sweep: Sweep) -> Iterator[Claim]:
    """Each printed τ twice: the paper defines it in one way, and estimates it in another."""
    other = sweep.readings[1].threshold
    for name, how in (("mean_lifetime", "as defined"), ("tau_regression", "by regression")):
        for cell in table3(sweep).to_dict("records"):
            setting = f", κ = {cell['kappa']}, {cell['analogy']}" if cell["beta"] else ""
            yield Claim(
                "Table 3",
                f"τ {how}, β = {cell['beta']:g}{setting}",
                Printed(cell["paper_tau"]),
                Estimate(cell[name], cell[f"{name}_lower"], cell[f"{name}_upper"], "mean of runs"),
                f"{cell[f'{other}_{name}']:.2f} with a {other} threshold.",
            )


def simulation_claims(sweep: Sweep, unnormalised: Sweep) -> Iterator[Claim]:
    """`unnormalised` repeats the third scenario at κ = 30 with that weighting."""
    yield _closed_form()
    lifetime = _grid(sweep.scalar("mean_lifetime"))
    rescaled = _mean((unnormalised.scalar("mean_lifetime") - lifetime[_RANDOM, 0]).mean(axis=0))
    for claim, other in zip(_contrasts(sweep, 0), _contrasts(sweep, 1), strict=True):
        note = f"{_show(other.ours)} with a {sweep.readings[1].threshold} threshold."
        if claim.text.startswith("Phonological analogy keeps gaps longer,"):
            note += f" {_show(rescaled)} with unnormalised weights, at κ = {KAPPAS[0]}."
        yield claim._replace(note=f"{claim.note} {note}".strip())
    yield from _scenarios(sweep)


def _contrasts(sweep: Sweep, reading: int) -> Iterator[Claim]:
    lifetimes = sweep.scalar("mean_lifetime", reading)
    lifetime = _grid(lifetimes)
    by_beta = zip((0, *PAPER_BETAS), [lifetimes[0], *lifetime.mean(axis=(0, 1))], strict=True)
    for (low, longer), (high, shorter) in pairwise(by_beta):
        text = f"Lifetime falls from β = {low:g} to {high:g}, generations"
        yield Claim("§5", text, MORE, _mean(longer - shorter))
    kappa = (lifetime[:, 1] - lifetime[:, 0]).mean(axis=(0, 1))
    text = "κ hardly matters: lifetime at 300 less at 30, generations"
    yield Claim("Table 3", text, negligible(GENERATIONS), _mean(kappa))

    gain = (lifetime[_WEIGHTED] - lifetime[_RANDOM]).mean(axis=0)
    printed = np.diff(_grid(PRINTED_TAU), axis=0)[0].mean(axis=0)[:, 0]
    text = "Phonological analogy keeps gaps longer"
    target = Printed(round(printed.mean(), 2), difference=True)
    yield Claim("§5", f"{text}, generations", target, _mean(gain.mean(axis=0)))
    text += " under strong pressure (β = 1.25), generations"
    yield Claim("§5", text, Printed(round(printed[2], 2), difference=True), _mean(gain[2]))
    text = "Phonological analogy adds little under weak pressure (β = 0.05), generations"
    note = f"Table 3 itself has {printed[0]:.2f}."
    yield Claim("§5", text, negligible(GENERATIONS), _mean(gain[0]), note)

    dental = is_dental(sweep.stems)
    if dental.any() and not dental.all():
        _, eligible, new = np.moveaxis(sweep.measures["spread"][:, :, reading], -1, 0)
        with np.errstate(invalid="ignore"):
            rates = [new[..., k].sum(-1) / eligible[..., k].sum(-1) for k in (dental, ~dental)]
        excess = 100 * _grid(rates[0] - rates[1])
        ours = _mean((excess[_WEIGHTED] - excess[_RANDOM]).mean(axis=(0, 1)))
        text = "Phonological analogy spreads gaps to dental stems, points"
        note = "Dentals' excess rate of new gaps, less that under random analogy."
        yield Claim("§5", text, MORE, ours, note)

    # Note 9 is about random analogy.
    fits = sweep.scalar("r_squared", reading)
    decay, fit = (_grid(x)[_RANDOM].mean(axis=0) for x in (sweep.scalar("decay", reading), fits))
    text = "The regression's τ rises from β = 1.25 to 6.25: the fall in 1/τ"
    yield Claim("note 9", text, MORE, _mean(decay[2] - decay[3]))
    yield Claim("note 9", "R² at β = 6.25", Printed(0.5), _mean(fit[3]))
    text = "R² falls from β = 1.25 to 6.25"
    yield Claim("note 9", text, MORE, _mean(fit[2] - fit[3]))
    others = [(c.analogy, c.beta) != ("random", PAPER_BETAS[-1]) for c in sweep.conditions]
    worst = min(map(_mean, fits[others]), key=lambda ours: np.nan_to_num(ours.value))
    yield Claim("note 9", "The least R² of the other conditions", Stated(0.85), worst)


def _scenarios(sweep: Sweep) -> Iterator[Claim]:
    """Numbers of gaps take the scaled threshold: a literal one adds gaps by admitting verbs."""
    scaled = [criteria.threshold for criteria in sweep.readings].index("scaled")
    note = "With a scaled threshold."
    first = sweep.scalar("initial_gaps", scaled)
    left = sweep.scalar("initial_left", scaled)
    new = sweep.scalar("new_left", scaled)
    histogram = sweep.measures["histogram"][:, :, 0, 0]
    tally = _grid(histogram[..., 0] - histogram[..., -1])[:, 0, 0].mean(axis=0)
    text = "Gaps that last one generation, less those that last all (β = 0.05, κ = 30)"
    yield Claim("Figure 1", text, MORE, _mean(tally))
    yield Claim("§5", "Without analogy, gaps that persist to the end", MORE, _mean(left[0]), note)
    yield Claim("§5", "Without analogy, new gaps at the end", MORE, _mean(new[0]), note)
    cells = sweep.measures["cells"][0, :, scaled, :, 2]
    elsewhere = np.delete(cells, sweep.counts.cell_index(sweep.readings[0].cell), axis=1)
    text = "Without analogy, new gaps in other cells than the 1sg"
    yield Claim("§5", text, MORE, _mean(elsewhere.sum(axis=1)), note)
    growth = _grid(left + new - first)[_WEIGHTED, :, 0].mean(axis=0)
    text = "Weak phonological analogy (β = 0.05) lets the number of gaps grow"
    yield Claim("§6", text, MORE, _mean(growth), note)
    text = "Entrenched gaps that outlast random analogy at β = 6.25"
    yield Claim("note 9", text, MORE, _mean(_grid(left)[_RANDOM, :, -1].mean(axis=0)), note)


def _closed_form() -> Claim:
    """The formula against a numerical search of the posterior, on the counts of Table 2."""
    count = np.array([15, 5, 45, 5, 5, 25])
    h0 = np.full(6, 1 / 6)
    beta = PAPER_BETAS[-1]
    found = minimize(
        lambda x: beta * rel_entr(h0, softmax(x)).sum() - count @ log_softmax(x), np.zeros(6)
    )
    error = 100 * abs(softmax(found.x) - map_paradigms(count, h0, beta)).max()
    text = "The MAP has the closed form: its distance from a numerical search, points"
    return Claim("§3.4, Table 2", text, negligible(0.01), Estimate.exact(error))


def _grid(values: Floats) -> Floats:
    """Analogy × κ × β × run, without the condition β = 0."""
    return values[1:].reshape(2, len(KAPPAS), len(PAPER_BETAS), -1)


def _mean(runs: Floats) -> Estimate:
    return Estimate.mean(runs, "mean of runs")


def _show(ours: Estimate | None) -> str:
    return f"{ours.value:.2f} ({ours.lower:.2f} to {ours.upper:.2f})" if ours else ""
