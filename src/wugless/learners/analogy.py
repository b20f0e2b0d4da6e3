"""h⁰, the paradigm that other lexemes lead one to expect (Daland et al. 2007: §3.4)."""

from typing import Literal, get_args

import numba
import numpy as np
from numpy.typing import NDArray

from wugless.data.counts import STEM_FINAL, Counts, Floats, Ints
from wugless.errors import InputError, unknown
from wugless.learners.similarity import similarity

Analogy = Literal["random", "phonological"]


def stem_classes(counts: Counts, analogy: Analogy) -> tuple[Ints, Floats]:
    """Each lexeme's class, and the similarities of the classes. Random analogy has one class."""
    if analogy not in get_args(Analogy):
        raise unknown("analogy", analogy, get_args(Analogy))
    if analogy == "random":
        return np.zeros(len(counts), np.int64), np.ones((1, 1))
    if STEM_FINAL not in counts.attributes:
        raise InputError(f"Phonological analogy needs a column {STEM_FINAL} in {counts.source}.")
    labels, classes = np.unique(counts.attribute(STEM_FINAL), return_inverse=True)
    return classes, similarity(labels)


def expected_paradigms(
    counts: Counts, *, analogy: Analogy = "random", kappa: int | None = None, seed: int = 0
) -> Floats:
    """h⁰ for every lexeme, from the table's point values. See `analogical_mean`."""
    if kappa is not None and kappa < 1:
        raise InputError(f"kappa, the number of lexemes sampled, must be 1 or more, not {kappa}.")
    classes, weights = stem_classes(counts, analogy)
    return analogical_mean(counts.count, classes, weights, kappa, np.random.default_rng(seed))


def analogical_mean(
    count: NDArray, classes: Ints, weights: Floats, kappa: int | None, rng: np.random.Generator
) -> Floats:
    """h⁰_c = Σ d_c′ · mpSim(c, c′) / Σ mpSim(c, c′), where d is a lexeme's shares.

    The sums run over κ of the *other* lexemes with tokens, drawn afresh for each lexeme without
    replacement; over all of them if κ is None or exceeds their number. If none of those is similar,
    h⁰ is their plain mean, and if there are none, it is uniform.
    """
    total = count.sum(axis=1)
    known = total > 0
    # The last column sums to the denominator.
    shares: Floats = np.column_stack([count / np.where(known, total, 1)[:, None], known])
    if kappa is None or kappa >= known.sum():
        by_class = np.zeros((len(weights), shares.shape[1]))
        np.add.at(by_class, classes, shares)
        weighted = (weights @ by_class)[classes] - weights[classes, classes, None] * shares
        plain = by_class.sum(axis=0) - shares
    else:
        weighted, plain = _sampled_sums(shares, np.flatnonzero(known), classes, weights, kappa, rng)
    sums = np.where(weighted[:, -1:] > 1e-9, weighted, plain)[:, :-1].clip(min=0)
    sums[plain[:, -1] < 0.5] = 1
    return sums / sums.sum(axis=1, keepdims=True)


@numba.njit(cache=True)
def _sampled_sums(
    shares: Floats, pool: Ints, classes: Ints, weights: Floats, kappa: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    weighted, plain = np.zeros_like(shares), np.zeros_like(shares)
    for lexeme in range(len(shares)):
        at = taken = 0
        while taken < kappa:  # a partial Fisher–Yates shuffle that passes over the lexeme itself
            swap = rng.integers(at, len(pool))
            pool[at], pool[swap] = pool[swap], pool[at]
            other = pool[at]
            at += 1
            if other != lexeme:
                taken += 1
                for k in range(shares.shape[1]):
                    weighted[lexeme, k] += (
                        weights[classes[lexeme], classes[other]] * shares[other, k]
                    )
                    plain[lexeme, k] += shares[other, k]
    return weighted, plain
