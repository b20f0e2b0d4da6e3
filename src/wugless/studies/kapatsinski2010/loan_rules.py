"""Kapatsinski (2010, §2.2.2, §2.5): the single rules that the paper quotes."""

import numpy as np
import pandas as pd

from wugless.data.catalogue import load
from wugless.learners.mgl.learner import MGL, TwoStages
from wugless.studies.kapatsinski2010.loan_adaptation import VERBS

_EXAMPLES = {"dig": "диг", "overlock": "оверлок", "drink": "дринк"}


def example_rules() -> pd.DataFrame:
    """Every rule of the MGL that applies to the paper's three worked examples, best first."""
    grammar = MGL().learn(load(VERBS))
    rules = pd.concat({name: grammar.explain(stem) for name, stem in _EXAMPLES.items()})
    columns = ["english", "output", "change", "context", "scope", "hits", "confidence"]
    return rules.reset_index(0, names=["english", ""]).reset_index(drop=True)[columns]


def second_stage_confidence() -> pd.DataFrame:
    """For each velar loan stem, the confidence at .95 of its best change once -i is chosen.

    It is missing where no rule changes the stem.
    """
    pairs = load(VERBS)
    rules = TwoStages(pairs, MGL(stages=2, confidence=0.95)).stem_rules["i",]
    stems = load("english-loan-stems").query("place == 'velar'").reset_index(drop=True)
    words = list(map(pairs.spelling.read, stems["input"]))
    confidence = [
        max((d.rule.confidence for stem, d in found.items() if stem != word), default=np.nan)
        for word, found in zip(words, rules.derive(words, summed=False), strict=True)
    ]
    return stems[["input", "final", "penultimate"]].assign(confidence=confidence, generated="yes")
