"""h⁰, the paradigm that other lexemes lead one to expect (Daland et al. 2007: §3.4)."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from wugless.data.counts.counts import STEM_FINAL, Counts
from wugless.errors import InputError, unknown
from wugless.fastmath import inline, kernel
from wugless.learners.paradigms.similarity import similarity
from wugless.numerics import Floats, Ints

Analogy = Literal["random", "phonological"]

_NO_SIMILARITY = 1e-9  # a smaller sum of similarities is rounding


def check_kappa(kappa: int | None) -> None:
    if kappa is not None and kappa < 1:
        raise InputError(f"kappa, the number of lexemes sampled, must be 1 or more, not {kappa}.")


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
    """h⁰: for each lexeme, the shares of its cells that the other lexemes lead one to expect.

        h⁰(c) = Σ d(c′) · mpSim(c, c′) / Σ mpSim(c, c′)

    where d(c′) is the shares of another lexeme c′ that has tokens. If none of those is similar, h⁰
    is their plain mean, and if there are none, it is uniform.

    Parameters
    ----------
    counts
        Tokens by lexeme and cell. A ranged count is taken at its point value.
    analogy
        With "random", all lexemes are equally similar. With "phonological", mpSim is the
        `similarity` of their entries in the column `stem_final`.
    kappa
        The number of other lexemes sampled for each lexeme. By default, all of them.
    seed
        For that sample.

    Returns
    -------
    array
        Lexeme × cell, with rows that add up to 1.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §3.4.
    """
    check_kappa(kappa)
    classes, weights = stem_classes(counts, analogy)
    return analogical_mean(counts.count, classes, weights, kappa, np.random.default_rng(seed))


def analogical_mean(
    count: NDArray,
    classes: Ints,
    weights: Floats,
    kappa: int | None,
    rng: np.random.Generator,
    *,
    normalise: bool = True,
) -> Floats:
    """h⁰_c = Σ d_c′ · mpSim(c, c′) / Σ mpSim(c, c′), where d is a lexeme's shares.

    The sums run over κ of the *other* lexemes with tokens, drawn afresh for each lexeme without
    replacement; over all of them if κ is None or exceeds their number. If none of those is similar,
    h⁰ is their plain mean, and if there are none, it is uniform. Without `normalise`, the divisor
    is the size of the sample, so that h⁰ sums to the mean similarity.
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
    if normalise:
        sums = np.where(weighted[:, -1:] > _NO_SIMILARITY, weighted, plain)
    else:
        sums = np.column_stack([weighted[:, :-1], plain[:, -1]])
    sums[plain[:, -1] < 0.5] = [*[1] * count.shape[1], count.shape[1]]
    return sums[:, :-1].clip(min=0) / sums[:, -1:]


@inline
def draw_neighbour(pool: Ints, drawn: int, lexeme: int, rng: np.random.Generator) -> int:
    """Add to the sample `pool[:drawn]` one more of the pool, other than `lexeme`, and return it.

    This is one step of a Fisher–Yates shuffle.
    """
    at = drawn + int(rng.random() * (len(pool) - drawn))
    while pool[at] == lexeme:
        at = drawn + int(rng.random() * (len(pool) - drawn))
    pool[at], pool[drawn] = pool[drawn], pool[at]
    return pool[drawn]


@kernel
def _sampled_sums(
    shares: Floats, pool: Ints, classes: Ints, weights: Floats, kappa: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    weighted = np.zeros_like(shares)
    plain = np.zeros_like(shares)
    for lexeme in range(len(shares)):
        for drawn in range(kappa):
            other = draw_neighbour(pool, drawn, lexeme, rng)
            weight = weights[classes[lexeme], classes[other]]
            for k in range(shares.shape[1]):
                weighted[lexeme, k] += weight * shares[other, k]
                plain[lexeme, k] += shares[other, k]
    return weighted, plain
