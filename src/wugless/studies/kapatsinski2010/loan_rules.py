"""Kapatsinski (2010, §2.2.2, §2.5): the single rules that the paper quotes."""

import numpy as np
import pandas as pd

from wugless.data.catalogue import load
from wugless.learners.mgl.learner import MGL, TwoStages
from wugless.studies.kapatsinski2010.loan_adaptation import VERBS
from wugless.studies.stacking import stack

_EXAMPLES = {"dig": "диг", "overlock": "оверлок", "drink": "дринк"}


def example_rules() -> pd.DataFrame:
    """List every rule of the MGL that applies to the paper's three worked examples, best first.

    The examples are dig, overlock and drink. A rule could apply to `scope` words of the lexicon,
    and is right for `hits` of them.

    References
    ----------
    Kapatsinski (2010), §2.2.2 and §2.5.
    """
    grammar = MGL().learn(load(VERBS))
    rules = stack({name: grammar.explain(stem) for name, stem in _EXAMPLES.items()}, "english")
    return rules[["english", "output", "change", "context", "scope", "hits", "confidence"]]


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
