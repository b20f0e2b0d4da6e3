"""Which columns of a wide table of counts are cells, and the headers that say so beyond doubt.

A header is a plain name, whose role is told from its spelling and its entries, or ROLE:NAME, as in
cell:total, attribute:syllables and lower:total.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wugless.data.counts.counts import ATTRIBUTES, Counts
from wugless.data.tables import numerals
from wugless.data.tables.table import Table, loosely
from wugless.data.tables.text_file import log
from wugless.data.tables.totals import SUMS
from wugless.numerics import Floats

# What a table can say of a count, each in a further column.
DETAILS = (
    "lower", "upper", "shared", "predicted", "syncretic", "syncretic_count", "syncretic_upper",
)  # fmt: skip
RESERVED = ("lexeme", "cell", "floor", "simulated")
_BOOKKEEPING = ("id", "index", "rank", "tokens", "freq", "frequency", "ipm", "year")
_TOTAL_LIKE = (*SUMS, "n")
_MOST_TOO_SMALL = 0.1  # the share of rows in which a total may be less than one of its cells
_SPECIAL = {loosely(name) for name in (*RESERVED, *ATTRIBUTES, *_BOOKKEEPING, *_TOTAL_LIKE)}
_WITH_ROLE = re.compile(f"(cell|attribute|{'|'.join(DETAILS)}):(.+)")
_PERSON_AND_NUMBER = re.compile("[123](sg|du|pl)", re.IGNORECASE)

# The header of a cell's `count`, and of each of the `DETAILS` that the table has.
type Headers = dict[str, str]


@dataclass(frozen=True)
class Columns:
    """The headers of a wide table's cells and attributes, by their names."""

    cells: dict[str, Headers]
    attributes: dict[str, str]


def columns_of(table: Table, cells: Sequence[str] | None, attributes: Sequence[str]) -> Columns:
    """Tell the cells from the attributes.

    Parameters
    ----------
    cells
        The cells that the user named, or None to take the columns that hold numbers. A column
        with syncretic counts is read in any case, since it may hold tokens of a named one.
    attributes
        The columns that the user named as attributes.
    """
    roles: dict[str, dict[str, str]] = {role: {} for role in ("cell", "attribute", *DETAILS)}
    names = {}
    for header in table.frame:
        found = _WITH_ROLE.fullmatch(header)
        if found:
            roles[found[1]][found[2]] = header
        if found and found[1] in ("cell", "attribute"):
            names[header] = found[2]
        elif not found and header.casefold() not in RESERVED:
            names[header] = header
    plain = [header for header, name in names.items() if header == name]
    details = {loosely(f"{header}_{detail}") for header in plain for detail in DETAILS}
    names = {h: name for h, name in names.items() if h != name or loosely(h) not in details}
    if table.frame.columns[0] == "X" and table.frame["X"].str.isdecimal().all():
        log.info(f"{table.source}: skipped the row numbers in column 'X'.")  # R adds them
        del names["X"]

    def headers_of(header: str) -> Headers:
        if header == names[header]:
            found = {detail: table.find(f"{header}_{detail}") for detail in DETAILS}
        else:
            found = {detail: roles[detail].get(names[header]) for detail in DETAILS}
        return {"count": header} | {detail: h for detail, h in found.items() if h is not None}

    headers = {header: headers_of(header) for header in names}
    named = {loosely(name) for name in attributes}
    free = [h for h in names if h not in roles["attribute"].values() and loosely(h) not in named]
    if cells is None:
        chosen = [h for h in free if h != names[h] or _holds_counts(table.frame[h], headers[h])]
    else:
        chosen = [table.find(f"cell:{cell}") or str(table.column(cell).name) for cell in cells]
        chosen += [h for h in free if h not in chosen and "syncretic" in headers[h]]
        for header in set(chosen) - set(names):  # the user knows best
            names[header] = header
            headers[header] = headers_of(header)

    doubtful = [h for h in free if h.casefold() in _TOTAL_LIKE and len(headers[h]) == 1]
    others = [header for header in chosen if header not in doubtful]
    for header in sorted(doubtful, key=lambda name: _values(table.frame[name]).sum()):
        role = _role_of_total(table, header, others)
        if header in chosen and (cells is not None or role == "cell"):
            others.append(header)
            continue
        chosen = [other for other in chosen if other != header]
        if role == "total":
            log.info(f"{table.source}: skipped the column '{header}', the sum of the cells.")
            del names[header]
        elif cells is None and numerals.numeric(table.frame[header]).any():
            log.info(
                f"{table.source}: the column '{header}' is not the sum of the cells, and is kept "
                f"as an attribute. If it is a cell, head it 'cell:{header}'."
            )
    return Columns(
        {names[header]: headers[header] for header in chosen},
        {name: header for header, name in names.items() if header not in chosen},
    )


