"""How a subject responds, given a learner: one set of candidates, a temperature and lapses."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wugless.data.counts import Floats
from wugless.data.design import Design
from wugless.data.responses import Response, code_responses
from wugless.data.trials import Trials
from wugless.errors import InputError
from wugless.learners.grammar import PairLearner

_KNOWN: WeakKeyDictionary[Design, list[tuple[Any, Floats]]] = WeakKeyDictionary()


def choice_probabilities(learner: PairLearner, design: Design, *, seed: int = 0) -> Floats:
    """Language × item × `design.candidates`: what the learner makes of each item, once taught.

    Where it offers none of the candidates, they are equally likely. The result is kept for as long
    as the design is.
    """
    known = _KNOWN.setdefault(design, [])
    for key, found in known:
        if key == (learner, seed):
            return found
    column = {candidate: k for k, candidate in enumerate(design.candidates)}
    chances = np.zeros((len(design.languages), len(design.items), len(column)))
    for own, pairs in zip(chances, design.languages.values(), strict=True):
        offered = learner.learn(pairs, seed=seed).distributions(design.words, retrieve=False)
        rows = [
            (i, output, p) for i, options in enumerate(offered) for output, p in options.items()
        ]
        coded = code_responses([design.words[i] for i, _, _ in rows], [o for _, o, _ in rows])
        for (i, _, p), response in zip(rows, coded, strict=True):
            if response in column:
                own[i, column[response]] += p
    chances[chances.sum(-1) == 0] = 1
    chances /= chances.sum(-1, keepdims=True)
    chances.flags.writeable = False
    known.append(((learner, seed), chances))
    return chances


def bias_codes(candidates: Sequence[Response]) -> Floats:
    """2 × candidate: whether it has the first suffix, and whether it is palatalized."""
    return np.array(
        [(c.suffix == candidates[0].suffix, c.palatalized) for c in candidates], float
    ).T


def respond(
    grammar: Floats, lapse: ArrayLike, temperature: ArrayLike, bias: ArrayLike = 0.0
) -> Floats:
    """The chance of each candidate c, along the last axis. The arguments broadcast.

    P(c) = (1 − lapse) · g(c)^(1/temperature) · exp(bias(c))/Z + lapse/candidates
    """
    lapse = np.asarray(lapse)
    best = grammar.max(-1, keepdims=True)
    weights = (grammar / best) ** (1 / np.asarray(temperature)) * np.exp(bias)
    return (1 - lapse) * weights / weights.sum(-1, keepdims=True) + lapse / grammar.shape[-1]


def locate(trials: Trials, design: Design) -> NDArray[np.int64]:
    """3 × trial: the language, item and candidate. The last is −1 for an untaught suffix."""
    frame, places = trials.frame, []
    for name, labels in (("language", design.languages), ("item", design.items)):
        places.append(at := pd.Index(list(labels)).get_indexer(frame[name]))
        if (at < 0).any():
            label = frame[name].iloc[at.argmin()]
            raise InputError(f"{trials.source} has the {name} '{label}', which the design lacks.")
    suffix = pd.Index([c.suffix for c in design.candidates[::2]]).get_indexer(frame["suffix"])
    return np.array([*places, np.where(suffix < 0, -1, 2 * suffix + frame["palatalized"])])
