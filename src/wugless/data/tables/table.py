"""The one reader of tables: a file as people save it goes in, and text under headers comes out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self
from unicodedata import normalize

import numpy as np
import pandas as pd

from wugless.data.limits import MAX_COUNT
from wugless.data.tables import numerals
from wugless.data.tables.layout import lay_out
from wugless.data.tables.rows import rows_of
from wugless.data.tables.text_file import File, FileSource, nfc
from wugless.errors import InputError
from wugless.numerics import Bools, Floats, Ints

type TableSource = FileSource | pd.DataFrame

_LOGICAL = ("true", "false", "t", "f", "yes", "no")
_FRACTIONAL = "is fractional; counts are whole numbers of tokens."
_MOST_LISTED = 40  # headers in a message, and characters of each
_MOST_QUOTED = 80  # characters of an entry


@dataclass(frozen=True, eq=False)
class Table:
    """A table as text, with methods that read its columns as labels, numbers or counts.

    `read_table` makes one. Its errors name the file, the row and the column.

    Parameters
    ----------
    frame
        Stripped text in NFC, under distinct headers. The index is the row's number in the source.
    source
        The name of the file, for messages.
    decimal
        The decimal mark that the user named: 'point' or 'comma'.
    points
        Whether the format has no decimal mark but the point, as in a workbook.
    """

    frame: pd.DataFrame
    source: str
    decimal: str | None = None
    points: bool = False

    def find(self, name: str) -> str | None:
        """The header that spells a name, or None if there is none.

        Parameters
        ----------
        name
            An exact match is preferred. Failing that, letter case is ignored, and then the
            difference between spaces, points, hyphens and underscores: 'Stem final' is stem_final.
        """
        spellings = (str, str.casefold, loosely)
        found = (h for fold in spellings for h in self._headers if fold(h) == fold(name))
        return next(found, None)

    @cached_property
    def _headers(self) -> list[str]:
        return self.frame.columns.tolist()

    def column(self, name: str) -> pd.Series:
        """The text of a column that the table must have.

        Parameters
        ----------
        name
            The column's header, as `find` takes it.
        """
        header = self.find(name)
        if header is None:
            raise self._lacks(
                name,
                f" If it has another name, say so with --column {name}=NAME, or in Python with "
                f"wl.data.File(path, columns={{'{name}': NAME}}).",
            )
        return self.frame[header]

    def _lacks(self, name: str, advice: str = "") -> InputError:
        found = ", ".join(header[:_MOST_LISTED] for header in self._headers[:_MOST_LISTED])
        if len(self._headers) > _MOST_LISTED:
            found += ", …"
        return InputError(f"{self.source}: no column '{name}'. Its columns are: {found}.{advice}")

    def renamed(self, columns: Mapping[str, str]) -> Self:
        """The table with other names for some of its columns.

        Parameters
        ----------
        columns
            Maps each new name to the present one, as in {"lexeme": "verb"}. Another column that
            already has the new name becomes 'NAME (original)'.
        """
        names = {}
        for ours, theirs in columns.items():
            header = self.find(nfc(theirs))
            if header is None:
                raise self._lacks(theirs)
            if header in names:
                raise InputError(f"{self.source}: the column '{header}' is given two names.")
            names[header] = ours
        displaced = {h: f"{h} (original)" for h in map(self.find, columns) if h is not None}
        return replace(self, frame=self.frame.rename(columns=displaced | names))

    def error(self, row: object, cause: str) -> InputError:
        """An error that names this table and a row, for the caller to raise.

        Parameters
        ----------
        row
            The row's number in the source.
        cause
            What is wrong with it.
        """
        return InputError(f"{self.source}, row {row}: {cause}")

    def refuse(self, bad: pd.Series | Bools, text: pd.Series, cause: str) -> None:
        """Raise an `InputError` for the first bad entry of a column, if it has any.

        Parameters
        ----------
        bad
            Whether each entry of `text` is at fault.
        text
            The column, or a part of it.
        cause
            The end of a sentence that starts by quoting the entry: "is not a number."
        """
        if bad.any():
            at = int(np.argmax(bad))
            entry = str(text.iloc[at])[:_MOST_QUOTED]
            raise self.error(text.index[at], f"'{entry}' in column '{text.name}' {cause}")

    def labels(self, name: str) -> pd.Series:
        """The text of a column in which no entry may be empty.

        Parameters
        ----------
        name
            The column's header, as `find` takes it.
        """
        text = self.column(name)
        if (text == "").any():
            raise self.error((text == "").idxmax(), f"column '{text.name}' is empty.")
        return text

    def missing(self, name: str) -> Bools:
        """Whether each entry of a column is missing.

        An empty entry always is. NA and the like are, unless most other entries are words rather
        than numbers or truth values.

        Parameters
        ----------
        name
            The column's header, as `find` takes it.
        """
        text = self.column(name)
        absent = numerals.absent(text)
        rest = text[~absent]
        words = ~(numerals.numeric(rest) | rest.str.lower().isin(_LOGICAL))
        if words.sum() > len(rest) / 2:
            return (text == "").to_numpy(bool)
        return absent

    def is_numeric(self, name: str) -> bool:
        """Whether a column has numbers, and nothing else but missing values.

        Parameters
        ----------
        name
            The column's header, as `find` takes it.
        """
        text = self.column(name)
        numeric = numerals.numeric(text)
        return bool(numeric.any() and (numeric | numerals.absent(text)).all())

    def numbers(self, name: str) -> Floats:
        """A column of numbers, with NaN where it is empty or NA.

        1,234 and 1.234 are read by `decimal`, or as the column's other entries show, or else the
        table's. If nothing shows which mark is the decimal one, they are refused.

        Parameters
        ----------
        name
            The column's header, as `find` takes it.
        """
        return self._numbers(self.column(name), whole=False)

    def counts(self, name: str, *, empty: int | None = None, fractional: str = _FRACTIONAL) -> Ints:
        """A column of whole numbers from 0 up.

        Parameters
        ----------
        name
            The column's header, as `find` takes it.
        empty
            The value of a missing entry. By default such an entry is refused.
        fractional
            What the error says of an entry that is not whole.
        """
        text = self.labels(name) if empty is None else self.column(name)
        value = self._numbers(text, whole=True)
        if empty is None:
            self.refuse(np.isnan(value), text, "is not a number.")
        self.refuse(value < 0, text, "is negative; a count is 0 or more.")
        self.refuse(value % 1 > 0, text, fractional)
        self.refuse(value > MAX_COUNT, text, f"is above the limit of {MAX_COUNT:,} tokens.")
        return np.nan_to_num(value, nan=empty or 0).astype(np.int64)

    def _numbers(self, text: pd.Series, whole: bool) -> Floats:
        codes, distinct = pd.factorize(text)
        entries = pd.Series(distinct, dtype=str)
        point, comma = (numerals.parse(entries, mark) for mark in numerals.MARKS)
        value = np.where(np.isnan(point), comma, point)
        bad = np.isnan(value) & ~numerals.absent(entries)
        self.refuse(bad[codes], text, "is not a number.")
        open_ = np.abs(point - comma) > 0  # the entries that the two marks read differently
        if open_.any():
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
            may_be_thousands = whole and open_.str.endswith("000").any()
            return None if may_be_thousands else "point"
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
    """Read a table as people save it.

    The separator and the encoding are told from the file. A title above the header, row numbers
    and rows of totals are skipped.

    Parameters
    ----------
    source
        A CSV or TSV file, plain or gzipped, a workbook, or a DataFrame. Pass a `File` to name the
        encoding, the sheet, the columns or the decimal mark.

    Returns
    -------
    Table
        The entries as text, under their headers.
    """
    if isinstance(source, pd.DataFrame):
        return Table(lay_out(rows_of(source).rows, "DataFrame"), "DataFrame", points=True)
    file = File.of(source)
    if file.decimal not in (None, *numerals.MARKS):
        raise InputError(f"The decimal mark is 'point' or 'comma', not '{file.decimal}'.")
    rows, points = rows_of(file)
    table = Table(lay_out(rows, file.name), file.name, file.decimal, points)
    return table.renamed(file.columns)
