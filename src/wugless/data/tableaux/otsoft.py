"""OTSoft's layout: constraints' names, maybe their short names, then a row for each candidate.

The first three columns are the input, the candidate and its frequency, whatever stands over them.
"""

import re
from itertools import dropwhile, islice

import pandas as pd

from wugless.data import limits
from wugless.data.tables import numerals
from wugless.data.tables.plain_text import trimmed
from wugless.data.tables.rows import WORKBOOKS, Rows, rows_of
from wugless.data.tables.table import Table, read_table
from wugless.data.tables.text_file import File, first_lines, lines
from wugless.data.tables.totals import without_totals
from wugless.errors import InputError

MARKS = r"[*!]*"  # violations, as they are drawn in a tableau

_HEAD = 10  # rows in which to look for the header
_NAMES = (("input",), ("output", "candidate"), ("frequency",))
_FREQUENCY = re.compile(r"|freq.*|counts?|tokens?|observed|winner", re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?![^\t\n])')
_NEEDS_QUOTES = re.compile(r'[",;\n]')

type Numbered = dict[int, list[str]]


def read_layout(file: File) -> Table:
    """The file's table. In OTSoft's layout, the first three columns are given wugless's names."""
    has_quotes = _has_literal_quotes(file)
    numbered, points = _split_at_tabs(file) if has_quotes else rows_of(file)
    stripped = ((n, [field.strip() for field in row]) for n, row in numbered)
    filled = ((n, row) for n, row in stripped if any(row))
    head = dict(islice(filled, _HEAD))
    rows = _below_title(head)
    if not _is_otsoft(list(rows.values()), has_quotes, is_renamed=bool(file.columns)):
        return read_table(file)
    rows |= dict(islice(filled, limits.MAX_ROWS + 1))
    limits.within(limits.MAX_ROWS, len(rows), "rows", file)
    frame = without_totals(_frame(rows, file.name), file.name)
    return Table(frame, file.name, file.decimal, points)


def _has_literal_quotes(file: File) -> bool:
    """Whether a file of tabs has quotation marks that are text, like SAMPA's mark of stress.

    To OTSoft they all are. But Excel puts them around an entry that has a comma or a quotation
    mark, and R around every name in the header.
    """
    if file.suffix in WORKBOOKS:
        return False
    header = next((line for line in first_lines(file) if line.count("\t") >= 3), None)
    if header is None or not any('"' in line for line in lines(file, limits.MAX_TABLE_BYTES)):
        return False
    text = "\n".join(lines(file))
    if '"' in _QUOTED.sub("", text):
        return True
    were_added = '"' in header or any(map(_NEEDS_QUOTES.search, _QUOTED.findall(text)))
    return not were_added


def _split_at_tabs(file: File) -> Rows:
    return Rows(enumerate((line.split("\t") for line in lines(file)), 1), False)


def _below_title(rows: Numbered) -> Numbered:
    """From the first row that reaches the constraints' columns."""
    return dict(dropwhile(lambda numbered: not any(numbered[1][3:]), rows.items()))


def _is_otsoft(rows: list[list[str]], has_quotes: bool, is_renamed: bool) -> bool:
    """Labels such as UR, SR and Freq are taken by position if the third cannot be a constraint."""
    if len(rows) < 2:
        return False
    labels = [label.casefold() for label in rows[0][:3]]
    if not any(labels):
        return True
    later = {name.casefold() for name in rows[0][3:]}
    if not later.isdisjoint(name for names in _NAMES for name in names):
        return False
    if _are_short_names(rows[1]):
        return True
    is_swapped = labels[1] in _NAMES[0] or labels[0] in _NAMES[1]
    if is_renamed or is_swapped:
        return False
    if all(label in names for label, names in zip(labels, _NAMES, strict=True)):
        return has_quotes
    return bool(_FREQUENCY.fullmatch(labels[2]))


def _are_short_names(row: list[str]) -> bool:
    """Whether the row below the header has no candidate, or has words in place of numbers."""
    if not any(row[:3]):
        return True
    entries = pd.Series(trimmed(row)[2:], dtype=str)
    is_word = ~(numerals.numeric(entries) | entries.str.fullmatch(MARKS))
    return len(entries) > 1 and bool(is_word[1:].all()) and not numerals.numeric(entries)[0]


def _frame(rows: Numbered, source: str) -> pd.DataFrame:
    top, second, *_ = rows
    names = trimmed(rows.pop(top))[3:]
    if "" in names:
        raise InputError(f"{source}, row {top}: constraint {names.index('') + 1} has no name.")
    header = ["input", "output", "frequency", *names]
    if len(set(header)) < len(header):
        twice = next(name for name in header if header.count(name) > 1)
        raise InputError(f"{source}: the constraint '{twice}' is repeated.")
    if _are_short_names(rows[second]):
        del rows[second]
    width = len(header)
    limits.within(limits.MAX_ENTRIES, len(rows) * width, "entries", source)
    # Where a blank means no violation, a row may stop at its last mark. Otherwise it is ragged.
    zeros = any("0" in row[3:] for row in rows.values())
    for n, row in rows.items():
        if (zeros and len(row) < width) or any(row[width:]):
            raise InputError(f"{source}, row {n}: {len(row)} fields, but the header has {width}.")
    entries = [(row + [""] * width)[:width] for row in rows.values()]
    return pd.DataFrame(entries, list(rows), header, dtype=str)
