"""Suffix choice and palatalization in counts of loanwords (Kapatsinski 2010, §2)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy import stats
from scipy.special import expit

from wugless.data import limits
from wugless.data.experiments.loans import LoanCounts, read_loans
from wugless.errors import InputError
from wugless.models.core.draws import thinned
from wugless.models.core.fitted import Fitted
from wugless.models.core.model import Statistics
from wugless.models.loans import statistics as loan_tests
from wugless.models.loans import tables as loan_tables
from wugless.models.loans.design import choice_and_palatalization, loan_design
from wugless.models.loans.population import KEPT, StemRates
from wugless.models.regression.design import Regressors
from wugless.models.regression.model import Multilevel, effects_table
from wugless.models.regression.population import OVER_NEW, new_groupings
from wugless.numerics import Floats
from wugless.page.document import Findings

if TYPE_CHECKING:
    from wugless.models.regression.outcomes import Outcomes

_DRAWS = 800


@dataclass(frozen=True, kw_only=True)
class Loans(Multilevel[LoanCounts]):
    """Each form's count is Poisson-lognormal, and censored under its floor.

    Given a stem's total, that makes its suffix multinomial, and palatalization given the suffix
    binomial. With `prediction`, the data's predictions stand in for the consonants.
    """

    prediction: bool = False

    observed_name: ClassVar[str] = "count"
    default_priors: ClassVar[Mapping[str, str]] = {
        "size": "Normal(2, 3)",
        "choice": "Normal(0, 2)",
        "intercept": "Normal(0, 4)",
        "slope": "Normal(0, 2.5)",
        "sd": "HalfNormal(2.5)",
    }

    def equations(self) -> list[str]:
        context = (
            "slope·logit(prediction) + v[context]"
            if self.prediction
            else "slope[final] + slope[penultimate]"
        )
        return [
            "plain ~ Poisson(μ·(1 − p)), palatalized ~ Poisson(μ·p), censored under their floors",
            "log μ = size[suffix] + choice[suffix, final] + choice[suffix, penultimate] "
            "+ u[stem] + u[word]",
            f"logit p = intercept[suffix] + {context} + v[stem] + v[word]",
            "u, v ~ Normal(0, sd); where each stem has one word, the word's term is left out",
        ]

    def prepared(self, data: Any) -> LoanCounts:
        return data if isinstance(data, LoanCounts) else read_loans(data)

    def resolved(self, data: LoanCounts) -> Self:
        words = data.words
        if not (data.counts > 0).any():
            raise InputError(f"{data.source}: no form has a count above 0. Fill in column 'count'.")
        limits.within(
            limits.MAX_COUNT, int(np.nanmax(data.counts)), "tokens of one form", data.source
        )
        if not words["alternates"].any():
            raise InputError(
                f"{data.source} lists no palatalized form, so the response never varies."
            )
        if words.loc[words["alternates"], "stem"].nunique() < 2:
            raise InputError(f"{data.source}: the grouping stem has one level; it needs several.")
        if self.prediction and words.loc[words["alternates"], "prediction"].nunique() < 2:
            raise InputError(f"{data.source} has no column 'prediction' with values that vary.")
        return self

    def observed(self, data: LoanCounts) -> xr.Dataset:
        """The known counts. A censored one stands as its floor less 1."""
        known = _known(data)
        word, changed = np.nonzero(known)
        names = (data.words["stem"] + "-" + data.words["suffix"]).to_numpy(str)[word]
        values = np.maximum(data.counts, data.floors - 1)[known].astype(np.int64)
        variables = {"observed": ("form", values), "floor": ("form", data.floors[known])}
        labels = {"form": np.char.add(names, np.where(changed, " palatalized", ""))}
        return xr.Dataset(variables, labels, {"given": "the stems and suffixes"})

    def with_observed(self, data: LoanCounts, values: NDArray) -> LoanCounts:
        return data.with_counts(_counts(data, values[None])[0])

    def log_likelihood(
        self, data: LoanCounts, draws: xr.Dataset, rows: slice = slice(None)
    ) -> Floats:
        mean = _means(data, self.predictor(data, draws), rows)
        count, floor = data.counts[_known(data)][rows], data.floors[_known(data)][rows]
        return np.where(
            count < floor, stats.poisson.logcdf(floor - 1, mean), stats.poisson.logpmf(count, mean)
        )

    def latent(self, data: LoanCounts, draws: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
        """Each stem's `suffix_rate`, and its `palatalization_rate` given the suffix."""
        rates = choice_and_palatalization(data, self.predictor(data, draws))
        index = pd.MultiIndex.from_frame(data.words[["stem", "suffix"]])
        arrays = zip(("suffix_rate", "palatalization_rate"), rates, strict=True)
        flat = xr.Dataset(
            {name: (("sample", "word"), values) for name, values in arrays},
            xr.Coordinates.from_pandas_multiindex(index, "word"),
        ).unstack("word")
        stems = data.words.groupby("stem").first().loc[flat["stem"].values]
        return flat.assign_coords(
            {k: ("stem", stems[k].to_numpy(str)) for k in ("final", "penultimate")}
        )

    def table(self, data: LoanCounts, draws: xr.Dataset, rng: np.random.Generator) -> pd.DataFrame:
        effects = loan_tables.effects(data, draws["beta"].to_pandas())
        return effects_table(effects | self.spreads(data, draws), draws)

    def details(
        self, data: LoanCounts, draws: xr.Dataset, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        tables = {}
        if self.prediction:
            tables["temperature"] = loan_tables.temperature(draws["beta"].to_pandas())
        draws = thinned(draws, _DRAWS)
        design = self.design(data)
        own = choice_and_palatalization(data, self.predictor(data, draws))
        population = StemRates.of(data, design, draws).with_uncertain_mix(data, rng)
        over = {OVER_NEW: new_groupings(design, KEPT)}
        return {
            "rates": loan_tables.rates(data, population).assign(**over),
            "tests": loan_tests.tests(data, population, own[1], rng).assign(**over),
            "words": loan_tables.words(data, *own),
            **tables,
        }

    def derived(self, data: LoanCounts, draws: xr.Dataset) -> dict[str, Floats]:
        """Simulated counts keep their stems, so the mix of stems is taken as known."""
        effects = loan_tables.effects(data, draws["beta"].to_pandas())
        values = {f"effect[{name}]": effect for name, effect in effects.items()}
        population = StemRates.of(data, self.design(data), draws)
        for measure, suffix, by, level, words in loan_tables.sets_of_words(data):
            values[f"{measure}[{suffix}, {by} {level}]"] = population.mean(measure, words)
        return values | loan_tests.differences(data, population)

    def clusters(self, data: LoanCounts) -> dict[str, NDArray]:
        word, _ = np.nonzero(_known(data))
        return {"stem": data.words["stem"].to_numpy(str)[word]}

    def predict(
        self, fitted: LoanCounts, data: Any, draws: xr.Dataset, rng: np.random.Generator
    ) -> pd.DataFrame:
        """The rates of each word in `data`, whose counts are not used and may be empty."""
        data = self.prepared(data)
        design = loan_design(data, self.prediction, fitted)
        effects = self.design(fitted).effects_for(design, draws, rng)
        eta = design.predictor(draws["beta"].values, effects)
        return loan_tables.words(data, *choice_and_palatalization(data, eta))

    def findings(self, fit: Fitted) -> Findings:
        from wugless.models.loans.findings import findings

        return findings(self, fit)

    def checks(self, data: LoanCounts, values: NDArray) -> Statistics:
        return loan_tests.checks(data, np.nan_to_num(_counts(data, values)))

    def _design(self, data: LoanCounts) -> Regressors:
        return loan_design(data, self.prediction, data)

    def _outcomes(self, data: LoanCounts) -> Outcomes:
        from wugless.models.regression.outcomes import Outcomes

        return Outcomes.words(data.counts, data.floors)

    def _observe(self, data: LoanCounts, eta: Any) -> None:
        import pymc as pm

        observed, (word, changed) = self.observed(data), np.nonzero(_known(data))
        alternates = data.possible[word, 1]
        odds = eta[(len(data) + word) * alternates] * (2 * changed - 1)
        mean = pm.math.exp(eta[word] - pm.math.log1pexp(-odds) * alternates)
        pm.modelcontext(None).add_coord("form", observed["form"].values)
        pm.Censored(
            self.observed_name,
            pm.Poisson.dist(mean),
            lower=observed["floor"].values.astype(np.int64) - 1,
            observed=observed["observed"].values,
            dims="form",
        )

    def _draw(self, data: LoanCounts, eta: Floats, rng: np.random.Generator) -> NDArray:
        counts = rng.poisson(np.minimum(_means(data, eta), 1e15))
        return np.maximum(counts, data.floors[_known(data)].astype(np.int64) - 1)


def _known(data: LoanCounts) -> NDArray[np.bool_]:
    return data.possible & ~np.isnan(data.counts)


def _means(data: LoanCounts, eta: Floats, forms: slice = slice(None)) -> Floats:
    """Draw × known form."""
    word, changed = (index[forms] for index in np.nonzero(_known(data)))
    alternates = data.possible[word, 1]
    share = expit(eta[:, (len(data) + word) * alternates] * (2 * changed - 1))
    return np.exp(eta[:, word]) * np.where(alternates, share, 1)


def _counts(data: LoanCounts, values: NDArray) -> Floats:
    """Data set × word × (plain, palatalized), with 0 for a censored count."""
    counts = np.repeat(data.counts[None], len(values), axis=0)
    counts[:, _known(data)] = np.where(values < data.floors[_known(data)], 0, values)
    return counts
