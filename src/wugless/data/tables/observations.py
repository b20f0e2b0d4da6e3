"""The rows and columns of any table that a regression uses."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from wugless.data.tables import numerals
from wugless.data.tables.coding import Coding
from wugless.data.tables.factors import as_factor, is_factor
from wugless.data.tables.flags import NO, YES, is_simulated
from wugless.data.tables.missing import missing_entries
from wugless.data.tables.table import Table, TableSource, read_table, unified
from wugless.data.tables.text_file import log, nfc
from wugless.errors import InputError

if TYPE_CHECKING:
    import xarray as xr

_KEEP_LEVEL = "rename it, or quote it in the formula, after == or as relevel's ref"


@dataclass(frozen=True, eq=False, repr=False)
class Observations:
    """The complete rows of a table, in the columns that a regression uses.

    Parameters
    ----------
    frame
        Columns of floats or of ordered categories, indexed by their rows in the source.
    source
        The name of the table, for messages and reports.
    simulated
        Whether the table says that its rows are simulated.
    missing, incomplete
        How many rows were left out for a missing value, and in which columns.
    omitted
        Those rows, with NaN where a value is missing, and with the levels of the whole table.
    coding
        The columns that these rows were fitted with, if that fit was saved in format 1.
    """

    frame: pd.DataFrame
    source: str
    simulated: bool = False
    missing: int = 0
    incomplete: tuple[str, ...] = ()
    omitted: pd.DataFrame = field(default_factory=pd.DataFrame)
    coding: Coding | None = None

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        rows = "SIMULATED rows" if self.simulated else "rows"
        text = f"{len(self):,} {rows} of {self.source}"
        if self.missing:
            text += f"; {self.missing:,} more left out for a missing {' or '.join(self.incomplete)}"
        return text

    def having(self, columns: Sequence[str]) -> Self:
        """Every row of the source with a value in some columns, whatever else it lacks.

        Parameters
        ----------
        columns
            The names of the columns. The result need not have any others.
        """
        if self.omitted.empty:
            return self
        others = self.omitted[list(dict.fromkeys(columns))].dropna()
        complete = self.frame[others.columns].astype(others.dtypes.to_dict())
        return replace(self, frame=pd.concat([complete, others]), omitted=pd.DataFrame())

    def to_dataset(self) -> xr.Dataset:
        """The rows as an xarray Dataset, as a saved fit holds them."""
        import xarray as xr

        arrays = _arrays(self.frame, "")
        if not self.omitted.empty:
            arrays |= _arrays(self.omitted, "omitted_")
        arrays["incomplete"] = ("incomplete", np.array(self.incomplete, str), {})
        attrs = {"source": self.source, "simulated": int(self.simulated), "missing": self.missing}
        if self.coding:
            attrs["coding"] = self.coding.to_json()
        return xr.Dataset(arrays, attrs=attrs)

    @classmethod
    def from_dataset(cls, dataset: xr.Dataset) -> Self:
        """The rows that were saved with a fit.

        Parameters
        ----------
        dataset
            What `to_dataset` gave.
        """
        attrs = dataset.attrs
        return cls(
            frame=_frame(dataset, ""),
            source=attrs["source"],
            simulated=bool(attrs["simulated"]),
            missing=int(attrs["missing"]),
            incomplete=tuple(dataset["incomplete"].values.tolist()),
            omitted=_frame(dataset, "omitted_") if "omitted_row" in dataset else pd.DataFrame(),
            coding=Coding.from_json(attrs["coding"]) if "coding" in attrs else None,
        )


def observations(
    source: TableSource,
    columns: Sequence[str],
    labels: Collection[str] = (),
    optional: Collection[str] = (),
    factors: Collection[str] = (),
    levels: Mapping[str, Collection[str]] | None = None,
    predictors: Collection[str] = (),
) -> Observations:
    """Some columns of a table, less the rows that lack a value in one of them.

    Levels are sorted, or keep the order of a DataFrame's categories.

    Parameters
    ----------
    source, columns
        The table, and the names of the columns to keep.
    labels
        Columns that are never numbers, and whose entries may differ in letter case alone.
    optional
        Columns that the table need not have.
    factors
        Other columns that are never numbers.
    levels
        For any column, entries that are real levels even if they look like a missing value.
    predictors
        The columns, after those of the response, in which None or null may name a condition.
    """
    table = read_table(source)
    names = [name for name in columns if name not in optional or table.find(name)]
    whole = pd.DataFrame(index=table.frame.index)
    for name in names:
        order = _categories(source, table.column(name))
        real = [*order, *(levels or {}).get(name, ())]
        answered = whole.notna().all(axis=1) if name in predictors else None
        absent = missing_entries(table, name, real, _KEEP_LEVEL, answered)
        text = table.column(name)[~absent]
        if name in labels or order:
            whole[name] = as_factor(text, order)
        elif name in factors or not numerals.mostly_numeric(text[text != "none"]):
            whole[name] = as_factor(_one_spelling(table, text))
        else:
            whole[name] = _numbers(table, text, answered)
    left = whole.isna().any(axis=1)
    if left.all():
        raise InputError(f"{table.source}: every row has a missing value in {', '.join(names)}.")
    incomplete = tuple(whole.columns[whole.isna().any()])
    if incomplete:
        log.warning(
            f"{table.source}: left out {left.sum():,} rows that lack {' or '.join(incomplete)}."
        )
    frame = whole[~left]
    for name in names:
        if is_factor(frame[name]):
            frame[name] = frame[name].cat.remove_unused_categories()
    return Observations(
        frame, table.source, is_simulated(table), int(left.sum()), incomplete, whole[left]
    )


def _numbers(table: Table, text: pd.Series, answered: pd.Series | None) -> pd.Series:
    """Among numbers, none is missing. In a predictor it may as well be a dose."""
    if answered is not None:
        cause = f"stands among numbers. Write 0 or NA, or factor({text.name}) if it is a level."
        table.refuse((text == "none") & answered[text.index], text, cause)
    return pd.Series(table.numbers(str(text.name)), table.frame.index)


def _one_spelling(table: Table, text: pd.Series) -> pd.Series:
    """Yes and yes are one level. Up and up may be one mistyped, or two, as tS and ts are."""
    distinct = text.drop_duplicates()
    folded = distinct.str.normalize("NFKC").str.casefold().str.rstrip(".")
    if folded.isin(YES + NO).all() and (folded.str.len() > 1).all():
        return unified(text)
    advice = f"Spell them alike, or write factor({text.name}) if they are different levels."
    table.refuse(folded.duplicated(), distinct, f"is nearly an earlier value. {advice}")
    return text


def _categories(source: TableSource, text: pd.Series) -> list[str]:
    """The entries of `text` in the order of a DataFrame's categories, if it has them."""
    if not isinstance(source, pd.DataFrame):
        return []
    columns = {nfc(str(header)).strip(): column for header, column in source.items()}
    column = columns.get(str(text.name))
    if column is None or not is_factor(column):
        return []
    text = text[text != ""]
    codes = column.cat.codes.to_numpy()[text.index - 1]  # a table's rows count from 1
    return text.groupby(codes).first().tolist()


def _arrays(frame: pd.DataFrame, prefix: str) -> dict[str, tuple]:
    """Columns go by number, since a user's name for one may not be allowed in netCDF."""
    row = f"{prefix}row"
    arrays: dict[str, tuple] = {row: (row, frame.index.to_numpy(int), {})}
    for k, (name, column) in enumerate(frame.items()):
        if is_factor(column):
            levels = f"{prefix}levels{k}"
            arrays[levels] = (levels, column.cat.categories.to_numpy(str), {})
            column = column.cat.codes
        arrays[f"{prefix}column{k}"] = (row, column.to_numpy(), {"name": name})
    return arrays


def _frame(dataset: xr.Dataset, prefix: str) -> pd.DataFrame:
    frame = pd.DataFrame(index=dataset[f"{prefix}row"].values)
    count = sum(str(name).startswith(f"{prefix}column") for name in dataset.data_vars)
    for k in range(count):
        column = dataset[f"{prefix}column{k}"]
        values = column.values
        if f"{prefix}levels{k}" in dataset:
            levels = dataset[f"{prefix}levels{k}"].values
            values = pd.Categorical.from_codes(values, levels, ordered=True)
        frame[column.attrs["name"]] = values
    return frame
