"""Tableaux: inputs, their candidates, how often each wins, and what each violates."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pandas as pd

from wugless.errors import InputError
from wugless.numerics import Floats, Ints

if TYPE_CHECKING:
    import xarray as xr

MAX_CELLS = 50_000_000
TABLEAU = "tableau"  # the column that tells apart tableaux with the same input
_PRAATS_WEIGHT = 100
_ROUNDING = 0.025  # how far from the whole rounded shares may add up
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
    """Inputs, their candidates, how often each wins, and what each violates.

    `read_tableaux` makes these from a file or a table.

    Parameters
    ----------
    constraints
        The constraints' names.
    inputs
        Each tableau's input.
    starts
        Tableau t has the candidates from ``starts[t]`` up to ``starts[t + 1]``.
    outputs, frequencies
        Each candidate's form, and how often it wins.
    violations
        Candidate × constraint.
    source
        The name of the data in messages and reports.
    simulated
        Whether the data were generated.
    initial, plasticities, faithfulness
        If the source says so: each constraint's initial weight, its relative plasticity, and
        whether it is a faithfulness constraint.
    fixed_rankings
        Pairs of constraints, by position, of which the first must outrank the second.
    decision
        How the source decides on a winner, as in `GLA`.
    suffixes
        The suffixes that candidates end in, for learning in two stages.
    grouping, groups
        The name of a column such as the subject, and each tableau's entry in it.
    """

    constraints: tuple[str, ...]
    inputs: tuple[str, ...]
    starts: Ints
    outputs: tuple[str, ...]
    frequencies: Floats
    violations: Floats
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
        """Group candidates into tableaux. The frequencies of a repeated candidate are added.

        Parameters
        ----------
        constraints
            The constraints' names, in the order of each candidate's violations.
        candidates
            Those with the same `input` and `tableau` compete with each other.
        source
            The name of the data in messages and reports.
        """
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
        label = "generated " if self.simulated else ""
        noun = "tableaux" if len(self) > 1 else "tableau"
        return (
            f"{len(self):,} {label}{noun} from {self.source}, with {len(self.outputs):,} "
            f"candidates and {len(self.constraints)} constraints"
        )

    def spans(self) -> Iterator[slice]:
        """Each tableau's candidates."""
        return (slice(start, end) for start, end in pairwise(self.starts.tolist()))

    @property
    def owners(self) -> Ints:
        """The tableau of each candidate."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @property
    def totals(self) -> Floats:
        """The summed frequency of each tableau."""
        return np.add.reduceat(self.frequencies, self.starts[:-1])

    @property
    def starting_weights(self) -> list[float]:
        """Each constraint's initial weight, or 100 where the source gives none."""
        given = self.initial or [None] * len(self.constraints)
        return [_PRAATS_WEIGHT if weight is None else weight for weight in given]

    @property
    def holds_shares(self) -> bool:
        """Whether there are fractions, and every tableau adds up to about 1, or to about 100."""
        totals = self.totals[self.totals > 0]
        normalized = any(np.allclose(totals, whole, rtol=_ROUNDING) for whole in (1, 100))
        return normalized and bool((self.frequencies % 1).any())

    @property
    def repeats(self) -> Ints:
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
        """The tableaux as a saved fit holds them."""
        import xarray as xr

        rest = {name: value for name, value in vars(self).items() if name not in _ARRAYS}
        rest["generated"] = rest.pop("simulated")  # its name in fit.nc
        arrays = {name: (dims, getattr(self, name)) for name, dims in _ARRAYS.items()}
        return xr.Dataset(arrays, attrs={"labels": json.dumps(rest, ensure_ascii=False)})

    @classmethod
    def from_dataset(cls, dataset: xr.Dataset) -> Self:
        """The tableaux of a saved fit.

        Parameters
        ----------
        dataset
            What `to_dataset` gave.
        """
        fields = json.loads(dataset.attrs["labels"])
        fields["simulated"] = fields.pop("generated")
        fields["fixed_rankings"] = [tuple(pair) for pair in fields["fixed_rankings"]]
        fields |= {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
        fields |= {name: dataset[name].values for name in _ARRAYS}
        return cls(**fields)

    def table(self) -> pd.DataFrame:
        """A row for each candidate: input, output, frequency, and a column for each constraint."""
        numbers = pd.DataFrame(
            np.column_stack([self.frequencies, self.violations]),
            columns=["frequency", *self.constraints],
        ).convert_dtypes()
        frame = pd.concat([self.labels(), numbers], axis=1)
        return frame.assign(generated="yes") if self.simulated else frame
