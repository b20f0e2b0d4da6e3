"""Trials, with what one learner expects of each."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from wugless.data.experiments.responses import Response
from wugless.data.experiments.trials import Trials
from wugless.numerics import Floats

if TYPE_CHECKING:
    import xarray as xr


@dataclass(frozen=True, eq=False, repr=False)
class Forecast:
    """`grammar` is trial × candidate. `untaught` counts trials left out for another suffix."""

    trials: Trials
    candidates: tuple[Response, ...]
    grammar: Floats
    untaught: int = 0

    def __repr__(self) -> str:
        left = f"; {self.untaught:,} with a suffix that was not taught left out"
        return f"{self.trials}{left if self.untaught else ''}"

    @property
    def simulated(self) -> bool:
        return self.trials.simulated

    @cached_property
    def chosen(self) -> NDArray[np.int64]:
        return self.trials.chosen(self.candidates)

    def to_dataset(self) -> xr.Dataset:
        suffixes, changed = zip(*self.candidates, strict=True)
        dataset = self.trials.to_dataset().assign(
            grammar=(("trial", "candidate"), self.grammar),
            candidate_suffix=("candidate", list(suffixes)),
            candidate_palatalized=("candidate", list(changed)),
        )
        return dataset.assign_attrs(untaught=self.untaught)

    @classmethod
    def from_dataset(cls, dataset: xr.Dataset) -> Self:
        parts = (dataset[f"candidate_{name}"].values.tolist() for name in Response._fields)
        candidates = tuple(map(Response, *parts, strict=True))
        untaught = int(dataset.attrs["untaught"])
        return cls(Trials.from_dataset(dataset), candidates, dataset["grammar"].values, untaught)
