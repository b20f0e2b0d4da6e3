"""The learner of Daland, Sims & Pierrehumbert (2007: §3.4): a Dirichlet prior around h⁰."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from wugless.errors import InputError, unknown
from wugless.numerics import Floats

Centre = Literal["mode", "mean"]
Estimate = Literal["map", "mean", "sample"]

PAPER_BETAS = (0.05, 0.25, 1.25, 6.25)
_TRACE = 1e-300  # of α in each draw, since tiny shapes can all underflow to 0


def check_prior(beta: float, centre: Centre = "mode") -> None:
    if not 0 <= beta < np.inf:
        raise InputError(f"beta, the strength of analogy, must be 0 or more, not {beta}.")
    if centre not in get_args(Centre):
        raise unknown("centre", centre, get_args(Centre))


def prior_counts(h0: Floats, beta: float, centre: Centre) -> Floats:
    """The Dirichlet prior whose mode, or whose mean, is h⁰.

    The paper's p(h) ∝ exp(−β·KL(h⁰‖h)) ∝ Π h_k^(β·h⁰_k) is Dirichlet(β·h⁰ + 1), with mode h⁰.
    Dirichlet(β·h⁰) has mean h⁰. Add the counts D to either for the posterior.
    """
    check_prior(beta, centre)
    return beta * h0 + (centre == "mode")


def map_paradigms(count: NDArray, h0: Floats, beta: float) -> Floats:
    """The most probable shares of each lexeme's cells, given its tokens and analogy.

    The prior is Dirichlet(β·h⁰ + 1), whose mode is h⁰. With tokens D, the posterior's mode is

        h = (β·h⁰ + D)/(β + |D|)

    With no tokens and β = 0 every h is a mode; the limit for β → 0, h⁰, is returned.

    Parameters
    ----------
    count
        D, with the cells along the last axis.
    h0
        h⁰, the shares that analogy expects, as from `expected_paradigms`.
    beta
        β, the strength of analogy, in tokens.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §3.4.
    """
    check_prior(beta)
    weight = beta + count.sum(axis=-1, keepdims=True)
    return np.where(weight > 0, (beta * h0 + count) / np.where(weight > 0, weight, 1), h0)


def draw_paradigms(alpha: Floats, rng: np.random.Generator) -> Floats:
    """Dirichlet draws over the last axis. A cell with α = 0 gets no share."""
    h = rng.standard_gamma(alpha) + _TRACE * alpha
    return h / h.sum(axis=-1, keepdims=True)


def learn_paradigms(
    count: NDArray,
    h0: Floats,
    beta: float,
    centre: Centre,
    estimate: Estimate,
    rng: np.random.Generator,
) -> Floats:
    """The mode or mean of the posterior Dirichlet(α), or a draw from it, given some tokens.

    The mode is ∝ α − 1. Under the `mean` centring an α can be under 1, and then the density peaks
    where that cell has no share. If no α is above 1, the largest takes all.
    """
    alpha = prior_counts(h0, beta, centre) + count
    if estimate == "sample":
        return draw_paradigms(alpha, rng)
    if estimate == "map" and centre == "mode":
        alpha = map_paradigms(count, h0, beta)
    elif estimate == "map":
        largest = alpha.max(axis=-1, keepdims=True)
        alpha = np.where(largest > 1, (alpha - 1).clip(min=0), alpha == largest)
    return alpha / alpha.sum(axis=-1, keepdims=True)
