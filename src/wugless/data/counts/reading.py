"""Counts as wide and long tables. The format is described in docs/data.md."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from wugless.data.counts.columns import DETAILS, RESERVED, columns_of, headers_for
from wugless.data.counts.counts import ATTRIBUTES, Counts, header_of
from wugless.data.counts.forms import counts_of_forms, form_header, refuse_repeated_counts
from wugless.data.counts.frequencies import Scale
from wugless.data.counts.point_values import point_values
from wugless.data.counts.ranges import Entries, counts_of, read_entries
from wugless.data.limits import paradigm_size
from wugless.data.sources.notes import examples
from wugless.data.tables.flags import is_simulated
from wugless.data.tables.layout import ROW_NAMES
from wugless.data.tables.output import write_table
from wugless.data.tables.table import Table, TableSource, loosely, read_table, unified
from wugless.data.tables.text_file import log
from wugless.errors import InputError
from wugless.numerics import Ints


def read_counts(
    source: TableSource,
    *,
    floor: int = 1,
    cells: Sequence[str] | None = None,
    attributes: Sequence[str] = (),
    corpus_size: float | None = None,
    per: float = 1e6,
) -> Counts:
    """Read a table of token counts by lexeme and cell.

    A wide table has the column `lexeme` and a column for each cell. A long one has the columns
    `lexeme`, `cell` and `count`. An empty count is unknown. Further columns may give ranges,
    homographs and syncretic cells, as the manual's page on counts describes.

    Parameters
    ----------
    source
        A file or a DataFrame.
    floor
        The least count that the source lists. A count under it becomes the range 0 … floor − 1.
    cells
        The cells to keep, in order. By default, a wide table's columns that hold numbers, or all
        the cells of a long one.
    attributes
        Columns of a wide table that are not cells, though they may hold numbers.
    corpus_size
        The words in the corpus, if the numbers are frequencies rather than tokens. A frequency f
        becomes f × corpus_size / per tokens, rounded.
    per
        The number of words that such frequencies are per.
    """
    table = read_table(source)
    scale = Scale(corpus_size, per)
    table = replace(table, frame=table.frame.rename(columns=_standard))
    if table.find(ROW_NAMES) and not table.find("lexeme"):
        table = table.renamed({"lexeme": ROW_NAMES})
    if not table.find("lexeme") and any(map(table.find, ("word", "form", "Center"))):
        raise InputError(
            f"{table.source}: no column 'lexeme'. If it lists word forms, say whose to count with "
            "--paradigms. If it has a row for each lexeme, name that column: --column lexeme=NAME."
        )
    if table.find("cell"):
        counts = _long(table, cells, scale)
    else:
        counts = _wide(table, cells, attributes, scale)
    floored = replace(counts, simulated=is_simulated(table)).floored(floor)
    return floored.floored(max(_floor(table), scale.floor(counts.pooled_lower)))


def counts_frame(counts: Counts) -> pd.DataFrame:
    """Counts as the wide table that `read_counts` reads.

    Only a range has its bounds filled in. An unknown count is empty, and its point value is
    written only where the rest of the table would predict another.

    Parameters
    ----------
    counts
        The counts.

    Returns
    -------
    pd.DataFrame
        A row for each lexeme: its name, its attributes, its counts, and what else is known of them.
    """
    names = headers_for(counts)
    sets = counts.syncretism
    blank = counts.unknown & (counts.lower == 0) & ~sets.mask
    ranged = counts.ranged & ~blank
    predicted = counts.count
    if blank.any():
        predicted = point_values(counts.lower, counts.upper, counts.shared, sets)
    labels = sets.spread(np.cumsum(sets.mask & sets.leads, axis=1))
    details = {
        "lower": (counts.lower, ranged),
        "upper": (counts.upper, ranged),
        "shared": (None, counts.shared & ~blank),
        "predicted": (counts.count, blank & (counts.count != predicted)),
        "syncretic": (labels, sets.mask),
        "syncretic_count": (sets.lower, sets.mask),
        "syncretic_upper": (sets.upper, sets.lower < sets.upper),
    }
    columns: dict[str, object] = {}
    for k, headers in enumerate(names.cells.values()):
        columns[headers["count"]] = pd.arrays.IntegerArray(counts.count[:, k], blank[:, k])
    for k, headers in enumerate(names.cells.values()):
        for detail, (values, given) in details.items():
            if not given[:, k].any():
                continue
            if values is None:
                columns[headers[detail]] = np.where(given[:, k], "yes", "")
            else:
                columns[headers[detail]] = pd.arrays.IntegerArray(values[:, k], ~given[:, k])
    if counts.floor > 1:
        columns["floor"] = counts.floor
    if counts.simulated:
        columns["simulated"] = "yes"
    attributes = counts.attributes.rename(columns=names.attributes)
    return attributes.join(pd.DataFrame(columns, counts.lexemes)).reset_index()


def write_counts(counts: Counts, path: str | Path, *, overwrite: bool = False) -> None:
    """Write a wide table that `read_counts` reads back unchanged.

    Parameters
    ----------
    counts
        The counts.
    path
        A .csv, .tsv or .xlsx file.
    overwrite
        Whether to replace a file that exists.
    """
    write_table(counts_frame(counts), path, overwrite=overwrite)


def _standard(header: str) -> str:
    """'Stem final' is stem_final. Headers that mean nothing to wugless stay as they are."""
    name = loosely(header)
    return name if name in ATTRIBUTES else header


def _wide(
    table: Table, cells: Sequence[str] | None, attributes: Sequence[str], scale: Scale
) -> Counts:
    lexemes = pd.Index(table.labels("lexeme"), name="lexeme")
    _refuse_repeats(table, ["lexeme"])
    columns = columns_of(table, cells, attributes)
    names = list(columns.cells)
    _check_size(len(table.frame), names, table)
    values = np.zeros((len(Entries._fields), len(table.frame), len(names)), np.int64)
    labels: dict[str, int] = {}
    for k, headers in enumerate(columns.cells.values()):
        values[:, :, k] = read_entries(table, headers, scale, labels)
    frame = table.frame[list(columns.attributes.values())]
    frame = frame.set_axis(list(columns.attributes), axis="columns").set_axis(lexemes)
    counts = counts_of(Entries(*values), names, frame, table.source)
    return counts if cells is None else counts.select(names[: len(cells)])


def _long(table: Table, cells: Sequence[str] | None, scale: Scale) -> Counts:
    cell = table.labels("cell")
    cell = cell.map({name: header_of(name) for name in cell.unique()})
    table = replace(table, frame=table.frame.assign(**{str(cell.name): unified(cell)}))
    table = _one_spelling_for_each_lexeme(table)
    row, lexemes = pd.factorize(table.column("lexeme"))
    column, spelt = pd.factorize(table.column("cell"))
    names = spelt.tolist()
    _check_size(len(lexemes), names, table)
    headers = {"count": "count"} | {detail: detail for detail in DETAILS if table.find(detail)}
    form = form_header(table)
    frame = _constant_columns(table, row, form).set_axis(pd.Index(lexemes, name="lexeme"))
    if form and len(headers) == 1:
        _refuse_repeats(table, ["lexeme", "cell", form])
        counts = counts_of_forms(table, form, scale, frame)
    else:
        _refuse_repeats(table, ["lexeme", "cell"])
        if form and "syncretic" not in headers:
            refuse_repeated_counts(table, form, scale)
        values = np.zeros((len(Entries._fields), len(lexemes), len(names)), np.int64)
        values[:, row, column] = read_entries(table, headers, scale, {})
        counts = counts_of(Entries(*values), names, frame, table.source)
    if cells is None:
        return counts
    keep = spelt.str.casefold().get_indexer([cell.casefold() for cell in cells])
    if (keep < 0).any():
        raise InputError(f"{table.source}: no rows for the cell '{cells[keep.argmin()]}'.")
    return counts.select([names[k] for k in keep])


def _one_spelling_for_each_lexeme(table: Table) -> Table:
    """Join lexemes that differ only in letter case, lest each lack the other's cells.

    Where two of them have the same cell, as Essen and essen may, case tells this table's lexemes
    apart.
    """
    lexeme = table.labels("lexeme")
    folded = lexeme.str.casefold()
    first = lexeme.groupby(folded).transform("first")
    if first.equals(lexeme):
        return table
    if lexeme.groupby([folded, table.column("cell")]).nunique().max() > 1:
        return table
    joined = lexeme[first != lexeme].unique()
    log.info(f"{table.source}: joined lexemes that differ only in letter case: {examples(joined)}.")
    return replace(table, frame=table.frame.assign(**{str(lexeme.name): first}))


def _constant_columns(table: Table, lexeme: Ints, form: str | None) -> pd.DataFrame:
    """A long table's attributes. A column that varies within a lexeme describes a row instead."""
    used = ("count", *DETAILS, *RESERVED)
    others = [name for name in table.frame if loosely(name) not in used and name != form]
    by_lexeme = table.frame[others].groupby(lexeme)
    varies = by_lexeme.nunique().max() > 1
    for name in varies.index[varies]:
        if name in ATTRIBUTES:
            text = table.frame[name]
            differs = text != by_lexeme[name].transform("first")
            table.refuse(differs, text, "differs from this lexeme's earlier rows.")
    if varies.any():
        skipped = ", ".join(varies.index[varies])
        log.info(
            f"{table.source}: these columns vary within a lexeme, and are not kept: {skipped}."
        )
    return by_lexeme.first().loc[:, ~varies]


def _check_size(lexemes: int, cells: list[str], table: Table) -> None:
    if len(cells) < 2:
        raise InputError(
            f"{table.source}: a paradigm needs at least two cells, but counts were found for "
            f"{len(cells)}. Give a column of counts for each cell, or the columns cell and count."
        )
    paradigm_size(lexemes, len(cells), table.source)


def _floor(table: Table) -> int:
    if table.find("floor") is None:
        return 1
    floor = table.counts("floor", empty=0)
    first = floor[(floor > 0).argmax()]
    table.refuse((floor > 0) & (floor != first), table.column("floor"), "differs from those above.")
    return max(int(first), 1)


def _refuse_repeats(table: Table, names: list[str]) -> None:
    keys = pd.DataFrame({name: table.column(name) for name in names})
    repeated = keys.duplicated()
    if repeated.any():
        key = keys.loc[repeated.idxmax()]
        what = " with ".join(f"the {name} '{value}'" for name, value in key.items())
        first = (keys == key).all(axis=1).idxmax()
        raise table.error(key.name, f"{what} is repeated from row {first}.")
