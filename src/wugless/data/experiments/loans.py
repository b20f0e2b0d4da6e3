"""Counts of loanwords: each stem with each suffix, with and without palatalization."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from wugless.data.russian.forms import WORD_CLASSES, describe_stem, suffix_name
from wugless.data.russian.sounds import CYRILLIC
from wugless.data.tables.flags import flags, is_simulated
from wugless.data.tables.table import Table, TableSource, read_table
from wugless.errors import InputError
from wugless.numerics import Bools, Floats

if TYPE_CHECKING:
    import xarray as xr

LABELS = ("stem", "final", "penultimate", "word_class", "suffix")
MAX_FLOOR = 100_000
# A digraph, two tied letters or one letter, with any diacritics: sh, tʃ, k͡p, kʲ. Then a hyphen.
_DIGRAPHS = "ch|sh|zh|kh|gh|th|ph|cz|sz|rz|cs|zs|ts|dz|dž|dź|dż|tʃ|dʒ|tɕ|dʑ|tʂ|dʐ"
_LAST_SOUND = f"((?:{_DIGRAPHS}|.[\u0361\u035c].|[^-])[\u02b0-\u036f'’]*)-?$"
_COUNTS = ["plain", "palatalized"]
_FLOORS = ["plain_floor", "palatalized_floor"]


@dataclass(frozen=True, eq=False, repr=False)
class LoanCounts:
    """Counts of borrowed stems with each suffix, plain and palatalized.

    `read_loans` makes these from a table.

    Parameters
    ----------
    words
        A row for each `stem` and `suffix`, with its `final`, `penultimate` and `word_class`; the
        counts `plain` and `palatalized` (NaN if unknown) and a floor for each; and `prediction`, a
        learner's chance of palatalization (NaN if there is none). The rows that have a palatalized
        form, which `alternates` marks, come first.
    source
        The name of the data in messages and reports.
    simulated
        Whether the counts were simulated.
    unlisted
        The number of forms that the source had no row for.
    """

    words: pd.DataFrame
    source: str
    simulated: bool = False
    unlisted: int = 0

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        counts = self.counts[self.possible]
        floors = self.floors[self.possible]
        kinds = {
            "under their floor": ((counts < floors) & (floors > 1)).sum(),
            "with no count, taken as unknown": np.isnan(counts).sum(),
            "with no row, taken as not found": self.unlisted,
        }
        label = "SIMULATED counts" if self.simulated else "counts"
        stems = self.words["stem"].nunique()
        text = f"{label} of {len(counts):,} forms of {stems:,} stems from {self.source}"
        return text + "".join(f"; {n:,} {kind}" for kind, n in kinds.items() if n)

    @property
    def counts(self) -> Floats:
        """Word × (plain, palatalized): the counts, with NaN where one is unknown."""
        return self.words[_COUNTS].to_numpy(float)

    @property
    def floors(self) -> Floats:
        """Word × (plain, palatalized): the least count that the source would have listed."""
        return self.words[_FLOORS].to_numpy(float)

    @property
    def possible(self) -> Bools:
        """Word × (plain, palatalized): whether there is such a form."""
        return np.column_stack([np.ones(len(self), bool), self.words["alternates"]])

    def with_counts(self, counts: Floats) -> Self:
        """The same words with other counts, marked as simulated.

        Parameters
        ----------
        counts
            Word × (plain, palatalized).
        """
        words = self.words.assign(**dict(zip(_COUNTS, counts.T, strict=True)))
        return replace(self, words=words, simulated=True)

    def table(self) -> pd.DataFrame:
        """A row for each form, as `read_loans` reads them."""
        word, changed = np.nonzero(self.possible)
        frame = self.words.iloc[word][[*LABELS, "prediction"]].assign(
            palatalized=np.where(changed, "yes", "no"),
            count=pd.array(self.counts[word, changed], "Int64"),
            floor=self.floors[word, changed].astype(int),
        )
        if frame["prediction"].isna().all():
            frame = frame.drop(columns="prediction")
        frame = frame.sort_values(["stem", "word_class"], ignore_index=True)
        return frame.assign(simulated=True) if self.simulated else frame

    def to_dataset(self) -> xr.Dataset:
        """The counts as a saved fit holds them."""
        import xarray as xr

        arrays = {
            k: ("word", v.to_numpy(str if k in LABELS else None)) for k, v in self.words.items()
        }
        attrs = {"source": self.source, "simulated": int(self.simulated), "unlisted": self.unlisted}
        return xr.Dataset(arrays, attrs=attrs)

    @classmethod
    def from_dataset(cls, dataset: xr.Dataset) -> Self:
        """The counts of a saved fit.

        Parameters
        ----------
        dataset
            What `to_dataset` gave.
        """
        words = pd.DataFrame({name: array.values for name, array in dataset.items()})
        attrs = dataset.attrs
        return cls(words, attrs["source"], bool(attrs["simulated"]), int(attrs["unlisted"]))


def read_loans(source: TableSource, *, floor: int = 1) -> LoanCounts:
    """Read counts of the forms of borrowed stems.

    A final consonant alternates before a suffix if any row is palatalized there. A stem's missing
    rows within its word class are forms that were not found; an empty count is unknown.

    Parameters
    ----------
    source
        A file or DataFrame with the columns `stem`, `suffix`, `palatalized` and `count`, such as
        `loan_forms` makes. `final`, `penultimate`, `word_class`, `floor` and `prediction` are
        optional.
    floor
        The least count that the corpus lists. A row's own `floor` holds where it is higher.
    """
    table = read_table(source)
    rows = _labels(table)
    table.refuse(table.missing("palatalized"), table.column("palatalized"), "is not yes or no.")
    rows["changed"] = flags(table, "palatalized")
    rows["count"] = np.where(table.missing("count"), np.nan, table.counts("count", empty=0))
    floors = table.counts("floor", empty=1) if table.find("floor") else 1
    rows["floor"] = np.maximum(floors, floor)
    if not 1 <= floor <= rows["floor"].max() <= MAX_FLOOR:
        raise InputError(f"{table.source}: a floor must be from 1 to {MAX_FLOOR:,}.")
    rows["prediction"] = table.numbers("prediction") if table.find("prediction") else np.nan
    outside = (rows["prediction"] < 0) | (rows["prediction"] > 1)
    if outside.any():
        table.refuse(outside, table.column("prediction"), "is not a probability.")
    repeated = rows.duplicated(["stem", "suffix", "changed"])
    table.refuse(repeated, table.column("stem"), "has this suffix and form in an earlier row.")

    stems = rows[["stem", "final", "penultimate", "word_class"]].drop_duplicates()
    words = stems.merge(rows[["word_class", "suffix"]].drop_duplicates())
    sites = pd.MultiIndex.from_frame(rows.loc[rows["changed"], ["final", "suffix"]])
    words["alternates"] = pd.MultiIndex.from_frame(words[["final", "suffix"]]).isin(sites)
    keys = pd.MultiIndex.from_frame(words[["stem", "suffix"]])
    for changed, count, own_floor in zip((False, True), _COUNTS, _FLOORS, strict=True):
        listed = rows[rows["changed"] == changed].set_index(["stem", "suffix"])
        words[count] = listed["count"].reindex(keys, fill_value=0).to_numpy(float)
        words[own_floor] = listed["floor"].reindex(keys, fill_value=rows["floor"].max()).to_numpy()
    predictions = rows.groupby(["stem", "suffix"])["prediction"].first()
    words["prediction"] = predictions.reindex(keys).to_numpy()
    words = words.sort_values("alternates", ascending=False, kind="stable", ignore_index=True)
    unlisted = int(len(words) + words["alternates"].sum() - len(rows))
    return LoanCounts(words, table.source, is_simulated(table), unlisted)


def _labels(table: Table) -> pd.DataFrame:
    """What a table leaves out is read off the stem and the suffix."""
    stems = table.labels("stem").str.lower()
    rows = pd.DataFrame({"stem": stems, "suffix": table.labels("suffix").map(suffix_name)})
    classes = {suffix: name for name, suffixes in WORD_CLASSES.items() for suffix in suffixes}
    russian = stems.str.contains(CYRILLIC).all()
    rows["word_class"] = rows["suffix"].map(classes).fillna("verb") if russian else "word"
    rows["final"] = stems.str.extract(_LAST_SOUND, expand=False).fillna(stems.str[-1])
    rows["penultimate"] = "any"
    if russian and not (table.find("final") and table.find("penultimate")):
        for row, stem in stems.drop_duplicates().items():
            try:
                describe_stem(stem)
            except InputError as error:
                raise table.error(row, str(error)) from None
        rows["final"], rows["penultimate"] = zip(*map(describe_stem, stems), strict=True)
    for name, within in (("final", "stem"), ("penultimate", "stem"), ("word_class", "suffix")):
        if table.find(name):
            rows[name] = table.labels(name).str.lower()
            differs = rows[name] != rows.groupby(within)[name].transform("first")
            table.refuse(differs, table.column(name), f"differs from this {within}'s earlier rows.")
    return rows
