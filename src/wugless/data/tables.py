"""The one reader of delimited tables: text in, text out, with each row's line number."""

import csv
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugless.errors import InputError

MAX_COUNT = 10**12


@dataclass(frozen=True, eq=False)
class Table:
    """Stripped, NFC text under distinct headers. The frame's index is the row number."""

    frame: pd.DataFrame
    source: str

    def find(self, name: str) -> str | None:
        """The header that spells `name` in any letter case."""
        return next((h for h in self.frame.columns if h.casefold() == name.casefold()), None)

    def column(self, name: str) -> pd.Series:
        header = self.find(name)
        if header is None:
            found = ", ".join(self.frame.columns)
            raise InputError(f"{self.source}: no column '{name}'. Its columns are: {found}.")
        return self.frame[header]

    def error(self, row: object, cause: str) -> InputError:
        return InputError(f"{self.source}, row {row}: {cause}")

    def refuse(self, bad: pd.Series | NDArray[np.bool_], text: pd.Series, cause: str) -> None:
        """Raise for the first `bad` row, quoting its `text` before the cause."""
        if bad.any():
            at = int(np.argmax(bad))
            raise self.error(text.index[at], f"'{text.iloc[at]}' in column '{text.name}' {cause}")

    def labels(self, name: str) -> pd.Series:
        """A column in which no entry may be empty."""
        text = self.column(name)
        if (text == "").any():
            raise self.error((text == "").idxmax(), f"column '{text.name}' is empty.")
        return text

    def counts(self, name: str, *, empty: int | None = None) -> NDArray[np.int64]:
        """A column of whole numbers from 0 up. Empty entries take `empty`, or are an error."""
        text = self.labels(name) if empty is None else self.column(name)
        value = pd.to_numeric(text, errors="coerce").to_numpy(float)
        value = np.where(text == "", 0, value)
        self.refuse(~np.isfinite(value), text, "is not a number.")
        self.refuse(value < 0, text, "is negative; a count is 0 or more.")
        self.refuse(value % 1 != 0, text, "is fractional; counts are whole numbers of tokens.")
        self.refuse(
            text.str.fullmatch(r"[1-9]\d{0,2}\.000"),
            text,
            "may mean thousands or a decimal; write the count without a point.",
        )
        self.refuse(value > MAX_COUNT, text, f"is above the limit of {MAX_COUNT:,} tokens.")
        return np.where(text == "", empty or 0, value).astype(np.int64)


@contextmanager
def open_text(path: str | Path) -> Iterator[TextIO]:
    """Open a UTF-8 file, turning what goes wrong into an `InputError`."""
    try:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            yield file
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None


def read_table(source: str | Path | pd.DataFrame) -> Table:
    """Read a table separated by commas, semicolons or tabs, or take a DataFrame as one."""
    if isinstance(source, pd.DataFrame):
        frame = source.reset_index(drop=source.index.names == [None])
        text = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
        return _table(dict(enumerate([list(frame.columns), *text])), "DataFrame")
    with open_text(source) as file:
        head = "".join(islice(file, 20))
        file.seek(0)
        reader = csv.reader(file, delimiter=_separator(head), strict=True)
        try:
            rows = dict(enumerate(reader, 1))
        except csv.Error as error:
            raise InputError(f"{source}, row {reader.line_num}: {error}.") from None
    return _table(rows, Path(source).name)


def _separator(head: str) -> str:
    """The one that splits most lines. Commas lose a tie: they may be decimal, or in the text."""
    return max("\t;,", key=lambda mark: sum(mark in line for line in head.splitlines()))


def _table(raw: dict[int, list[str]], source: str) -> Table:
    cleaned = {
        n: [unicodedata.normalize("NFC", str(v)).strip() for v in row] for n, row in raw.items()
    }
    rows = {n: row for n, row in cleaned.items() if any(row)}
    # A title above the header is a row with one entry, where later rows have more.
    top = next((n for n, row in rows.items() if sum(map(bool, row)) > 1), min(rows, default=0))
    rows = {n: row for n, row in rows.items() if n >= top}
    if len(rows) < 2:
        raise InputError(f"{source}: the table is empty; it needs a header and at least one row.")
    header = rows.pop(top)
    while not header[-1]:
        header.pop()
    width = len(header)
    for n, row in rows.items():
        if len(row) < width or any(row[width:]):
            raise InputError(f"{source}, row {n}: {len(row)} fields, but the header has {width}.")
    folded = [name.casefold() for name in header]
    for name, key in zip(header, folded, strict=True):
        if name and folded.count(key) > 1:
            raise InputError(f"{source}, row {top}: the column '{name}' is repeated.")
    frame = pd.DataFrame([row[:width] for row in rows.values()], list(rows), header, dtype=str)
    if header[0] == "":  # row names, as R and pandas write them
        frame = frame.iloc[:, 1:]
    if "" in frame.columns:
        raise InputError(f"{source}, row {top}: column {header.index('', 1) + 1} has no name.")
    return Table(frame, source)
