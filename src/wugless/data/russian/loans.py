"""English stems as Russian would borrow them, and the lexicons on which they are tested."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from wugless.data.pairs.pairs import Pairs
from wugless.data.pairs.reading import read_pairs
from wugless.data.phonology.feature_table import russian_features
from wugless.data.phonology.segments import Word
from wugless.data.russian.sounds import from_cyrillic
from wugless.data.tables.table import read_table

_EMBEDDED = Path(__file__).parents[1] / "embedded"


def loan_stems() -> pd.DataFrame:
    """Each stem in Cyrillic and English, with its final consonant, its place, and what precedes."""
    frame = read_table(_EMBEDDED / "english-loan-stems.csv").frame.reset_index(drop=True)
    words = list(map(from_cyrillic, frame["input"]))
    return frame.assign(
        segments=list(map(" ".join, words)),
        final=[word[-1] for word in words],
        place=list(map(_place, words)),
        penultimate=list(map(penultimate, words)),
    )


def lexicon(name: str) -> Pairs:
    """An embedded lexicon. Its test words are the loan stems that are not among its bases."""
    pairs = read_pairs(_EMBEDDED / f"{name}.csv")
    known = set(pairs.inputs)
    tests = tuple(stem for stem in loan_stems()["input"] if from_cyrillic(stem) not in known)
    return replace(pairs, tests=tests, source=name)


def penultimate(word: Word) -> str:
    """The paper's three contexts: a back vowel, a front vowel or a consonant before the last."""
    if not is_vowel(word[-2]):
        return "consonant"
    return "back vowel" if _has(word[-2], "back") else "front vowel"


def is_vowel(segment: str) -> bool:
    return _has(segment, "syl")


def _place(word: Word) -> str:
    return next((place for place in ("labial", "coronal") if _has(word[-1], place)), "velar")


def _has(segment: str, feature: str) -> bool:
    features = russian_features()
    return features.values[segment][features.index(feature)] == 1
