"""The numbered rows of a delimited file, a workbook or a DataFrame, as text."""

import csv
import math
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from wugless.data import limits
from wugless.data.tables.text_file import File, lines, log, nfc
from wugless.data.tables.text_guard import APOSTROPHE, unguarded
from wugless.errors import InputError, unknown

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_HEAD = 60  # lines to tell the separator by
_SHEET_HEAD = 4096  # bytes of XML, in which a sheet states its extent
_MARKS = "\t;,"  # commas lose a tie: they may be decimal, or in the text
_QUOTED = re.compile(r'(?<![^\n\t;, ])"(?:[^"]|"")*+"')  # an entry, which may have several lines
_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d+)"')


class Rows(NamedTuple):
    """`points` says that a point in a number is known to be a decimal one."""

    rows: Iterable[tuple[int, list[str]]]
    points: bool


def rows_of(source: File | pd.DataFrame) -> Rows:
    if isinstance(source, pd.DataFrame):
        return Rows(_frame_rows(source), points=True)
    if source.suffix in WORKBOOKS:
        return Rows(_sheet_rows(source), points=True)
    text = lines(source, limits.MAX_TABLE_BYTES)
    head = list(islice(text, _HEAD))
    if head and head[0].startswith("PK\x03\x04"):
        raise InputError(f"{source} is a zip archive or a workbook. Unpack it, or name it .xlsx.")
    mark = _separator(head)
    return Rows(_delimited(chain(head, text), mark, source), points=mark == ",")


def _separator(head: list[str]) -> str:
    """The one that splits the longest run of lines into the same number of fields."""
    if head and re.match(r'"[^"]*" "', head[0]):
        return " "  # R's write.table
    unquoted = _QUOTED.sub("x", "\n".join(head)).split("\n")

    def run(mark: str) -> int:
        widths = (line.count(mark) for line in unquoted if line.strip())
        return max((len(list(same)) for width, same in groupby(widths) if width), default=0)

    return max(_MARKS, key=run)


def _delimited(text: Iterator[str], mark: str, file: File) -> Iterator[tuple[int, list[str]]]:
    bare_na = re.compile(f'("[^"]*"?)|(?<![^{mark}])NA(?![^{mark}])')
    all_quoted = re.compile(f'"[^"]*"(?:{mark}"[^"]*")+')

    def prepared() -> Iterator[str]:
        """R quotes all text, so under its header a bare NA is a missing value, not a word."""
        from_r = False
        for n, line in enumerate(text, 1):
            from_r = from_r or (n == 1 and all_quoted.fullmatch(line) is not None)
            starts_row = n == start  # and so is not inside an entry of several lines
            if starts_row and from_r and "NA" in line and '"' in line:
                line = bare_na.sub(lambda found: found[1] or '""', line)
            if starts_row and line.startswith(("```", "sep=")):
                line = ""
            yield line + "\n"

    reader = csv.reader(prepared(), delimiter=mark, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            if APOSTROPHE in "".join(row):
                row = [unguarded(entry) for entry in row]
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{file.name}, row {start}: a quotation mark is unmatched, or an entry is far too "
            f"long ({error})."
        ) from None


def _frame_rows(frame: pd.DataFrame) -> Iterator[tuple[int, list[str]]]:
    if frame.columns.nlevels > 1:
        raise InputError("DataFrame: its columns have several levels. Give each one name.")
    if frame.index.names != [None]:
        frame = frame.reset_index(allow_duplicates=True)
    elif pd.api.types.is_string_dtype(frame.index):
        frame = frame.reset_index(names="", allow_duplicates=True)
    yield 0, [as_text(name) for name in frame.columns]
    for n, row in enumerate(frame.itertuples(index=False, name=None), 1):
        yield n, [as_text(value) for value in row]


def _sheet_rows(file: File) -> Iterator[tuple[int, list[str]]]:
    import python_calamine as calamine

    try:
        _refuse_oversized(file)
        book = calamine.load_workbook(str(file))
        shown = calamine.SheetVisibleEnum.Visible
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == shown]
        if file.sheet is not None:
            names = [name for name in book.sheet_names if name.casefold() == file.sheet.casefold()]
            if not names:
                raise unknown(f"sheet of {file.name}", file.sheet, book.sheet_names)
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        # A cover sheet has a line or two of text, where a table has rows and columns.
        sheet = max(sheets, key=lambda s: (min(s.height, s.width, 2), s.height > 1), default=None)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}.") from None
    except calamine.CalamineError, zipfile.BadZipFile:
        raise InputError(f"{file} is not a whole workbook, or has a password.") from None
    if sheet is not None and sheet.height:
        if len(names) > 1:
            log.info(f"{file.name}: read the sheet '{sheet.name}'; --sheet chooses another.")
        for n, row in enumerate(sheet.iter_rows(), 1):
            yield n, [as_text(value) for value in row]


def _refuse_oversized(file: File) -> None:
    """A sheet is loaded whole, as a rectangle out to its farthest entry."""
    if not zipfile.is_zipfile(Path(file)):
        limits.within(limits.MAX_TABLE_BYTES, Path(file).stat().st_size, "bytes", file)
        return
    with zipfile.ZipFile(Path(file)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        limits.within(limits.MAX_TABLE_BYTES, size, "bytes, unpacked", file)
        for name in archive.namelist():
            with archive.open(name) as part:
                extent = _EXTENT.search(part.read(_SHEET_HEAD))
            if extent:
                entries = _column_number(extent[1]) * int(extent[2])
                limits.within(2 * limits.MAX_ENTRIES, entries, "entries", file)


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**k for k, letter in enumerate(reversed(letters)))


def as_text(value: object) -> str:
    """An entry of a DataFrame or a workbook, as it would stand in a text file."""
    if isinstance(value, str):
        return nfc(value)
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float):
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    return str(value)
