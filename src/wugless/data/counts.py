"""Token counts of lexemes by paradigm cell, each known exactly or within a range."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wugless.data.limits import MAX_COUNT, paradigm_size
from wugless.data.tables import loosely
from wugless.errors import InputError, unknown

if TYPE_CHECKING:
    import xarray as xr

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

STEM_FINAL = "stem_final"
GRAMMATICAL = ("aspect", "reflexive", "gender", "animacy")  # these bear on how a lexeme is used
# The cells, with | between, that a source calls defective, and those whose form it does not know.
DEFECTIVE, NO_FORM = "defective", "missing_form"
ATTRIBUTES = (STEM_FINAL, *GRAMMATICAL, "pos", "inflection_class", DEFECTIVE, NO_FORM)
_ARRAYS = ("count", "lower", "upper", "shared")


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """A lexeme × cell table. The true count lies between `lower` and `upper`, inclusive.

    `count` is the point value, for methods that need one number. `shared` marks cells whose form
    has another reading, so that `upper` includes tokens of another word. A form with fewer than
    `floor` tokens was not listed. An unknown count is a shared one with no upper bound but
    `MAX_COUNT`. `attributes` holds text, one row per lexeme, indexed by it.
    """

    cells: tuple[str, ...]
    attributes: pd.DataFrame
    count: Ints
    lower: Ints
    upper: Ints
    shared: Bools
    floor: int = 1
    source: str = "counts"
    simulated: bool = False

    def __post_init__(self) -> None:
        shape = (len(self.attributes), len(self.cells))
        paradigm_size(*shape, self.source)
        if any(getattr(self, name).shape != shape for name in _ARRAYS):
            raise InputError(f"{self.source}: the counts must be {shape[0]} × {shape[1]}.")
        if shape[0] == 0 or shape[1] < 2:
            raise InputError(f"{self.source}: a table needs a lexeme and at least two cells.")
        if self.lexemes.has_duplicates or len(set(self.cells)) < shape[1]:
            raise InputError(f"{self.source}: a lexeme or a cell is repeated.")
        if ((self.lower < 0) | (self.lower > self.count) | (self.count > self.upper)).any():
            raise InputError(f"{self.source}: counts must satisfy 0 ≤ lower ≤ count ≤ upper.")

    @classmethod
    def exact(
        cls,
        count: ArrayLike,
        *,
        cells: Sequence[str],
        lexemes: Sequence[str] | None = None,
        attributes: dict[str, ArrayLike] | None = None,
        source: str = "counts",
        simulated: bool = False,
    ) -> Self:
        """A table without ranges, from a lexeme × cell array."""
        values = np.ascontiguousarray(count, dtype=np.int64)
        if not np.array_equal(values, np.asarray(count)):
            raise InputError(f"{source}: counts are whole numbers of tokens.")
        names = [f"lexeme{i + 1}" for i in range(len(values))] if lexemes is None else lexemes
        columns = {key: np.asarray(value) for key, value in (attributes or {}).items()}
        frame = pd.DataFrame(columns, pd.Index(names, name="lexeme", dtype=str)).astype(str)
        shared = np.zeros(values.shape, bool)
        return cls(tuple(cells), frame, values, values, values, shared, 1, source, simulated)

    @classmethod
    def between(
        cls,
        lower: Ints,
        upper: Ints,
        shared: Bools,
        cells: Sequence[str],
        attributes: pd.DataFrame,
        source: str,
    ) -> Self:
        """A table of ranges, with their `point_values`."""
        count = point_values(lower, upper, shared)
        return cls(tuple(cells), attributes, count, lower, upper, shared, source=source)

    @property
    def lexemes(self) -> pd.Index:
        return self.attributes.index

    @property
    def total(self) -> Ints:
        return self.count.sum(axis=1)

    @property
    def ranged(self) -> Bools:
        return self.lower < self.upper

    @property
    def unknown(self) -> Bools:
        return self.shared & (self.upper >= MAX_COUNT)

    @property
    def homographs(self) -> Bools:
        """The listed counts that are shared with another word."""
        return self.shared & (self.upper >= self.floor) & ~self.unknown

    @property
    def ranges(self) -> Ints:
        """`lower`, `count` and `upper`, stacked."""
        return np.stack([self.lower, self.count, self.upper])

    def __len__(self) -> int:
        return len(self.attributes)

    def __repr__(self) -> str:
        cells = ", ".join(self.cells[:12]) + ", …" * (len(self.cells) > 12)
        text = (
            f"{self.source}{' (SIMULATED)' if self.simulated else ''}: {len(self):,} lexemes × "
            f"{len(self.cells)} cells ({cells}), {self.count.sum():,} tokens"
        )
        if self.floor > 1:
            text += f"; {(self.upper < self.floor).sum():,} counts under the floor of {self.floor}"
        if shared := self.homographs.sum():
            text += f"; {shared:,} shared with a homograph"
        if missing := self.unknown.sum():
            text += f"; {missing:,} unknown"
        return text

    def cell_index(self, cell: str) -> int:
        folded = [name.casefold() for name in self.cells]
        if cell.casefold() not in folded:
            raise unknown("cell", cell, self.cells)
        return folded.index(cell.casefold())

    def attribute(self, name: str) -> NDArray[np.str_]:
        for column in self.attributes.columns:
            if loosely(column) == loosely(name):
                return self.attributes[column].to_numpy(str)
        raise unknown(f"attribute column of {self.source}", name, self.attributes.columns)

    def labelled_defective(self, cell: int) -> Bools | None:
        """Where the source itself calls this cell defective, if it has such labels."""
        if DEFECTIVE not in self.attributes:
            return None
        name = self.cells[cell].casefold()
        return np.array([name in text.casefold().split("|") for text in self.attributes[DEFECTIVE]])

    def take(self, rows: ArrayLike | slice) -> Self:
        """The lexemes at these positions, or where this mask is true."""
        at = np.arange(len(self))[rows if isinstance(rows, slice) else np.asarray(rows)]
        arrays = {name: getattr(self, name)[at] for name in _ARRAYS}
        return replace(self, attributes=self.attributes.iloc[at], **arrays)

    def select(self, cells: Sequence[str]) -> Self:
        """These cells alone, in this order and spelling."""
        at = [self.cell_index(cell) for cell in cells]
        arrays: dict[str, Any] = {
            name: np.ascontiguousarray(getattr(self, name)[:, at]) for name in _ARRAYS
        }
        return replace(self, cells=tuple(cells), **arrays)

    def extended(self, other: Self) -> Self:
        """These lexemes, followed by those of `other` that are not among them."""
        new = ~other.lexemes.isin(self.lexemes)
        other = other.select(self.cells)
        arrays: dict[str, Any] = {
            n: np.vstack([getattr(self, n), getattr(other, n)[new]]) for n in _ARRAYS
        }
        attributes = pd.concat([self.attributes, other.attributes[new]], join="inner")
        return replace(self, attributes=attributes, **arrays)

    def floored(self, floor: int) -> Self:
        """The table in which a count under `floor` is known only to lie in 0 … floor − 1."""
        if floor < 1:
            raise InputError(f"The floor is the least count listed: 1 or more, not {floor}.")
        floor = max(floor, self.floor)
        under = self.upper < floor
        lower, upper = np.where(under, 0, self.lower), np.where(under, floor - 1, self.upper)
        return replace(self, lower=lower, upper=upper, floor=floor)

    def to_dataset(self) -> "xr.Dataset":
        import xarray as xr

        arrays = {name: (("lexeme", "cell"), getattr(self, name)) for name in _ARRAYS}
        return xr.Dataset(
            {**arrays, "attributes": (("lexeme", "attribute"), self.attributes.to_numpy(str))},
            coords={
                "lexeme": self.lexemes.to_numpy(str),
                "cell": list(self.cells),
                "attribute": self.attributes.columns.to_numpy(str),
            },
            attrs={"floor": self.floor, "source": self.source, "simulated": int(self.simulated)},
        )

    @classmethod
    def from_dataset(cls, dataset: "xr.Dataset") -> Self:
        attributes = pd.DataFrame(
            dataset["attributes"].values,
            pd.Index(dataset["lexeme"].values, name="lexeme", dtype=str),
            dataset["attribute"].values.tolist(),
            dtype=str,
        )
        return cls(
            cells=tuple(dataset["cell"].values.tolist()),
            attributes=attributes,
            floor=int(dataset.attrs["floor"]),
            source=dataset.attrs["source"],
            simulated=bool(dataset.attrs["simulated"]),
            **{name: dataset[name].values for name in _ARRAYS},
        )


def point_values(lower: Ints, upper: Ints, shared: Bools) -> Ints:
    """One number for each range: its lower end, unless the form is shared with a homograph.

    A shared cell k gets what the lexeme's unshared cells U predict, moved into its range:
    s_k · Σ_U count / Σ_U s. The profile s is the maximum-likelihood fit of count ≈ size × s to
    all unshared cells, by iterative proportional fitting.
    """
    if not shared.any():
        return lower.copy()
    known, counts = (~shared).astype(float), np.where(shared, 0, lower)
    by_lexeme, by_cell = counts.sum(axis=1), counts.sum(axis=0)
    profile = np.ones(lower.shape[1])
    for _ in range(50):
        size = by_lexeme / np.maximum(known @ profile, 1e-12)
        profile = by_cell / np.maximum(size @ known, 1e-12)
    predicted = np.clip(np.rint(np.outer(size, profile)), lower, upper)
    return np.where(shared, predicted, lower).astype(np.int64)
