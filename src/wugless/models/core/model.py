"""What every model supplies. Only `build` has no default."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from wugless.errors import InputError, unknown
from wugless.models.core.fitted import Fitted
from wugless.models.core.priors import Prior
from wugless.numerics import Floats
from wugless.page.document import Findings, Listing, Section

if TYPE_CHECKING:
    import pymc as pm

INTERVAL = (0.025, 0.975)
_UNCOMPILED = {"mode": "FAST_COMPILE"}  # compiling would take longer, and cache the data

# For each check, a value for each data set (row) and each part of the check (column).
Statistics = dict[str, pd.DataFrame]


@dataclass(frozen=True, kw_only=True)
class Model[Data](ABC):
    """A frozen spec. `priors` replaces default priors by name.

    `auxiliary` names variables that only re-express others, as z does in effect = sd·z. They are
    neither calibrated nor taken for priors.

    In every method, `draws` holds parameter values along a leading dimension `sample`.
    """

    priors: Mapping[str, Prior | str] = field(default_factory=dict)

    auxiliary: ClassVar[tuple[str, ...]] = ()
    default_priors: ClassVar[Mapping[str, str]] = {}
    table_draws: ClassVar[int | None] = 1000  # how many `table` gets; None for all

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

    def prior(self, name: str, *, start: float | None = None, **options: Any) -> Any:
        """Add the named parameter to the open `pm.Model`. Chains begin near `start`, if allowed.

        PyMC's own `initval` would stop it from computing the log-likelihood.
        """
        prior = Prior.parse(str(self.priors[name]))
        variable = prior.variable(name, **options)
        if start is not None and (start > 0 or not prior.positive):
            variable.tag.start = start
        return variable

    def scale(self, name: str) -> Any:
        """Add a hierarchical scale."""
        from wugless.models.core.transforms import Softplus

        return self.prior(name, default_transform=Softplus())

    def equations(self) -> list[str]:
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
        """The spec with every "auto" settled for `data`. Raises if it does not suit them."""
        return self

    @abstractmethod
    def build(self, data: Data) -> pm.Model:
        """The generative model, with one observed variable."""

    def observed(self, data: Data) -> xr.Dataset:
        """The values explained, as `observed`, and anything that must match for a comparison.

        Its attribute `given` says what the likelihood is conditional on.
        """
        model = self.build(data)
        values = model.rvs_to_values[model.observed_RVs[0]].eval(**_UNCOMPILED)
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
        import pymc as pm

        model = self.build(data)
        tree = pm.sample_posterior_predictive(
            _one_chain(draws),
            model,
            random_seed=int(rng.integers(2**31)),
            progressbar=False,
            compile_kwargs=dict(_UNCOMPILED),
        )
        return tree["posterior_predictive"][model.observed_RVs[0].name].values[0]

    def replicate(self, data: Data, draws: xr.Dataset, rng: np.random.Generator) -> NDArray:
        """The replicates that the checks use."""
        return self.simulate(data, draws, rng)

    def log_likelihood(self, data: Data, draws: xr.Dataset, rows: slice = slice(None)) -> Floats:
        """Draw × observation, for these rows of the observed values."""
        import pymc as pm

        model = self.build(data)
        values = pm.compute_log_likelihood(
            _one_chain(draws),
            model=model,
            extend_inferencedata=False,
            progressbar=False,
            compile_kwargs=dict(_UNCOMPILED),
        )
        return values[model.observed_RVs[0].name].values[0][:, rows]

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

    def findings(self, fit: Fitted) -> Findings:
        """The model's own part of a report. By default it is the tables."""
        sections = [Section(name.capitalize(), [Listing(t)]) for name, t in fit.tables().items()]
        return Findings(type(self).__name__, [], sections)

    def checks(self, data: Data, values: NDArray) -> Statistics:
        """Statistics of the observed values or their replicates, stacked along the first axis."""
        flat = values.reshape(len(values), -1)
        statistics = {"Mean": flat.mean(axis=1), "Standard deviation": flat.std(axis=1)}
        return {name: pd.DataFrame({"all": value}) for name, value in statistics.items()}


def summary(samples: NDArray) -> dict[str, Floats]:
    """The mean and the 95% equal-tailed interval over the first axis."""
    lower, upper = np.quantile(samples, INTERVAL, axis=0)
    return {"mean": samples.mean(axis=0), "lower": lower, "upper": upper}


def scalars(draws: xr.Dataset) -> pd.DataFrame:
    """Sample × element of every variable, with names such as h0[d, 1sg]."""
    names = [
        f"{name}[{', '.join(map(str, labels))}]" if labels else str(name)
        for name, array in draws.items()
        for labels in product(*(array[dim].values for dim in array.dims[1:]))
    ]
    flat = [array.values.reshape(draws.sizes["sample"], -1) for array in draws.values()]
    return pd.DataFrame(np.hstack(flat), columns=names)


def by_label(effects: xr.DataArray, labels: NDArray, population: Floats) -> Floats:
    """Sample × label × …: the fitted effect where there is one, else the draw in `population`."""
    at = pd.Index(effects[effects.dims[1]].values).get_indexer(labels)
    known = (at >= 0).reshape(-1, *[1] * (effects.ndim - 2))
    return np.where(known, effects.values[:, at], population)


def _one_chain(draws: xr.Dataset) -> xr.DataTree:
    posterior = draws.rename(sample="draw").expand_dims(chain=[0])
    return xr.DataTree.from_dict({"posterior": posterior.assign_coords(draw=posterior["draw"])})
