"""Each lexeme's paradigm h, under a Dirichlet prior around what other lexemes do."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt
import xarray as xr
from numpy.typing import NDArray
from scipy.linalg import helmert
from scipy.special import softmax

from wugless.data.counts.counts import STEM_FINAL, Counts
from wugless.data.counts.gap_rule import GapRule
from wugless.data.counts.reading import read_counts
from wugless.data.counts.replicates import with_counts
from wugless.data.counts.totals import fit_totals
from wugless.data.tables.table import TableSource
from wugless.errors import InputError
from wugless.learners.paradigms.analogy import Analogy, expected_paradigms, stem_classes
from wugless.learners.paradigms.learner import Centre, check_prior, prior_counts
from wugless.models.core.count_checks import gap_statistics
from wugless.models.core.draws import by_label
from wugless.models.core.fitted import Fitted
from wugless.models.core.model import Model, Statistics
from wugless.models.core.ops import Tensor, count_data
from wugless.models.core.transforms import PooledZeroSum
from wugless.models.paradigms.conjugate import Conjugate
from wugless.models.paradigms.dirichlet_multinomial import (
    included,
    informative,
)
from wugless.models.paradigms.listed_counts import ListedCounts, listing, seen
from wugless.models.paradigms.tables import paper_prior_tables, paradigm_table
from wugless.numerics import Floats, Ints
from wugless.page.document import Findings

_LARGE_CLASS = 300  # lexemes


@dataclass(frozen=True, kw_only=True)
class Paradigms(Model[Counts]):
    """How each lexeme's tokens are shared among its cells.

        counts ~ Multinomial(total, h),  h ~ Dirichlet(α),  with h integrated out

    Parameters
    ----------
    centre
        "mean" describes a corpus: α = concentration·h⁰, and both are inferred. "mode" is the
        paper's learner: α = beta·h⁰ + 1, with h⁰ taken from the other lexemes.
    analogy
        "phonological" lets h⁰ depend on the stem_final, and is the default where there is one.
        "random" does not.
    beta, kappa, kappa_seed
        For the paper's MAP, under either centre: the strength of the prior, how many lexemes make
        up h⁰ (None for all), and the seed that picks them.
    cell, rule
        What counts as a gap in checks and tables. The default cell is the 1sg, or else the first.
    priors
        As for `Model`. The priors are `concentration`, `logit` and `class_sd`.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), Much ado about nothing, Proceedings of the 45th ACL, §3.4.
    """

    centre: Centre = "mean"
    analogy: Analogy | None = None
    beta: float = 1.25
    kappa: int | None = None
    kappa_seed: int = 0
    cell: str | None = None
    rule: GapRule = field(default_factory=GapRule)

    auxiliary: ClassVar = ("class_z",)
    default_priors: ClassVar[Mapping[str, str]] = {
        "concentration": "LogNormal(2.5, 1.5)",
        "logit": "ZeroSumNormal(2)",
        "class_sd": "HalfNormal(0.5)",
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        check_prior(self.beta, self.centre)

    def equations(self) -> list[str]:
        counts = "counts ~ Multinomial(total, h)"
        if self.centre == "mode":
            weighted = "" if self.analogy == "random" else f", weighted by similar {STEM_FINAL}"
            return [
                counts,
                f"h ~ Dirichlet({self.beta:g}·h⁰ + 1)",
                f"h⁰: the mean shares of {self.kappa or 'all'} other lexemes{weighted}",
            ]
        pooled = "" if self.analogy == "random" else f" + class_sd·z[{STEM_FINAL}]"
        return [
            counts,
            "h ~ Dirichlet(concentration·h⁰)",
            f"h⁰ = softmax(logit{pooled})" + (";  z ~ ZeroSumNormal(1)" if pooled else ""),
        ]

    def prepared(self, data: Counts | TableSource) -> Counts:
        return data if isinstance(data, Counts) else read_counts(data)

    def resolved(self, data: Counts) -> Self:
        analogy = self.analogy or ("phonological" if STEM_FINAL in data.attributes else "random")
        stem_classes(data, analogy)
        first = next((cell for cell in data.cells if cell.casefold() == "1sg"), data.cells[0])
        if not informative(data).any():
            raise InputError(
                f"{data.source}: no lexeme has tokens and two spellings that are its own."
            )
        return replace(self, analogy=analogy, cell=data.cells[data.cell_index(self.cell or first)])

    def build(self, data: Counts) -> pm.Model:
        data = self.prepared(data)
        spec = self.resolved(data)
        rows = informative(data)
        labels, classes = spec._classes(data)
        fitted = data.take(rows)
        with pm.Model(coords={"lexeme": fitted.lexemes, "cell": data.cells}) as model:
            if self.centre == "mode":
                pm.Deterministic("beta", pt.constant(self.beta, dtype="float64"))
                alpha = pm.Data("alpha", prior_counts(spec.plug_in(data), self.beta, "mode"))
            else:
                model.add_coord("stem_class", labels)
                logit = spec.class_logits(fitted, np.bincount(classes[rows], minlength=len(labels)))
                h0 = pm.Deterministic("h0", pm.math.softmax(logit, -1), dims=("stem_class", "cell"))
                alpha = self.prior("concentration") * h0
            ListedCounts(
                "counts",
                alpha,
                pm.Data("lexeme_class", classes[rows], dims="lexeme"),
                *listing(fitted, data),
                observed=count_data("counts_seen", seen(fitted), ("lexeme", "cell")),
                dims=("lexeme", "cell"),
            )
        return model

    def class_logits(self, fitted: Counts, sizes: Ints) -> Tensor:
        """Class × cell: the logits of h⁰, in the open `pm.Model`. `sizes` counts each's lexemes."""
        groups = fitted.syncretism.inseparable(fitted.upper >= fitted.floor)
        pooled = self.prior_of("logit").family == "ZeroSumNormal" and len(set(groups)) < len(groups)
        logit = self.prior(
            "logit", dims="cell", transform=PooledZeroSum(groups) if pooled else None
        )
        if self.analogy == "phonological":
            return logit + _class_effects(logit[None], self.scale("class_sd"), sizes)
        return logit[None]

    def plug_in(self, data: Counts) -> Floats:
        """The paper's h⁰."""
        analogy = self.analogy or "random"
        return expected_paradigms(data, analogy=analogy, kappa=self.kappa, seed=self.kappa_seed)

    def observed(self, data: Counts) -> xr.Dataset:
        fitted = data.take(informative(data))
        table = fitted.to_dataset().drop_dims("attribute")
        table.attrs = {"given": "each lexeme's total"}
        return table.assign(observed=(("lexeme", "cell"), seen(fitted)))

    def with_observed(self, data: Counts, values: NDArray) -> Counts:
        rows = informative(data)
        cells = included(data)
        return with_counts(data, rows[:, None] & cells, values[cells[rows]])

    def latent(self, data: Counts, draws: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
        """Each lexeme's paradigm `h`, and its `count` with the ranges drawn."""
        posterior = self._conjugate(data, data, draws, rng)
        count = posterior.completed(rng)
        h = posterior.draw(count, rng)
        dims = ("sample", "lexeme", "cell")
        coords = {"lexeme": data.lexemes.to_numpy(str), "cell": list(data.cells)}
        return xr.Dataset({"h": (dims, h), "count": (dims, count)}, coords)

    def derived(self, data: Counts, draws: xr.Dataset) -> dict[str, Floats]:
        """The mean paradigms of a rare, a middling and a common lexeme, at their point values."""
        posterior = self._conjugate(data, data, draws, np.random.default_rng(0))
        by_tokens = np.argsort(data.total, kind="stable")
        quantities = {}
        for name, quantile in {"rare": 0.1, "middling": 0.5, "common": 0.9}.items():
            lexeme = by_tokens[int(quantile * len(data))]
            shape = posterior.alpha[:, posterior.classes[lexeme]] + data.count[lexeme]
            for cell, share in zip(data.cells, shape.T / shape.sum(axis=1), strict=True):
                quantities[f"mean[{name}, {cell}]"] = share
        return quantities

    def table(self, data: Counts, draws: xr.Dataset, rng: np.random.Generator) -> pd.DataFrame:
        return self.predict(data, data, draws, rng)

    def predict(
        self,
        fitted: Counts,
        data: Counts | TableSource,
        draws: xr.Dataset,
        rng: np.random.Generator,
    ) -> pd.DataFrame:
        data = self.prepared(data).select(fitted.cells)
        h0 = self.plug_in(data.extended(fitted))[: len(data)]
        return paradigm_table(self._conjugate(data, fitted, draws, rng), h0, self.beta, rng)

    def details(
        self, data: Counts, draws: xr.Dataset, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        cell = data.cell_index(str(self.cell))
        return paper_prior_tables(data, self.plug_in(data), cell, self.rule, rng)

    def findings(self, fit: Fitted) -> Findings:
        from wugless.models.paradigms.findings import findings

        return findings(self, fit)

    def checks(self, data: Counts, values: NDArray) -> Statistics:
        fitted = data.take(informative(data))
        sets = fitted.syncretism
        if sets.mask.any():  # every table's sums are split as the point values are
            weight = fitted.count + 0.5
            listed = np.where(values < fitted.floor, 0, values)
            values = sets.spread(listed) * (weight / sets.sums(weight))
        tables = np.where(included(fitted), values, fitted.count)
        by = STEM_FINAL if STEM_FINAL in data.attributes else None
        return gap_statistics(fitted, tables, data.cell_index(str(self.cell)), self.rule, by)

    def _classes(self, data: Counts) -> tuple[NDArray, Ints]:
        """The sets of lexemes that share an h⁰, and each lexeme's set."""
        if self.centre == "mode":
            return data.lexemes.to_numpy(), np.arange(len(data))
        pooled = self.analogy == "phonological"
        labels = data.attribute(STEM_FINAL) if pooled else np.full(len(data), "all")
        return np.unique(labels, return_inverse=True)

    def _conjugate(
        self, data: Counts, fitted: Counts, draws: xr.Dataset, rng: np.random.Generator
    ) -> Conjugate:
        """The prior of `data` under each draw. New stem classes come from the population."""
        labels, classes = self._classes(data)
        shape = (draws.sizes["sample"], len(labels), len(data.cells))
        if self.centre == "mode":
            h0 = self.plug_in(data.extended(fitted))[: len(data)]
            alpha = np.broadcast_to(prior_counts(h0, self.beta, "mode"), shape)
        else:
            logit = draws["logit"].values[:, None]
            if self.analogy == "phonological":
                logit = logit + draws["class_sd"].values[:, None, None] * rng.standard_normal(shape)
            h0 = by_label(draws["h0"], labels, softmax(logit, axis=-1))
            alpha = draws["concentration"].values[:, None, None] * h0
        return Conjugate(data, alpha, classes, fit_totals(fitted))


def _class_effects(logit: Tensor, sd: Tensor, sizes: Ints) -> Tensor:
    """Class × cell: sd times a zero-sum standard normal.

    A class so large that the data pin it down is sampled partly centred, by a weight w (Gorinova,
    Moore & Hoffman 2020, ICML). Otherwise its effect would have to move in step with sd and logit.
    """
    model = pm.modelcontext(None)
    basis = pm.Data("contrasts", helmert(len(model.coords["cell"] or ())))
    model.add_coord("contrast", range(len(basis.get_value())))
    w = pm.Data("centring", np.maximum(1 - _LARGE_CLASS / np.maximum(sizes, 1), 0))[:, None]
    centre = w * (logit @ basis.T)
    scale = pm.math.exp(w * pm.math.log(sd))
    z = pm.Normal("class_z", centre, scale, dims=("stem_class", "contrast"))
    return (sd / scale * (z - centre)) @ basis
