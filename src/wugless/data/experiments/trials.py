"""Trials of a wug test: who was taught which language, and what they made of each novel word."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pandas as pd

from wugless.data.experiments.responses import Response
from wugless.numerics import Ints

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
    """The coded responses of a wug test. `read_trials` makes these from a table.

    Parameters
    ----------
    frame
        A row for each trial: `subject`, `language`, `item`, its `final` sound and whether that is
        `velar`, the `response`, its `suffix` and whether it is `palatalized`. `outcome` is what the
        response has in place of the final. It is empty where the source gave the coding itself, as
        is `response` if it gave nothing else. `perception_errors` is NaN where none was given.
    source
        The name of the data in messages and reports.
    simulated
        Whether the subjects were simulated.
    missing
        The number of rows left out for a missing value.
    unaligned
        The rows left out because their response could not be matched with its item.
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
        counted = ", ".join(_counted(n, str(name)) for name, n in sizes.items())
        kind = "SIMULATED trials" if self.simulated else "trials"
        text = f"{len(self):,} {kind} from {self.source}: {counted}"
        if self.missing:
            text += f"; {_counted(self.missing, 'row')} with missing values left out"
        if self.unaligned:
            rows = _counted(len(self.unaligned), "row")
            text += f"; {rows} whose response could not be aligned left out"
        return text

    def outcomes(self) -> pd.DataFrame:
        """How the responses were coded, with the velars first and those left out last.

        A row gives a `final`, its `outcome` and the `suffix`; what that was `counted_as`; the
        number of `trials`; and an `example`.
        """
        frame = self.frame.copy()
        cases = {
            PALATALIZED: frame["palatalized"],
            NOT_PALATALIZED: frame["outcome"] == "",
            UNCHANGED: frame["outcome"] == frame["final"],
        }
        frame["counted_as"] = np.select(list(cases.values()), list(cases), OTHER_CHANGE)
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

    def chosen(self, candidates: Sequence[Response]) -> Ints:
        """The place of each trial's response among some candidates, or −1 if it is none of them.

        Parameters
        ----------
        candidates
            Pairs of a suffix and whether the stem is palatalized, as in `Design.candidates`.
        """
        coded = pd.MultiIndex.from_frame(self.frame[list(Response._fields)])
        return pd.MultiIndex.from_tuples(candidates).get_indexer(coded)

    def table(self) -> pd.DataFrame:
        """The trials as `read_trials` reads them."""
        frame = self.frame.drop(columns=["outcome", "velar"]).dropna(axis="columns", how="all")
        if not frame["response"].any():
            frame = frame.drop(columns="response")
        return frame.assign(simulated=True) if self.simulated else frame

    def to_dataset(self) -> xr.Dataset:
        """The trials as a saved fit holds them."""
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
        """The trials of a saved fit, coded as they were then.

        Parameters
        ----------
        dataset
            What `to_dataset` gave. If it records no outcomes, they are empty.
        """
        saved = pd.DataFrame({name: dataset[name].values for name in COLUMNS if name in dataset})
        frame = saved.reindex(columns=COLUMNS, fill_value="")
        attrs = dataset.attrs
        unaligned = tuple(Unaligned(*row) for row in json.loads(attrs.get("unaligned", "[]")))
        simulated = bool(attrs["simulated"])
        return cls(frame, attrs["source"], simulated, int(attrs["missing"]), unaligned)


def _counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def _listed(names: Iterable[str], counts: Iterable[int]) -> str:
    entries = [f"{name} ({count:,})" for name, count in zip(names, counts, strict=True)]
    if len(entries) > _LISTED:
        entries[_LISTED:] = [f"and {len(entries) - _LISTED:,} more"]
    return ", ".join(entries)
