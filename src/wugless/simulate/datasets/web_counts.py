"""Simulated counts of loanwords, shaped like the unpublished ones of Kapatsinski (2010, §2.3)."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from wugless.data.experiments.loans import LoanCounts, read_loans
from wugless.data.russian.forms import loan_forms
from wugless.data.russian.loans import loan_stems
from wugless.seeds import resolve_seed
from wugless.simulate.datasets.population import log_odds_of_mean

_STEMS = {
    "verb": {"velar": 56, "labial": 99, "coronal": 317},
    "noun": {"velar": 30, "labial": 10, "coronal": 20},
}
_ONSETS = "б в д з л м н п р с т ф бл бр вр др кл кр пл пр сл см сн сп ст тр фл фр шл шр"
_FINALS = {"labial": "пбмф", "coronal": "тдснлр"}

# The paper prints the shares of -i after velars and the rates of failure. The rest is assumed.
_CHOICE = {
    "k": {"i": 0.3, "a": 0.6, "ova": 0.05, "irova": 0.05, "ik": 0.25, "ek": 0.2, "ok": 0.55},
    "g": {"i": 0.3, "a": 0.6, "ova": 0.05, "irova": 0.05, "ik": 0.55, "ek": 0.05, "ok": 0.4},
    "other": {"i": 0.9, "a": 0.04, "ova": 0.03, "irova": 0.03, "ik": 0.9, "ek": 0.002, "ok": 0.1},
}
_FAILURE = {("i", "k"): 0.47, ("i", "g"): 0.76, ("ik", "k"): 0.29, ("ik", "g"): 0.67}
_PENULTIMATE = {"back vowel": -0.8, "front vowel": 0.0, "consonant": 0.8}
_SD = 1.2  # of a word's log-odds
_TOTAL_SD = 1.2 * _SD  # with the effect of the penultimate segment
_TOKENS = {"verb": (4.3, 1.6), "noun": (4.0, 1.4)}  # the mean and SD of their logarithm


def loans(*, seed: int | None = None) -> LoanCounts:
    """Simulate web counts of 472 borrowed verbs and 60 nouns.

    Velar stems are English, and most of the others are made up. The shares of -i after velars and
    the rates at which palatalization fails are those that the paper prints. The rest is assumed.

    Parameters
    ----------
    seed : int, optional
        Makes the result repeatable.

    References
    ----------
    Kapatsinski (2010), §2.3.
    """
    rng = np.random.default_rng(resolve_seed(seed))
    english = loan_stems().query("final != 'x'")
    sheets = []
    for word_class, sizes in _STEMS.items():
        stems: list[str] = []
        for place, size in sizes.items():
            real = rng.permutation(english.loc[english["place"] == place, "input"])
            made = [*map("".join, product(_ONSETS.split(), "аеиоу", _FINALS.get(place, "")))]
            stems += list(dict.fromkeys([*real, *rng.permutation(made)]))[:size]
        sheets.append(loan_forms(stems, [word_class]))
    empty = read_loans(pd.concat(sheets))
    words = empty.words
    cells = list(zip(words["suffix"], words["final"], strict=True))
    odds = np.log([_CHOICE.get(final, _CHOICE["other"])[suffix] for suffix, final in cells])
    odds += rng.normal(0, _SD, len(words))
    tokens = np.zeros(len(words), int)
    for (_, word_class), at in words.groupby(["stem", "word_class"]).indices.items():
        tokens[at] = rng.poisson(rng.lognormal(*_TOKENS[word_class]) * softmax(odds[at]))
    centres = {cell: log_odds_of_mean(rate, _TOTAL_SD) for cell, rate in _FAILURE.items()}
    failure = np.array([centres.get(cell, -np.inf) for cell in cells])
    failure += words["penultimate"].map(_PENULTIMATE).to_numpy() + rng.normal(0, _SD, len(words))
    plain = rng.binomial(tokens, np.where(words["alternates"], expit(failure), 1))
    counts = empty.with_counts(np.column_stack([plain, tokens - plain]).astype(float))
    return replace(counts, source="a simulation from printed summaries")
