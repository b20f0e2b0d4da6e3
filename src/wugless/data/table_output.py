"""Writing tables that other programs read back unchanged, and that Excel opens as text."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from wugless.data import numerals
from wugless.errors import InputError
from wugless.files import whole_file

_SHEET_ROWS = 2**20 - 1  # under the header
_CELL_LENGTH = 2**15 - 1


def write_table(frame: pd.DataFrame, path: str | Path, *, overwrite: bool = False) -> None:
    """Write the columns as .xlsx, .tsv, or else CSV.

    Text files are UTF-8 with a byte-order mark, by which Excel knows them, and hold every entry
    as it is. Only in .xlsx can text such as -ik be marked as no formula: see `has_formulas`.
    """
    suffix = Path(path).suffix.lower()
    if suffix in (".xls", ".xlsm", ".ods", ".gz"):
        raise InputError(f"{path}: a table is written as .csv, .tsv or .xlsx.")
    if suffix == ".xlsx":
        if len(frame) > _SHEET_ROWS:
            raise InputError(f"{path}: a sheet holds {_SHEET_ROWS:,} rows. Write a .csv file.")
        write_workbook({Path(path).stem: frame}, path, overwrite=overwrite)
        return
    with whole_file(path, overwrite=overwrite) as scratch:
        frame.to_csv(
            scratch, sep="\t" if suffix == ".tsv" else ",", index=False, encoding="utf-8-sig"
        )


def write_workbook(
    tables: Mapping[str, pd.DataFrame], path: str | Path, *, overwrite: bool = False
) -> None:
    """A sheet for each table, or several for a very long one. Text is never taken for a formula."""
    from xlsxwriter import Workbook

    with (
        whole_file(path, overwrite=overwrite) as scratch,
        Workbook(scratch, {"constant_memory": True}) as book,
    ):
        bold = book.add_format({"bold": True})
        for name, frame in tables.items():
            title = re.sub(r"[^\w -]", "_", name)[:27]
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
                        elif len(text := str(value)) > _CELL_LENGTH:
                            raise InputError(f"'{text[:30]}…' is too long for a workbook.")
                        elif text:
                            sheet.write_string(n, k, text)


def has_formulas(frame: pd.DataFrame) -> bool:
    """Whether a spreadsheet that opened the table as CSV would take some text for a formula."""
    columns = (column for _, column in frame.items() if column.dtype.kind not in "biuf")
    texts = (pd.Series(c.dropna().unique()).astype(str) for c in (frame.columns, *columns))
    return any((t.str.match(r"\s*[-+=@]\s*\S") & ~numerals.numeric(t)).any() for t in texts)
