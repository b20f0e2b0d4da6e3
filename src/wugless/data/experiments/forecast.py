"""Trials, with what one learner expects of each."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

from wugless.data.experiments.responses import Response
from wugless.data.experiments.trials import Trials
from wugless.numerics import Floats, Ints

if TYPE_CHECKING:
    import xarray as xr


@dataclass(frozen=True, eq=False, repr=False)
class Forecast:
    """Trials, with what one learner expects of each. `learners.forecast` makes these.

    Parameters
    ----------
    trials
        The trials whose response is one of the candidates.
    candidates
        The possible responses: a suffix, and whether the stem is palatalized.
    grammar
        Trial × candidate: the learner's probabilities.
    untaught
        The number of trials left out for a suffix that was not taught.
    """

    trials: Trials
    candidates: tuple[Response, ...]
    grammar: Floats
    untaught: int = 0

    def __repr__(self) -> str:
        if not self.untaught:
            return str(self.trials)
        return f"{self.trials}; {self.untaught:,} with a suffix that was not taught left out"

    @property
    def simulated(self) -> bool:
        return self.trials.simulated

    @cached_property
    def chosen(self) -> Ints:
        """The place of each trial's response among the candidates."""
        return self.trials.chosen(self.candidates)

    def to_dataset(self) -> xr.Dataset:
        """The forecast as a saved fit holds it."""
        suffixes, changed = zip(*self.candidates, strict=True)
        dataset = self.trials.to_dataset().assign(
            grammar=(("trial", "candidate"), self.grammar),
            candidate_suffix=("candidate", list(suffixes)),
            candidate_palatalized=("candidate", list(changed)),
        )
        return dataset.assign_attrs(untaught=self.untaught)

    @classmethod
    def from_dataset(cls, dataset: xr.Dataset) -> Self:
        """The forecast of a saved fit.

        Parameters
        ----------
        dataset
            What `to_dataset` gave.
        """
        parts = (dataset[f"candidate_{name}"].values.tolist() for name in Response._fields)
        candidates = tuple(map(Response, *parts, strict=True))
        untaught = int(dataset.attrs["untaught"])
        return cls(Trials.from_dataset(dataset), candidates, dataset["grammar"].values, untaught)
