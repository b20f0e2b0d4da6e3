"""Frequency lists: a word and its count on each line, in either order, or under a header."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from wugless.data import numerals
from wugless.data.counts import Ints
from wugless.data.frequencies import Scale
from wugless.data.tables import Table
from wugless.data.text_file import File, blocks
from wugless.errors import InputError

_WORDS = ("word", "form", "wordform", "word_form", "token", "словоформа", "слово")
_COUNTS = ("count", "frequency", "freq", "tokens", "n", "частота", "ipm")

type Entries = tuple[list[str], Ints]


@dataclass(frozen=True)
class Layout:
    """Where a line of a list without a header has its count, and the fields that make its word.

    Fields are counted from the end where they follow the word, which may have several.
    """

    mark: str | None
    count: int
    word: slice

    @classmethod
    def of(cls, head: list[str]) -> Self | None:
        """None if there is a header, or if the lines are no list."""
        for mark in ("\t", ";", None, ","):
            rows = [line.strip().split(mark) for line in head]
            if not rows or 2 * sum(len(row) > 1 for row in rows) <= len(rows):
                continue
            before, after = _numbers_at(rows, range(3)), _numbers_at(rows, range(-1, -4, -1))
            width = max(map(len, rows))
            if before + after >= width:  # a list that starts with numerals
                before, after = (0, 1) if width == 2 else (0, 0)
            if not before + after:
                continue
            # 'rank word count' and 'word count ipm' have it after the word; 'count word' before.
            count = -after if after else before - 1
            first = [row[count] for row in rows[:5] if len(row) >= before + after + 1]
            if not first or not numerals.numeric(pd.Series(first[:1]).str.strip())[0]:
                return None
            if re.match(r'"[^"]*"[,;\t]', head[0]) is None and len(rows[0]) > before + after:
                return cls(mark, count, slice(before, -after or None))
        return None


def _numbers_at(rows: list[list[str]], places: range) -> int:
    """How many of these places in a row hold a number in most rows."""
    for n, at in enumerate(places):
        fields = [row[at].strip() if len(row) > n else "" for row in rows]
        if numerals.numeric(pd.Series(fields, dtype=str)).mean() <= 0.5:
            return n
    return len(places)


def streamed(file: File, layout: Layout, scale: Scale) -> Iterator[Entries]:
    """The words and counts of a list without a header, a part of the file at a time."""
    start, least = 1, (layout.word.start or 0) - (layout.word.stop or 0) + 1
    for block in blocks(file):
        lines = block[:-1].split("\n")
        rows, words, counts = [], [], []
        for row, line in enumerate(lines, start):
            fields = line.strip(" \t").split(layout.mark)
            if len(fields) >= least:
                rows.append(row)
                words.append(" ".join(fields[layout.word]))
                counts.append(fields[layout.count])
            elif line.strip(" \t,;") and not line.strip().isdecimal():  # a blank may be a 'word'
                raise InputError(
                    f"{file.name}, row {row}: '{line[:40]}' is not a word and a count."
                )
        start += len(lines)
        column = pd.Series(counts, np.array(rows, int), str).str.strip()
        table = Table(column.to_frame("count"), file.name, file.decimal, layout.mark == ",")
        yield words, scale.tokens(table, "count")


def tabled(table: Table, scale: Scale) -> Entries:
    """The words and counts of a list with a header, or of the hits in an RNC concordance."""
    if table.find("Center") and table.find("Left context"):
        return table.labels("Center").tolist(), np.ones(len(table.frame), np.int64)
    names = _COUNTS if scale.corpus_size is None else ("count", "ipm", *_COUNTS)
    word, count = (next(filter(table.find, known), known[0]) for known in (_WORDS, names))
    return table.column(word).tolist(), scale.tokens(table, count)
