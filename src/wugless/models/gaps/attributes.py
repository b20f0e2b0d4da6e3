"""Attributes of lexemes as predictors of normal use: labels, or numbers."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from wugless.data.counts.counts import ATTRIBUTES, Counts
from wugless.data.tables import numerals
from wugless.data.tables.table import Table, loosely
from wugless.numerics import Floats


def column_of(attribute: str) -> str:
    """The column that an attribute names: `declension`, for factor(declension)."""
    return re.sub(r"^factor\((.+)\)$", r"\1", attribute)


def holds_numbers(counts: Counts, attribute: str) -> bool:
    """Whether it is a quantity. Numbered genders and inflection classes are labels."""
    if attribute != column_of(attribute) or loosely(attribute) in ATTRIBUTES:
        return False
    text = pd.Series(counts.attribute(attribute), dtype=str)
    given = text[~numerals.absent(text)]
    return given.nunique() > 2 and bool(numerals.numeric(given).all())


def as_labels(counts: Counts, attribute: str) -> str:
    """The way to write an attribute so that it gets an indicator for each value."""
    if holds_numbers(counts, attribute):
        return f"factor({attribute})"
    return attribute


def attribute_predictors(counts: Counts, fitted: Counts, attributes: Sequence[str]) -> pd.DataFrame:
    """An indicator for each value of a label, and one column for a number.

    Parameters
    ----------
    counts
        The lexemes to describe.
    fitted
        The fitted lexemes. A number is measured from their mean, in their standard deviations.
        One that is missing stands at that mean, and has an indicator of its own.
    attributes
        Their names. The fitted lexemes show which of them are numbers.
    """
    columns: dict[str, np.ndarray] = {}
    for attribute in attributes:
        name = column_of(attribute)
        if not holds_numbers(fitted, attribute):
            labels = counts.attribute(name)
            columns |= {f"{name} = {level}": labels == level for level in np.unique(labels)}
            continue
        values = _numbers(counts, name)
        known = _numbers(fitted, name)
        columns[name] = np.nan_to_num((values - np.nanmean(known)) / (np.nanstd(known) or 1))
        if np.isnan(known).any():
            columns[f"{name} missing"] = np.isnan(values)
    return pd.DataFrame(columns, index=range(len(counts)), dtype=float)


def _numbers(counts: Counts, name: str) -> Floats:
    frame = pd.DataFrame({name: counts.attribute(name)}, index=counts.lexemes, dtype=str)
    return Table(frame, counts.source, points=True).numbers(name)
