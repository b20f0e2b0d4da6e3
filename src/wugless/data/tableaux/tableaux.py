"""Tableaux: inputs, their candidates, how often each wins, and what each violates."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugless.errors import InputError

if TYPE_CHECKING:
    import xarray as xr

MAX_CELLS = 50_000_000
TABLEAU = "tableau"  # the column that tells apart tableaux with the same input
_ARRAYS = {
    "starts": ("boundary",),
    "frequencies": ("candidate",),
    "violations": ("candidate", "constraint"),
}


class Candidate(NamedTuple):
    """`row` is its line in the source. `tableau` tells apart tableaux with the same input."""

    input: str
    output: str
    frequency: float
    violations: Sequence[float]
    row: int = 0
    tableau: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Tableaux:
    """Tableau t has the candidates `starts[t]` up to `starts[t + 1]`.

    The later fields are what a source may say of the grammar: each constraint's `initial` weight,
    relative plasticity and kind; pairs of constraints in a fixed ranking, higher first; how a
    winner is decided; and the suffixes that candidates end in. `groups` holds each tableau's entry
    in the column `grouping`, such as its subject.
    """

    constraints: tuple[str, ...]
    inputs: tuple[str, ...]
    starts: NDArray[np.int64]
    outputs: tuple[str, ...]
    frequencies: NDArray[np.float64]
    violations: NDArray[np.float64]
    source: str = "tableaux"
    simulated: bool = False
    initial: tuple[float | None, ...] = ()
    plasticities: tuple[float, ...] = ()
    faithfulness: tuple[bool, ...] = ()
    fixed_rankings: tuple[tuple[int, int], ...] = ()
    decision: str | None = None
    suffixes: tuple[str, ...] = ()
    grouping: str = ""
    groups: tuple[str, ...] = ()

    @classmethod
    def of(cls, constraints: Sequence[str], candidates: Iterable[Candidate], source: str) -> Self:
        """Group candidates into tableaux. The frequencies of a repeated candidate are added."""
        if not constraints:
            raise InputError(f"{source} has no constraints.")
        if len(set(constraints)) < len(constraints):
            twice = next(name for name in constraints if constraints.count(name) > 1)
            raise InputError(f"{source}: the constraint '{twice}' is repeated.")
        grouped: dict[tuple[str, str], dict[str, Candidate]] = {}
        for new in candidates:
            tableau = grouped.setdefault((new.input, new.tableau), {})
            if new.output in tableau:
                old = tableau[new.output]
                if list(old.violations) != list(new.violations):
                    raise InputError(
                        f"{source}, row {new.row}: '{new.input}' has the candidate "
                        f"'{new.output}' in row {old.row} too, with other violations. "
                        "Give different candidates different names."
                    )
                new = old._replace(frequency=old.frequency + new.frequency)
            tableau[new.output] = new
        rows = [candidate for tableau in grouped.values() for candidate in tableau.values()]
        if not rows:
            raise InputError(f"{source} has no candidates.")
        if len(rows) * len(constraints) > MAX_CELLS:
            raise InputError(f"{source} is over the limit of {MAX_CELLS:,} violation cells.")
        return cls(
            tuple(constraints),
            tuple(word for word, _ in grouped),
            np.cumsum([0, *map(len, grouped.values())]),
            tuple(row.output for row in rows),
            np.array([row.frequency for row in rows], float),
            np.array([row.violations for row in rows], float),
            source,
        )

    def __len__(self) -> int:
        return len(self.inputs)

    def __repr__(self) -> str:
        return (
            f"{len(self):,} {'generated ' * self.simulated}tableau{'x' * (len(self) > 1)} "
            f"from {self.source}, with {len(self.outputs):,} "
            f"candidates and {len(self.constraints)} constraints"
        )

    def spans(self) -> Iterator[slice]:
        """Each tableau's candidates."""
        return (slice(start, end) for start, end in pairwise(self.starts.tolist()))

    @property
    def owners(self) -> NDArray[np.int64]:
        """The tableau of each candidate."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @property
    def totals(self) -> NDArray[np.float64]:
        """The summed frequency of each tableau."""
        return np.add.reduceat(self.frequencies, self.starts[:-1])

    @property
    def holds_shares(self) -> bool:
        """Whether there are fractions, and every tableau adds up to about 1, or to about 100."""
        totals = self.totals[self.totals > 0]
        normalized = any(np.allclose(totals, whole, rtol=0.025) for whole in (1, 100))
        return normalized and bool((self.frequencies % 1).any())

    @property
    def repeats(self) -> NDArray[np.int64]:
        """For each tableau, how many earlier ones of its group have the same input."""
        keys = pd.DataFrame({"input": self.inputs, "group": self.groups or ""})
        return keys.groupby(["input", "group"]).cumcount().to_numpy()

    def labels(self) -> pd.DataFrame:
        """Each candidate's `input` and `output`, and its `tableau` if inputs are repeated."""
        labels = pd.DataFrame({"input": np.array(self.inputs)[self.owners], "output": self.outputs})
        if self.repeats.any():
            labels.insert(0, TABLEAU, self.owners + 1)
        return labels

    def to_dataset(self) -> xr.Dataset:
        import xarray as xr

        rest = {name: value for name, value in vars(self).items() if name not in _ARRAYS}
        rest["generated"] = rest.pop("simulated")  # its name in fit.nc
        arrays = {name: (dims, getattr(self, name)) for name, dims in _ARRAYS.items()}
        return xr.Dataset(arrays, attrs={"labels": json.dumps(rest, ensure_ascii=False)})

    @classmethod
    def from_dataset(cls, dataset: xr.Dataset) -> Self:
        def tuples(value: Any) -> Any:
            return tuple(map(tuples, value)) if isinstance(value, list) else value

        rest = {name: tuples(value) for name, value in json.loads(dataset.attrs["labels"]).items()}
        rest |= {name: dataset[name].values for name in _ARRAYS}
        rest["simulated"] = rest.pop("generated")
        return cls(**rest)

    def table(self) -> pd.DataFrame:
        """A row for each candidate: input, output, frequency, and a column for each constraint."""
        numbers = pd.DataFrame(
            np.column_stack([self.frequencies, self.violations]),
            columns=["frequency", *self.constraints],
        ).convert_dtypes()
        frame = pd.concat([self.labels(), numbers], axis=1)
        return frame.assign(generated="yes") if self.simulated else frame
