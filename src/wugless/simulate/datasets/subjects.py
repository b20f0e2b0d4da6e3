"""Simulated subjects of the artificial-grammar experiment of Kapatsinski (2010, §3)."""

import math

import numpy as np
import pandas as pd

from wugless.data.experiments.design import Design, paper_design
from wugless.data.experiments.languages import VELARS
from wugless.data.experiments.trials import Trials
from wugless.data.phonology.sound_classes import is_hushing, is_velar
from wugless.errors import InputError
from wugless.learners.choices import bias_codes, choice_probabilities, respond
from wugless.learners.grammar import PairLearner, check_temperature
from wugless.seeds import resolve_seed
from wugless.simulate.datasets.population import Population

MAX_TRIALS = 5_000_000
SUBJECTS = 15
LAPSE = 0.05
SPREAD = 0.5


def experiment(
    source: PairLearner | Population,
    design: Design | None = None,
    *,
    subjects: int = SUBJECTS,
    lapse: float = LAPSE,
    temperature: float = 1.0,
    spread: float = SPREAD,
    seed: int | None = None,
) -> Trials:
    """Simulate an artificial-grammar experiment, in which everyone responds once to every item.

    If a learner's grammar gives candidate c the probability g(c), a subject chooses it with

        P(c) = (1 − lapse) · g(c)^(1/temperature) · exp(bias(c))/Z + lapse/candidates

    where Z makes the first terms sum to 1 − lapse. A subject's bias is a liking for the first
    suffix plus one for palatalizing, which are independent and Normal(0, spread).

    Parameters
    ----------
    source : learner or Population
        Who responds. A `Population` has its own spreads, and ignores `lapse`, `temperature` and
        `spread`.
    design : Design, optional
        The languages and items. The default is `wl.data.paper_design()`.
    subjects : int
        The number of subjects in each language.
    lapse : float
        The share of trials on which any candidate is as likely as another.
    temperature : float
        Under 1 sharpens the grammar's choices, and over 1 flattens them.
    spread : float
        The SD of the subjects' likings, in log-odds.
    seed : int, optional
        Makes the result repeatable.

    References
    ----------
    Kapatsinski (2010), §3.
    """
    design = design or paper_design()
    check_temperature(temperature)
    if not 0 <= lapse <= 1 or not 0 <= spread < math.inf:
        raise InputError("The lapse rate must be from 0 to 1, and the spread 0 or more.")
    people = subjects * len(design.languages)
    items = len(design.items)
    if not 0 < people * items <= MAX_TRIALS:
        raise InputError(f"There must be from 1 to {MAX_TRIALS:,} trials, not {people * items:,}.")
    rng = np.random.default_rng(resolve_seed(seed))
    finals = [word[-1] for word in design.words]
    velar = np.array(list(map(is_velar, finals)))
    if isinstance(source, Population):
        chances = source.chances(design, subjects, velar, rng)
    else:
        grammar = choice_probabilities(source, design).repeat(subjects, axis=0)
        bias = rng.normal(0, spread, (people, 1, 2)) @ bias_codes(design.candidates)
        chances = respond(grammar, lapse, temperature, bias)
    chosen = rng.multinomial(1, chances).argmax(-1).ravel()
    item = np.tile(np.arange(items), people)
    outcomes = [[_final(final, c.palatalized) for c in design.candidates] for final in finals]
    outcome = np.array(outcomes)[item, chosen]
    suffix = np.array([c.suffix for c in design.candidates])[chosen]
    start = np.array(["".join(word[:-1]) for word in design.words])[item]
    frame = pd.DataFrame(
        {
            "subject": np.repeat([f"s{n + 1:0{len(str(people))}}" for n in range(people)], items),
            "language": np.repeat(list(design.languages), subjects * items),
            "item": np.array(design.items)[item],
            "final": np.array(finals)[item],
            "response": start + outcome + suffix,
            "outcome": outcome,
            "suffix": suffix,
            "palatalized": np.array([c.palatalized for c in design.candidates])[chosen],
            "velar": velar[item],
            "perception_errors": np.nan,
        }
    )
    return Trials(frame, f"a simulation of {type(source).__name__}", simulated=True)


def _final(segment: str, palatalized: bool) -> str:
    if not palatalized or is_hushing(segment):
        return segment
    return VELARS["g" if segment in "bdgvz" else "k"]
