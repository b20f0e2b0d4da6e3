"""The embedded data sets, by name. Their makers and licences are in embedded/CREDITS.md."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from wugless.data.counts.counts import Counts
from wugless.data.counts.reading import read_counts
from wugless.data.experiments.loans import LoanCounts, read_loans
from wugless.data.experiments.reading import read_trials
from wugless.data.experiments.trials import Trials
from wugless.data.grammar_sets import GRAMMAR_SETS
from wugless.errors import unknown

EMBEDDED = Path(__file__).with_name("embedded")


@dataclass(frozen=True)
class Dataset:
    kind: str
    description: str
    credit: str
    read: Callable[[str], object]


def _embedded(read: Callable[[Path], Counts | LoanCounts | Trials], name: str) -> object:
    return replace(read(EMBEDDED / f"{name}.csv"), source=name)


_OPENCORPORA = "paradigms from OpenCorpora (CC BY-SA 3.0), through pymorphy3"
_SIMULATED = "wugless, from summaries printed in Kapatsinski 2010, Laboratory Phonology 1"

DATASETS = {
    "rnc-verbs": Dataset(
        "counts",
        "Non-past cells of Russian second-conjugation verbs in the Russian National Corpus",
        "Russian National Corpus (ruscorpora.ru; Savchuk et al. 2024, Voprosy jazykoznanija 2: "
        f"7–34); {_OPENCORPORA}",
        partial(_embedded, read_counts),
    ),
    "subtitles-verbs": Dataset(
        "counts",
        "Non-past cells of Russian second-conjugation verbs in film subtitles",
        "OpenSubtitles 2018 in OPUS (http://www.opensubtitles.org/; Lison & Tiedemann 2016, LREC), "
        f"counted by Hermit Dave (CC BY-SA 4.0); {_OPENCORPORA}",
        partial(_embedded, read_counts),
    ),
    "simulated-loans": Dataset(
        "loans",
        "SIMULATED web counts of loanwords, which are no evidence about Russian",
        _SIMULATED,
        partial(_embedded, read_loans),
    ),
    "simulated-experiment": Dataset(
        "trials",
        "SIMULATED subjects of the artificial-grammar experiment, who are no evidence about people",
        _SIMULATED,
        partial(_embedded, read_trials),
    ),
    **{name: Dataset(*entry) for name, entry in GRAMMAR_SETS.items()},
}


def load(name: str) -> Any:
    """Read an embedded data set.

    Parameters
    ----------
    name
        One of those that `datasets` lists, such as 'rnc-verbs'.

    Returns
    -------
    Counts, LoanCounts, Trials, Pairs, Features, Tableaux or pd.DataFrame
        As the set's kind says. Stems come as a DataFrame.
    """
    if name not in DATASETS:
        raise unknown("data set", name, DATASETS)
    return DATASETS[name].read(name)


def datasets() -> pd.DataFrame:
    """List the embedded data sets.

    Returns
    -------
    pd.DataFrame
        A row for each, with the `name` that `load` takes, its `kind`, `description` and `credit`.
    """
    rows = [(name, d.kind, d.description, d.credit) for name, d in DATASETS.items()]
    return pd.DataFrame(rows, columns=["name", "kind", "description", "credit"])
