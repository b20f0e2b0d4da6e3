"""Reading tableaux: OTSoft's layout, a plain table, or Praat's files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from wugless.data.tableaux.otsoft import MARKS, read_layout
from wugless.data.tableaux.praat import is_praat, read_praat
from wugless.data.tableaux.tableaux import TABLEAU, Candidate, Tableaux
from wugless.data.tables import numerals
from wugless.data.tables.layout import NOTES, ROW_NAMES
from wugless.data.tables.table import Table, TableSource, loosely, read_table
from wugless.data.tables.text_file import File, FileSource, log
from wugless.data.tables.totals import TOTALS
from wugless.errors import InputError
from wugless.numerics import Floats

_SHARES = ("probability", "prob", "proportion", "percent", "observed", "predicted", "expected")
_NOT_CONSTRAINTS = (*TOTALS, *NOTES, *_SHARES, ROW_NAMES)
_IDENTIFIER = re.compile(r"((row|item|trial|word|input|candidate)_?)?(id|index|no|nr|number|#)?_?")
_FEWEST_NUMBERED = 6  # with fewer rows, violations may run 1, 2, 3… by chance
_FEWEST_FROM_ZERO = 4  # the same for 0, 1, 2… under a name like Id


def read_tableaux(
    source: TableSource,
    *,
    distribution: FileSource | None = None,
    keep_untrained: bool = False,
) -> Tableaux:
    """Read tableaux from OTSoft's layout, Praat's OTGrammar, or a table.

    Parameters
    ----------
    source
        A file or DataFrame. A table has the columns `input`, `output` (or `candidate`) and
        `frequency`; the rest are constraints, but for notes and the numbers of rows.
    distribution
        The PairDistribution with an OTGrammar's frequencies. By default, the one of the same name.
    keep_untrained
        Whether to keep a tableau with no winner as a test item. Otherwise it is an error.
    """
    file = source if isinstance(source, pd.DataFrame) else File.of(source)
    if isinstance(file, File) and is_praat(file):
        beside = file.beside(Path(file).with_suffix(".PairDistribution"))
        tableaux = read_praat(file, File.of(distribution or beside))
    elif distribution is not None:
        raise InputError("A distribution goes only with a Praat OTGrammar.")
    elif isinstance(file, File):
        tableaux = tableaux_in(read_layout(file))
    else:
        tableaux = tableaux_in(read_table(file))
    untrained = [name for name, n in zip(tableaux.inputs, tableaux.totals, strict=True) if not n]
    if untrained and not keep_untrained:
        raise InputError(
            f"{tableaux.source}: the tableau for '{untrained[0]}' has no winner "
            f"({len(untrained)} of {len(tableaux)} have none). Give a candidate a frequency above "
            "0, or keep such tableaux as test items with --keep-untrained."
        )
    return tableaux


def tableaux_in(table: Table) -> Tableaux:
    """From a table with named columns."""
    if table.find("hidden") and not table.is_numeric("hidden"):
        raise InputError(
            f"{table.source} has hidden structure, which wugless cannot learn: its column "
            f"'{table.find('hidden')}' gives an output several parses. If you know how often each "
            "parse occurs, make the parses the outputs."
        )
    if table.find("candidate") and not table.find("output"):
        table = table.renamed({"output": "candidate"})
    names = _constraints(table)
    tableaux = Tableaux.of(names, _candidates(table, names), table.source)
    if tableaux.violations.max() <= 0 and tableaux.violations.any():
        log.info(f"{table.source}: every mark is negative, so −1 is read as one violation.")
        tableaux = replace(tableaux, violations=np.abs(tableaux.violations))
    return replace(tableaux, simulated=table.find("generated") is not None)


def tableau_keys(table: Table, groups: pd.Series | None = None) -> pd.DataFrame:
    """For each row, its `input`, and a label that tells apart the tableaux of that input.

    The label is in the column `tableau`, if there is one. Otherwise, where the input is written
    only at the top of a tableau, it counts how often the input has been written, in the row's
    group. Where every row has its input, rows with the same input are one tableau.
    """
    written = table.column("input")
    inputs = continued(table, "input")
    if table.find(TABLEAU):
        labels = continued(table, TABLEAU)
    elif (written == "").any():
        starts = (written != "") & (written != written.shift())
        within = [inputs] if groups is None else [inputs, groups]
        labels = starts.groupby(within).cumsum().clip(lower=1).astype(str)
    else:
        labels = pd.Series("", inputs.index)
    return pd.DataFrame({"input": inputs, TABLEAU: labels})


def continued(table: Table, name: str) -> pd.Series:
    """A column in which an empty entry continues the one above."""
    text = table.column(name)
    if len(text) and not text.iloc[0]:
        raise table.error(text.index[0], f"the {name} is missing.")
    return text.where(text != "").ffill()


def _constraints(table: Table) -> list[str]:
    """The columns that hold violations. The log names those that are passed over."""
    known = [table.column(name).name for name in ("input", "output", "frequency")]
    known += [table.find("generated"), table.find(TABLEAU)]
    names = []
    for name, text in table.frame.items():
        if name in known:
            continue
        if str(name).casefold() in _NOT_CONSTRAINTS or _identifies_rows(text):
            log.info(f"{table.source}: the column '{name}' is not taken for a constraint.")
        else:
            names.append(str(name))
    return names


def _identifies_rows(text: pd.Series) -> bool:
    """The name is not enough: Id is also short for Ident, which some candidate will obey."""
    entries = text.tolist()
    counts_up = entries == [str(n + 1) for n in range(len(entries))]
    if not _IDENTIFIER.fullmatch(loosely(str(text.name))):
        return counts_up and len(entries) >= _FEWEST_NUMBERED
    if len(entries) >= _FEWEST_FROM_ZERO and entries == [str(n) for n in range(len(entries))]:
        return True
    obeyed_or_drawn = text.str.fullmatch(MARKS) | (numerals.parse(text, "point") <= 0)
    return not obeyed_or_drawn.any()


def _candidates(table: Table, constraints: list[str]) -> Iterator[Candidate]:
    """Empty numbers are 0, and ** is 2."""
    columns = [table.column("frequency"), *(table.frame[name] for name in constraints)]
    numbers = np.column_stack([_numbers(table, text) for text in columns]).tolist()
    keys = tableau_keys(table).itertuples(name=None)
    for (n, word, label), output, row in zip(keys, table.column("output"), numbers, strict=True):
        if not output:
            raise table.error(n, "the candidate is missing.")
        if row[0] < 0:
            raise table.error(n, f"the frequency of '{output}' is negative.")
        yield Candidate(word, output, row[0], row[1:], n, label)


def _numbers(table: Table, text: pd.Series) -> Floats:
    marks = text.str.fullmatch(MARKS)
    text = text.where(~marks, text.str.count(r"\*").astype(str))
    values = replace(table, frame=text.to_frame()).numbers(str(text.name))
    table.refuse(np.isnan(values), text, "is not a number.")
    return values
