"""The embedded data sets, by name. Their makers and licences are in embedded/CREDITS.md."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from wugless.data.counts.counts import Counts
from wugless.data.counts.reading import read_counts
from wugless.data.experiments.loans import read_loans
from wugless.data.experiments.reading import read_trials
from wugless.data.grammar_sets import GRAMMAR_SETS
from wugless.errors import unknown

EMBEDDED = Path(__file__).with_name("embedded")


@dataclass(frozen=True)
class Dataset:
    kind: str
    description: str
    credit: str
    read: Callable[[str], Any]


def _counts(name: str) -> Counts:
    return replace(read_counts(EMBEDDED / f"{name}.csv"), source=name)


_OPENCORPORA = "paradigms from OpenCorpora (CC BY-SA 3.0), through pymorphy3"
_SIMULATED = "wugless, from summaries printed in Kapatsinski 2010, Laboratory Phonology 1"

DATASETS = {
    "rnc-verbs": Dataset(
        "counts",
        "Non-past cells of Russian second-conjugation verbs in the Russian National Corpus",
        "Russian National Corpus (ruscorpora.ru; Savchuk et al. 2024, Voprosy jazykoznanija 2: "
        f"7–34); {_OPENCORPORA}",
        _counts,
    ),
    "subtitles-verbs": Dataset(
        "counts",
        "Non-past cells of Russian second-conjugation verbs in film subtitles",
        "OpenSubtitles 2018 in OPUS (http://www.opensubtitles.org/; Lison & Tiedemann 2016, LREC), "
        f"counted by Hermit Dave (CC BY-SA 4.0); {_OPENCORPORA}",
        _counts,
    ),
    "simulated-loans": Dataset(
        "loans",
        "SIMULATED web counts of loanwords, which are no evidence about Russian",
        _SIMULATED,
        lambda name: replace(read_loans(EMBEDDED / f"{name}.csv"), source=name),
    ),
    "simulated-experiment": Dataset(
        "trials",
        "SIMULATED subjects of the artificial-grammar experiment, who are no evidence about people",
        _SIMULATED,
        lambda name: replace(read_trials(EMBEDDED / f"{name}.csv"), source=name),
    ),
    **{name: Dataset(*entry) for name, entry in GRAMMAR_SETS.items()},
}


def load(name: str) -> Any:
    """An embedded data set; `datasets` lists them."""
    if name not in DATASETS:
        raise unknown("data set", name, DATASETS)
    return DATASETS[name].read(name)


def datasets() -> pd.DataFrame:
    """The name, kind, description and credit of each embedded data set."""
    rows = [(name, d.kind, d.description, d.credit) for name, d in DATASETS.items()]
    return pd.DataFrame(rows, columns=["name", "kind", "description", "credit"])
