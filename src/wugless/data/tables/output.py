"""Writing tables that other programs read back unchanged, and that Excel opens as text."""

import csv
import io
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from wugless.data.tables.rows import as_text
from wugless.data.tables.text_guard import APOSTROPHE, guarded
from wugless.data.tables.totals import find_totals, is_label
from wugless.errors import InputError
from wugless.files import whole_file

if TYPE_CHECKING:
    from xlsxwriter import Workbook

_SHEET_ROWS = 2**20 - 1  # under the header
_CELL_LENGTH = 2**15 - 1
_TITLE_LENGTH = 27  # of Excel's 31 characters, which leaves room for a page number


def write_table(frame: pd.DataFrame, path: str | Path, *, overwrite: bool = False) -> None:
    """Write a table so that `read_table` gives its columns back.

    Text that a spreadsheet or our reader would take for something else gets an apostrophe before
    it, which the reader removes. In a text file that is a formula, such as -ik. In any file it is
    the name of a row that would pass for a total, such as a last lexeme All whose counts happen
    to be the sums of the others'.

    Parameters
    ----------
    frame
        The table. Its index is not written.
    path
        The file: a workbook if it ends in .xlsx, tab-separated if in .tsv, and else CSV.
    overwrite
        Whether to replace a file that exists.
    """
    suffix = Path(path).suffix.lower()
    if suffix in (".xls", ".xlsm", ".ods", ".gz"):
        raise InputError(f"{path}: a table is written as .csv, .tsv or .xlsx.")
    frame = _with_totals_guarded(frame)
    if suffix == ".xlsx":
        if len(frame) > _SHEET_ROWS:
            raise InputError(f"{path}: a sheet holds {_SHEET_ROWS:,} rows. Write a .csv file.")
        write_workbook({Path(path).stem: frame}, path, overwrite=overwrite)
    else:
        write_delimited(frame, path, overwrite=overwrite)


def write_delimited(frame: pd.DataFrame, path: str | Path, *, overwrite: bool = False) -> None:
    """Write .tsv, or else CSV, with a guard on all text that a spreadsheet would run.

    The file is UTF-8 with a byte-order mark, by which Excel knows it.
    """
    separator = "\t" if Path(path).suffix.lower() == ".tsv" else ","
    frame = frame.rename(columns=lambda name: guarded(str(name)))
    texts = list(frame.columns)
    for k, (_, column) in enumerate(frame.items()):
        if column.dtype.kind in "biuf":
            continue
        words = [value for value in column.unique() if isinstance(value, str)]
        guards = {word: guarded(word) for word in words if guarded(word) != word}
        if guards:
            entries = [guards.get(value, value) for value in column.tolist()]
            frame.isetitem(k, pd.Series(entries, frame.index, dtype=object))
        texts += words
    # Unquoted, another separator could start an entry: a;=1+1 would be a and a formula.
    every_text = "".join(texts)
    has_separator = any(mark in every_text for mark in "\t;," if mark != separator)
    quoting = csv.QUOTE_NONNUMERIC if has_separator else csv.QUOTE_MINIMAL
    with whole_file(path, overwrite=overwrite) as scratch:
        frame.to_csv(scratch, sep=separator, index=False, encoding="utf-8-sig", quoting=quoting)


def _with_totals_guarded(frame: pd.DataFrame) -> pd.DataFrame:
    ends = [*frame.head(1).to_numpy().flat, *frame.tail(1).to_numpy().flat]
    if not any(isinstance(entry, str) and is_label(entry) for entry in ends):
        return frame
    names = [str(k) for k in range(frame.shape[1])]
    text = frame.astype(object).map(lambda entry: as_text(entry).strip()).astype(str)
    text = text.set_axis(names, axis="columns").reset_index(drop=True)
    totals = find_totals(text)
    if totals is None:
        return frame
    labels = text[totals.column]
    labels[totals.rows] = APOSTROPHE + labels[totals.rows]
    frame = frame.copy()
    frame.isetitem(names.index(totals.column), labels.to_numpy())
    return frame


def write_workbook(
    tables: Mapping[str, pd.DataFrame], path: str | Path, *, overwrite: bool = False
) -> None:
    """Write tables as the sheets of a workbook. Text is never taken for a formula.

    Parameters
    ----------
    tables
        The tables, by the names of their sheets. One that is too long for a sheet takes several.
        Indexes are not written.
    path
        The .xlsx file.
    overwrite
        Whether to replace a file that exists.
    """
    from xlsxwriter import Workbook

    with whole_file(path, overwrite=overwrite) as scratch:
        # Built in memory: on a full disk, XlsxWriter would leave the rows in its temporary files.
        packed = io.BytesIO()
        with Workbook(packed, {"in_memory": True}) as book:
            for name, frame in tables.items():
                _add_sheets(book, name, frame)
        scratch.write_bytes(packed.getvalue())


def _add_sheets(book: Workbook, name: str, frame: pd.DataFrame) -> None:
    bold = book.add_format({"bold": True})
    title = re.sub(r"[^\w -]", "_", name)[:_TITLE_LENGTH]
    for page, start in enumerate(range(0, max(len(frame), 1), _SHEET_ROWS)):
        sheet = book.add_worksheet(f"{title} {page + 1}" if page else title)
        sheet.freeze_panes(1, 0)
        for k, header in enumerate(frame.columns):
            sheet.write_string(0, k, str(header), bold)
        part = frame.iloc[start : start + _SHEET_ROWS].astype(object)
        for n, row in enumerate(part.where(part.notna(), "").to_numpy().tolist(), 1):
            for k, value in enumerate(row):
                if isinstance(value, bool):
                    sheet.write_boolean(n, k, value)
                elif isinstance(value, int | float) and math.isfinite(value):
                    sheet.write_number(n, k, value)
                elif len(str(value)) > _CELL_LENGTH:
                    raise InputError(f"'{value!s:.30}…' is too long for a workbook.")
                elif str(value):
                    sheet.write_string(n, k, str(value))
