"""Reading tableaux: OTSoft's layout, a plain table, or Praat's files."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugless.data import limits
from wugless.data.limits import MAX_ROWS
from wugless.data.plain_text import trimmed
from wugless.data.praat import read_praat
from wugless.data.table_layout import NOTES, TOTALS
from wugless.data.table_rows import WORKBOOKS, rows_of
from wugless.data.tableaux import Candidate, Tableaux
from wugless.data.tables import Table, TableSource, read_table
from wugless.data.text_file import File, FileSource, lines
from wugless.errors import InputError


def read_tableaux(
    source: TableSource,
    *,
    distribution: FileSource | None = None,
    keep_untrained: bool = False,
) -> Tableaux:
    """Tableaux from OTSoft's layout, Praat's OTGrammar, or a table.

    A table has the columns `input`, `output` (or `candidate`) and `frequency`; the rest are
    constraints. An OTGrammar takes its frequencies from `distribution`, by default the
    PairDistribution of the same name. A tableau with no winner is an error, unless
    `keep_untrained` keeps it as a test item.
    """
    file = source if isinstance(source, pd.DataFrame) else File.of(source)
    if isinstance(file, File) and _is_praat(file):
        beside = file.beside(Path(file).with_suffix(".PairDistribution"))
        tableaux = read_praat(file, File.of(distribution or beside))
    elif distribution is not None:
        raise InputError("A distribution goes only with a Praat OTGrammar.")
    else:
        tableaux = _read(file)
    untrained = [name for name, n in zip(tableaux.inputs, tableaux.totals, strict=True) if not n]
    if len(untrained) == len(tableaux) or (untrained and not keep_untrained):
        raise InputError(
            f"{tableaux.source}: the tableau for '{untrained[0]}' has no winner "
            f"({len(untrained)} of {len(tableaux)} have none). Give a candidate a frequency above "
            "0, or keep such tableaux as test items with --keep-untrained."
        )
    return tableaux


def _is_praat(file: File) -> bool:
    if file.suffix in WORKBOOKS:
        return False
    return "ooTextFile" in next(filter(str.strip, lines(file)), "")


def _read(source: File | pd.DataFrame) -> Tableaux:
    """OTSoft's layout is known by its header, which leaves the first three columns unnamed."""
    if isinstance(source, File):
        numbered, points = rows_of(source)
        rows = (
            (n, [field.strip() for field in row]) for n, row in numbered if "".join(row).strip()
        )
        head = dict(islice(rows, 10))
        top = next((n for n, row in head.items() if any(row[3:])), None)
        if top is not None and not any(head[top][:3]):
            below = {n: row for n, row in head.items() if n >= top}
            below |= dict(islice(rows, MAX_ROWS + 1))
            limits.within(MAX_ROWS, len(below), "rows", source)
            return _tableaux(
                Table(_otsoft(below, source.name), source.name, source.decimal, points)
            )
    return tableaux_in(read_table(source))


def tableaux_in(table: Table) -> Tableaux:
    """From a table with named columns."""
    if table.find("candidate") and not table.find("output"):
        table = table.renamed({"output": "candidate"})
    words = [str(table.column(name).name) for name in ("input", "output", "frequency")]
    label = table.find("generated")
    names = [
        n for n in table.frame if n not in (*words, label) and n.casefold() not in TOTALS + NOTES
    ]
    tableaux = _tableaux(replace(table, frame=table.frame[words + names]))
    return replace(tableaux, generated=label is not None)


def _otsoft(rows: dict[int, list[str]], source: str) -> pd.DataFrame:
    names = trimmed(rows.pop(top := min(rows)))[3:]
    if "" in names:
        raise InputError(f"{source}, row {top}: constraint {names.index('') + 1} has no name.")
    if rows and not any(rows[min(rows)][:3]):
        del rows[min(rows)]  # the constraints' short names
    width = len(names) + 3
    limits.within(limits.MAX_ENTRIES, len(rows) * width, "entries", source)
    # Where a blank means no violation, a row may stop at its last mark. Otherwise it is ragged.
    zeros = any("0" in row[3:] for row in rows.values())
    for n, row in rows.items():
        if (zeros and len(row) < width) or any(row[width:]):
            raise InputError(f"{source}, row {n}: {len(row)} fields, but the header has {width}.")
    entries = [(row + [""] * width)[:width] for row in rows.values()]
    return pd.DataFrame(entries, list(rows), ["input", "output", "frequency", *names], dtype=str)


def _tableaux(table: Table) -> Tableaux:
    """From the columns input, output, frequency, then the constraints, by position."""
    return Tableaux.of(table.frame.columns[3:].tolist(), _candidates(table), table.source)


def _candidates(table: Table) -> Iterator[Candidate]:
    """An empty input continues the tableau above. Empty numbers are 0, and ** is 2."""
    inputs, outputs, *columns = (text for _, text in table.frame.items())
    numbers = np.column_stack([_numbers(table, text) for text in columns]).tolist()
    current = ""
    for n, given, output, row in zip(table.frame.index, inputs, outputs, numbers, strict=True):
        current = given or current
        if not current or not output:
            raise table.error(n, f"the {'candidate' if current else 'input'} is missing.")
        if row[0] < 0:
            raise table.error(n, f"the frequency of '{output}' is negative.")
        yield Candidate(current, output, row[0], row[1:], n)


def _numbers(table: Table, text: pd.Series) -> NDArray[np.float64]:
    marks = text.str.fullmatch(r"[*!]*")
    text = text.where(~marks, text.str.count(r"\*").astype(str))
    values = replace(table, frame=text.to_frame()).numbers(str(text.name))
    table.refuse(np.isnan(values), text, "is not a number.")
    return values
