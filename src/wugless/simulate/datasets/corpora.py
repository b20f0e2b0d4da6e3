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
    """Dirichlet-multinomial counts with these totals, as a list with this floor would show them."""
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
    """Thin the cell to `use` of its tokens in a random `rate` of the lexemes; say which they were.

    The floor is applied again. Tokens shared with a homograph are thinned like the lexeme's own.
    No gap is planted in a syncretic cell, whose own tokens are not known.
    """
    if not (0 <= rate <= 1 and 0 <= use <= 1):
        raise InputError(f"rate and use must lie between 0 and 1, not {rate} and {use}.")
    rng, k = np.random.default_rng(seed), counts.cell_index(cell)
    planted = (rng.random(len(counts)) < rate) & ~counts.syncretic[:, k]
    ends = counts.ranges
    layers = np.diff(ends[:, planted, k], axis=0, prepend=0)
    thinned = rng.binomial(layers, use).cumsum(axis=0)
    ends[:, planted, k] = np.where(thinned[2] < counts.floor, 0, thinned)
    lower, count, upper = ends
    source = f"{counts.source} with planted gaps"
    table = replace(counts, lower=lower, count=count, upper=upper, source=source, simulated=True)
    return table.floored(counts.floor), planted
