"""Drawing how the tokens of syncretic cells are split among them, with their sum held fixed."""

import math

import numpy as np

from wugless.fastmath import inline, kernel
from wugless.numerics import Floats, Ints


@kernel
def split_afresh(
    x: Ints, lower: Ints, upper: Ints, first: Ints, alpha: Floats, rng: np.random.Generator
) -> None:
    """Redraw the split of each of one lexeme's sets in `x`, from the Dirichlet-multinomial.

    That draw is exact, unless a cell has a further form of its own and the draw falls outside its
    range. Then each cell trades tokens with another instead, which leaves the same distribution
    unchanged.

    Parameters
    ----------
    x, lower, upper
        The lexeme's counts, and each cell's range.
    first
        The first cell of each cell's set.
    alpha
        The prior counts.
    """
    members = np.empty(len(x), np.int64)
    proposal = np.empty(len(x), np.int64)
    for leader in range(len(x)):
        if first[leader] != leader:
            continue
        size = 0
        tokens = 0
        for cell in range(leader, len(x)):
            if first[cell] == leader:
                members[size] = cell
                size += 1
                tokens += x[cell]
        if size == 1:
            continue

        within = True
        strength = alpha[members[0]]  # of the cells that are still to be drawn
        proposal[leader] = tokens
        for place in range(1, size):
            strength += alpha[members[place]]
        for place in range(1, size):
            cell = members[place]
            strength = max(strength - alpha[cell], alpha[leader])
            proposal[cell] = rng.binomial(proposal[leader], rng.beta(alpha[cell], strength))
            proposal[leader] -= proposal[cell]
        for cell in members[:size]:
            within &= lower[cell] <= proposal[cell] <= upper[cell]

        for place in range(size):
            cell = members[place]
            if within:
                x[cell] = proposal[cell]
            else:
                step = 1 + int(rng.random() * (size - 1))
                _trade(x, cell, members[(place + step) % size], lower, upper, alpha, rng)


@kernel
def _trade(
    x: Ints, one: int, other: int, lower: Ints, upper: Ints, alpha: Floats, rng: np.random.Generator
) -> None:
    """A step of slice sampling (Neal 2003) for two cells' split, from its whole range."""
    both = x[one] + x[other]
    left = max(lower[one], both - upper[other])
    right = min(upper[one], both - lower[other])
    level = _log_weight(x[one], both, alpha[one], alpha[other]) - rng.standard_exponential()
    while left < right:
        proposal = left + int(rng.random() * (right - left + 1))
        if _log_weight(proposal, both, alpha[one], alpha[other]) >= level:
            x[one] = proposal
            x[other] = both - proposal
            return
        if proposal < x[one]:
            left = proposal + 1
        else:
            right = proposal - 1


@inline
def _log_weight(x: int, both: int, alpha: float, other_alpha: float) -> float:
    """The beta-binomial's ln P of x out of `both`, up to a constant."""
    rest = both - x
    own = math.lgamma(x + alpha) - math.lgamma(x + 1.0)
    return own + math.lgamma(rest + other_alpha) - math.lgamma(rest + 1.0)
