"""Synthetic tables of counts, for testing what a model can find. All are labelled simulated."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from wugless.data.counts.counts import Counts
from wugless.errors import InputError
from wugless.numerics import Bools


def corpus(
    totals: ArrayLike,
    *,
    h0: Sequence[float],
    concentration: float,
    cells: Sequence[str] = ("1sg", "2sg", "3sg", "1pl", "2pl", "3pl"),
    floor: int = 1,
    seed: int | None = None,
) -> Counts:
    """Simulate a table of counts, as a frequency list would show it.

    Each lexeme has shares h ~ Dirichlet(concentration · h⁰), and counts ~ Multinomial(total, h).

    Parameters
    ----------
    totals : array of int
        Each lexeme's number of tokens.
    h0 : sequence of float
        The mean share of each cell.
    concentration : float
        The higher it is, the more alike the lexemes' paradigms are.
    cells : sequence of str
        The names of the cells.
    floor : int
        The least count that the list shows. Smaller ones become ranges, and a lexeme that has no
        other is left out.
    seed : int, optional
        Makes the result repeatable.
    """
    rng = np.random.default_rng(seed)
    totals = np.asarray(totals)
    count = rng.multinomial(totals, rng.dirichlet(concentration * np.asarray(h0), len(totals)))
    count[count < floor] = 0
    table = Counts.exact(count, cells=cells, source="simulated-corpus", simulated=True)
    return table.take(count.any(axis=1)).floored(floor)


def plant_gaps(
    counts: Counts,
    *,
    cell: str = "1sg",
    rate: float = 0.04,
    use: float = 0.02,
    seed: int | None = None,
) -> tuple[Counts, Bools]:
    """Make gaps in random lexemes of a table, to see whether a model finds them.

    The floor is applied again. Tokens shared with a homograph are thinned like the lexeme's own.
    No gap is planted in a syncretic cell, whose own tokens are not known.

    Parameters
    ----------
    counts : Counts
        The table to start from.
    cell : str
        The cell to thin.
    rate : float
        Each lexeme's chance of getting a gap.
    use : float
        The chance that a token in a gap is kept.
    seed : int, optional
        Makes the result repeatable.

    Returns
    -------
    counts : Counts
        The thinned table, labelled simulated.
    planted : array of bool
        Which lexemes got a gap.
    """
    if not (0 <= rate <= 1 and 0 <= use <= 1):
        raise InputError(f"rate and use must lie between 0 and 1, not {rate} and {use}.")
    rng = np.random.default_rng(seed)
    k = counts.cell_index(cell)
    planted = (rng.random(len(counts)) < rate) & ~counts.syncretic[:, k]
    ends = counts.ranges
    layers = np.diff(ends[:, planted, k], axis=0, prepend=0)
    thinned = rng.binomial(layers, use).cumsum(axis=0)
    ends[:, planted, k] = np.where(thinned[2] < counts.floor, 0, thinned)
    lower, count, upper = ends
    source = f"{counts.source} with planted gaps"
    table = replace(counts, lower=lower, count=count, upper=upper, source=source, simulated=True)
    return table.floored(counts.floor), planted
