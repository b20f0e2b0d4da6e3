"""Speaking from a learned paradigm without ever computing it.

The MAP and the posterior mean are both h ∝ D + β·h⁰ + c, with c = 0 or 1. A token from h is
therefore a copy of a token heard, unless, with probability (β + cK)/(|D| + β + cK), it is new: from
a uniform cell, or from h⁰. A token from h⁰ is a token of one lexeme in the sample of κ, chosen in
proportion to its similarity, which rejection sampling does without the sum of similarities. The
sample's members are drawn only when first asked for. So the distribution is exactly that of
`analogical_mean` and `learn_paradigms`, at a cost that does not depend on κ.
"""

import math

import numpy as np

from wugless.fastmath import exp, inline, kernel
from wugless.learners.paradigms.analogy import draw_neighbour
from wugless.numerics import Floats, Ints

# A binomial with a greater mean, or a greater chance, is not drawn by inversion.
_SMALL_MEAN = 8
_NEARLY_CERTAIN = 0.9


@kernel
def innovate(
    spoken: Floats,
    heard: Floats,
    classes: Ints,
    weights: Floats,
    beta: float,
    kappa: int,
    flat: float,
    normalise: bool,
    rng: np.random.Generator,
) -> None:
    """Turn `spoken`, a resample of the lexeme × cell counts `heard`, into a draw from the grammar.

    `flat` is c. Each lexeme keeps its number of tokens.
    """
    size = heard.shape[1]
    totals = np.empty(len(heard))
    for lexeme in range(len(heard)):
        totals[lexeme] = _total(heard, lexeme)
    pool = np.flatnonzero(totals)
    kappa = min(kappa, len(pool) - 1)
    uniform = flat * size + (beta if kappa == 0 else 0)
    prior = flat * size + beta
    for lexeme in range(len(heard)):
        tokens = _total(spoken, lexeme)
        own = totals[lexeme]
        if tokens == 0:
            continue
        new = _binomial(int(tokens), prior / (own + prior), rng)
        for taken in range(new):
            spoken[lexeme, _cell(spoken, lexeme, tokens - taken, rng)] -= 1
        drawn = 0
        similar = False
        for _ in range(new):
            source = -1  # the lexeme whose heard tokens give this one its cell; none for uniform
            analogical = rng.random() * prior >= uniform
            while analogical:
                at = int(rng.random() * kappa)
                if at >= drawn:  # the members not yet drawn are interchangeable
                    at = drawn
                    drawn += 1
                    neighbour = draw_neighbour(pool, at, lexeme, rng)
                    similar |= weights[classes[lexeme], classes[neighbour]] > 0
                if rng.random() < weights[classes[lexeme], classes[pool[at]]]:
                    source = pool[at]
                    break
                if not normalise:  # h⁰ sums to less than 1, and the whole draw starts again
                    u = rng.random() * (own + prior)
                    source = lexeme if u < own else -1
                    analogical = u >= own + uniform
                elif drawn == kappa and not similar:
                    source = pool[int(rng.random() * kappa)]
                    break
            if source < 0:
                spoken[lexeme, int(rng.random() * size)] += 1
            else:
                spoken[lexeme, _cell(heard, source, totals[source], rng)] += 1


@inline
def _binomial(n: int, p: float, rng: np.random.Generator) -> int:
    """By inversion where the mean is small. Most draws are 0, which P(0) ≥ 1 − np shows at once."""
    if n * p > _SMALL_MEAN or p > _NEARLY_CERTAIN:
        return rng.binomial(n, p)
    count = 0
    u = rng.random()
    if u > 1 - n * p:
        mass = exp(n * math.log1p(-p))
        while u >= mass and count < n:
            u -= mass
            count += 1
            mass *= (n - count + 1) * p / (count * (1 - p))
    return count


@inline
def _total(count: Floats, lexeme: int) -> float:
    total = 0.0
    for k in range(count.shape[1]):
        total += count[lexeme, k]
    return total


@inline
def _cell(count: Floats, lexeme: int, total: float, rng: np.random.Generator) -> int:
    """The cell of one of the lexeme's `total` tokens, at random."""
    k = 0
    left = int(rng.random() * total) - count[lexeme, 0]
    while left >= 0:
        k += 1
        left -= count[lexeme, k]
    return k
