"""How a subject responds, given a learner: one set of candidates, a temperature and lapses."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wugless.data.experiments.design import Design
from wugless.data.experiments.forecast import Forecast
from wugless.data.experiments.responses import Response, code_responses
from wugless.data.experiments.trials import Trials
from wugless.errors import InputError
from wugless.learners.grammar import PairLearner
from wugless.numerics import Floats, Ints

# By design: each learner and seed, with its result. A list, since a GLA cannot be hashed.
_KNOWN = WeakKeyDictionary[Design, list[tuple[tuple[PairLearner, int], Floats]]]()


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
        rows = [(i, output) for i, options in enumerate(offered) for output in options]
        coded = code_responses([design.words[i] for i, _ in rows], [output for _, output in rows])
        for (i, output), response in zip(rows, coded, strict=True):
            if response in column:
                own[i, column[response]] += offered[i][output]
    chances[chances.sum(-1) == 0] = 1
    chances /= chances.sum(-1, keepdims=True)
    chances.flags.writeable = False
    known.append(((learner, seed), chances))
    return chances


def bias_codes(candidates: Sequence[Response]) -> Floats:
    """2 × candidate: whether it has the first suffix, and whether it is palatalized."""
    codes = [(suffix == candidates[0].suffix, palatalized) for suffix, palatalized in candidates]
    return np.array(codes, float).T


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


def locate(trials: Trials, design: Design) -> Ints:
    """3 × trial: the language, item and candidate. The last is −1 for an untaught suffix."""
    places = []
    for name, labels in (("language", design.languages), ("item", design.items)):
        at = pd.Index(list(labels)).get_indexer(trials.frame[name])
        places.append(at)
        if (at < 0).any():
            label = trials.frame[name].iloc[at.argmin()]
            raise InputError(f"{trials.source} has the {name} '{label}', which the design lacks.")
    return np.array([*places, trials.chosen(design.candidates)])


def forecast(trials: Trials, learner: PairLearner, designs: Sequence[Design]) -> Forecast:
    """Set a learner's probabilities beside each trial, as the data of the model `Responding`.

    Parameters
    ----------
    trials
        The subjects' responses. Those with a suffix that was not taught are left out.
    learner
        It is taught each language and tested on each item.
    designs
        One design, or several that differ only in their stems, as from `designs_of`. The
        probabilities are averaged over them.
    """
    language, item, chosen = locate(trials, designs[0])
    kept = chosen >= 0
    candidates = designs[0].candidates
    if 2 * kept.sum() < len(kept):
        taught = ", ".join(candidate.suffix for candidate in candidates[::2])
        raise InputError(
            f"{trials.source}: most responses have no suffix that is taught ({taught})."
        )
    grammar = np.mean([choice_probabilities(learner, design) for design in designs], axis=0)
    usable = replace(trials, frame=trials.frame[kept].reset_index(drop=True))
    return Forecast(usable, candidates, grammar[language, item][kept], int((~kept).sum()))
