"""Finding the table among a file's rows: past its title, row names, margins and totals."""

import re
from collections.abc import Iterable

import pandas as pd

from wugless.data import limits
from wugless.data.tables import numerals
from wugless.data.tables.plain_text import trimmed
from wugless.data.tables.text_file import log
from wugless.data.tables.totals import without_totals
from wugless.errors import InputError

ROW_NAMES = "row_names"
NOTES = ("gloss", "meaning", "translation", "note", "notes", "comment", "comments", "remarks")
_UNNAMED = re.compile(r"(Unnamed: 0|\.\.\.1)?")  # as pandas and readr call a column of row names
_HEAD = 40  # rows, among which the header is sought
_BATCH = 500_000  # entries kept as lists; a frame holds text in a fifth of the memory
_BLANK = " \t\n\r\0\u00a0\u2007\u2009\u202f\u3000\u200b\ufeff"


def lay_out(rows: Iterable[tuple[int, list[str]]], source: str) -> pd.DataFrame:
    """The entries under their headers, indexed by row number."""
    grid, fields = _grid(rows, source)
    top = _header_row(grid) if len(grid) else 0
    title = (grid.index < top).sum()
    if title:
        noun = "row" if title == 1 else "rows"
        log.info(f"{source}: skipped {title} {noun} above the header.")
    body = grid[grid.index > top]
    if body.empty:
        raise InputError(f"{source}: the table is empty; it needs a header and at least one row.")
    header = trimmed(grid.loc[top].tolist())
    width = fields[top]
    fields = fields[body.index]
    # R's write.table has no header over its row numbers.
    if (fields == width + 1).all() and _row_numbers(body[0]) and _overflows(body, width).any():
        header.insert(0, "")
        width += 1
    ragged = (fields < len(header)) | _overflows(body, width)
    if ragged.any():
        n = ragged.idxmax()
        raise InputError(
            f"{source}, row {n}: {fields[n]} fields, but the header has {len(header)}."
        )
    return without_totals(_named(body, header, f"{source}, row {top}"), source)


def _grid(rows: Iterable[tuple[int, list[str]]], source: str) -> tuple[pd.DataFrame, pd.Series]:
    """The stripped entries of the rows that have any, and how many fields each row had."""
    parts = []
    batch = []
    numbers = []
    fields = []
    width = 1
    for n, row in rows:
        if n > limits.MAX_ROWS:
            limits.within(limits.MAX_ROWS, n - 1, "rows", source)
        if not any(row):
            continue
        numbers.append(n)
        fields.append(len(row))
        if not row[-1]:
            row = trimmed(row)
        batch.append(row)
        if len(row) > width:
            width = len(row)
            limits.within(limits.MAX_COLUMNS, width, "columns", source)
        if len(numbers) * width > limits.MAX_ENTRIES:
            limits.within(limits.MAX_ENTRIES, len(numbers) * width, "entries", source)
        if len(batch) * width > _BATCH:
            parts.append(_frame(batch, width))
            batch = []
    grid = pd.concat([*parts, _frame(batch, width)]).set_axis(numbers).astype(str)
    grid = pd.DataFrame({k: text.fillna("").str.strip(_BLANK) for k, text in grid.items()})
    return grid[(grid != "").any(axis=1)], pd.Series(fields, numbers)


def _frame(rows: list[list[str]], width: int) -> pd.DataFrame:
    return pd.DataFrame([row + [""] * (width - len(row)) for row in rows], dtype=str)


def _overflows(body: pd.DataFrame, width: int) -> pd.Series:
    """Whether each row has an entry past its first `width` fields."""
    return (body.loc[:, width:] != "").any(axis=1)


def _header_row(grid: pd.DataFrame) -> int:
    """The first row of several entries, unless it leaves columns unnamed that a later row names."""
    head = grid.head(_HEAD)
    filled = head != ""
    filled = filled[filled.sum(axis=1) > 1]
    if filled.empty:
        return grid.index[0]
    lower_half = filled.iloc[len(filled) // 2 :, 1:]
    used = lower_half.mean() > 0.5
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
