"""The one reader of tables: a file as people save it goes in, and text under headers comes out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugless.data.limits import MAX_COUNT
from wugless.data.tables import numerals
from wugless.data.tables.layout import lay_out
from wugless.data.tables.rows import rows_of
from wugless.data.tables.text_file import File, FileSource, nfc
from wugless.errors import InputError

type TableSource = FileSource | pd.DataFrame

_LOGICAL = ("true", "false", "t", "f", "yes", "no")
_FRACTIONAL = "is fractional; counts are whole numbers of tokens."
_MARKS = ("point", "comma")


@dataclass(frozen=True, eq=False)
class Table:
    """Stripped, NFC text under distinct headers. The frame's index is the row number.

    `decimal` is the decimal mark that the user named; `points` says that the format has no other.
    """

    frame: pd.DataFrame
    source: str
    decimal: str | None = None
    points: bool = False

    def find(self, name: str) -> str | None:
        """The header that spells `name` in any letter case: 'Stem final' is stem_final."""
        spellings = (str, str.casefold, loosely)
        found = (h for fold in spellings for h in self._headers if fold(h) == fold(name))
        return next(found, None)

    @cached_property
    def _headers(self) -> list[str]:
        return self.frame.columns.tolist()

    def column(self, name: str) -> pd.Series:
        header = self.find(name)
        if header is None:
            raise self._lacks(
                name,
                f" If it has another name, say so with --column {name}=NAME, or in Python with "
                f"wl.data.File(path, columns={{'{name}': NAME}}).",
            )
        return self.frame[header]

    def _lacks(self, name: str, advice: str = "") -> InputError:
        found = ", ".join(h[:40] for h in self._headers[:40]) + ", …" * (len(self._headers) > 40)
        return InputError(f"{self.source}: no column '{name}'. Its columns are: {found}.{advice}")

    def renamed(self, columns: Mapping[str, str]) -> Self:
        """With each of wugless's names in `columns` given to the column that it maps to."""
        names = {}
        for ours, theirs in columns.items():
            if (header := self.find(nfc(theirs))) is None:
                raise self._lacks(theirs)
            if header in names:
                raise InputError(f"{self.source}: the column '{header}' is given two names.")
            names[header] = ours
        displaced = {h: f"{h} (original)" for h in map(self.find, columns) if h is not None}
        return replace(self, frame=self.frame.rename(columns=displaced | names))

    def error(self, row: object, cause: str) -> InputError:
        return InputError(f"{self.source}, row {row}: {cause}")

    def refuse(self, bad: pd.Series | NDArray[np.bool_], text: pd.Series, cause: str) -> None:
        """Raise for the first `bad` row, quoting its `text` before the cause."""
        if bad.any():
            at = int(np.argmax(bad))
            entry = str(text.iloc[at])[:80]
            raise self.error(text.index[at], f"'{entry}' in column '{text.name}' {cause}")

    def labels(self, name: str) -> pd.Series:
        """A column in which no entry may be empty."""
        text = self.column(name)
        if (text == "").any():
            raise self.error((text == "").idxmax(), f"column '{text.name}' is empty.")
        return text

    def missing(self, name: str) -> NDArray[np.bool_]:
        """Where a column is empty, or has NA among numbers or truth values. NA is also a word."""
        text = self.column(name)
        absent = numerals.absent(text)
        rest = text[~absent]
        words = ~(numerals.numeric(rest) | rest.str.lower().isin(_LOGICAL))
        return (text == "").to_numpy(bool) if 2 * words.sum() > len(rest) else absent

    def is_numeric(self, name: str) -> bool:
        """Whether a column has numbers, and nothing else but missing values."""
        text = self.column(name)
        numeric = numerals.numeric(text)
        return bool(numeric.any() and (numeric | numerals.absent(text)).all())

    def numbers(self, name: str) -> NDArray[np.float64]:
        """A column of numbers, with NaN where it is empty or NA.

        1,234 and 1.234 are read as the column's other entries show, or else the table's.
        """
        return self._numbers(self.column(name), whole=False)

    def counts(
        self, name: str, *, empty: int | None = None, fractional: str = _FRACTIONAL
    ) -> NDArray[np.int64]:
        """A column of whole numbers from 0 up. Missing entries take `empty`, or are an error."""
        text = self.labels(name) if empty is None else self.column(name)
        value = self._numbers(text, whole=True)
        if empty is None:
            self.refuse(np.isnan(value), text, "is not a number.")
        self.refuse(value < 0, text, "is negative; a count is 0 or more.")
        self.refuse(value % 1 > 0, text, fractional)
        self.refuse(value > MAX_COUNT, text, f"is above the limit of {MAX_COUNT:,} tokens.")
        return np.nan_to_num(value, nan=empty or 0).astype(np.int64)

    def _numbers(self, text: pd.Series, whole: bool) -> NDArray[np.float64]:
        codes, distinct = pd.factorize(text)
        entries = pd.Series(distinct, dtype=str)
        point, comma = (numerals.parse(entries, mark) for mark in _MARKS)
        value = np.where(np.isnan(point), comma, point)
        bad = np.isnan(value) & ~numerals.absent(entries)
        self.refuse(bad[codes], text, "is not a number.")
        if (open_ := np.abs(point - comma) > 0).any():
            decimal = self.decimal or self._decimal(entries, entries[open_], whole)
            self.refuse(
                open_[codes] & (decimal is None),
                text,
                "may mean thousands or a fraction. Say which mark is the decimal one, with "
                "--decimal point or --decimal comma.",
            )
            value = np.where(open_ & (decimal == "comma"), comma, value)
        return value[codes]

    def _decimal(self, entries: pd.Series, open_: pd.Series, whole: bool) -> str | None:
        """The convention by which to read the `open_` entries, such as 1,234, if it can be told."""
        shown = numerals.conventions(entries)
        pointed = open_.str.contains(".", regex=False)
        if not shown and self.points and pointed.all():
            return None if whole and open_.str.endswith("000").any() else "point"
        shown = shown or numerals.conventions(self._numerals)
        # Among counts, 1,234 beside 56 is thousands: a fraction would be beside 56,000.
        small = self._numerals.str.fullmatch("[1-9][0-9]{0,2}").any()
        if not shown and whole and small and pointed.nunique() == 1:
            return "comma" if pointed.all() else "point"
        return shown.pop() if len(shown) == 1 else None

    @cached_property
    def _numerals(self) -> pd.Series:
        """The distinct entries of all the columns of numbers."""
        columns = [self.frame[h].drop_duplicates() for h in self._headers if self.is_numeric(h)]
        return pd.concat(columns)


def loosely(name: str) -> str:
    return re.sub(r"[\s._-]+", "_", name.casefold())


def unified(labels: pd.Series) -> pd.Series:
    """Names of cells, each as it is first spelt: sg, SG and sg. are one."""
    key = {name: normalize("NFKC", name).casefold().rstrip(".") for name in labels.unique()}
    first = {same: name for name, same in reversed(key.items())}
    return labels.map({name: first[same] for name, same in key.items()}).astype(str)


def read_table(source: TableSource) -> Table:
    """Read a CSV or TSV file, plain or gzipped, a workbook's sheet, or a DataFrame."""
    if isinstance(source, pd.DataFrame):
        return Table(lay_out(rows_of(source).rows, "DataFrame"), "DataFrame", points=True)
    file = File.of(source)
    if file.decimal not in (None, *_MARKS):
        raise InputError(f"The decimal mark is 'point' or 'comma', not '{file.decimal}'.")
    rows, points = rows_of(file)
    return Table(lay_out(rows, file.name), file.name, file.decimal, points).renamed(file.columns)
