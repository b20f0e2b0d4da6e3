"""Token counts of lexemes by paradigm cell, each known exactly or within a range."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wugless.data.counts.point_values import point_values
from wugless.data.counts.syncretism import Syncretism
from wugless.data.limits import MAX_COUNT, paradigm_size, within
from wugless.data.tables.table import loosely
from wugless.data.tables.text_file import nfc
from wugless.errors import InputError, unknown
from wugless.numerics import Bools, Ints

if TYPE_CHECKING:
    import xarray as xr


STEM_FINAL = "stem_final"
GRAMMATICAL = ("aspect", "reflexive", "gender", "animacy")  # these bear on how a lexeme is used
DEFECTIVE = "defective"  # the cells, with | between, that a source calls defective
NO_FORM = "missing_form"  # and those whose form it does not know
ATTRIBUTES = (STEM_FINAL, *GRAMMATICAL, "pos", "inflection_class", DEFECTIVE, NO_FORM)
_ARRAYS = ("count", "lower", "upper", "shared")
_SYNCRETISM = {"syncretic_first": "first", "syncretic_lower": "lower", "syncretic_upper": "upper"}
_NO_SETS = Syncretism.none((0, 0))


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """Token counts of lexemes by paradigm cell, each known exactly or within a range.

    `read_counts`, `count` and `Counts.exact` make one. All its arrays are lexeme × cell.

    Parameters
    ----------
    cells
        The names of the cells.
    attributes
        Text, with a row for each lexeme, indexed by it.
    count
        The point value of each count, for methods that need one number.
    lower, upper
        The true count lies between these, inclusive.
    shared
        The cells whose form has another reading, so that `upper` includes tokens of another word.
        An unknown count is a shared one with no upper bound but `MAX_COUNT`.
    floor
        A form with fewer tokens was not listed.
    source
        The name of the data, for messages and reports.
    simulated
        Whether results are to be labelled as simulated.
    syncretism
        The sums of cells that share a spelling; by default there are none. If one cell of such a
        set is `shared`, they all are.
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
    syncretism: Syncretism = _NO_SETS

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
        if self.syncretism is _NO_SETS:
            object.__setattr__(self, "syncretism", Syncretism.none(shape))
        elif self.syncretism.first.shape != shape:
            raise InputError(f"{self.source}: the syncretism must be {shape[0]} × {shape[1]}.")
        elif self.syncretic.any():
            self._check_sums()

    def _check_sums(self) -> None:
        sums = self.syncretism.sums(self.count)
        outside = (sums < self.syncretism.lower) | (sums > self.syncretism.upper)
        for lexeme, cell in np.argwhere(outside & self.syncretic)[:1]:
            raise InputError(
                f"{self.source}: in '{self.lexemes[lexeme]}', the counts of {self.cells[cell]} and "
                "the cells that are syncretic with it do not add up to their syncretic count."
            )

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
        """A table without ranges, from an array.

        Names are kept as the readers keep them: in NFC, and without spaces around them.

        Parameters
        ----------
        count
            Whole numbers of tokens, with a row for each lexeme and a column for each cell.
        cells
            The names of the cells.
        lexemes
            The names of the lexemes. By default lexeme1, lexeme2, …
        attributes
            For each attribute, such as stem_final, a value for each lexeme. They are kept as text.
        source
            The name of the data, for messages and reports.
        simulated
            Whether results are to be labelled as simulated.
        """
        values = np.ascontiguousarray(count, dtype=np.int64)
        if not np.array_equal(values, np.asarray(count)):
            raise InputError(f"{source}: counts are whole numbers of tokens.")
        if lexemes is None:
            lexemes = [f"lexeme{i + 1}" for i in range(len(values))]
        columns = {key: np.asarray(value) for key, value in (attributes or {}).items()}
        index = pd.Index([_tidy(name) for name in lexemes], name="lexeme", dtype=str)
        frame = pd.DataFrame(columns, index).astype(str).fillna("").map(_tidy).astype(str)
        frame = frame.rename(columns=header_of)
        cells = [header_of(cell) for cell in cells]
        for headers in (cells, frame.columns):
            if len({header.casefold() for header in headers}) < len(headers):
                raise InputError(f"{source}: a name is repeated among {', '.join(headers)}.")
        if "" in (*index, *cells, *frame.columns):
            raise InputError(f"{source}: a lexeme, a cell or an attribute has no name.")
        shared = np.zeros(values.shape, bool)
        return cls(
            tuple(cells), frame, values, values, values, shared, source=source, simulated=simulated
        )

    @classmethod
    def between(
        cls,
        lower: Ints,
        upper: Ints,
        shared: Bools,
        cells: Sequence[str],
        attributes: pd.DataFrame,
        source: str,
        syncretism: Syncretism | None = None,
    ) -> Self:
        """A table of ranges, with a point value worked out for each.

        The point value is the lower end, unless the cell is shared or syncretic. A shared cell
        gets what the lexeme's unshared cells predict, moved into its range. The sum of a syncretic
        set is split at the table's overall shares.

        Parameters
        ----------
        lower, upper, shared, cells, attributes, source, syncretism
            As in `Counts`.
        """
        sets = syncretism or Syncretism.none(lower.shape)
        count = point_values(lower, upper, shared, sets)
        return cls(
            tuple(cells), attributes, count, lower, upper, shared, source=source, syncretism=sets
        )

    @property
    def lexemes(self) -> pd.Index:
        """The names of the lexemes."""
        return self.attributes.index

    @property
    def total(self) -> Ints:
        """The sum of each lexeme's point values."""
        return self.count.sum(axis=1)

    @property
    def ranged(self) -> Bools:
        """The counts that are only known to lie in a range."""
        return self.lower < self.upper

    @property
    def unknown(self) -> Bools:
        """The counts that have no upper bound."""
        return self.shared & (self.upper >= MAX_COUNT)

    @property
    def homographs(self) -> Bools:
        """The listed counts that are shared with another word."""
        return self.shared & (self.upper >= self.floor) & ~self.unknown

    @property
    def syncretic(self) -> Bools:
        """The cells that share a spelling with another cell of their lexeme."""
        return self.syncretism.mask

    @property
    def ambiguous(self) -> Bools:
        """The cells whose upper end includes the tokens of another cell or another word."""
        return self.shared | self.syncretic

    @property
    def pooled_lower(self) -> Ints:
        """`lower`, with that of each syncretic set's sum in its first cell and 0 in its others."""
        return np.where(self.syncretic, self.syncretism.lower, self.lower) * self.syncretism.leads

    @property
    def pooled_upper(self) -> Ints:
        """`upper`, pooled in the same way."""
        return np.where(self.syncretic, self.syncretism.upper, self.upper) * self.syncretism.leads

    @property
    def ranges(self) -> Ints:
        """`lower`, `count` and `upper`, stacked."""
        return np.stack([self.lower, self.count, self.upper])

    def __len__(self) -> int:
        return len(self.attributes)

    def __repr__(self) -> str:
        source = f"{self.source} (SIMULATED)" if self.simulated else self.source
        cells = f"{len(self.cells)} cells ({', '.join(self.cells)})"
        text = f"{source}: {len(self):,} lexemes × {cells}, {self.count.sum():,} tokens"
        if self.floor > 1:
            text += f"; {(self.upper < self.floor).sum():,} counts under the floor of {self.floor}"
        kinds = {
            "syncretic": self.syncretic,
            "shared with a homograph": self.homographs,
            "unknown": self.unknown,
        }
        for kind, where in kinds.items():
            if where.any():
                text += f"; {where.sum():,} {kind}"
        return text

    def cell_index(self, cell: str) -> int:
        """The position of a cell among `cells`.

        Parameters
        ----------
        cell
            Its name, in any letter case.
        """
        folded = [name.casefold() for name in self.cells]
        if cell.casefold() not in folded:
            raise unknown("cell", cell, self.cells)
        return folded.index(cell.casefold())

    def attribute(self, name: str) -> NDArray[np.str_]:
        """Each lexeme's value of an attribute, as text.

        Parameters
        ----------
        name
            The attribute's name, loosely spelt: 'Stem final' is stem_final.
        """
        for column in self.attributes.columns:
            if loosely(column) == loosely(name):
                return self.attributes[column].to_numpy(str)
        raise unknown(f"attribute column of {self.source}", name, self.attributes.columns)

    def labelled_defective(self, cell: int) -> Bools | None:
        """Which lexemes the source calls defective in a cell; None if it has no such labels.

        Parameters
        ----------
        cell
            The cell's position among `cells`.
        """
        if DEFECTIVE not in self.attributes:
            return None
        name = self.cells[cell].casefold()
        return np.array([name in text.casefold().split("|") for text in self.attributes[DEFECTIVE]])

    def take(self, rows: ArrayLike | slice) -> Self:
        """The table with some of its lexemes.

        Parameters
        ----------
        rows
            Their positions, a slice, or a truth value for each lexeme.
        """
        at = np.arange(len(self))[rows if isinstance(rows, slice) else np.asarray(rows)]
        arrays = {name: getattr(self, name)[at] for name in _ARRAYS}
        syncretism = self.syncretism.take(at)
        return replace(self, attributes=self.attributes.iloc[at], syncretism=syncretism, **arrays)

    def select(self, cells: Sequence[str]) -> Self:
        """The table with some of its cells.

        A cell that is syncretic with one that is left out becomes `shared`.

        Parameters
        ----------
        cells
            Their names, in the order and the letter case that they are to have.
        """
        at = [self.cell_index(cell) for cell in cells]
        arrays = {name: getattr(self, name).take(at, axis=1) for name in _ARRAYS}
        arrays["shared"] = np.ascontiguousarray(self.shared_among(at))
        syncretism = self.syncretism.select(at, self.lower, self.upper)
        return replace(self, cells=tuple(cells), syncretism=syncretism, **arrays)

    def shared_among(self, cells: list[int]) -> Bools:
        """Where some cells have a spelling with a reading outside them.

        Parameters
        ----------
        cells
            Their positions. The result has a column for each, and a row for each lexeme.
        """
        left_out = ~np.isin(np.arange(len(self.cells)), cells)
        parted = self.syncretism.sums(self.syncretic & left_out) > 0
        return (self.shared | parted)[:, cells]

    def extended(self, other: Self) -> Self:
        """These lexemes, followed by those of another table that are not among them.

        Parameters
        ----------
        other
            A table that has all these cells. Only the attributes that both have are kept.
        """
        new = ~other.lexemes.isin(self.lexemes)
        other = other.select(self.cells)
        arrays: dict[str, Any] = {
            name: np.vstack([getattr(self, name), getattr(other, name)[new]]) for name in _ARRAYS
        }
        attributes = pd.concat([self.attributes, other.attributes[new]], join="inner")
        syncretism = self.syncretism.followed_by(other.syncretism.take(new))
        return replace(self, attributes=attributes, syncretism=syncretism, **arrays)

    def floored(self, floor: int) -> Self:
        """The table in which a count under a floor is known only to lie in 0 … floor − 1.

        Parameters
        ----------
        floor
            The least count that is listed. If the table's own floor is higher, that stays.
        """
        if floor < 1:
            raise InputError(f"The floor is the least count listed: 1 or more, not {floor}.")
        within(MAX_COUNT, floor, "tokens", "The floor")
        floor = max(floor, self.floor)
        under = self.upper < floor
        lower = np.where(under, 0, self.lower)
        upper = np.where(under, floor - 1, self.upper)
        syncretism = self.syncretism.floored(floor, self.lower, self.upper)
        return replace(self, lower=lower, upper=upper, floor=floor, syncretism=syncretism)

    def to_dataset(self) -> xr.Dataset:
        """The table as an xarray Dataset, as a saved fit holds it."""
        import xarray as xr

        arrays = {name: (("lexeme", "cell"), getattr(self, name)) for name in _ARRAYS}
        if self.syncretic.any():
            for name, part in _SYNCRETISM.items():
                arrays[name] = (("lexeme", "cell"), getattr(self.syncretism, part))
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
    def from_dataset(cls, dataset: xr.Dataset) -> Self:
        """The table that was saved with a fit.

        Parameters
        ----------
        dataset
            What `to_dataset` gave.
        """
        attributes = pd.DataFrame(
            dataset["attributes"].values,
            pd.Index(dataset["lexeme"].values, name="lexeme", dtype=str),
            dataset["attribute"].values.tolist(),
            dtype=str,
        )
        syncretism = _NO_SETS
        if "syncretic_first" in dataset:
            syncretism = Syncretism(*(dataset[name].values for name in _SYNCRETISM))
        return cls(
            syncretism=syncretism,
            cells=tuple(dataset["cell"].values.tolist()),
            attributes=attributes,
            floor=int(dataset.attrs["floor"]),
            source=dataset.attrs["source"],
            simulated=bool(dataset.attrs["simulated"]),
            **{name: dataset[name].values for name in _ARRAYS},
        )


def header_of(name: str) -> str:
    """The name of a cell or an attribute as a table's header holds it."""
    return " ".join(_tidy(name).split())


def _tidy(text: str) -> str:
    return nfc(str(text)).strip()
