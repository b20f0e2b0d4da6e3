"""Reading tableaux: OTSoft's layout, a plain table, or Praat's files."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from wugless.data.plain_text import read_text, trimmed
from wugless.data.praat import read_praat
from wugless.data.tableaux import Candidate, Tableaux
from wugless.data.tables import Table, read_table
from wugless.errors import InputError


def read_tableaux(
    source: str | Path | pd.DataFrame,
    *,
    distribution: str | Path | None = None,
    keep_untrained: bool = False,
    encoding: str = "utf-8",
) -> Tableaux:
    """Tableaux from OTSoft's layout, Praat's OTGrammar, or a table.

    A table has the columns `input`, `output` (or `candidate`) and `frequency`; the rest are
    constraints. An OTGrammar takes its frequencies from `distribution`, by default the
    PairDistribution of the same name. A tableau with no winner is an error, unless
    `keep_untrained` keeps it as a test item.
    """
    text = "" if isinstance(source, pd.DataFrame) else read_text(source, encoding)
    first = next((line for line in text.split("\n") if line.strip(" \t,;")), "")
    if "ooTextFile" in first:
        path = Path(str(source))
        tableaux = read_praat(
            path, Path(distribution or path.with_suffix(".PairDistribution")), encoding
        )
    elif distribution is not None:
        raise InputError("A distribution goes only with a Praat OTGrammar.")
    elif blank := re.match(r'[ "]*([\t,;])[ "]*\1[ "]*\1', first):
        tableaux = _from_otsoft(text, blank[1], Path(str(source)).name)
    else:
        tableaux = _from_table(read_table(source))
    untrained = [name for name, n in zip(tableaux.inputs, tableaux.totals, strict=True) if not n]
    if len(untrained) == len(tableaux) or (untrained and not keep_untrained):
        raise InputError(
            f"{tableaux.source}: the tableau for '{untrained[0]}' has no winner "
            f"({len(untrained)} of {len(tableaux)} have none). Give a candidate a frequency above "
            "0, or keep such tableaux as test items with --keep-untrained."
        )
    return tableaux


def _from_otsoft(text: str, delimiter: str, source: str) -> Tableaux:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    try:
        rows = {n: [field.strip() for field in row] for n, row in enumerate(reader, 1)}
    except csv.Error as error:
        raise InputError(f"{source}, row {reader.line_num}: {error}.") from None
    rows = {n: row for n, row in rows.items() if any(row)}
    names = trimmed(rows.pop(top := min(rows)))[3:]
    if "" in names:
        raise InputError(f"{source}, row {top}: constraint {names.index('') + 1} has no name.")
    if rows and not any(rows[min(rows)][:3]):
        del rows[min(rows)]  # the constraints' short names
    # Where a blank means no violation, a row may stop at its last mark. Otherwise it is ragged.
    if not any("0" in row[3:] for row in rows.values()):
        rows = {n: row + [""] * (len(names) + 3 - len(row)) for n, row in rows.items()}
    return Tableaux.of(names, _candidates(rows, names, source), source)


def _from_table(table: Table) -> Tableaux:
    output = "candidate" if table.find("candidate") and not table.find("output") else "output"
    words = [str(table.column(name).name) for name in ("input", output, "frequency")]
    label = table.find("generated")
    names = [name for name in table.frame.columns if name not in (*words, label)]
    rows = dict(zip(table.frame.index, table.frame[words + names].to_numpy().tolist(), strict=True))
    tableaux = Tableaux.of(names, _candidates(rows, names, table.source), table.source)
    return replace(tableaux, generated=label is not None)


def _candidates(
    rows: Mapping[int, list[str]], names: Sequence[str], source: str
) -> Iterator[Candidate]:
    """An empty input continues the tableau above. Empty numbers are 0, and ** is 2."""
    width, current = len(names) + 3, ""
    for n, row in rows.items():
        where = f"{source}, row {n}"
        if len(row) < width or any(row[width:]):
            raise InputError(f"{where}: {len(row)} fields, but the header has {width}.")
        current = row[0] or current
        if not current or not row[1]:
            raise InputError(f"{where}: the {'candidate' if current else 'input'} is missing.")
        cells = zip(("frequency", *names), row[2:], strict=False)
        frequency, *marks = (_number(text, name, where) for name, text in cells)
        if frequency < 0:
            raise InputError(f"{where}: the frequency of '{row[1]}' is negative.")
        yield Candidate(current, row[1], frequency, marks, n)


def _number(text: str, column: str, where: str) -> float:
    if not text.strip("*!"):
        return text.count("*")
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    hint = " Write decimals with a point, and thousands with nothing." if "," in text else ""
    raise InputError(f"{where}: '{text}' in column '{column}' is not a number.{hint}")
