"""Frequency lists: a word and its count on each line, in either order, or under a header."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from wugless.data.counts.frequencies import Scale
from wugless.data.sources.notes import number_of
from wugless.data.tables import numerals
from wugless.data.tables.table import Table
from wugless.data.tables.text_file import COMMENTS, File, blocks, log
from wugless.errors import InputError
from wugless.numerics import Ints

_WORDS = ("word", "form", "wordform", "word_form", "token", "ngram", "словоформа", "слово")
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
    title: int  # lines above the list, blank ones aside

    @property
    def width(self) -> int:
        """The fields of a line that has a single word."""
        return self.word.start + 1 - (self.word.stop or 0)

    @classmethod
    def of(cls, head: list[str]) -> Self | None:
        """None if there is a header to be read as a table's, or if the lines are no list."""
        for mark in ("\t", ";", None, ","):
            rows = [_fields(line, mark) for line in head]
            body = [row for row in rows if len(row) > 1 and not row[0].startswith(COMMENTS)]
            with_comma = [row for row in body if row[0].endswith(",")]
            if len(body) <= len(rows) / 2 or len(with_comma) > len(body) / 2:
                continue
            before = _numbers_at(body, places=(0, 1, 2))
            after = _numbers_at(body, places=(-1, -2, -3))
            width = max(map(len, body))
            if before + after >= width:  # numerals head the list
                before = 0
                after = 1 if width == 2 else 0
            # 'rank word count' and 'word count ipm' have it after the word; 'count word' before.
            places = (*range(-after, 0), *reversed(range(before)))
            count = next((at for at in places if not _ranks(body, at)), None)
            if count is None:
                continue
            for title, row in enumerate(rows):
                if len(row) > before + after and not row[0].startswith(("# ", "sep=")):
                    if numerals.numeric(pd.Series([row[count].strip()]))[0]:
                        return cls(mark, count, slice(before, -after or None), title)
                    if mark:
                        return None
        return None


def _fields(line: str, mark: str | None) -> list[str]:
    line = line.strip(" \t" + (mark or ""))
    if mark and line.endswith('"'):  # a spreadsheet's quotation marks, not those of a word
        fields = next(csv.reader([line[: csv.field_size_limit()]], delimiter=mark))
        return [field.strip() for field in fields]
    if mark is None and ("\u00a0" in line or "\u202f" in line):  # these may mark thousands
        return re.split("[ \t]+", line)
    return line.split(mark)


def _ranks(rows: list[list[str]], at: int) -> bool:
    """Whether the rows have 1, 2, 3, … in this place, under any header."""
    found = [row[at].strip() for row in rows if len(row) > abs(at)]
    return "\n1\n2\n3\n4\n5\n" in "\n".join(["", *found[:8], ""])


def _numbers_at(rows: list[list[str]], places: tuple[int, ...]) -> int:
    """How many of these places in a row hold a number in most rows."""
    for n, at in enumerate(places):
        fields = [row[at].strip() if len(row) > n else "" for row in rows]
        if not numerals.mostly_numeric(pd.Series(fields, dtype=str)):
            return n
    return len(places)


def streamed(file: File, layout: Layout, scale: Scale) -> Iterator[Entries]:
    """The words and counts of a list without a header, a part of the file at a time."""
    title = layout.title
    if title:
        log.info(f"{file.name}: skipped {number_of(title, 'line')} above the list.")
    start = 1
    for block in blocks(file):
        while title and block:
            line, _, block = block.partition("\n")
            if line.strip():
                title -= 1
            start += 1
        words, counts = _split_at_once(block, start, layout) or _split(block, start, layout, file)
        start += block.count("\n")
        table = Table(counts.to_frame("count"), file.name, file.decimal, points=layout.mark == ",")
        yield words, scale.tokens(table, "count")


def _split_at_once(block: str, start: int, layout: Layout) -> tuple[list[str], pd.Series] | None:
    """As `_split`, but much faster. None unless each line has one word, and no space to spare."""
    mark = layout.mark or " "
    field = rf"[^\s{mark}]++"
    line = mark.join([field] * layout.width)
    if '"\n' in block or not re.fullmatch(rf"(?:{line}\n)++", block):
        return None
    fields = block[:-1].replace("\n", mark).split(mark)
    words = fields[layout.word.start :: layout.width]
    counts = fields[layout.count % layout.width :: layout.width]
    return words, pd.Series(counts, range(start, start + len(counts)), str)


def _split(block: str, start: int, layout: Layout, file: File) -> tuple[list[str], pd.Series]:
    """The words of these lines, and their counts as text, by row."""
    rows = []
    words = []
    counts = []
    width = layout.width
    for row, line in enumerate(block.split("\n")[:-1], start):
        fields = _fields(line, layout.mark)
        if len(fields) >= width:
            rows.append(row)
            words.append(" ".join(fields[layout.word]))
            counts.append(fields[layout.count].strip())
        elif line.strip(" \t,;`0123456789"):  # some lists count a blank
            raise InputError(f"{file.name}, row {row}: '{line[:40]}' is not a word and a count.")
    return words, pd.Series(counts, np.array(rows, int), str)


def tabled(table: Table, scale: Scale) -> Entries:
    """The words and counts of a list with a header, or of the hits in an RNC concordance."""
    if table.find("Center") and table.find("Left context"):
        return table.labels("Center").tolist(), np.ones(len(table.frame), np.int64)
    names = _COUNTS if scale.corpus_size is None else ("count", "ipm", *_COUNTS)
    word = next(filter(table.find, _WORDS), "word")
    count = next(filter(table.find, names), "count")
    return table.column(word).tolist(), scale.tokens(table, count)
