"""Counts as wide and long tables. The format is described in docs/data.md."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from wugless.data import numerals
from wugless.data.counts import ATTRIBUTES, Counts, Ints
from wugless.data.flags import flags, is_simulated
from wugless.data.frequencies import Scale
from wugless.data.limits import MAX_COUNT, paradigm_size
from wugless.data.point_values import point_values
from wugless.data.syncretism import Syncretism
from wugless.data.table_layout import ROW_NAMES, SUMS
from wugless.data.table_output import write_table
from wugless.data.tables import Table, TableSource, loosely, read_table, unified
from wugless.data.text_file import log
from wugless.errors import InputError

_BOUNDS = ("lower", "upper", "shared")
_RESERVED = ("lexeme", "floor", "simulated", *SUMS)
_BOOKKEEPING = ("id", "index", "rank", "n", "tokens", "freq", "frequency", "ipm", "year")


def read_counts(
    source: TableSource,
    *,
    floor: int = 1,
    cells: Sequence[str] | None = None,
    attributes: Sequence[str] = (),
    corpus_size: float | None = None,
    per: float = 1e6,
) -> Counts:
    """Read a wide or long table of counts from a file or a DataFrame.

    In a wide table, the columns that hold numbers are the cells, unless `cells` lists them or
    `attributes` says otherwise. Counts under `floor` become ranges, and empty ones are unknown.
    With a `corpus_size`, the numbers are frequencies `per` so many words.
    """
    table, scale = read_table(source), Scale(corpus_size, per)
    table = replace(table, frame=table.frame.rename(columns=_standard))
    if table.find(ROW_NAMES) and not table.find("lexeme"):
        table = table.renamed({"lexeme": ROW_NAMES})
    if not table.find("lexeme") and any(map(table.find, ("word", "form", "Center"))):
        raise InputError(
            f"{table.source}: no column 'lexeme'. If it lists word forms, say whose to count with "
            "--paradigms. If it has a row for each lexeme, name that column: --column lexeme=NAME."
        )
    lexeme = table.labels("lexeme")
    long = table.find("cell") is not None
    names, frame, values = (
        _long(table, cells, scale) if long else _wide(table, cells, attributes, scale)
    )
    if len(names) < 2:
        raise InputError(
            f"{table.source}: a paradigm needs at least two cells, but counts were found for "
            f"{len(names)}. Give a column of counts for each cell, or the columns cell and count."
        )
    count, lower, upper, shared = (np.ascontiguousarray(v) for v in values)
    shared = shared.astype(bool)
    count = np.where(
        count < 0, point_values(lower, upper, shared, Syncretism.none(count.shape)), count
    )
    frame = frame.set_axis(pd.Index(lexeme.unique(), name="lexeme"))
    simulated = is_simulated(table)
    counts = Counts(tuple(names), frame, count, lower, upper, shared, 1, table.source, simulated)
    return counts.floored(floor).floored(max(_floor(table), scale.floor(lower)))


def counts_frame(counts: Counts) -> pd.DataFrame:
    """The wide table. Only a range has its bounds filled in, and an unknown count is empty."""
    blank = counts.unknown & (counts.lower == 0)
    ranges, shared = counts.ranged & ~blank, counts.shared & ~blank
    columns: dict[str, object] = {
        cell: pd.arrays.IntegerArray(counts.count[:, k], blank[:, k])
        for k, cell in enumerate(counts.cells)
    }
    for k, cell in enumerate(counts.cells):
        if (ranged := ranges[:, k]).any():
            columns[f"{cell}_lower"] = pd.arrays.IntegerArray(counts.lower[:, k], ~ranged)
            columns[f"{cell}_upper"] = pd.arrays.IntegerArray(counts.upper[:, k], ~ranged)
        if shared[:, k].any():
            columns[f"{cell}_shared"] = np.where(shared[:, k], "yes", "")
    if counts.floor > 1:
        columns["floor"] = counts.floor
    if counts.simulated:
        columns["simulated"] = "yes"
    return counts.attributes.join(pd.DataFrame(columns, counts.lexemes)).reset_index()


def write_counts(counts: Counts, path: str | Path, *, overwrite: bool = False) -> None:
    """Write a wide .csv, .tsv or .xlsx file that `read_counts` reads back unchanged."""
    write_table(counts_frame(counts), path, overwrite=overwrite)


def _standard(header: str) -> str:
    """'Stem final' is stem_final. Headers that mean nothing to wugless stay as they are."""
    name = loosely(header)
    return name if name in ATTRIBUTES else header


def _wide(
    table: Table, cells: Sequence[str] | None, attributes: Sequence[str], scale: Scale
) -> tuple[list[str], pd.DataFrame, Ints]:
    _refuse_repeats(table, ["lexeme"])
    bounds = {loosely(f"{name}_{bound}") for name in table.frame for bound in _BOUNDS}
    free = [n for n in table.frame if loosely(n) not in bounds and n.casefold() not in _RESERVED]
    if table.frame.columns[0] == "X":  # row numbers, after a round trip through R
        free.remove("X")
    if cells is None:
        text = {name.casefold() for name in (*ATTRIBUTES, *_BOOKKEEPING, *attributes)}
        names = [n for n in free if n.casefold() not in text and _holds_counts(table.frame[n])]
    else:
        names = [str(table.column(cell).name) for cell in cells]
    paradigm_size(len(table.frame), len(names), table.source)
    values = np.zeros((4, len(table.frame), len(names)), np.int64)
    for k, name in enumerate(names):
        values[:, :, k] = _ranges(table, name, f"{name}_", scale)
    return names, table.frame[[n for n in free if n not in names]], values


def _holds_counts(column: pd.Series) -> bool:
    """Whether it has a number in it, or is headed like a person and number: 1sg, 3pl."""
    headed = str(column.name).casefold() in {p + n for p in "123" for n in ("sg", "du", "pl")}
    return headed or bool(numerals.numeric(column).any())


def _long(
    table: Table, cells: Sequence[str] | None, scale: Scale
) -> tuple[list[str], pd.DataFrame, Ints]:
    cell = table.labels("cell")
    table = replace(table, frame=table.frame.assign(**{str(cell.name): unified(cell)}))
    _refuse_repeats(table, ["lexeme", "cell"])
    row, lexemes = pd.factorize(table.labels("lexeme"))
    column, spelt = pd.factorize(table.column("cell"))
    names = spelt.tolist()
    if (twins := lexemes[lexemes.str.casefold().duplicated(keep=False)]).size:
        log.warning(f"Warning: {table.source} has lexemes that differ only in case: {twins[0]}, …")
    paradigm_size(len(lexemes), len(names), table.source)
    values = np.zeros((4, len(lexemes), len(names)), np.int64)
    values[:, row, column] = _ranges(table, "count", "", scale)
    if cells is not None:
        keep = spelt.str.casefold().get_indexer([cell.casefold() for cell in cells])
        if (keep < 0).any():
            raise InputError(f"{table.source}: no rows for the cell '{cells[keep.argmin()]}'.")
        names, values = [names[k] for k in keep], values[:, :, keep]
    used = ("cell", "count", *_BOUNDS, *_RESERVED)
    by_lexeme = table.frame[[n for n in table.frame if n.casefold() not in used]].groupby(row)
    varies = by_lexeme.nunique().max() > 1
    for name in varies.index[varies]:  # such as the form: it describes a row, not a lexeme
        if name in ATTRIBUTES:
            text = table.frame[name]
            differs = text != by_lexeme[name].transform("first")
            table.refuse(differs, text, "differs from this lexeme's earlier rows.")
    return names, by_lexeme.first().loc[:, ~varies], values


def _ranges(table: Table, name: str, prefix: str, scale: Scale) -> Ints:
    """Count, lower, upper and shared. A count of −1 stands for one left empty beside its bounds."""
    text = table.column(name)
    absent = np.full(len(text), -1)
    lower, upper = (
        scale.tokens(table, prefix + end, empty=-1) if table.find(prefix + end) else absent
        for end in ("lower", "upper")
    )
    count = scale.tokens(table, name, empty=-1)
    lower, upper = np.where(lower < 0, count, lower), np.where(upper < 0, count, upper)
    unknown = upper < 0
    lower, upper = np.maximum(lower, 0), np.where(unknown, MAX_COUNT, upper)
    outside = (lower > upper) | ((count >= 0) & ((count < lower) | (count > upper)))
    table.refuse(outside, text, f"does not lie between {prefix}lower and {prefix}upper.")
    return np.stack([count, lower, upper, flags(table, prefix + "shared") | unknown])


def _floor(table: Table) -> int:
    if table.find("floor") is None:
        return 1
    floor = table.counts("floor", empty=0)
    first = floor[(floor > 0).argmax()]
    table.refuse((floor > 0) & (floor != first), table.column("floor"), "differs from those above.")
    return max(int(first), 1)


def _refuse_repeats(table: Table, names: list[str]) -> None:
    keys = pd.DataFrame({name: table.labels(name) for name in names})
    if (repeated := keys.duplicated()).any():
        key = keys.loc[repeated.idxmax()]
        what = " with ".join(f"the {name} '{value}'" for name, value in key.items())
        first = (keys == key).all(axis=1).idxmax()
        raise table.error(key.name, f"{what} is repeated from row {first}.")
