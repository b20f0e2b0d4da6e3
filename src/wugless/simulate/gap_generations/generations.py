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
    """One generation: what its adults said, and what its children heard.

    Parameters
    ----------
    spoken, heard : array, agent × lexeme × cell
        The tokens that each adult said, and that each child heard.
    classes : array of int
        Each lexeme's stem class, numbered from 0. Random analogy has one class.
    weights : array, class × class
        The similarities of the classes, as from `wl.learners.similarity`.
    """

    spoken: Floats
    heard: Floats
    classes: Ints
    weights: Floats


def init(
    corpus: NDArray, classes: Ints, weights: Floats, community: Community, rng: np.random.Generator
) -> State:
    """Make the first children, who have each heard a sample of a corpus. There are no adults yet.

    Parameters
    ----------
    corpus : array, lexeme × cell
        The counts that are sampled, with replacement.
    classes : array of int
        Each lexeme's stem class, numbered from 0. Random analogy has one class.
    weights : array, class × class
        The similarities of the classes, as from `wl.learners.similarity`.
    community : Community
        Gives the number of `agents`, and the `seed_tokens` that each hears.
    rng : numpy.random.Generator
        The source of random numbers.
    """
    heard = np.empty((community.agents, *corpus.shape))
    shares = corpus.astype(float).ravel()
    for sample in heard:
        resample(shares, community.seed_tokens, sample.ravel(), rng)
    return State(np.zeros(heard.shape), heard, classes, weights)


def step(state: State, learning: Learning, community: Community, rng: np.random.Generator) -> State:
    """Go on by one generation: the children learn, grow up, and speak to new children.

    A lexeme is said in proportion to how often it was heard, so one that nobody hears is lost.
    Its tokens fall into cells by the paradigm that the speaker has learned. Each new child hears
    all that some of the adults say.

    Parameters
    ----------
    state : State
        The last generation, which is left as it is.
    learning : Learning
        How the children learn.
    community : Community
        How much the adults say, and to whom.
    rng : numpy.random.Generator
        The source of random numbers.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §3.
    """
    beta = float(learning.beta)
    kappa = min(learning.kappa, len(state.classes))
    normalise = learning.analogy != "unnormalised"
    centre = learning.centre
    estimate = learning.learner
    if estimate == "mean" or (estimate == "map" and centre == "mode"):
        flat = float(estimate == "mean" and centre == "mode")  # the prior's extra token a cell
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
