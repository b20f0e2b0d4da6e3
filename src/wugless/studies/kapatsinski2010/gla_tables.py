"""Kapatsinski (2010, §4.2): Tables 2–5 over many runs, where the paper prints one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from wugless.data.tableaux.palatalization import (
    context_tableaux,
    language_tableaux,
    similarity_tableaux,
)
from wugless.learners.gla.learner import GLA
from wugless.learners.gla.training import Training
from wugless.numerics import Floats

# With a decrement of 1 the plasticity never falls. The paper gives no settings for Table 5.
PAPER_GLA = GLA(decision="hg", noise=0, plasticity=10, decrement=1)
_TABLE_4_GLA = GLA(decision="hg", noise=0)

_PRINTED_WEIGHTS = {
    1: {"*Stopi": 110.954, "*a": 93.084, "Ident-velar": 79.661, "Ident-alveolar": 109.125,
        "Ident-labial": 107.177},
    2: {"*Stopi": 96.801, "*a": 103.358, "Ident-velar": 79.743, "Ident-alveolar": 109.435,
        "Ident-labial": 110.662},
}  # fmt: skip
_PRINTED_HARMONIES = {
    "aki": -309.644, "atʃi": -292.246, "aka": -309.128, "atʃa": -298.541,
    "iki": -293.762, "itʃi": -313.907, "ika": -287.467, "itʃa": -314.424,
}  # fmt: skip


def printed_tables(*, runs: int = 30, seed: int = 1) -> pd.DataFrame:
    """Put each weight and harmony printed in Tables 2–5 beside its spread over many runs.

    Parameters
    ----------
    runs : int
        The number of GLA learners in each condition.
    seed : int
        Makes the result repeatable.

    Returns
    -------
    pandas.DataFrame
        A row for each `printed` value, with the runs' `mean`, `sd`, `least` and `most`. `below` is
        the share of runs under it.

    References
    ----------
    Kapatsinski (2010), §4.2.
    """
    rows = [
        (table, name, printed, x.mean(), x.std(ddof=1), x.min(), x.max(), (x < printed).mean())
        for table, name, printed, x in _quantities(runs, seed)
    ]
    columns = ["table", "quantity", "printed", "mean", "sd", "least", "most", "below"]
    return pd.DataFrame(rows, columns=columns).assign(runs=runs)


def faithfulness_effect(*, runs: int = 30, seed: int = 1) -> pd.DataFrame:
    """Test whether faithfulness that starts higher keeps labials and coronals unchanged.

    Parameters
    ----------
    runs : int
        The number of GLA learners in each condition.
    seed : int
        Makes the result repeatable.

    Returns
    -------
    pandas.DataFrame
        A row for each initial `faithfulness` and `language`. `velar`, `coronal` and `labial` are
        the mean harmony by which the right form beats its wrong rival. `velar_lead` is the velar's
        margin less the smaller of the other two, and `runs_safe` the share of runs where it is
        below 0.

    References
    ----------
    Kapatsinski (2010), §4.2.
    """
    rows = []
    for start in (100, 200):
        for language in (1, 2):
            learner = replace(PAPER_GLA, faithfulness=start)
            training = learner.train(language_tableaux(language), runs=runs, seed=seed + language)
            velar = _palatal_lead(training)
            coronal = _gap(training, "t", "ti", "tʃi")
            labial = _gap(training, "p", "pi", "tʃi")
            lead = velar - np.minimum(coronal, labial)
            means = (values.mean() for values in (velar, coronal, labial, lead < 0, lead))
            rows.append((start, language, *means, lead.std(ddof=1) / np.sqrt(runs)))
    columns = ["velar", "coronal", "labial", "runs_safe", "velar_lead", "se"]
    return pd.DataFrame(rows, columns=["faithfulness", "language", *columns]).assign(runs=runs)


def constraint_generality(*, runs: int = 30, seed: int = 1) -> pd.DataFrame:
    """Compare the two languages' palatalization, with general and with specific constraints.

    Parameters
    ----------
    runs : int
        The number of GLA learners in each condition.
    seed : int
        Makes the result repeatable.

    Returns
    -------
    pandas.DataFrame
        A row for each set of `constraints` and the GLA's `settings`, with the mean harmony of tʃi
        over ki in each language. `runs_in_order` is the share of all pairs of runs in which
        Language I has the wider gap.

    References
    ----------
    Kapatsinski (2010), §4.2.
    """
    settings = {
        "the paper's": PAPER_GLA,
        "Praat's defaults": GLA(decision="hg"),
        "noise 10": GLA(decision="hg", noise=10),
    }
    rows = []
    for constraints in ("general", "specific"):
        for name, learner in settings.items():
            one, two = (
                _palatal_lead(
                    learner.train(language_tableaux(n, constraints), runs=runs, seed=seed + n)
                )
                for n in (1, 2)
            )
            means = (one.mean(), two.mean(), (one - two).mean())
            se = np.sqrt((one.var(ddof=1) + two.var(ddof=1)) / runs)
            ordered = (one[:, None] > two).mean()
            rows.append((constraints, name, *means, se, ordered))
    columns = ["language_1", "language_2", "difference", "se", "runs_in_order"]
    return pd.DataFrame(rows, columns=["constraints", "settings", *columns]).assign(runs=runs)


def context_in_stages(*, runs: int = 30, seed: int = 1) -> pd.DataFrame:
    """Test whether the vowel before k matters to palatalization, in one stage and in two.

    Parameters
    ----------
    runs : int
        The number of GLA learners in each condition.
    seed : int
        Makes the result repeatable.

    Returns
    -------
    pandas.DataFrame
        A row for each number of `stages`, with the mean harmony of tʃi over ki `after_a` and
        `after_i`. `runs_in_order` is the share of runs in which the first is the greater, and
        `runs_reversed` the share in which it is positive and the second negative, as printed.

    References
    ----------
    Kapatsinski (2010), §4.2 and Table 5.
    """
    rows = []
    for stages in (1, 2):
        training = replace(PAPER_GLA, stages=stages).train(context_tableaux(), runs=runs, seed=seed)
        a = _palatal_lead(training, "a")
        i = _palatal_lead(training, "i")
        means = (a.mean(), i.mean(), (a - i).mean())
        se = (a - i).std(ddof=1) / np.sqrt(runs)
        reversal = (a > 0) & (i < 0)
        rows.append((stages, *means, se, (a > i).mean(), reversal.mean()))
    columns = ["after_a", "after_i", "difference", "se", "runs_in_order", "runs_reversed"]
    return pd.DataFrame(rows, columns=["stages", *columns]).assign(runs=runs)


def _quantities(runs: int, seed: int) -> Iterator[tuple[int, str, float, Floats]]:
    for language, printed in _PRINTED_WEIGHTS.items():
        training = PAPER_GLA.train(language_tableaux(language), runs=runs, seed=seed + language)
        for name, weight in printed.items():
            yield language + 1, name, weight, training.final[:, training.constraints.index(name)]
        gap = printed["*Stopi"] - printed["Ident-velar"]
        yield language + 1, "tʃi over ki", gap, _palatal_lead(training)
    for similar, harmony in ((True, -366), (False, -433)):
        training = _TABLE_4_GLA.train(similarity_tableaux(similar), runs=runs, seed=seed)
        name = "AB, with CB and AD" if similar else "AB, with CF and ED"
        yield 4, name, harmony, _harmony(training, "CD", "AB")
    training = PAPER_GLA.train(context_tableaux(), runs=runs, seed=seed)
    for output, printed_harmony in _PRINTED_HARMONIES.items():
        yield 5, output, printed_harmony, _harmony(training, output[0] + "k", output)
    for v in "ai":
        gap = _PRINTED_HARMONIES[v + "tʃi"] - _PRINTED_HARMONIES[v + "ki"]
        yield 5, f"{v}tʃi over {v}ki", gap, _palatal_lead(training, v)


def _harmony(training: Training, source: str, output: str) -> Floats:
    tableaux = training.tableaux
    start = tableaux.starts[tableaux.inputs.index(source)]
    return training.harmonies[:, tableaux.outputs.index(output, start)]


def _gap(training: Training, source: str, better: str, worse: str) -> Floats:
    return _harmony(training, source, better) - _harmony(training, source, worse)


def _palatal_lead(training: Training, vowel: str = "") -> Floats:
    """The harmony of tʃi over ki in each run, after the vowel if the tableaux have one."""
    return _gap(training, vowel + "k", vowel + "tʃi", vowel + "ki")
