"""What the hierarchical regressions share: priors, the PyMC model, and the table of effects."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from wugless.errors import InputError
from wugless.models.core.draws import summarise
from wugless.models.core.model import Model
from wugless.models.core.priors import Prior
from wugless.models.regression.design import Regressors
from wugless.numerics import Floats

if TYPE_CHECKING:
    import pymc as pm

    from wugless.models.regression.density import Density
    from wugless.models.regression.outcomes import Outcomes

_DESIGNS: WeakKeyDictionary[Any, tuple[Any, Regressors]] = WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class Multilevel[Data](Model[Data]):
    """Each level's effects are normal about 0, with correlations from LKJ(`lkj`)."""

    lkj: float = 2.0

    observed_name: ClassVar[str]
    table_draws: ClassVar[int | None] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.lkj < np.inf:
            raise InputError(f"lkj must be above 0, not {self.lkj}.")
        for name, default in self.default_priors.items():
            prior = Prior.parse(str(self.priors[name]))
            if prior.positive != Prior.parse(default).positive or prior.family == "ZeroSumNormal":
                raise InputError(f"{name} may have either sign, so its prior cannot be {prior}.")

    @abstractmethod
    def _design(self, data: Data) -> Regressors: ...

    @abstractmethod
    def _outcomes(self, data: Data) -> Outcomes: ...

    @abstractmethod
    def _observe(self, data: Data, eta: Any) -> None:
        """Add the observed variable to the open `pm.Model`."""

    @abstractmethod
    def _draw(self, data: Data, eta: Floats, rng: np.random.Generator) -> NDArray:
        """Observed values for each row of `eta`."""

    def design(self, data: Data) -> Regressors:
        if data not in _DESIGNS or _DESIGNS[data][0] != self:
            _DESIGNS[data] = (self, self._design(data))
        return _DESIGNS[data][1]

    def build(self, data: Data) -> pm.Model:
        import pymc as pm
        import pytensor.tensor as pt

        data = self.prepared(data)
        design = self.design(data)
        at = design.scalars.groupby("prior").indices
        with pm.Model(coords=design.coords) as model:
            variables = [self.prior(name, dims=f"{name}_term") for name in at]
            scalars = pt.concatenate(variables)[np.argsort(np.concatenate([*at.values()]))]
            beta = design.fixed.back @ scalars[: len(design.fixed)]
            beta, partial = pm.Deterministic("beta", beta, dims="term"), pt.zeros(0)
            if "pair" in design.coords:
                partial = pm.CustomDist(
                    "partial",
                    np.concatenate([group.shapes(self.lkj) for group in design.groups]),
                    dist=lambda shape, size: 2 * pm.Beta.dist(shape, shape, size=size) - 1,
                    default_transform=pm.distributions.transforms.Interval(-1, 1),
                    dims="pair",
                )
            roots, effects = design.split_roots(scalars, partial, pt.stack), []
            for name, root in zip(design.variables, roots, strict=True):
                dims = (f"{name}_level", f"{name}_term")
                if len(design.coords[dims[1]]) == 1:
                    effects.append(pm.Normal(name, 0, abs(root[0, 0]), dims=dims))
                else:
                    effects.append(pm.MvNormal(name, 0, cov=root @ root.T, dims=dims))
            self._observe(data, design.predictor(beta, effects))
        return model

    def density(self, data: Data) -> Density | None:
        from wugless.models.regression.density import Density

        if type(self).build is not Multilevel.build:  # a user's extension, which PyMC samples
            return None
        return Density(self.design(data), self._outcomes(data), self.priors, self.lkj)

    def predictor(self, data: Data, draws: xr.Dataset, rows: Any = slice(None)) -> Floats:
        """Draw × row: η with the fitted effects."""
        design = self.design(data)
        return design.predictor(draws["beta"].values, design.effects(draws), rows)

    def simulate(self, data: Data, draws: xr.Dataset, rng: np.random.Generator) -> NDArray:
        return self._draw(data, self.predictor(data, draws), rng)

    def replicate(self, data: Data, draws: xr.Dataset, rng: np.random.Generator) -> NDArray:
        """Effects that were fitted to a few rows each would pass any check, so they are redrawn."""
        design = self.design(data)
        eta = design.predictor(draws["beta"].values, design.effects(draws, rng))
        return self._draw(data, eta, rng)

    def spreads(self, data: Data, draws: xr.Dataset) -> dict[str, Floats]:
        """The draws of each group's SDs and correlations, in the predictors' own units."""
        design = self.design(data)
        values: dict[str, Floats] = {}
        for group, root in zip(design.groups, design.roots(draws), strict=True):
            sd = np.linalg.norm(root, axis=2)
            correlation = root @ root.swapaxes(1, 2) / sd[:, :, None] / sd[:, None, :]
            below = correlation[:, *np.tril_indices(len(group.columns), -1)]
            values |= {f"sd_{label}": v for label, v in zip(group.labels, sd.T, strict=True)}
            values |= {f"cor_{pair}": v for pair, v in zip(group.pairs, below.T, strict=True)}
        return values


def effects_table(values: Mapping[str, Floats], draws: xr.Dataset) -> pd.DataFrame:
    """A row for each term, from its value in every draw. `p_positive` is P(term > 0)."""
    samples = np.column_stack([*values.values()])
    table = summarise(samples, draws.attrs.get("chains", 1)).drop(columns="ess_tail")
    table.insert(4, "p_positive", (samples > 0).mean(axis=0))
    table.insert(0, "term", list(values))
    return table
