"""What every model supplies. Only `build` has no default."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pymc as pm
import xarray as xr
from numpy.typing import NDArray
from pymc.logprob.transforms import Transform

from wugless.errors import InputError, unknown
from wugless.models.core import evaluation
from wugless.models.core.coordinates import Coordinates
from wugless.models.core.draws import scalars, summary
from wugless.models.core.fitted import Fitted
from wugless.models.core.ops import Tensor
from wugless.models.core.priors import Prior
from wugless.models.core.transforms import Softplus
from wugless.numerics import Floats
from wugless.page.document import Findings, Listing, Section

# For each check, a value for each data set (row) and each part of the check (column).
type Statistics = dict[str, pd.DataFrame]

_BUILT: WeakKeyDictionary[object, tuple[Model, pm.Model]] = WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class Model[Data](ABC):
    """A model's settings, which cannot change. `build` makes its `pm.Model` for some data.

    That is what is sampled, simulated from and scored. In every method, `data` is what `prepared`
    returns, `draws` holds parameter values along a first dimension `sample`, and `rng` is the
    source of all chance.

    Parameters
    ----------
    priors
        Replacements for the `default_priors`, by name, such as ``{"sd": "HalfNormal(1)"}``.

    Attributes
    ----------
    default_priors
        The priors that `prior` can add to the model.
    auxiliary
        Variables that only re-express others, as z does in effect = sd·z. They are neither
        calibrated nor taken for priors.
    correlated
        Variables, of a few hundred numbers at most, whose posterior is about normal but far from
        independent. Chains start at their mode, and take steps that suit the curvature there.
    table_draws
        How many draws `table` gets, or None for all.
    """

    priors: Mapping[str, Prior | str] = field(default_factory=dict)

    default_priors: ClassVar[Mapping[str, str]] = {}
    auxiliary: ClassVar[tuple[str, ...]] = ()
    correlated: ClassVar[tuple[str, ...]] = ()
    table_draws: ClassVar[int | None] = 1000

    def __post_init__(self) -> None:
        priors = {name: Prior.parse(text) for name, text in self.default_priors.items()}
        for name, given in self.priors.items():
            if name not in priors:
                raise unknown(f"prior of {type(self).__name__}", name, priors)
            prior = Prior.parse(str(given))
            if priors[name].positive and not prior.positive:
                raise InputError(f"{name} is positive, so its prior cannot be {prior}.")
            priors[name] = prior
        object.__setattr__(self, "priors", {name: str(prior) for name, prior in priors.items()})

    def prior_of(self, name: str) -> Prior:
        """The prior of the parameter `name`."""
        return Prior.parse(str(self.priors[name]))

    def prior(
        self,
        name: str,
        *,
        dims: str | tuple[str, ...] | None = None,
        shape: int | tuple[int, ...] | None = None,
        start: float | Floats | None = None,
        transform: Transform | None = None,
    ) -> Tensor:
        """Add a parameter with its prior to the open `pm.Model`.

        Parameters
        ----------
        name
            A key of `default_priors`, which also names the variable.
        dims, shape
            Its dimensions or its shape, if it is more than one number.
        start
            The value near which chains begin, if the prior allows it. PyMC's own `initval` would
            stop PyMC from copying the model and computing its log-likelihood.
        transform
            The scale on which to sample it, in place of the usual one.
        """
        prior = self.prior_of(name)
        variable = prior.variable(name, dims=dims, shape=shape, transform=transform)
        if start is not None and (np.min(start) > 0 or not prior.positive):
            variable.tag.start = start
        return variable

    def scale(self, name: str, *, dims: str | None = None) -> Tensor:
        """Add the SD of some effects, as `prior` would, on the scale that suits one."""
        return self.prior(name, dims=dims, transform=Softplus())

    def equations(self) -> list[str]:
        """The lines in which the model is printed."""
        return []

    def __str__(self) -> str:
        """The equations, and the priors of the parameters that they name."""
        equations = self.equations()
        used = [name for name in self.priors if not equations or name in " ".join(equations)]
        priors = [f"{name} ~ {self.priors[name]}" for name in used]
        return "\n  ".join([type(self).__name__, *equations, *priors])

    def prepared(self, data: Any) -> Data:
        """The model's own kind of data, from a file or a DataFrame."""
        return data

    def resolved(self, data: Data) -> Self:
        """The settings with every "auto" settled for `data`. Raises if they do not suit them."""
        return self

    @abstractmethod
    def build(self, data: Data) -> pm.Model:
        """The generative model of `data`, with one observed variable."""

    def built(self, data: Data, *, afresh: bool = False) -> pm.Model:
        """The result of `build`, kept for as long as `data` is, if that is a table of ours."""
        if not (hasattr(data, "to_dataset") and isinstance(data, Hashable)):
            return self.build(data)
        if afresh or data not in _BUILT or _BUILT[data][0] != self:
            _BUILT[data] = (self, self.build(data))
        return _BUILT[data][1]

    def coordinates(self, data: Data, model: pm.Model) -> Coordinates | None:
        """A change of variables that makes the built `model` easier to sample, if one is known."""
        return None

    def priors_in_use(self, data: Data) -> set[str]:
        """The names of the priors that the model has on these data."""
        return set(self.built(data).named_vars)

    def observed(self, data: Data) -> xr.Dataset:
        """The values explained, as `observed`, and anything that must match for a comparison.

        Its attribute `given` says what the likelihood is conditional on.
        """
        values = evaluation.observed_values(self.built(data))
        return xr.Dataset({"observed": xr.DataArray(values)}, attrs={"given": "the predictors"})

    def clusters(self, data: Data) -> dict[str, NDArray]:
        """For each grouping, such as the subjects, a label for each observation.

        Observations with one label are not independent, which `compare` allows for.
        """
        return {}

    def with_observed(self, data: Data, values: NDArray) -> Data:
        """`data`, labelled simulated, with a replicate from `simulate` as its observed values."""
        raise NotImplementedError(f"To be calibrated, {type(self).__name__} needs with_observed.")

    def simulate(self, data: Data, draws: xr.Dataset, rng: np.random.Generator) -> NDArray:
        """A replicate of the observed values for each draw."""
        return evaluation.replicates(self.built(data), draws, rng)

    def replicate(self, data: Data, draws: xr.Dataset, rng: np.random.Generator) -> NDArray:
        """The replicates that the checks use."""
        return self.simulate(data, draws, rng)

    def log_likelihood(self, data: Data, draws: xr.Dataset, rows: slice = slice(None)) -> Floats:
        """Draw × observation, for these `rows` of the observed values."""
        model = self.built(data)
        return evaluation.rows_of(model, evaluation.pointwise(model), draws, rows)

    def latent(self, data: Data, draws: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
        """Draws of what `build` integrates out."""
        return xr.Dataset()

    def derived(self, data: Data, draws: xr.Dataset) -> dict[str, Floats]:
        """What the tables compute from the parameters, by name, with a value for each draw.

        `calibrate` ranks these as it ranks the parameters. Each may depend on the observed values,
        as a lexeme's probability of a gap does, but only on its own draw, and on nothing random.
        A name such as ``p_gap[3]`` is plotted with the others that begin ``p_gap``, and is ranked
        only if every simulated data set has it.
        """
        return {}

    def table(self, data: Data, draws: xr.Dataset, rng: np.random.Generator) -> pd.DataFrame:
        """The answer."""
        values = scalars(draws)
        return pd.DataFrame({"term": values.columns, **summary(values.to_numpy())})

    def details(
        self, data: Data, draws: xr.Dataset, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        """Further tables, by name."""
        return {}

    def predict(
        self, fitted: Data, data: Data, draws: xr.Dataset, rng: np.random.Generator
    ) -> pd.DataFrame:
        """The answer for new `data`. There is no default, as groups must be matched by label."""
        raise NotImplementedError(f"{type(self).__name__} does not predict for new data.")

    def checks(self, data: Data, values: NDArray) -> Statistics:
        """Statistics of the observed `values` or their replicates, stacked along the first axis."""
        flat = values.reshape(len(values), -1)
        statistics = {"Mean": flat.mean(axis=1), "Standard deviation": flat.std(axis=1)}
        return {name: pd.DataFrame({"all": value}) for name, value in statistics.items()}

    def findings(self, fit: Fitted) -> Findings:
        """The model's own part of the report of a `fit`. By default it is the tables."""
        sections = [Section(name.capitalize(), [Listing(t)]) for name, t in fit.tables().items()]
        return Findings(type(self).__name__, [], sections)

    def cautions(self, fit: Fitted) -> list[str]:
        """Warnings to stand at the top of the report of a `fit`."""
        return []

    @classmethod
    def from_format_1(
        cls, settings: dict[str, Any], data: Data, tree: xr.DataTree
    ) -> tuple[dict[str, Any], Data]:
        """The `settings` and `data` with which this is the model of a `tree` saved in format 1."""
        return settings, data
