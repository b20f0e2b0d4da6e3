"""Rows of totals, and how they differ from a lexeme called All or a level called Total.

A row is a total if it stands first or last, has a label such as Total, and holds the sums of the
other rows. An apostrophe before the label says that such a row is data all the same.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wugless.data.tables import numerals
from wugless.data.tables.text_file import log
from wugless.data.tables.text_guard import APOSTROPHE
from wugless.errors import InputError

TOTALS = ("total", "totals", "grand total", "итого", "итог", "всего", "общий итог")
SUMS = (*TOTALS, "sum", "all", "сумма")
_MOST_LISTED = 10  # rows in a message


@dataclass(frozen=True)
class Totals:
    """The `rows` whose label in `column` makes them totals, and whether they `add_up`."""

    column: str
    rows: pd.Index
    add_up: bool


def is_label(text: str, labels: tuple[str, ...] = SUMS) -> bool:
    """Whether the text names a total, with or without apostrophes before it."""
    return text.strip().lstrip(APOSTROPHE).rstrip(":").casefold() in labels


def without_totals(frame: pd.DataFrame, source: str) -> pd.DataFrame:
    """The table of text, less its rows of totals. The log names each one that is dropped."""
    totals = find_totals(frame)
    if totals is None:
        return frame
    labels = frame.loc[totals.rows, totals.column]
    if labels.str.startswith(APOSTROPHE).all():
        frame = frame.copy()
        frame.loc[totals.rows, totals.column] = labels.str[1:]
        return frame
    label = labels.iloc[-1]
    if not totals.add_up:
        raise InputError(
            f"{source}, row {totals.rows[-1]}: it is labelled '{label}', but is not the sum of "
            "the rows above. If it is a total, remove it. If it is data, write "
            f"its label with an apostrophe: {APOSTROPHE}{label}"
        )
    log.info(f"{source}: skipped the totals labelled '{label}' in {_listed(totals.rows)}.")
    return without_totals(frame.drop(index=totals.rows), source)


def find_totals(frame: pd.DataFrame) -> Totals | None:
    """The totals that the last row is among, or else the first. Apostrophes make no difference."""
    if len(frame) < 2:
        return None
    for row in frame.index[[-1, 0]]:
        for column, text in frame.loc[row].items():
            if is_label(text):
                bare = frame.apply(lambda entries: entries.str.lstrip(APOSTROPHE))
                totals = _totals_at(bare, row, str(column))
                if totals is not None:
                    return totals
    return None


def _totals_at(frame: pd.DataFrame, row: int, column: str) -> Totals | None:
    """Test one labelled row. A long table may have such a row for each lexeme or each cell."""
    entries = frame.loc[row]
    label = entries[column]
    labelled = frame[column] == label
    numeric = numerals.numeric(entries)
    numbers = frame[entries.index[numeric]]
    # A word that rows of data have too, such as the name of a cell, says whose total this is.
    words = entries[~numeric & (entries != "")]
    keys = [name for name, word in words.items() if (frame.loc[~labelled, name] == word).any()]
    if keys:
        group = frame.groupby(keys).ngroup()
        claimed = labelled
    else:
        group = pd.Series(0, frame.index)
        claimed = pd.Series(frame.index == row, frame.index)
    if numbers.empty or group[claimed].duplicated().any():
        return None

    columns = [_compare(text, claimed, group) for _, text in numbers.items()]
    counts = [compared for compared in columns if compared.must_add_up]
    sums = [compared for compared in columns if compared.is_sum]
    only_total = labelled.sum() == 1 and not keys and is_label(label, TOTALS)
    # Among trials, a 1 equals the sum of a 0 and a 1 too often to show anything.
    shown = any(compared.has_several_terms or only_total for compared in sums)
    if shown and all(compared.is_sum for compared in counts):
        return Totals(column, frame.index[claimed], add_up=True)
    last = row == frame.index[-1]
    near = bool(counts) and all(compared.is_sum or compared.is_near_sum for compared in counts)
    if only_total and last and near and not label.islower():
        return Totals(column, frame.index[claimed], add_up=False)
    return None


@dataclass(frozen=True)
class _Comparison:
    """How one column's claimed totals compare with the other rows.

    A column of fractions, such as rates, or of one repeated value, such as a floor, need not add
    up. A number is near the sum if it is nearer to that than to the largest term.
    """

    is_sum: bool
    is_near_sum: bool
    has_several_terms: bool
    must_add_up: bool


def _compare(text: pd.Series, claimed: pd.Series, group: pd.Series) -> _Comparison:
    """By the decimal mark under which the column adds up, if there is one."""
    marks = numerals.conventions(text) or numerals.MARKS
    comparisons = []
    for mark in sorted(marks):
        values = pd.Series(numerals.parse(text, mark), text.index)
        own = values[claimed].fillna(0).to_numpy()
        terms = values[~claimed].groupby(group[~claimed]).agg(["sum", "max"])
        total, largest = terms.reindex(group[claimed]).fillna(0).to_numpy().T
        whole = (values.dropna() % 1 == 0).all()
        comparisons.append(
            _Comparison(
                is_sum=bool(own.any() and np.allclose(own, total, rtol=1e-9, atol=0)),
                is_near_sum=bool((own > (total + largest) / 2).all()),
                has_several_terms=bool((total != largest).any()),
                must_add_up=bool(whole and values.nunique() > 1),
            )
        )
    return max(comparisons, key=lambda compared: (compared.is_sum, compared.must_add_up))


def _listed(rows: pd.Index) -> str:
    if len(rows) == 1:
        return f"row {rows[0]}"
    if len(rows) <= _MOST_LISTED:
        return "rows " + ", ".join(map(str, rows))
    return f"{len(rows):,} rows, from row {rows[0]} to row {rows[-1]}"
