"""Hierarchical logistic regression from an lme4-style formula."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy.special import expit, gammaln

from wugless.data.tables.observations import Observations
from wugless.data.tables.table import TableSource
from wugless.errors import InputError, unknown
from wugless.models.core.fitted import Fitted
from wugless.models.core.model import Statistics, summary
from wugless.models.formulas import matrices, reading
from wugless.models.formulas.response import response
from wugless.models.formulas.syntax import parse
from wugless.models.rates import tables as rate_tables
from wugless.models.rates.contrasts import Averages
from wugless.models.regression.design import Regressors
from wugless.models.regression.model import Multilevel, effects_table
from wugless.numerics import Floats, chunks
from wugless.page.document import Findings

if TYPE_CHECKING:
    from wugless.models.regression.outcomes import Outcomes

_REPLICATE = "\nreplicate"  # a column of simulated successes, which no table can name


@dataclass(frozen=True, kw_only=True)
class Rates(Multilevel[Observations]):
    """successes ~ Binomial(trials, logistic(X·β + Σ Z·u)), for a file or a DataFrame.

    `overdispersion` adds a normal effect for each row of counts, as (1 | row) does in lme4.
    Rates and contrasts average over new levels of every grouping. Those named in `keep` keep their
    fitted levels instead, which suits a grouping whose levels are all in the data.
    """

    formula: str = field(kw_only=False)
    overdispersion: bool = False
    keep: tuple[str, ...] = ()

    observed_name: ClassVar[str] = "successes"
    default_priors: ClassVar[Mapping[str, str]] = {
        "intercept": "Normal(0, 2.5)",
        "slope": "Normal(0, 2.5)",
        "sd": "HalfNormal(2.5)",
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        parse(self.formula)
        if isinstance(self.keep, str):
            object.__setattr__(self, "keep", (self.keep,))

    def equations(self) -> list[str]:
        return [
            self.formula + " + (1 | row)" * self.overdispersion,
            "successes ~ Binomial(trials, logistic(intercept + slope·x + Σ u[group]·z))",
            f"u ~ MvNormal(0, sd·R·sd), R ~ LKJ({self.lkj:g}); x and z are standardised",
        ]

    def prepared(self, data: Observations | TableSource) -> Observations:
        return reading.to_fit(parse(self.formula), data)

    def resolved(self, data: Observations) -> Self:
        successes, trials, success = self.response(data)
        if successes.sum() in (0, trials.sum()):
            word = "always" if successes.any() else "never"
            raise InputError(f"{data.source}: the response never varies ({word} {success}).")
        if trials.max() == 1 and any(group.redrawn for group in self.design(data).groups):
            raise InputError(
                f"{data.source}: an effect for each row cannot be estimated from single trials. "
                "Overdispersion needs counts, and a grouping needs levels with several rows."
            )
        groupings = [group.name for group in self.design(data).groups]
        for name in self.keep:
            if name not in groupings:
                raise unknown("grouping", name, groupings)
        return self

    def response(self, data: Observations) -> tuple[Floats, Floats, str]:
        """The successes, the trials, and what counts as a success."""
        successes, trials, success = response(parse(self.formula).response, data)
        return np.asarray(data.frame.get(_REPLICATE, successes)), trials, success

    def observed(self, data: Observations) -> xr.Dataset:
        successes, trials, _ = self.response(data)
        variables = {"observed": ("row", successes.astype(np.int64)), "trials": ("row", trials)}
        return xr.Dataset(variables, {"row": data.frame.index}, {"given": "the predictors"})

    def with_observed(self, data: Observations, values: NDArray) -> Observations:
        frame = data.frame.assign(**{_REPLICATE: values.astype(float)})
        return replace(data, frame=frame, simulated=True)

    def log_likelihood(
        self, data: Observations, draws: xr.Dataset, rows: slice = slice(None)
    ) -> Floats:
        """An effect that belongs to one row is integrated out, or LOO would be unreliable."""
        from wugless.models.regression.logit_normal import log_logit_normal

        design = self.design(data)
        y, n = (values[rows] for values in self.response(data)[:2])
        effects, variance = design.effects(draws), np.zeros((draws.sizes["sample"], 1))
        for k, (group, root) in enumerate(zip(design.groups, design.roots(draws), strict=True)):
            if group.redrawn:
                effects[k] = np.broadcast_to(0.0, effects[k].shape)
                variance = variance + ((group.columns.matrix[rows] @ root) ** 2).sum(axis=2)
        eta = design.predictor(draws["beta"].values, effects, rows)
        constant = gammaln(n + 1) - gammaln(y + 1) - gammaln(n - y + 1)
        if variance.any():
            return constant + log_logit_normal(y, n, eta, np.sqrt(variance + 0 * eta))
        return constant + y * eta - n * np.logaddexp(0, eta)

    def table(
        self, data: Observations, draws: xr.Dataset, rng: np.random.Generator
    ) -> pd.DataFrame:
        """The effects in log-odds, then the groups' SDs and correlations."""
        beta = dict(zip(self.design(data).fixed.names, draws["beta"].values.T, strict=True))
        return effects_table(beta | self.spreads(data, draws), draws)

    def details(
        self, data: Observations, draws: xr.Dataset, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        groups = rate_tables.groups(self.design(data), draws)
        return {**self._averages(data).tables(draws), "groups": groups}

    def derived(self, data: Observations, draws: xr.Dataset) -> dict[str, Floats]:
        return self.spreads(data, draws) | self._averages(data).quantities(draws)

    def clusters(self, data: Observations) -> dict[str, NDArray]:
        return {group.name: group.index for group in self.design(data).groups}

    def predict(
        self, fitted: Observations, data: Any, draws: xr.Dataset, rng: np.random.Generator
    ) -> pd.DataFrame:
        """Each row's rate. `new` names the groupings whose level comes from the population."""
        data, old = reading.to_predict(parse(self.formula), data, fitted), self.design(fitted)
        design = matrices.design_for(parse(self.formula), old, data, fitted)
        effects, new = old.effects_for(design, draws, rng), pd.DataFrame(index=data.frame.index)
        for group, fitted_group in zip(design.groups, old.groups, strict=True):
            new[group.name] = ~np.isin(group.levels, fitted_group.levels)[group.index]
        parts = [
            pd.DataFrame(summary(expit(design.predictor(draws["beta"].values, effects, rows))))
            for rows in chunks(len(data), 2000)
        ]
        names = [", ".join(new.columns[row]) for row in new.to_numpy(bool)]
        rates = pd.concat(parts).rename(columns={"mean": "rate"}).assign(new=names)
        shown = data.frame.apply(
            lambda column: column if column.dtype.kind == "f" else column.astype(str)
        )
        rates = (
            rates.set_axis(data.frame.index)
            .add_prefix("predicted_")
            .rename(columns={"predicted_new": "new"})
        )
        return (
            pd.concat([shown, rates], axis=1).rename_axis("row").reset_index(allow_duplicates=True)
        )

    def findings(self, fit: Fitted) -> Findings:
        from wugless.models.rates.findings import findings

        return findings(self, fit)

    def checks(self, data: Observations, values: NDArray) -> Statistics:
        return rate_tables.checks(
            parse(self.formula), self.design(data), data, self.response(data)[1], values
        )

    def _averages(self, data: Observations) -> Averages:
        return Averages(parse(self.formula), self.design(data), data, self.keep)

    def _design(self, data: Observations) -> Regressors:
        return matrices.design(parse(self.formula), data, self.overdispersion)

    def _outcomes(self, data: Observations) -> Outcomes:
        from wugless.models.regression.outcomes import Outcomes

        return Outcomes.binomial(*self.response(data)[:2])

    def _observe(self, data: Observations, eta: Any) -> None:
        import pymc as pm

        successes, trials = (values.astype(np.int64) for values in self.response(data)[:2])
        pm.modelcontext(None).add_coord("row", data.frame.index)
        pm.Binomial(self.observed_name, trials, logit_p=eta, observed=successes, dims="row")

    def _draw(self, data: Observations, eta: Floats, rng: np.random.Generator) -> NDArray:
        return rng.binomial(self.response(data)[1].astype(np.int64), expit(eta))
