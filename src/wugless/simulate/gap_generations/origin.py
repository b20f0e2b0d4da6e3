"""The seed corpus of a run, which differs from run to run as far as the counts are uncertain."""

from typing import Literal, NamedTuple

import numpy as np
import xarray as xr

from wugless.data.counts.counts import Counts
from wugless.data.counts.totals import Totals, fit_totals
from wugless.errors import InputError
from wugless.learners.paradigms.completion import complete
from wugless.numerics import Floats, Ints


class Ranged(NamedTuple):
    """Counts to draw within their ranges, under a prior of one token a cell at the mean shares."""

    ranges: Ints
    sets: Ints
    alpha: Floats
    totals: Totals


Origin = Ranged | Floats
Ranges = Literal["draw", "point"]
_LEAST_PRIOR = 1e-3  # for a cell that has no tokens at all


def origins(counts: Counts, ranges: Ranges, start: xr.Dataset | None) -> list[Origin]:
    """What runs start from, in turn: posterior draws, ranges to draw within, or point values."""
    if ranges not in ("draw", "point"):
        raise InputError(f"ranges is 'draw' or 'point', not '{ranges}'.")
    if not counts.count.any():
        raise InputError(f"{counts.source} has no tokens to learn from.")
    if start is not None:
        if "h" not in start or "count" not in start:
            raise InputError("A simulation starts from the latent draws of a paradigms fit.")
        corpora = start["h"] * start["count"].sum("cell")  # over all the cells that h sums over
        try:
            corpora = corpora.sel(lexeme=counts.lexemes.to_numpy(str), cell=list(counts.cells))
        except KeyError:
            raise InputError(f"The fit lacks lexemes or cells of {counts.source}.") from None
        return list(corpora.transpose("sample", "lexeme", "cell").values)
    if ranges == "point" or not counts.ranged.any():
        return [counts.count.astype(float)]
    heard = counts.total > 0
    shares = (counts.count[heard] / counts.total[heard, None]).mean(axis=0)
    alpha = len(shares) * shares + _LEAST_PRIOR
    return [Ranged(counts.ranges, counts.syncretism.stacked, alpha, fit_totals(counts))]


def draw_corpus(origin: Origin, rng: np.random.Generator) -> Floats:
    if not isinstance(origin, Ranged):
        return origin
    classes = np.zeros(origin.ranges.shape[1], np.int64)
    alpha = np.array([[origin.alpha]])
    corpora = complete(origin.ranges, origin.sets, alpha, classes, origin.totals, rng)
    return corpora[0].astype(float)
