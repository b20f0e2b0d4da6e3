"""The competing forms of a borrowed stem (Kapatsinski 2010, §2.2.1), as a sheet to fill in."""

from collections.abc import Iterable, Sequence
from functools import cache

import pandas as pd

from wugless.data.phonology.segments import Word
from wugless.data.russian.loans import is_vowel, penultimate
from wugless.data.russian.sounds import from_cyrillic, to_cyrillic
from wugless.errors import InputError, unknown

WORD_CLASSES = {"verb": ("i", "a", "ova", "irova"), "noun": ("ik", "ek", "ok")}
PALATALIZING = ("i", "ik", "ek", "ok")
PALATALS = {"k": "tʃ", "g": "ʒ", "x": "ʃ"}

_TAKE_EVA = ("tʃ", "ʃ", "ʒ", "ts", "j")
_SPELLINGS = {
    "и": "i", "ить": "i", "а": "a", "ать": "a", "ова": "ova", "овать": "ova",
    "ирова": "irova", "ировать": "irova", "ик": "ik", "ек": "ek", "ок": "ok",
}  # fmt: skip
_COLUMNS = ["stem", "final", "penultimate", "word_class", "suffix", "palatalized", "form"]


def loan_forms(stems: Iterable[str], classes: Sequence[str] = tuple(WORD_CLASSES)) -> pd.DataFrame:
    """The infinitives and diminutives that borrowed stems could form, as a sheet to fill in.

    Parameters
    ----------
    stems
        In Cyrillic, each ending in a consonant.
    classes
        "verb" for the forms with -i, -a, -ova and -irova, and "noun" for -ik, -ek and -ok.

    Returns
    -------
    DataFrame
        A row for each `form`, with `count` and `floor` left empty. Velar stems have a plain and a
        palatalized form before -i, -ik, -ek and -ok. `read_loans` reads the filled sheet.

    References
    ----------
    Kapatsinski (2010), Laboratory Phonology 1, §2.2.1.
    """
    for name in classes:
        if name not in WORD_CLASSES:
            raise unknown("word class", name, WORD_CLASSES)
    rows = []
    for stem in dict.fromkeys(stem.strip().lower() for stem in stems):
        final, before = describe_stem(stem)
        word = from_cyrillic(stem)
        for name in dict.fromkeys(classes):
            for suffix in WORD_CLASSES[name]:
                bases = {"no": word}
                if final in PALATALS and suffix in PALATALIZING:
                    bases["yes"] = (*word[:-1], PALATALS[final])
                rows += [
                    (stem, final, before, name, suffix, changed, _spelt(stem, base, suffix, name))
                    for changed, base in bases.items()
                ]
    if not rows:
        raise InputError("There are no stems.")
    empty = pd.Series(pd.NA, range(len(rows)), "Int64")
    return pd.DataFrame(rows, columns=_COLUMNS).assign(count=empty, floor=empty)


@cache
def describe_stem(stem: str) -> tuple[str, str]:
    """The final consonant, and the kind of segment before it."""
    word = from_cyrillic(stem)
    if len(word) < 2 or is_vowel(word[-1]):
        raise InputError(f"'{stem}' is not a stem of two or more sounds that ends in a consonant.")
    return word[-1], penultimate(word)


def suffix_name(text: str) -> str:
    """-ik, ik and ик are one suffix."""
    bare = text.strip("-–‐ ").lower() or text
    return _SPELLINGS.get(bare, bare)


def _spelt(stem: str, base: Word, suffix: str, word_class: str) -> str:
    """Only the last consonant is respelt, so that the user's э or double letters stay."""
    if suffix == "ova" and (base[-1] in _TAKE_EVA or base[-1].endswith("ʲ")):
        suffix = "eva"
    infinitive = ("tʲ",) if word_class == "verb" else ()
    ending = to_cyrillic((base[-1], *suffix, *infinitive))
    return stem.rstrip("ьъ")[:-1] + ending
