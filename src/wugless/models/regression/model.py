"""What the hierarchical regressions share: priors, the PyMC model, and the table of effects."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pymc as pm
import pytensor
import pytensor.tensor as pt
import xarray as xr
from numpy.typing import NDArray
from pymc.distributions.transforms import Interval
from pytensor.graph.traversal import get_var_by_name

from wugless.errors import InputError
from wugless.models.core.coordinates import Coordinates
from wugless.models.core.draws import scalars, summarise
from wugless.models.core.fitted import Fitted
from wugless.models.core.model import Model
from wugless.models.core.ops import Tensor
from wugless.models.core.priors import Prior
from wugless.models.core.sparse import times
from wugless.models.regression.approximation import approximate, parabola_of
from wugless.models.regression.design import Regressors
from wugless.models.regression.distributions import (
    GroupEffects,
    NonCentred,
    PartialCorrelation,
    inverse,
    product,
)
from wugless.models.regression.transport import transported
from wugless.numerics import Floats

_PREDICTOR = "linear predictor"
_WITHIN_ONE = Interval(-1, 1)
_DESIGNS: WeakKeyDictionary[object, tuple[Model, Regressors]] = WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class Multilevel[Data](Model[Data]):
    """A hierarchical regression. A subclass supplies its `regressors`, and what to `observe`.

        η = offset + X·β + Σ Z·u[level]
        u ~ MvNormal(0, sd·R·sd),  R ~ LKJ(lkj),  for each level of each grouping

    The priors of β and sd are on the scale of standardised predictors.

    Parameters
    ----------
    priors
        As for `Model`.
    lkj
        How strongly correlations are drawn towards 0. At 1, all matrices are equally likely.

    References
    ----------
    Lewandowski, Kurowicka & Joe (2009), Journal of Multivariate Analysis 100: 1989–2001.
    """

    lkj: float = 2.0

    table_draws: ClassVar[int | None] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.lkj < np.inf:
            raise InputError(f"lkj must be above 0, not {self.lkj}.")
        for name, default in self.default_priors.items():
            prior = self.prior_of(name)
            if prior.positive != Prior.parse(default).positive or prior.family == "ZeroSumNormal":
                raise InputError(f"{name} may have either sign, so its prior cannot be {prior}.")

    @abstractmethod
    def regressors(self, data: Data) -> Regressors:
        """The predictors and groupings of `data`."""

    @abstractmethod
    def observe(self, data: Data, eta: Tensor) -> None:
        """Add the observed variable to the open `pm.Model`, given each row's linear predictor."""

    def parts(self, data: Data) -> list[slice]:
        """Runs of rows, within each of which no two rows bear on the same observation."""
        return [slice(None)]

    def design(self, data: Data) -> Regressors:
        """The `regressors`, which are kept for as long as `data` is."""
        if data not in _DESIGNS or _DESIGNS[data][0] != self:
            _DESIGNS[data] = (self, self.regressors(data))
        return _DESIGNS[data][1]

    def build(self, data: Data) -> pm.Model:
        data = self.prepared(data)
        design = self.design(data)
        with pm.Model(coords=design.coords) as model:
            effects = [self._coefficients(design), *self._group_effects(design)]
            eta = times("design", design.matrix(), pt.concatenate([u.ravel() for u in effects]))
            eta += pm.Data("offset", np.zeros(len(design)) + design.offset)
            eta.name = _PREDICTOR
            self.observe(data, eta)
        return model

    def _coefficients(self, design: Regressors) -> Tensor:
        """β in the predictors' own units. Each prior is one variable, for all of its terms."""
        places = design.fixed.by_prior
        standardised = pt.concatenate([self.prior(name, dims=f"{name}_term") for name in places])
        units = pm.Data("units", design.fixed.back[:, np.concatenate([*places.values()])])
        return pm.Deterministic("beta", units @ standardised, dims="term")

    def _group_effects(self, design: Regressors) -> list[Tensor]:
        if not design.groups:
            return []
        sd = self.scale("sd", dims="sd_term")
        partial = pt.zeros(0)
        if "pair" in design.coords:
            shapes = np.concatenate([group.shapes(self.lkj) for group in design.groups])
            shape = pm.Data("lkj_shape", shapes)
            partial = PartialCorrelation(
                "partial", shape, dims="pair", default_transform=_WITHIN_ONE
            )
        roots = design.standardised_roots(sd, partial, pt)
        effects = []
        for name, group, root in zip(design.variables, design.groups, roots, strict=True):
            units = pm.Data(f"{name}_units", group.columns.back, shape=group.columns.back.shape)
            root = pt.specify_shape(root, group.columns.back.shape)
            dims = (f"{name}_level", f"{name}_term")
            effects.append(
                GroupEffects(name, root, units, dims=dims, default_transform=NonCentred())
            )
        return effects

    def coordinates(self, data: Data, model: pm.Model) -> Coordinates | None:
        """β and all the groups' effects together, by the map that `transport` describes."""
        design = self.design(data)
        places = design.fixed.by_prior
        predictors = get_var_by_name(model.observed_RVs, _PREDICTOR)
        free = {variable.name for variable in model.free_RVs}
        if len(predictors) != 1 or not free.issuperset([*places, *design.variables]):
            return None  # a subclass has taken the regression apart
        priors = [self.prior_of(name) for name in design.fixed.priors]
        means = np.array([prior.keywords.get("mu", 0.0) for prior in priors])
        widths = np.array([prior.parameters[-1] for prior in priors])
        parabola = parabola_of(model, predictors[0], self.parts(data))
        transport, covariances = approximate(design, parabola, means, widths)
        if "sd" in free:
            model["sd"].tag.start = np.sqrt(np.concatenate(list(map(np.diag, covariances))))

        groups = [model[name] for name in design.variables]
        inverse_roots = [inverse(group.owner.inputs[-2][0]) for group in groups]
        position = pt.dvector()
        effects, log_jacobian = transported(
            position, [product(r.T, r) for r in inverse_roots], transport
        )
        values = {name: effects[pytensor.shared(at)] for name, at in places.items()}
        first = pytensor.shared(len(design.fixed))
        for name, group in zip(design.variables, design.groups, strict=True):
            last = first + pytensor.shared(group.size)
            standardised = effects[first:last].reshape((-1, len(group.columns)))
            values[name] = product(standardised, model[f"{name}_units"].T)
            first = last
        return Coordinates(position, values, log_jacobian, np.zeros(len(transport.pull)))

    def priors_in_use(self, data: Data) -> set[str]:
        if self.lkj != type(self).lkj and "pair" not in self.design(data).coords:
            name = type(self).__name__
            raise InputError(f"lkj would have no effect: this {name} model has no correlations.")
        return super().priors_in_use(data)

    def cautions(self, fit: Fitted) -> list[str]:
        added = self.design(fit.data).others(fit.draws(1))
        if not added:
            return []
        return [
            f"Rates and contrasts come from the regression, and leave out {' and '.join(added)}."
        ]

    def predictor(self, data: Data, draws: xr.Dataset) -> Floats:
        """Draw × row: η with the fitted effects."""
        design = self.design(data)
        return design.predictor(draws["beta"].values, design.effects(draws))

    def replicate(self, data: Data, draws: xr.Dataset, rng: np.random.Generator) -> NDArray:
        """Effects that were fitted to a few rows each would pass any check, so they are redrawn."""
        design = self.design(data)
        return self.simulate(data, design.with_effects(draws, design.effects(draws, rng)), rng)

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

    def effects_table(
        self, data: Data, draws: xr.Dataset, effects: Mapping[str, Floats]
    ) -> pd.DataFrame:
        """A row for each of `effects`, each SD and correlation, and what a subclass has added.

        `p_positive` is the probability that the term is above 0.
        """
        values = pd.DataFrame({**effects, **self.spreads(data, draws)})
        added = self.design(data).others(draws)
        if added:
            values = values.join(scalars(draws[added]))
        table = summarise(values.to_numpy(), draws.attrs.get("chains", 1)).drop(columns="ess_tail")
        table.insert(4, "p_positive", (values.to_numpy() > 0).mean(axis=0))
        table.insert(0, "term", list(values))
        return table
