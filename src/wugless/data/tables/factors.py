"""Columns of categories, and the order of their levels."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np
import pandas as pd

from wugless.data.tables import numerals


def as_factor(values: pd.Series, order: Sequence[str] = ()) -> pd.Series:
    """Ordered categories, each named by its `label`.

    The levels in `order` come first. The others are sorted by size if all are numbers, and else
    by the alphabet.
    """
    if is_factor(values):
        return values
    if values.dtype.kind in "biuf":
        values = values.map({value: label(value) for value in values.unique()})
    present = set(values.unique())
    levels = [level for level in dict.fromkeys(order) if level in present]
    levels += _sorted(present - set(levels))
    return values.astype(pd.CategoricalDtype(levels, ordered=True))


def is_factor(values: pd.Series) -> bool:
    return isinstance(values.dtype, pd.CategoricalDtype)


def is_logical(levels: Iterable[str]) -> bool:
    """Whether these are TRUE and FALSE, in any letter case."""
    return all(level.upper() in ("TRUE", "FALSE") for level in levels)


def label(value: float | str | bool) -> str:
    """The name of a value as a level: TRUE, 2 and 0.5."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    return f"{value + 0.0:.15g}"  # adding 0 makes −0 into 0


def alphabetical(words: Iterable[str]) -> list[str]:
    """In the default order of the Unicode Collation Algorithm: či < ki, and ёж < жук.

    R sorts so in a UTF-8 locale. Here the order does not depend on the machine's locale.
    """
    words = sorted(words)
    if all(word.isascii() and word.isalnum() for word in words):  # spares loading the table
        return sorted(words, key=lambda word: (word.lower(), word.swapcase()))
    return sorted(words, key=_collation_key())


def _sorted(levels: set[str]) -> list[str]:
    if is_logical(levels):
        return sorted(levels, key=lambda level: (level.upper(), level))
    text = pd.Series(sorted(levels), dtype=str)
    for decimal in numerals.MARKS:
        sizes = numerals.parse(text, decimal)
        if not np.isnan(sizes).any():
            return text.iloc[np.argsort(sizes, kind="stable")].tolist()
    return alphabetical(levels)


@cache
def _collation_key() -> Callable[[str], tuple[int, ...]]:
    from pyuca import Collator

    return Collator().sort_key
