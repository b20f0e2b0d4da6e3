"""How a subject responds, given a learner: one set of candidates, a temperature and lapses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wugless.data.experiments.design import Design
from wugless.data.experiments.forecast import Forecast
from wugless.data.experiments.responses import Response, code_responses
from wugless.data.experiments.trials import Trials
from wugless.errors import InputError
from wugless.learners.grammar import PairLearner
from wugless.numerics import Floats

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
    return np.array([*places, trials.chosen(design.candidates)])


def forecast(trials: Trials, learner: PairLearner, designs: Sequence[Design]) -> Forecast:
    """The trials with the learner's probabilities, averaged over designs that differ in stems."""
    language, item, chosen = locate(trials, designs[0])
    kept, candidates = chosen >= 0, designs[0].candidates
    if 2 * kept.sum() < len(kept):
        taught = ", ".join(candidate.suffix for candidate in candidates[::2])
        raise InputError(
            f"{trials.source}: most responses have no suffix that is taught ({taught})."
        )
    grammar = np.mean([choice_probabilities(learner, design) for design in designs], axis=0)
    usable = replace(trials, frame=trials.frame[kept].reset_index(drop=True))
    return Forecast(usable, candidates, grammar[language, item][kept], int((~kept).sum()))
