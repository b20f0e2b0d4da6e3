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


def experiment(
    source: PairLearner | Population,
    design: Design | None = None,
    *,
    subjects: int = 15,
    lapse: float = 0.05,
    temperature: float = 1.0,
    spread: float = 0.5,
    seed: int | None = None,
) -> Trials:
    """`subjects` people for each language, who each respond once to every item.

    The design is `wl.data.paper_design()` unless given. A `Population` has its own spreads.

    For a learner: on a share `lapse` of trials any candidate
    is as likely as another. Each subject has a liking for the first suffix and one for
    palatalizing: independent log-odds with standard deviation `spread`.
    """
    design = design or paper_design()
    check_temperature(temperature)
    if not 0 <= lapse <= 1 or not 0 <= spread < math.inf:
        raise InputError("The lapse rate must be from 0 to 1, and the spread 0 or more.")
    people, items = subjects * len(design.languages), len(design.items)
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
    forms = [
        ["".join(word[:-1]) + _final(word[-1], c.palatalized) + c.suffix for c in design.candidates]
        for word in design.words
    ]
    frame = pd.DataFrame(
        {
            "subject": np.repeat([f"s{n + 1:0{len(str(people))}}" for n in range(people)], items),
            "language": np.repeat(list(design.languages), subjects * items),
            "item": np.array(design.items)[item],
            "final": np.array(finals)[item],
            "response": np.array(forms)[item, chosen],
            "outcome": np.array(outcomes)[item, chosen],
            "suffix": np.array([c.suffix for c in design.candidates])[chosen],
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
