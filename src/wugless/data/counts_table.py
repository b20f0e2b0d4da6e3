"""Counts as wide and long tables. The format is described in docs/data.md."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from wugless.data.counts import GRAMMATICAL, STEM_FINAL, Bools, Counts, Ints, point_values
from wugless.data.tables import Table, read_table
from wugless.errors import InputError
from wugless.files import whole_file

_BOUNDS = ("lower", "upper", "shared")
_RESERVED = ("lexeme", "floor", "simulated", "total")
_ATTRIBUTES = (STEM_FINAL, *GRAMMATICAL)
_BOOKKEEPING = ("id", "index", "rank", "n", "sum", "tokens", "freq", "frequency", "ipm", "year")
_YES, _NO = ("yes", "true", "1"), ("", "no", "false", "0")


def read_counts(
    source: str | Path | pd.DataFrame,
    *,
    floor: int = 1,
    cells: Sequence[str] | None = None,
    attributes: Sequence[str] = (),
) -> Counts:
    """Read a wide or long table of counts from a CSV file or a DataFrame.

    In a wide table, the columns that hold numbers are the cells, unless `cells` lists them or
    `attributes` says otherwise. Counts under `floor` become ranges.
    """
    table = read_table(source)
    table = replace(table, frame=table.frame.rename(columns=_standard))
    lexeme = table.labels("lexeme")
    long = table.find("cell") is not None
    names, frame, values = _long(table, cells) if long else _wide(table, cells, attributes)
    if len(names) < 2:
        raise InputError(
            f"{table.source}: a paradigm needs at least two cells, but counts were found for "
            f"{len(names)}. Give a column of counts for each cell, or the columns cell and count."
        )
    count, lower, upper, shared = (np.ascontiguousarray(v) for v in values)
    shared = shared.astype(bool)
    if lexeme.iloc[-1].casefold() == "total" and (count[-1] == count[:-1].sum(axis=0)).all():
        raise table.error(lexeme.index[-1], "it is the sum of the rows above. Remove it.")
    count = np.where(count < 0, point_values(lower, upper, shared), count)
    frame = frame.set_axis(pd.Index(lexeme.unique(), name="lexeme"))
    simulated = bool(_flags(table, "simulated").any())
    counts = Counts(tuple(names), frame, count, lower, upper, shared, 1, table.source, simulated)
    return counts.floored(floor).floored(_floor(table))


def counts_frame(counts: Counts) -> pd.DataFrame:
    """The wide table. Bounds are filled in only where a count is a range."""
    columns: dict[str, object] = dict(zip(counts.cells, counts.count.T, strict=True))
    for k, cell in enumerate(counts.cells):
        if (ranged := counts.ranged[:, k]).any():
            columns[f"{cell}_lower"] = pd.arrays.IntegerArray(counts.lower[:, k], ~ranged)
            columns[f"{cell}_upper"] = pd.arrays.IntegerArray(counts.upper[:, k], ~ranged)
        if counts.shared[:, k].any():
            columns[f"{cell}_shared"] = np.where(counts.shared[:, k], "yes", "")
    if counts.floor > 1:
        columns["floor"] = counts.floor
    if counts.simulated:
        columns["simulated"] = "yes"
    return counts.attributes.join(pd.DataFrame(columns, counts.lexemes)).reset_index()


def write_counts(counts: Counts, path: str | Path, *, overwrite: bool = False) -> None:
    """Write a wide CSV file that `read_counts` reads back unchanged."""
    with whole_file(path, overwrite=overwrite) as scratch:
        counts_frame(counts).to_csv(scratch, index=False)


def _standard(header: str) -> str:
    """'Stem final' is stem_final. Headers that mean nothing to wugless stay as they are."""
    name = re.sub(r"[ .-]", "_", header.casefold())
    return name if name in _ATTRIBUTES else header


def _wide(
    table: Table, cells: Sequence[str] | None, attributes: Sequence[str]
) -> tuple[list[str], pd.DataFrame, Ints]:
    _refuse_repeats(table, ["lexeme"])
    bounds = {table.find(f"{name}_{bound}") for name in table.frame for bound in _BOUNDS}
    free = [n for n in table.frame if n not in bounds and n.casefold() not in _RESERVED]
    if cells is None:
        text = {name.casefold() for name in (*_ATTRIBUTES, *_BOOKKEEPING, *attributes)}
        names = [n for n in free if n.casefold() not in text and _holds_counts(table.frame[n])]
    else:
        names = [str(table.column(cell).name) for cell in cells]
    values = np.zeros((4, len(table.frame), len(names)), np.int64)
    for k, name in enumerate(names):
        values[:, :, k] = _ranges(table, name, f"{name}_")
    return names, table.frame[[n for n in free if n not in names]], values


def _holds_counts(column: pd.Series) -> bool:
    """Whether it has a number in it, or is headed like a person and number: 1sg, 3pl."""
    headed = str(column.name).casefold() in {p + n for p in "123" for n in ("sg", "du", "pl")}
    return headed or bool(column.str.fullmatch(r"[-+]?\d[\d\s.,]*(e[-+]?\d+)?").any())


def _long(table: Table, cells: Sequence[str] | None) -> tuple[list[str], pd.DataFrame, Ints]:
    _refuse_repeats(table, ["lexeme", "cell"])
    row, lexemes = pd.factorize(table.labels("lexeme"))
    spelt = table.labels("cell")
    column, folded = pd.factorize(spelt.str.casefold())
    names = spelt.groupby(column).first().tolist()
    values = np.zeros((4, len(lexemes), len(names)), np.int64)
    values[:, row, column] = _ranges(table, "count", "")
    if cells is not None:
        keep = folded.get_indexer([cell.casefold() for cell in cells])
        if (keep < 0).any():
            raise InputError(f"{table.source}: no rows for the cell '{cells[keep.argmin()]}'.")
        names, values = [names[k] for k in keep], values[:, :, keep]
    used = ("cell", "count", *_BOUNDS, *_RESERVED)
    by_lexeme = table.frame[[n for n in table.frame if n.casefold() not in used]].groupby(row)
    varies = by_lexeme.nunique().max() > 1
    for name in varies.index[varies]:  # such as the form: it describes a row, not a lexeme
        if name in _ATTRIBUTES:
            text = table.frame[name]
            differs = text != by_lexeme[name].transform("first")
            table.refuse(differs, text, "differs from this lexeme's earlier rows.")
    return names, by_lexeme.first().loc[:, ~varies], values


def _ranges(table: Table, name: str, prefix: str) -> Ints:
    """Count, lower, upper and shared. A count of −1 stands for one left empty beside its bounds."""
    text = table.column(name)
    absent = np.full(len(text), -1)
    lower, upper = (
        table.counts(prefix + end, empty=-1) if table.find(prefix + end) else absent
        for end in ("lower", "upper")
    )
    count = table.counts(name, empty=-1)
    lower, upper = np.where(lower < 0, count, lower), np.where(upper < 0, count, upper)
    if (missing := (lower < 0) | (upper < 0)).any():
        cause = f"column '{text.name}' is empty. Write 0 if the form has no tokens."
        raise table.error(text.index[missing.argmax()], cause)
    outside = (lower > upper) | ((count >= 0) & ((count < lower) | (count > upper)))
    table.refuse(outside, text, f"does not lie between {prefix}lower and {prefix}upper.")
    return np.stack([count, lower, upper, _flags(table, prefix + "shared")])


def _flags(table: Table, name: str) -> Bools:
    if table.find(name) is None:
        return np.zeros(len(table.frame), bool)
    text = table.column(name)
    table.refuse(~text.str.casefold().isin(_YES + _NO), text, "is neither yes nor no.")
    return text.str.casefold().isin(_YES).to_numpy()


def _floor(table: Table) -> int:
    if table.find("floor") is None:
        return 1
    floor = table.counts("floor")
    table.refuse(floor != floor[0], table.column("floor"), "differs from the rows above.")
    return max(int(floor[0]), 1)


def _refuse_repeats(table: Table, names: list[str]) -> None:
    keys = pd.DataFrame({name: table.labels(name) for name in names})
    if "cell" in keys:
        keys["cell"] = keys["cell"].str.casefold()
    if (repeated := keys.duplicated()).any():
        key = keys.loc[repeated.idxmax()]
        what = " with ".join(f"the {name} '{value}'" for name, value in key.items())
        first = (keys == key).all(axis=1).idxmax()
        raise table.error(key.name, f"{what} is repeated from row {first}.")
