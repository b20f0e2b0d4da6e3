"""The subjects of an artificial-grammar experiment (Kapatsinski 2010, §3)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt
import xarray as xr
from numpy.typing import NDArray
from scipy.special import expit

from wugless.data.experiments.reading import read_trials
from wugless.data.experiments.trials import Trials
from wugless.data.tables.table import TableSource
from wugless.errors import InputError, unknown
from wugless.models.core.draws import summary, thinned
from wugless.models.core.fitted import Fitted
from wugless.models.core.model import Statistics
from wugless.models.core.ops import Tensor, count_data
from wugless.models.experiment import statistics as experiment_statistics
from wugless.models.experiment import tables as experiment_effects
from wugless.models.experiment.design import experiment_design, population
from wugless.models.experiment.response import SuffixThenChange
from wugless.models.regression.design import Regressors
from wugless.models.regression.model import Multilevel
from wugless.models.regression.population import OVER_NEW, new_groupings
from wugless.numerics import VALUES_AT_ONCE, Floats
from wugless.page.document import Findings

_DRAWS = 1000
_LEAST_REPLICATES = 50


@dataclass(frozen=True, kw_only=True)
class Experiment(Multilevel[Trials]):
    """A trial takes `suffix` or not, and if it does, is palatalized or not.

    Both are logistic regressions on the language, with effects of items, and with correlated
    effects of subjects.

    Parameters
    ----------
    suffix
        The suffix before which velars may be palatalized.
    max_errors, min_uses
        A subject is excluded with a greater share of perception errors, or fewer uses of the suffix
        on velars. The paper has 0.05 and 10. By default nobody is excluded.
    item_slopes
        Whether the effect of the language may differ between items. If it does and this is off,
        the effect's interval is too narrow (Barr et al. 2013).
    priors, lkj
        As for `Multilevel`. The priors are `intercept`, `slope` and `sd`.

    References
    ----------
    Kapatsinski (2010), Velar palatalization in Russian and artificial grammar, §3.
    Barr et al. (2013), Journal of Memory and Language 68: 255–278.
    """

    suffix: str = "i"
    max_errors: float = 1.0
    min_uses: int = 0
    item_slopes: bool = True

    default_priors: ClassVar[Mapping[str, str]] = {
        "intercept": "Normal(0, 2.5)",
        "slope": "Normal(0, 1.5)",
        "sd": "HalfNormal(2)",
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "suffix", self.suffix.lstrip("-–").lower())
        if not 0 <= self.max_errors <= 1 or self.min_uses < 0:
            raise InputError("max_errors must be a share from 0 to 1, and min_uses 0 or more.")

    def equations(self) -> list[str]:
        items = "v, v′ ~ Normal(0, sd)"
        if self.item_slopes:
            items = "v[item] = common[item] + own[item, language], each Normal(0, sd); so too v′"
        return [
            f"logit P(-{self.suffix}) = intercept[language, class] + u[subject, class] + v[item]",
            f"logit P(palatalized | -{self.suffix}) = intercept′[language, class] + slope[final] "
            "+ u′[subject, class] + v′[item], where the class is velar or non-velar",
            f"(u[non-velar], u[velar], u′[velar]) ~ MvNormal(0, sd·R·sd), R ~ LKJ({self.lkj:g})",
            "u′[non-velar] ~ Normal(0, sd)",
            items,
        ]

    def prepared(self, data: Trials | TableSource) -> Trials:
        """The trials of the subjects who are not excluded. The others are named in the source."""
        trials = data if isinstance(data, Trials) else read_trials(data)
        frame = trials.frame
        if self.max_errors < 1 and frame["perception_errors"].isna().all():
            raise InputError(f"{trials.source}: no column 'perception_errors' to exclude by.")
        uses = ((frame["suffix"] == self.suffix) & frame["velar"]).groupby(frame["subject"])
        out = (frame["perception_errors"] > self.max_errors) | (
            uses.transform("sum") < self.min_uses
        )
        if not out.any():
            return trials
        if out.all():
            raise InputError(f"{trials.source}: the exclusions leave no subject.")
        source = f"{trials.source} (excluding {', '.join(frame['subject'][out].unique())})"
        return replace(trials, frame=frame[~out].reset_index(drop=True), source=source)

    def resolved(self, data: Trials) -> Self:
        frame = data.frame
        codes = self.codes(data)
        if not codes.any():
            raise unknown("suffix", self.suffix, frame["suffix"].unique())
        if len(np.unique(codes)) < 2:
            raise InputError(f"{data.source}: the response never varies.")
        if frame["language"].nunique() < 2:
            raise InputError(f"{data.source}: the grouping language has one level; it needs two.")
        for language, own in frame.groupby("language"):
            if own["subject"].nunique() < 2 or own["velar"].nunique() < 2:
                raise InputError(
                    f"{data.source}: language {language} needs two or more subjects, and both "
                    "velar and other items."
                )
        return self

    def regressors(self, data: Trials) -> Regressors:
        return experiment_design(data, data, self.item_slopes)

    def observe(self, data: Trials, eta: Tensor) -> None:
        """`eta` holds the trials' log-odds of the suffix, and then those of palatalization."""
        pm.modelcontext(None).add_coord("trial", length=len(data))
        codes = count_data("response_seen", self.codes(data), "trial")
        suffix, palatalization = pt.split(eta, [codes.size] * 2, n_splits=2)
        SuffixThenChange("response", suffix, palatalization, observed=codes, dims="trial")

    def codes(self, data: Trials) -> NDArray[np.int64]:
        """0 for another suffix, 1 for the suffix alone, and 2 for it with palatalization."""
        frame = data.frame
        return ((frame["suffix"] == self.suffix) * (1 + frame["palatalized"])).to_numpy(np.int64)

    def observed(self, data: Trials) -> xr.Dataset:
        return xr.Dataset({"observed": ("trial", self.codes(data))}, attrs={"given": "the design"})

    def with_observed(self, data: Trials, values: NDArray) -> Trials:
        suffixes = np.where(values > 0, self.suffix, f"not {self.suffix}")
        frame = data.frame.assign(response="", outcome="", suffix=suffixes, palatalized=values == 2)
        return replace(data, frame=frame, simulated=True)

    def latent(self, data: Trials, draws: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
        """The population that subjects come from, and its mean rates by language and final."""
        design = self.design(data)
        by_final = experiment_effects.rates_by_final(data, design, draws)
        return population(data, design, draws).merge(by_final, join="exact")

    def effects(self, data: Trials, draws: xr.Dataset) -> dict[str, Floats]:
        """The draws of the effects that answer the paper's questions."""
        return experiment_effects.effects(population(data, self.design(data), draws))

    def table(self, data: Trials, draws: xr.Dataset, rng: np.random.Generator) -> pd.DataFrame:
        beta = {name: values.to_numpy() for name, values in draws["beta"].to_pandas().items()}
        return self.effects_table(data, draws, self.effects(data, draws) | beta)

    def details(
        self, data: Trials, draws: xr.Dataset, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        draws = thinned(draws, _DRAWS)
        design = self.design(data)
        codes = self.codes(data)
        people = population(data, design, draws)
        few = draws.isel(sample=slice(max(_LEAST_REPLICATES, VALUES_AT_ONCE // len(data))))
        rates = experiment_effects.rates(data, self.latent(data, draws, rng))
        return {
            "rates": rates.assign(**{OVER_NEW: new_groupings(design)}),
            "statistics": experiment_statistics.table(data, codes, self.replicate(data, few, rng)),
            "subjects": experiment_effects.subjects(
                data, codes, people, draws[design.variables[0]]
            ),
            "outcomes": data.outcomes(),
        }

    def derived(self, data: Trials, draws: xr.Dataset) -> dict[str, Floats]:
        values = {f"effect[{name}]": effect for name, effect in self.effects(data, draws).items()}
        by_final = experiment_effects.rates_by_final(data, self.design(data), draws)
        for (name, language), rate in experiment_effects.mean_rates(data, by_final).items():
            values[f"rate[{name}, {language}]"] = rate
        return values | self.spreads(data, draws)

    def clusters(self, data: Trials) -> dict[str, NDArray]:
        return {name: data.frame[name].to_numpy(str) for name in ("subject", "item")}

    def predict(
        self,
        fitted: Trials,
        data: Trials | TableSource,
        draws: xr.Dataset,
        rng: np.random.Generator,
    ) -> pd.DataFrame:
        """Each trial's chance of the suffix, and of palatalization given it."""
        data = data if isinstance(data, Trials) else read_trials(data)
        design = experiment_design(data, fitted, self.item_slopes)
        table = data.frame[["subject", "language", "item"]]
        effects = self.design(fitted).effects_for(design, draws, rng)
        rates = expit(design.predictor(draws["beta"].values, effects)).reshape(-1, 2, len(data))
        for k, name in enumerate(("suffix", "palatalization")):
            table = table.assign(**{f"{name}_{end}": v for end, v in summary(rates[:, k]).items()})
        return table

    def findings(self, fit: Fitted) -> Findings:
        from wugless.models.experiment.findings import findings

        return findings(self, fit)

    def checks(self, data: Trials, values: NDArray) -> Statistics:
        return experiment_statistics.statistics(data, values)

    @classmethod
    def from_format_1(
        cls, settings: dict[str, Any], data: Trials, tree: xr.DataTree
    ) -> tuple[dict[str, Any], Trials]:
        return {"item_slopes": False} | settings, data
