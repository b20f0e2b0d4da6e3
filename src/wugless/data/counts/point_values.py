"""One number for each count that is only known to lie in a range."""

import numpy as np

from wugless.data.counts.syncretism import Syncretism
from wugless.numerics import Bools, Floats, Ints

_ROUNDS = 50
_TINY = 1e-12


def point_values(lower: Ints, upper: Ints, shared: Bools, syncretism: Syncretism) -> Ints:
    """A range's lower end, unless its form is shared with a homograph or with another cell.

    A shared cell k gets what the lexeme's unshared cells U predict, moved into its range:
    s_k · Σ_U count / Σ_U s. The sum of a syncretic set is split in proportion to s. The profile s
    is the maximum-likelihood fit of count ≈ size × s to all unshared cells and sums.

    Parameters
    ----------
    lower, upper, shared
        Lexeme × cell arrays, as in `Counts`.
    syncretism
        The table's syncretic sets.
    """
    syncretic = syncretism.mask
    if not (shared | syncretic).any():
        return lower.copy()
    size, profile = _sizes_and_profile(lower, shared, syncretism)
    predicted = np.outer(size, profile)
    guess = np.clip(np.rint(predicted), lower, upper)
    count = np.where(shared, guess, lower).astype(np.int64)
    if not syncretic.any():
        return count

    least = np.maximum(syncretism.lower, syncretism.sums(lower))
    most = np.minimum(syncretism.upper, syncretism.sums(upper))
    guess = np.clip(np.rint(syncretism.sums(predicted)), least, most)
    sums = np.where(shared, guess, least).astype(np.int64)
    weights = np.broadcast_to(profile + _TINY, lower.shape)
    return np.where(syncretic, syncretism.split(sums, weights, lower, upper), count)


def _sizes_and_profile(lower: Ints, shared: Bools, syncretism: Syncretism) -> tuple[Floats, Floats]:
    """Iterative proportional fitting, with the syncretic sums split afresh in each round.

    That is the EM algorithm (Dempster, Laird & Rubin 1977). Cells that are syncretic in every
    lexeme keep the even split with which it starts.
    """
    known = (~shared).astype(float)
    in_own_cell = np.where(shared | syncretism.mask, 0, lower)
    lexeme, cell = np.nonzero(syncretism.mask & ~shared)
    first_place = lexeme * lower.shape[1] + syncretism.first[lexeme, cell]
    _, own_set = np.unique(first_place, return_inverse=True)
    sums = syncretism.lower[lexeme, cell]
    in_sets = (syncretism.lower * syncretism.leads * ~shared).sum(axis=1)
    by_lexeme = in_own_cell.sum(axis=1) + in_sets
    by_cell = in_own_cell.sum(axis=0)

    profile = np.ones(lower.shape[1])
    for _ in range(_ROUNDS):
        weight = profile[cell] + _TINY
        tokens = sums * weight / np.bincount(own_set, weight)[own_set]
        size = by_lexeme / np.maximum(known @ profile, _TINY)
        heard = by_cell + np.bincount(cell, tokens, minlength=len(profile))
        profile = heard / np.maximum(size @ known, _TINY)
    return size, profile
