"""One generation after another (Daland, Sims & Pierrehumbert 2007: §3).

`init` and `step` change nothing but the generator that they are given.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wugless.data.counts import Floats, Ints
from wugless.learners.analogy import analogical_mean
from wugless.learners.paradigm import learn_paradigms
from wugless.learners.paradigm_tokens import innovate
from wugless.simulate.network import draw_network
from wugless.simulate.resampling import resample
from wugless.simulate.settings import Community, Learning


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
    shares = corpus.ravel() / corpus.sum()
    used = np.flatnonzero(shares)
    heard = np.zeros((community.agents, len(shares)))
    heard[:, used] = rng.multinomial(community.seed_tokens, shares[used], community.agents)
    heard = heard.reshape(-1, *corpus.shape)
    return State(np.zeros_like(heard), heard, classes, weights)


def step(state: State, learning: Learning, community: Community, rng: np.random.Generator) -> State:
    """The children learn, grow up, and speak to new children on a new network.

    A lexeme is said in proportion to how often it was heard, so one that nobody hears is lost.
    """
    spoken = np.zeros_like(state.heard)
    for heard, output in zip(state.heard, spoken, strict=True):
        _speak(heard, output, state, learning, community.tokens, rng)
    heard = draw_network(community, rng) @ spoken.reshape(len(spoken), -1)
    return state._replace(spoken=spoken, heard=heard.reshape(spoken.shape))


def _speak(
    heard: Floats,
    output: Floats,
    state: State,
    learning: Learning,
    tokens: int,
    rng: np.random.Generator,
) -> None:
    beta, kappa, centre, estimate = learning.beta, learning.kappa, learning.centre, learning.learner
    normalise = learning.analogy != "unnormalised"
    resample(heard.ravel(), tokens, output.ravel(), rng)
    if estimate == "mean" or (estimate, centre) == ("map", "mode"):
        flat = float((estimate, centre) == ("mean", "mode"))
        if beta or flat:
            kappa = min(kappa, len(heard))
            innovate(
                output,
                heard,
                state.classes,
                state.weights,
                float(beta),
                kappa,
                flat,
                normalise,
                rng,
            )
        return
    said = output.sum(axis=1).astype(np.int64)
    h0 = analogical_mean(heard, state.classes, state.weights, kappa, rng, normalise=normalise)
    h = learn_paradigms(heard[said > 0], h0[said > 0], beta, centre, estimate, rng)
    output[said > 0] = rng.multinomial(said[said > 0], h)
