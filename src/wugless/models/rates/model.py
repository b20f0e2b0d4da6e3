"""Hierarchical logistic regression from an lme4-style formula."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pymc as pm
import xarray as xr
from numpy.typing import NDArray
from scipy.special import expit, gammaln

from wugless.data.tables.observations import Observations
from wugless.data.tables.table import TableSource
from wugless.errors import InputError, unknown
from wugless.models.core.draws import summary
from wugless.models.core.evaluation import arguments, rows_of
from wugless.models.core.fitted import Fitted
from wugless.models.core.model import Statistics
from wugless.models.core.ops import Tensor, count_data, whole_numbers
from wugless.models.formulas import matrices, reading
from wugless.models.formulas.format_1 import migrated
from wugless.models.formulas.response import response
from wugless.models.formulas.syntax import parse
from wugless.models.rates import tables as rate_tables
from wugless.models.rates.contrasts import Averages
from wugless.models.regression.design import Regressors
from wugless.models.regression.distributions import LogitBinomial
from wugless.models.regression.logit_normal import log_logit_normal
from wugless.models.regression.model import Multilevel
from wugless.numerics import Floats, chunks
from wugless.page.document import Findings

_REPLICATE = "\nreplicate"  # a column of simulated successes, which no table can name


@dataclass(frozen=True, kw_only=True)
class Rates(Multilevel[Observations]):
    """Hierarchical logistic regression, for a file or a DataFrame.

        successes ~ Binomial(trials, logistic(X·β + Σ Z·u))

    Parameters
    ----------
    formula
        As in lme4: ``"regular ~ shift + (1 + shift | subject) + (1 | item)"``.
    overdispersion
        Adds a normal effect for each row of counts, as (1 | row) does in lme4.
    keep
        Rates and contrasts average over new levels of every grouping. Those named here keep their
        fitted levels instead, which suits a grouping whose levels are all in the data.
    priors, lkj
        As for `Multilevel`. The priors are `intercept`, `slope` and `sd`.
    """

    formula: str = field(kw_only=False)
    overdispersion: bool = False
    keep: tuple[str, ...] = ()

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

    def regressors(self, data: Observations) -> Regressors:
        return matrices.design(parse(self.formula), data, self.overdispersion)

    def observe(self, data: Observations, eta: Tensor) -> None:
        successes, trials, _ = self.response(data)
        pm.modelcontext(None).add_coord("row", data.frame.index)
        LogitBinomial(
            "successes",
            whole_numbers("trials", trials, "row"),
            eta,
            observed=count_data("successes_seen", successes, "row"),
            dims="row",
        )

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
        design = self.design(data)
        model = self.built(data)
        redrawn = [k for k, group in enumerate(design.groups) if group.redrawn]
        if not redrawn or not isinstance(model.observed_RVs[0].owner.op, LogitBinomial):
            return super().log_likelihood(data, draws, rows)
        effects = design.effects(draws)
        roots = design.roots(draws)
        variance = np.zeros(())
        for k in redrawn:
            effects[k] = np.broadcast_to(0.0, effects[k].shape)
            variance = variance + ((design.groups[k].columns.matrix[rows] @ roots[k]) ** 2).sum(
                axis=2
            )
        _, log_odds = arguments(model)
        eta = rows_of(model, log_odds, design.with_effects(draws, effects), rows)
        successes, trials = (values[rows] for values in self.response(data)[:2])
        orders = gammaln(trials + 1) - gammaln(successes + 1) - gammaln(trials - successes + 1)
        return orders + log_logit_normal(successes, trials, eta, np.sqrt(variance))

    def table(
        self, data: Observations, draws: xr.Dataset, rng: np.random.Generator
    ) -> pd.DataFrame:
        """The effects in log-odds, then the groups' SDs and correlations."""
        beta = dict(zip(self.design(data).fixed.names, draws["beta"].values.T, strict=True))
        return self.effects_table(data, draws, beta)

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
        self,
        fitted: Observations,
        data: Observations | TableSource,
        draws: xr.Dataset,
        rng: np.random.Generator,
    ) -> pd.DataFrame:
        """Each row's rate. `new` names the groupings whose level comes from the population."""
        data = reading.to_predict(parse(self.formula), data, fitted)
        old = self.design(fitted)
        design = matrices.design_for(parse(self.formula), old, data, fitted)
        effects = old.effects_for(design, draws, rng)
        parts = [
            pd.DataFrame(summary(expit(design.predictor(draws["beta"].values, effects, rows))))
            for rows in chunks(len(data))
        ]
        rates = pd.concat(parts).rename(columns={"mean": "rate"}).add_prefix("predicted_")
        new = pd.DataFrame(index=data.frame.index)
        for group, fitted_group in zip(design.groups, old.groups, strict=True):
            new[group.name] = ~np.isin(group.levels, fitted_group.levels)[group.index]
        rates["new"] = [", ".join(new.columns[row]) for row in new.to_numpy(bool)]
        labels = data.frame.select_dtypes(exclude="floating")
        shown = data.frame.astype(dict.fromkeys(labels, str))
        table = pd.concat([shown, rates.set_axis(shown.index)], axis=1)
        return table.rename_axis("row").reset_index(allow_duplicates=True)

    def findings(self, fit: Fitted) -> Findings:
        from wugless.models.rates.findings import findings

        return findings(self, fit)

    def checks(self, data: Observations, values: NDArray) -> Statistics:
        return rate_tables.checks(
            parse(self.formula), self.design(data), data, self.response(data)[1], values
        )

    def _averages(self, data: Observations) -> Averages:
        return Averages(parse(self.formula), self.design(data), data, self.keep)

    @classmethod
    def from_format_1(
        cls, settings: dict[str, Any], data: Observations, tree: xr.DataTree
    ) -> tuple[dict[str, Any], Observations]:
        formula, data = migrated(settings["formula"], settings["overdispersion"], data, tree)
        return settings | {"formula": formula}, data
