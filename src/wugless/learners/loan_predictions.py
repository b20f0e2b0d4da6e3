"""What a learner of the Russian lexicons predicts for borrowed stems."""

from dataclasses import replace

import pandas as pd

from wugless.data.catalogue import load
from wugless.data.experiments.loans import LoanCounts
from wugless.errors import InputError
from wugless.learners.grammar import PairLearner

_LEXICONS = {"verb": "russian-denominal-verbs", "noun": "russian-diminutives"}


def with_predictions(loans: LoanCounts, learner: PairLearner, *, seed: int = 0) -> LoanCounts:
    """The counts, with a learner's chance of palatalizing each word as its `prediction`.

    Parameters
    ----------
    loans
        Counts of Russian verbs and nouns.
    learner
        It learns the embedded lexicon of denominal verbs for the verbs, and that of diminutives
        for the nouns.
    seed
        For a learner that draws at random.
    """
    words = loans.words
    parts = []
    for name, stems in words[words["alternates"]].groupby("word_class")["stem"]:
        if name not in _LEXICONS:
            raise InputError(
                f"The learners know Russian verbs and nouns, not the word class '{name}'. Put "
                "your own predictions in a column 'prediction'."
            )
        grammar = learner.learn(load(_LEXICONS[name]), seed=seed)
        parts.append(grammar.alternations(stems.unique(), retrieve=False))
    if not parts:
        raise InputError(f"{loans.source} lists no palatalized form.")
    rates = pd.concat(parts).set_index(["input", "affix"])["p_change"]
    found = rates.reindex(pd.MultiIndex.from_arrays([words["stem"], "-" + words["suffix"]]))
    return replace(loans, words=words.assign(prediction=found.to_numpy()))
