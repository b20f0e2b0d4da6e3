"""The embedded data of the grammar learners, for the catalogue."""

from collections.abc import Callable

import pandas as pd

from wugless.data.experiments.languages import artificial_language
from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.feature_table import read_features
from wugless.data.phonology.segments import Features
from wugless.data.russian.loans import lexicon, loan_stems
from wugless.data.tableaux.palatalization import (
    context_tableaux,
    language_tableaux,
    similarity_tableaux,
)
from wugless.data.tableaux.tableaux import Tableaux

type Reader = Callable[[str], Pairs | Tableaux | Features | pd.DataFrame]

_PAPER = "Kapatsinski 2010, Laboratory Phonology 1"
_DICTIONARY = "OpenCorpora (CC BY-SA 3.0), through pymorphy3; paired by form, with errors"

# Name: kind, description, credit, reader.
GRAMMAR_SETS: dict[str, tuple[str, str, str, Reader]] = {
    "russian-denominal-verbs": (
        "pairs", "Russian nouns and the verb stems made from them", _DICTIONARY, lexicon,
    ),
    "russian-diminutives": (
        "pairs", "Russian masculine nouns and their diminutives", _DICTIONARY, lexicon,
    ),
    "language-1": (
        "pairs", "Language I, with generated stems: a quarter of non-velars take -i",
        f"the design of {_PAPER}", lambda _: artificial_language(1),
    ),
    "language-2": (
        "pairs", "Language II, with generated stems: three quarters of non-velars take -i",
        f"the design of {_PAPER}", lambda _: artificial_language(2),
    ),
    "english-loan-stems": (
        "stems", "English stems in Cyrillic, chosen and transliterated by a language model",
        f"wugless; nine are named in {_PAPER}", lambda _: loan_stems(),
    ),
    "russian-features": ("features", "Russian segments and features", "wugless", read_features),
    "artificial-features": (
        "features", "Segments and features of Languages I and II", "wugless", read_features,
    ),
    "table-2": ("tableaux", "Language I, with *Stopi", _PAPER, lambda _: language_tableaux(1)),
    "table-3": ("tableaux", "Language II, with *Stopi", _PAPER, lambda _: language_tableaux(2)),
    "table-4-similar": (
        "tableaux", "CD becomes CB and AD", _PAPER, lambda _: similarity_tableaux(True),
    ),
    "table-4-dissimilar": (
        "tableaux", "CD becomes CF and ED", _PAPER, lambda _: similarity_tableaux(False),
    ),
    "table-5": (
        "tableaux", "Simplified Russian, with harmony constraints", _PAPER,
        lambda _: context_tableaux(),
    ),
}  # fmt: skip
