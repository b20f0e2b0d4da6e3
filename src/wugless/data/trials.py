"""Trials of a wug test: who was taught which language, and what they made of each novel word."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugless.data.flags import flags, is_simulated
from wugless.data.ipa import ipa_features
from wugless.data.responses import Response, code_responses, is_velar
from wugless.data.segments import Word
from wugless.data.spelling import Spelling
from wugless.data.tables import Table, TableSource, read_table
from wugless.errors import InputError

if TYPE_CHECKING:
    import xarray as xr

_TEXT = ("subject", "language", "item", "final", "response", "suffix")
COLUMNS = (*_TEXT, "palatalized", "velar", "perception_errors")

_MISSING = ("", "NA", "N/A", "#N/A", "NaN")


@dataclass(frozen=True, eq=False, repr=False)
class Trials:
    """A row of `frame` for each trial, with the `COLUMNS`.

    `response` is empty where the source gave only its coding, and `perception_errors` NaN where
    it gave none. `missing` counts the source's rows that were left out for a missing value.
    """

    frame: pd.DataFrame
    source: str = "trials"
    simulated: bool = False
    missing: int = 0

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        sizes = self.frame[["subject", "item", "language"]].nunique()
        counted = [f"{n:,} {name}{'s' * (n != 1)}" for name, n in sizes.items()]
        left = f"; {self.missing:,} row{'s' * (self.missing != 1)} with missing values left out"
        return (
            f"{len(self):,} {'SIMULATED ' * self.simulated}trials from {self.source}: "
            f"{', '.join(counted)}{left if self.missing else ''}"
        )

    def chosen(self, candidates: Sequence[Response]) -> NDArray[np.int64]:
        """Each trial's place among the candidates, or −1."""
        coded = pd.MultiIndex.from_frame(self.frame[list(Response._fields)])
        return pd.MultiIndex.from_tuples(candidates).get_indexer(coded)

    def table(self) -> pd.DataFrame:
        """The trials as `read_trials` reads them."""
        frame = self.frame.drop(columns="velar").dropna(axis="columns", how="all")
        frame = frame if frame["response"].any() else frame.drop(columns="response")
        return frame.assign(simulated=True) if self.simulated else frame

    def to_dataset(self) -> "xr.Dataset":
        import xarray as xr

        return xr.Dataset(
            {k: ("trial", v.to_numpy(str if k in _TEXT else None)) for k, v in self.frame.items()},
            attrs={
                "source": self.source,
                "simulated": int(self.simulated),
                "missing": self.missing,
            },
        )

    @classmethod
    def from_dataset(cls, dataset: "xr.Dataset") -> Self:
        frame = pd.DataFrame({name: dataset[name].values for name in COLUMNS})
        attrs = dataset.attrs
        return cls(frame, attrs["source"], bool(attrs["simulated"]), int(attrs["missing"]))


def read_trials(source: TableSource) -> Trials:
    """A table of `subject`, `language`, `item` and `response`, the last two in IPA.

    Columns `suffix` and `palatalized` replace the coding of `response`, and `final` the item's
    last segment. `perception_errors` (a subject's share) and `simulated` are optional.
    """
    whole = read_table(source)
    coded = bool(whole.find("suffix") and whole.find("palatalized"))
    needed = [
        "subject",
        "language",
        "item",
        *(["suffix", "palatalized"] if coded else ["response"]),
    ]
    absent = np.any([whole.column(name).isin(_MISSING) for name in needed], axis=0)
    if absent.all():
        raise InputError(f"{whole.source}: every row lacks one of {', '.join(needed)}.")
    table = replace(whole, frame=whole.frame[~absent])
    frame = pd.DataFrame({name: table.column(name) for name in needed[:3]})
    _constant(table, frame["language"], "subject", "Give each subject a label of their own.")
    frame["final"] = _finals(table)
    frame["response"] = table.column("response") if table.find("response") else ""
    if coded:
        frame["suffix"] = table.column("suffix").str.lstrip("-–").str.lower()
        frame["palatalized"] = flags(table, "palatalized")
    else:
        items = _words(table, table.column("item"))
        responses = code_responses(items, _words(table, table.column("response")))
        frame["item"] = ["".join(item) for item in items]
        frame["suffix"], frame["palatalized"] = map(list, zip(*responses, strict=True))
    frame["velar"] = frame["final"].map(is_velar).astype(bool)
    frame["perception_errors"] = _perception_errors(table)
    simulated = is_simulated(table)
    return Trials(frame.reset_index(drop=True), table.source, simulated, int(absent.sum()))


def _words(table: Table, text: pd.Series) -> list[Word]:
    spelling, words = Spelling(ipa_features()), {}
    for row, written in text.drop_duplicates().items():
        try:
            word = spelling.read(written.lower())
        except InputError as error:
            cause = str(error).split(" Correct the word")[0]
            raise table.error(row, f"column '{text.name}' must be in IPA. {cause}") from None
        words[written] = tuple(segment for segment in word if segment not in "ˈˌ") or word
    return [words[written] for written in text]


def _finals(table: Table) -> pd.Series:
    text = table.column("item")
    if table.find("final"):
        given = table.column("final")
        text = given.where(~given.isin(_MISSING), text)
    finals = pd.Series([word[-1] for word in _words(table, text)], text.index, name=text.name)
    _constant(table, finals, "item", "An item has one final consonant.")
    return finals


def _perception_errors(table: Table) -> pd.Series | float:
    if not table.find("perception_errors"):
        return np.nan
    text = table.column("perception_errors")
    given = replace(table, frame=text.str.rstrip("% ").to_frame()).numbers("perception_errors")
    share = given / text.str.endswith("%").map({True: 100, False: 1})
    table.refuse((share < 0) | (share > 1), text, "is not a share from 0 to 1.")
    _constant(table, share, "subject", "It is the share of all that subject's training trials.")
    return share.groupby(table.column("subject")).transform("first")


def _constant(table: Table, values: pd.Series, within: str, advice: str) -> None:
    first = values.groupby(table.column(within)).transform("first")
    cause = f"differs from an earlier row of the same {within}. {advice}"
    table.refuse(values.notna() & (values != first), values, cause)
