"""The rows and columns of any table that a regression uses."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from wugless.data import numerals
from wugless.data.flags import NO, YES, is_simulated
from wugless.data.tables import Table, TableSource, read_table
from wugless.errors import InputError

if TYPE_CHECKING:
    import xarray as xr


@dataclass(frozen=True, eq=False, repr=False)
class Observations:
    """Columns of floats or of ordered categories, indexed by their rows in the source.

    `missing` counts the rows that were left out for a missing value, in the columns `incomplete`.
    """

    frame: pd.DataFrame
    source: str
    simulated: bool = False
    missing: int = 0
    incomplete: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        text = f"{len(self):,} {'SIMULATED ' * self.simulated}rows of {self.source}"
        if self.missing:
            text += f"; {self.missing:,} more left out for a missing {' or '.join(self.incomplete)}"
        return text

    def to_dataset(self) -> "xr.Dataset":
        import xarray as xr

        arrays: dict[str, tuple] = {"row": ("row", self.frame.index.to_numpy(int), {})}
        for k, (name, column) in enumerate(self.frame.items()):
            values = column.to_numpy() if column.dtype.kind == "f" else column.cat.codes.to_numpy()
            arrays[f"column{k}"] = ("row", values, {"name": name})
            if column.dtype.kind != "f":
                arrays[f"levels{k}"] = (f"levels{k}", column.cat.categories.to_numpy(str), {})
        arrays["incomplete"] = ("incomplete", np.array(self.incomplete, str), {})
        attrs = {"source": self.source, "simulated": int(self.simulated), "missing": self.missing}
        return xr.Dataset(arrays, attrs=attrs)

    @classmethod
    def from_dataset(cls, dataset: "xr.Dataset") -> Self:
        frame = pd.DataFrame(index=dataset["row"].values)
        for k in range(len(dataset.data_vars)):
            values = dataset[f"column{k}"].values
            if f"levels{k}" in dataset:
                values = pd.Categorical.from_codes(values, dataset[f"levels{k}"].values, True)
            frame[dataset[f"column{k}"].attrs["name"]] = values
        attrs, incomplete = dataset.attrs, tuple(dataset["incomplete"].values.tolist())
        return cls(
            frame, attrs["source"], bool(attrs["simulated"]), int(attrs["missing"]), incomplete
        )


def observations(
    source: TableSource,
    columns: Sequence[str],
    labels: Collection[str] = (),
    optional: Collection[str] = (),
) -> Observations:
    """These `columns` of a table. The `labels` are never numbers, and the `optional` may be absent.

    Levels are sorted, or keep the order of a DataFrame's categories.
    """
    table = read_table(source)
    names = [name for name in columns if name not in optional or table.find(name)]
    absent = pd.DataFrame({name: table.missing(name) for name in names}, table.frame.index)
    for name in set(names) - set(labels):  # only a label may be the word NA
        absent[name] |= table.column(name) == "NA"
    if (left := absent.any(axis=1)).all():
        raise InputError(f"{table.source}: every row has a missing value in {', '.join(names)}.")
    frame = pd.DataFrame(index=table.frame.index[~left])
    for name in names:
        text, order = table.column(name)[~left], _categories(source, name)
        if name in labels or order or numerals.numeric(text).mean() <= 0.5:
            frame[name] = as_factor(
                text if name in labels or order else _levels(table, text), order
            )
        else:
            frame[name] = table.numbers(name)[~left]
    incomplete = tuple(absent.columns[absent.any()])
    return Observations(frame, table.source, is_simulated(table), int(left.sum()), incomplete)


def as_factor(values: pd.Series, order: Sequence[str] = ()) -> pd.Series:
    """Ordered categories: numbers by size, and words by the alphabet in any letter case."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values
    if values.dtype.kind in "biuf":
        spell = {True: "TRUE", False: "FALSE"}.get if values.dtype.kind == "b" else "{:.15g}".format
        values = values.map(spell)
    distinct = pd.Series(values.unique())
    numbers = pd.to_numeric(distinct, errors="coerce")
    keys = numbers if numbers.notna().all() else distinct.str.casefold()
    levels = [level for _, level in sorted(zip(keys, distinct, strict=True))]
    levels = list(dict.fromkeys([*(level for level in order if level in levels), *levels]))
    return values.astype(pd.CategoricalDtype(levels, ordered=True))


def _levels(table: Table, text: pd.Series) -> pd.Series:
    """Yes and yes are one level. Up and up may be one mistyped, or two, as tS and ts are."""
    distinct = text.drop_duplicates()
    folded = distinct.str.normalize("NFKC").str.casefold().str.rstrip(".")
    if folded.isin(YES + NO).all() and (folded.str.len() > 1).all():
        return text.map(
            dict(zip(distinct, distinct.groupby(folded).transform("first"), strict=True))
        )
    advice = f"Spell them alike, or write factor({text.name}) if they are different levels."
    table.refuse(folded.duplicated(), distinct, f"is nearly an earlier value. {advice}")
    return text


def _categories(source: TableSource, name: str) -> list[str]:
    column = source.get(name) if isinstance(source, pd.DataFrame) else None
    categorical = column is not None and isinstance(column.dtype, pd.CategoricalDtype)
    return [str(level) for level in column.cat.categories] if categorical else []  # type: ignore[union-attr]
