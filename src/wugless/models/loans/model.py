"""Suffix choice and palatalization in counts of loanwords (Kapatsinski 2010, §2)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd
import pymc as pm
import xarray as xr
from numpy.typing import NDArray

from wugless.data import limits
from wugless.data.experiments.loans import LoanCounts, read_loans
from wugless.data.tables.table import TableSource
from wugless.errors import InputError
from wugless.models.core.draws import thinned
from wugless.models.core.fitted import Fitted
from wugless.models.core.model import Statistics
from wugless.models.core.ops import Tensor, count_data, whole_numbers
from wugless.models.loans import statistics as loan_tests
from wugless.models.loans import tables as loan_tables
from wugless.models.loans.censored_poisson import CensoredPoisson
from wugless.models.loans.design import choice_and_palatalization, loan_design
from wugless.models.loans.population import KEPT, StemRates
from wugless.models.regression.design import Regressors
from wugless.models.regression.distributions import log_sequence
from wugless.models.regression.model import Multilevel
from wugless.models.regression.population import OVER_NEW, new_groupings
from wugless.numerics import Floats
from wugless.page.document import Findings

_DRAWS = 800


@dataclass(frozen=True, kw_only=True)
class Loans(Multilevel[LoanCounts]):
    """Suffix choice and palatalization, in counts of the forms that borrowed stems take.

        plain ~ Poisson(μ·(1 − p)),  palatalized ~ Poisson(μ·p),  censored under their floors

    ln μ and logit p are regressions on the suffix and the stem's last sounds, with effects of stems
    and words. Given a stem's total, that makes its suffix multinomial, and palatalization given
    the suffix binomial.

    Parameters
    ----------
    prediction
        Whether the data's predictions stand in for the consonants in logit p.
    priors, lkj
        As for `Multilevel`. The priors are `size`, `choice`, `intercept`, `slope` and `sd`.

    References
    ----------
    Kapatsinski (2010), Velar palatalization in Russian and artificial grammar, §2.
    """

    prediction: bool = False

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

    def prepared(self, data: LoanCounts | TableSource) -> LoanCounts:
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

    def regressors(self, data: LoanCounts) -> Regressors:
        return loan_design(data, self.prediction, data)

    def parts(self, data: LoanCounts) -> list[slice]:
        return [slice(len(data)), slice(len(data), None)]

    def observe(self, data: LoanCounts, eta: Tensor) -> None:
        """`eta` holds each word's ln μ, and then logit p for each word that alternates."""
        forms = self.observed(data)
        word, palatalized = np.nonzero(_known(data))
        alternates = data.possible[word, 1]
        pm.modelcontext(None).add_coord("form", forms["form"].values)
        log_size = eta[pm.Data("word", word, dims="form")]
        log_odds = eta[pm.Data("odds_row", (len(data) + word) * alternates, dims="form")]
        is_palatalized = pm.Data("palatalized", 1.0 * palatalized, dims="form")
        can_be = pm.Data("alternates", 1.0 * alternates, dims="form")
        log_share = log_sequence(log_odds, is_palatalized, can_be)  # ln p, ln(1 − p), or else 0
        CensoredPoisson(
            "count",
            log_size + log_share,
            whole_numbers("floor", forms["floor"].values, "form"),
            observed=count_data("count_seen", forms["observed"].values, "form"),
            dims="form",
        )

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
        return self.effects_table(data, draws, effects)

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
        self,
        fitted: LoanCounts,
        data: LoanCounts | TableSource,
        draws: xr.Dataset,
        rng: np.random.Generator,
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


def _known(data: LoanCounts) -> NDArray[np.bool_]:
    return data.possible & ~np.isnan(data.counts)


def _counts(data: LoanCounts, values: NDArray) -> Floats:
    """Data set × word × (plain, palatalized), with 0 for a censored count."""
    counts = np.repeat(data.counts[None], len(values), axis=0)
    counts[:, _known(data)] = np.where(values < data.floors[_known(data)], 0, values)
    return counts
