"""From a table's columns of counts, bounds and syncretic sums to `Counts`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from wugless.data.counts.columns import Headers
from wugless.data.counts.counts import Counts
from wugless.data.counts.frequencies import UNKNOWN, Scale
from wugless.data.counts.point_values import point_values
from wugless.data.counts.syncretism import Syncretism
from wugless.data.limits import MAX_COUNT
from wugless.data.tables import numerals
from wugless.data.tables.flags import flags
from wugless.data.tables.table import Table
from wugless.errors import InputError
from wugless.numerics import Ints


class Entries(NamedTuple):
    """What a table says of each count. A number that is left empty is `UNKNOWN`.

    `label` numbers the syncretic sets from 1 up, and is 0 for a cell that is in none.
    """

    tokens: Ints
    lower: Ints
    upper: Ints
    shared: Ints
    label: Ints
    sum_lower: Ints
    sum_upper: Ints


def read_entries(table: Table, headers: Headers, scale: Scale, labels: dict[str, int]) -> Entries:
    """The entries of one column of counts. New syncretic labels are added to `labels`."""
    text = table.column(headers["count"])

    def tokens(role: str) -> Ints:
        if role not in headers:
            return np.full(len(text), UNKNOWN)
        return scale.tokens(table, headers[role], empty=UNKNOWN)

    label = np.zeros(len(text), np.int64)
    if "syncretic" in headers:
        names = table.column(headers["syncretic"])
        in_set = ~numerals.absent(names)
        label[in_set] = [labels.setdefault(name, len(labels) + 1) for name in names[in_set]]

    # Without a syncretic count, the count of a syncretic cell is its set's.
    count = tokens("count")
    sum_lower = tokens("syncretic_count")
    repeated = (label > 0) & (sum_lower == UNKNOWN)
    sum_lower[repeated] = count[repeated]
    sum_upper = _or(tokens("syncretic_upper"), sum_lower)
    count[repeated] = UNKNOWN

    lower = _or(tokens("lower"), count)
    upper = _or(_or(tokens("upper"), count), np.where(label > 0, sum_upper, UNKNOWN))
    unknown = upper == UNKNOWN
    lower = np.maximum(lower, 0)
    upper = np.where(unknown, MAX_COUNT, upper)
    outside = (lower > upper) | ((count >= 0) & ((count < lower) | (count > upper)))
    ends = f"{headers.get('lower', 'lower')} and {headers.get('upper', 'upper')}"
    table.refuse(outside, text, f"does not lie between {ends}.")
    count = np.where(unknown, tokens("predicted"), count)
    shared = unknown
    if "shared" in headers:
        shared = unknown | flags(table, headers["shared"])
    label[sum_lower == UNKNOWN] = 0
    return Entries(count, lower, upper, shared.astype(np.int64), label, sum_lower, sum_upper)


def _or(values: Ints, others: Ints) -> Ints:
    return np.where(values == UNKNOWN, others, values)


def counts_of(
    entries: Entries, cells: Sequence[str], attributes: pd.DataFrame, source: str
) -> Counts:
    """The table with these lexeme × cell entries, and a point value for each empty count."""
    count = entries.tokens
    lower = entries.lower
    upper = entries.upper
    shared = entries.shared.astype(bool)
    empty = count == UNKNOWN
    sets = Syncretism.none(count.shape)
    if entries.label.any():
        sets = _sets(entries, cells, attributes.index, source)
        shared = sets.sums(shared) > 0
        empty = sets.sums(empty) > 0
    if empty.any():
        count = np.where(empty, point_values(lower, upper, shared, sets), count)
    table = Counts(tuple(cells), attributes, count, lower, upper, shared, source=source)
    return replace(table, syncretism=sets)


def _sets(entries: Entries, cells: Sequence[str], lexemes: pd.Index, source: str) -> Syncretism:
    alone = np.arange(len(cells))
    labels = np.where(entries.label > 0, len(cells) + entries.label, alone)
    sets = Syncretism.of(labels, entries.sum_lower, entries.sum_upper)
    differs = (sets.lower != sets.spread(sets.lower)) | (sets.upper != sets.spread(sets.upper))
    beyond = (sets.sums(entries.lower) > sets.upper) | (sets.sums(entries.upper) < sets.lower)
    faults = {
        "is marked as syncretic, but no other cell has its mark": (entries.label > 0) & ~sets.mask,
        "has another syncretic count than the cells that it is syncretic with": differs,
        "has a syncretic count that the ranges of its cells do not allow": beyond & sets.mask,
    }
    for fault, where in faults.items():
        for lexeme, cell in np.argwhere(where)[:1]:
            raise InputError(f"{source}: the {cells[cell]} of '{lexemes[lexeme]}' {fault}.")
    return sets