def _holds_counts(column: pd.Series, headers: Headers) -> bool:
    """Whether it has a range or a number, or is headed like a person and number: 1sg, 3pl."""
    name = str(column.name)
    if len(headers) > 1:
        return True
    if name.casefold() in (*ATTRIBUTES, *_BOOKKEEPING):
        return False
    return bool(_PERSON_AND_NUMBER.fullmatch(name) or numerals.numeric(column).any())


def _role_of_total(table: Table, header: str, cells: list[str]) -> str:
    """What a column with a name like `total`, `all` or `n` is: total, cell or attribute.

    A total is the sum of the `cells`. One that is often less than a single cell cannot be a total
    of any kind, so it is a cell, such as the allative or the neuter, unless it numbers the rows.
    """
    if not table.is_numeric(header):
        return "attribute"
    own = _values(table.frame[header])
    counts = np.column_stack([0 * own, *(_values(table.frame[cell]) for cell in cells)])
    if np.allclose(own, counts.sum(axis=1), rtol=1e-9, atol=0):
        return "total"
    numbers_rows = len(own) > 2 and np.array_equal(own, 1 + np.arange(len(own)))
    too_small = (own < counts.max(axis=1)).mean() > _MOST_TOO_SMALL
    if numbers_rows or not too_small:
        return "attribute"
    return "cell"


def _values(text: pd.Series) -> Floats:
    """The numbers, with 1,234 and 1.234 taken for thousands, and 0 for any other entry."""
    readings = [np.nan_to_num(numerals.parse(text, mark)) for mark in numerals.MARKS]
    return np.maximum(*readings)


def headers_for(counts: Counts) -> Columns:
    """The headers under which a table reads back the same: plain names, wherever those would do."""
    # The cells a and a- would share the header a_lower.
    uses = Counter(loosely(f"{name}_") for name in (*counts.cells, *counts.attributes.columns))
    endings = tuple(f"_{detail}" for detail in DETAILS)

    def is_distinct(name: str) -> bool:
        looks_special = loosely(name).endswith(endings) or ":" in name
        is_number = numerals.numeric(pd.Series([name]))[0]
        return uses[loosely(f"{name}_")] == 1 and not looks_special and not is_number

    cells = {}
    for cell, unknown in zip(counts.cells, counts.unknown.all(axis=0), strict=True):
        if is_distinct(cell) and loosely(cell) not in _SPECIAL and not unknown:
            cells[cell] = {"count": cell} | {detail: f"{cell}_{detail}" for detail in DETAILS}
        else:
            cells[cell] = {"count": f"cell:{cell}"} | {d: f"{d}:{cell}" for d in DETAILS}
    attributes = {}
    for name, column in counts.attributes.items():
        known = name in (*ATTRIBUTES, *_BOOKKEEPING)
        text = loosely(name) not in _SPECIAL and not _holds_counts(column, {"count": name})
        attributes[name] = f"attribute:{name}"
        if is_distinct(name) and (known or text):
            attributes[name] = name
    return Columns(cells, attributes)
