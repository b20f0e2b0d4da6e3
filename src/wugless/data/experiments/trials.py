"""Trials of a wug test: who was taught which language, and what they made of each novel word."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugless.data.experiments.responses import Response

if TYPE_CHECKING:
    import xarray as xr

_TEXT = ("subject", "language", "item", "final", "response", "outcome", "suffix")
COLUMNS = (*_TEXT, "palatalized", "velar", "perception_errors")

PALATALIZED = "palatalized"
UNCHANGED = "unchanged"
OTHER_CHANGE = "another change"
NOT_PALATALIZED = "not palatalized"  # where the source gave the coding, and no more is known
LEFT_OUT = "left out"
_LISTED = 25


class Unaligned(NamedTuple):
    """A response that could not be matched with its item, and its row in the source."""

    row: int
    item: str
    response: str

    def __str__(self) -> str:
        return f"{self.item} → {self.response} (row {self.row})"


@dataclass(frozen=True, eq=False, repr=False)
class Trials:
    """A row of `frame` for each trial, with the `COLUMNS`.

    `outcome` is what the response has in place of the item's `final`. It is empty where the source
    gave the coding itself, as is `response` if it gave nothing else. `perception_errors` is NaN
    where the source gave none. `missing` counts the rows that were left out for a missing value,
    and `unaligned` holds those that were left out for their response.
    """

    frame: pd.DataFrame
    source: str = "trials"
    simulated: bool = False
    missing: int = 0
    unaligned: tuple[Unaligned, ...] = ()

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        sizes = self.frame[["subject", "item", "language"]].nunique()
        counted = [f"{n:,} {name}{'s' * (n != 1)}" for name, n in sizes.items()]
        text = (
            f"{len(self):,} {'SIMULATED ' * self.simulated}trials from {self.source}: "
            f"{', '.join(counted)}"
        )
        reasons = {
            "with missing values": self.missing,
            "whose response could not be aligned": len(self.unaligned),
        }
        for reason, rows in reasons.items():
            if rows:
                text += f"; {rows:,} row{'s' * (rows != 1)} {reason} left out"
        return text

    def outcomes(self) -> pd.DataFrame:
        """How the responses were coded, with the velars first and those left out last.

        A row gives a `final`, its `outcome` and the `suffix`; what that was `counted_as`; the
        number of `trials`; and an `example`.
        """
        frame = self.frame.assign(counted_as=self._counted_as())
        example = frame["item"] + " → " + frame["response"]
        frame["example"] = example.where(frame["response"] != "", "")
        kinds = frame.groupby(["velar", "final", "outcome", "suffix", "counted_as"])["example"]
        table = kinds.agg(trials="size", example="first").reset_index()
        table = table.sort_values(["velar", "final", "trials"], ascending=[False, True, False])
        rows = table.drop(columns="velar").values.tolist()
        rows += [["", "", "", LEFT_OUT, 1, str(response)] for response in self.unaligned]
        return pd.DataFrame(rows, columns=table.columns.drop("velar"))

    def coding(self) -> list[str]:
        """Sentences that say which suffixes were found, and which changes were counted as what."""
        table = self.outcomes()
        table = table[table["outcome"] != ""]
        if table.empty:
            return []
        uses = self.frame["suffix"].value_counts()
        sentences = [f"Suffixes: {_listed(uses.index, uses)}."]
        openings = {
            PALATALIZED: "Counted as palatalization",
            OTHER_CHANGE: "Changed, but not counted as palatalization",
        }
        for counted_as, opening in openings.items():
            changes = table[table["counted_as"] == counted_as]
            trials = changes.groupby(["final", "outcome"], sort=False)["trials"].sum()
            names = [f"{final} → {outcome}" for final, outcome in trials.index]
            if names:
                sentences.append(f"{opening}: {_listed(names, trials)}.")
        return sentences

    def _counted_as(self) -> pd.Series:
        frame = self.frame
        cases = {
            PALATALIZED: frame["palatalized"],
            NOT_PALATALIZED: frame["outcome"] == "",
            UNCHANGED: frame["outcome"] == frame["final"],
        }
        return pd.Series(np.select(list(cases.values()), list(cases), OTHER_CHANGE), frame.index)

    def chosen(self, candidates: Sequence[Response]) -> NDArray[np.int64]:
        """Each trial's place among the candidates, or −1."""
        coded = pd.MultiIndex.from_frame(self.frame[list(Response._fields)])
        return pd.MultiIndex.from_tuples(candidates).get_indexer(coded)

    def table(self) -> pd.DataFrame:
        """The trials as `read_trials` reads them."""
        frame = self.frame.drop(columns=["outcome", "velar"]).dropna(axis="columns", how="all")
        frame = frame if frame["response"].any() else frame.drop(columns="response")
        return frame.assign(simulated=True) if self.simulated else frame

    def to_dataset(self) -> xr.Dataset:
        import xarray as xr

        return xr.Dataset(
            {k: ("trial", v.to_numpy(str if k in _TEXT else None)) for k, v in self.frame.items()},
            attrs={
                "source": self.source,
                "simulated": int(self.simulated),
                "missing": self.missing,
                "unaligned": json.dumps(self.unaligned, ensure_ascii=False),
            },
        )

    @classmethod
    def from_dataset(cls, dataset: xr.Dataset) -> Self:
        """The coding is the saved one. A file that records no outcomes has them empty."""
        saved = pd.DataFrame({name: dataset[name].values for name in COLUMNS if name in dataset})
        frame = saved.reindex(columns=COLUMNS, fill_value="")
        attrs = dataset.attrs
        unaligned = tuple(Unaligned(*row) for row in json.loads(attrs.get("unaligned", "[]")))
        simulated = bool(attrs["simulated"])
        return cls(frame, attrs["source"], simulated, int(attrs["missing"]), unaligned)


def _listed(names: Iterable[str], counts: Iterable[int]) -> str:
    entries = [f"{name} ({count:,})" for name, count in zip(names, counts, strict=True)]
    if len(entries) > _LISTED:
        entries[_LISTED:] = [f"and {len(entries) - _LISTED:,} more"]
    return ", ".join(entries)
