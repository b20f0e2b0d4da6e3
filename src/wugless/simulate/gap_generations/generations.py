"""One generation after another (Daland, Sims & Pierrehumbert 2007: §3).

`init` and `step` change nothing but the generator that they are given.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wugless.fastmath import kernel
from wugless.learners.paradigms.analogy import analogical_mean
from wugless.learners.paradigms.learner import learn_paradigms
from wugless.learners.paradigms.tokens import innovate
from wugless.numerics import Floats, Ints
from wugless.simulate.gap_generations.network import draw_network
from wugless.simulate.gap_generations.resampling import resample
from wugless.simulate.gap_generations.settings import Community, Learning


class State(NamedTuple):
    """Agent × lexeme × cell counts: what the adults said, and what the children heard.

    `classes` and `weights` are the lexemes' stem classes and their similarities.
    """

    spoken: Floats
    heard: Floats
    classes: Ints
    weights: Floats


def init(
    corpus: NDArray, classes: Ints, weights: Floats, community: Community, rng: np.random.Generator
) -> State:
    """Children who have each heard a sample of the lexeme × cell `corpus`, and no adults yet."""
    heard = np.empty((community.agents, *corpus.shape))
    shares = corpus.astype(float).ravel()
    for sample in heard:
        resample(shares, community.seed_tokens, sample.ravel(), rng)
    return State(np.zeros(heard.shape), heard, classes, weights)


def step(state: State, learning: Learning, community: Community, rng: np.random.Generator) -> State:
    """The children learn, grow up, and speak to new children on a new network.

    A lexeme is said in proportion to how often it was heard, so one that nobody hears is lost.
    """
    beta, centre, estimate = float(learning.beta), learning.centre, learning.learner
    kappa, normalise = min(learning.kappa, len(state.classes)), learning.analogy != "unnormalised"
    if estimate == "mean" or (estimate, centre) == ("map", "mode"):
        flat = float((estimate, centre) == ("mean", "mode"))
        grammar = (state.classes, state.weights, beta, kappa, flat, normalise)
        spoken = _speak(state.heard, community.tokens, *grammar, rng)
    else:
        spoken = np.empty(state.heard.shape)
        for heard, output in zip(state.heard, spoken, strict=True):
            resample(heard.ravel(), community.tokens, output.ravel(), rng)
            said = output.sum(axis=1).astype(np.int64)
            h0 = analogical_mean(
                heard, state.classes, state.weights, kappa, rng, normalise=normalise
            )
            h = learn_paradigms(heard[said > 0], h0[said > 0], beta, centre, estimate, rng)
            output[said > 0] = rng.multinomial(said[said > 0], h)
    heard = draw_network(community, rng) @ spoken.reshape(len(spoken), -1)
    return state._replace(spoken=spoken, heard=heard.reshape(spoken.shape))


@kernel
def _speak(
    heard: Floats,
    tokens: int,
    classes: Ints,
    weights: Floats,
    beta: float,
    kappa: int,
    flat: float,
    normalise: bool,
    rng: np.random.Generator,
) -> Floats:
    """What each adult says, for the learners that `innovate` covers."""
    spoken = np.empty(heard.shape)
    for i in range(len(heard)):
        resample(heard[i].ravel(), tokens, spoken[i].ravel(), rng)
        if beta or flat:
            innovate(spoken[i], heard[i], classes, weights, beta, kappa, flat, normalise, rng)
    return spoken
