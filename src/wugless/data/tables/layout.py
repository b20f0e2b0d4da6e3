"""Finding the table among a file's rows: past its title, row names, margins and totals."""

import re
from collections.abc import Iterable

import pandas as pd

from wugless.data import limits
from wugless.data.tables import numerals
from wugless.data.tables.plain_text import trimmed
from wugless.data.tables.text_file import log
from wugless.data.tables.totals import SUMS as SUMS
from wugless.data.tables.totals import TOTALS as TOTALS
from wugless.data.tables.totals import without_totals
from wugless.errors import InputError

ROW_NAMES = "row_names"
NOTES = ("gloss", "meaning", "translation", "note", "notes", "comment", "comments", "remarks")
_UNNAMED = re.compile(r"(Unnamed: 0|\.\.\.1)?")  # as pandas and readr call a column of row names
_BLANK = " \t\n\r\0\u00a0\u2007\u2009\u202f\u3000\u200b\ufeff"


def lay_out(rows: Iterable[tuple[int, list[str]]], source: str) -> pd.DataFrame:
    """The entries under their headers, indexed by row number."""
    grid, fields = _grid(rows, source)
    top = _header_row(grid) if len(grid) else 0
    if title := (grid.index < top).sum():
        log.info(f"{source}: skipped {title} row{'s' * int(title > 1)} above the header.")
    body = grid[grid.index > top]
    if body.empty:
        raise InputError(f"{source}: the table is empty; it needs a header and at least one row.")
    header, width, fields = trimmed(grid.loc[top].tolist()), fields[top], fields[body.index]
    if (
        (fields == width + 1).all()
        and _row_numbers(body[0])
        and (body.loc[:, width:] != "").any(axis=None)
    ):
        header, width = ["", *header], width + 1  # R's write.table
    ragged = (fields < len(header)) | (body.loc[:, width:] != "").any(axis=1)
    if ragged.any():
        n = ragged.idxmax()
        raise InputError(
            f"{source}, row {n}: {fields[n]} fields, but the header has {len(header)}."
        )
    return without_totals(_named(body, header, f"{source}, row {top}"), source)


def _grid(rows: Iterable[tuple[int, list[str]]], source: str) -> tuple[pd.DataFrame, pd.Series]:
    """The stripped entries of the rows that have any, and how many fields each row had."""
    parts, batch, numbers, fields, width = [], [], [], [], 1
    for n, row in rows:
        if n > limits.MAX_ROWS:
            limits.within(limits.MAX_ROWS, n - 1, "rows", source)
        if not any(row):
            continue
        numbers.append(n)
        fields.append(len(row))
        batch.append(row := row if row[-1] else trimmed(row))
        if len(row) > width:
            limits.within(limits.MAX_COLUMNS, width := len(row), "columns", source)
        if len(numbers) * width > limits.MAX_ENTRIES:
            limits.within(limits.MAX_ENTRIES, len(numbers) * width, "entries", source)
        if len(batch) * width > 500_000:  # a frame holds text in a fifth of the memory
            parts.append(_frame(batch, width))
            batch = []
    grid = pd.concat([*parts, _frame(batch, width)]).set_axis(numbers).astype(str)
    grid = pd.DataFrame({k: text.fillna("").str.strip(_BLANK) for k, text in grid.items()})
    return grid[(grid != "").any(axis=1)], pd.Series(fields, numbers)


def _frame(rows: list[list[str]], width: int) -> pd.DataFrame:
    return pd.DataFrame([row + [""] * (width - len(row)) for row in rows], dtype=str)


def _header_row(grid: pd.DataFrame) -> int:
    """The first row of several entries, unless it leaves columns unnamed that a later row names."""
    head = grid.head(40)
    filled = head != ""
    filled = filled[filled.sum(axis=1) > 1]
    if filled.empty:
        return grid.index[0]
    used = filled.iloc[len(filled) // 2 :, 1:].mean() > 0.5
    complete = filled.index[filled[used.index[used]].all(axis=1)]
    if len(complete) and not numerals.numeric(head.loc[complete[0]]).any():
        return complete[0]
    return filled.index[0]


def _row_numbers(text: pd.Series) -> bool:
    return bool(text.str.isdecimal().all() and text.is_unique)


def _named(body: pd.DataFrame, header: list[str], where: str) -> pd.DataFrame:
    columns: dict[str, pd.Series] = {}
    seen = set()
    for k, (_, text) in enumerate(body.items()):
        name = " ".join(header[k].split()) if k < len(header) else ""
        if k == 0 and _UNNAMED.fullmatch(name) and (text != "").all():
            if text.str.isdecimal().all():
                continue
            name = ROW_NAMES
        if name.casefold() in seen:
            raise InputError(f"{where}: the column '{name}' is repeated.")
        if name:
            columns[name] = text
            seen.add(name.casefold())
        elif numerals.numeric(text).any():
            raise InputError(f"{where}: column {k + 1} has no name.")
        elif (text != "").any():
            log.info(f"{where}: skipped column {k + 1}, which has no name.")
    return pd.DataFrame(columns, body.index)
