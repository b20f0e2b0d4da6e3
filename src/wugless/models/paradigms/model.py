"""Each lexeme's paradigm h, under a Dirichlet prior around what other lexemes do."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy.linalg import helmert
from scipy.special import softmax

from wugless.data.counts.counts import STEM_FINAL, Counts
from wugless.data.counts.gap_rule import GapRule
from wugless.data.counts.reading import read_counts
from wugless.data.counts.replicates import with_counts
from wugless.data.counts.totals import Totals, fit_totals
from wugless.errors import InputError
from wugless.learners.paradigms.analogy import Analogy, expected_paradigms, stem_classes
from wugless.learners.paradigms.learner import Centre, check_prior, draw_paradigms, prior_counts
from wugless.models.core.count_checks import gap_statistics
from wugless.models.core.fitted import Fitted
from wugless.models.core.model import Model, Statistics, by_label
from wugless.models.core.priors import Prior
from wugless.models.paradigms.conjugate import Conjugate
from wugless.models.paradigms.dirichlet_multinomial import (
    factors,
    included,
    informative,
    log_probability,
)
from wugless.models.paradigms.tables import paper_prior_tables, paradigm_table
from wugless.numerics import Floats, Ints
from wugless.page.document import Findings

if TYPE_CHECKING:
    import pymc as pm

_LARGE_CLASS = 300  # lexemes


@dataclass(frozen=True, kw_only=True)
class Paradigms(Model[Counts]):
    """The Dirichlet-multinomial model of Daland, Sims & Pierrehumbert (2007: §3.4).

    `centre="mean"` describes a corpus: it infers h⁰ and the concentration around it.
    `centre="mode"` is the paper's learner, with a plug-in h⁰ and a fixed `beta`. Under either,
    `beta`, `kappa` (None for all lexemes) and `kappa_seed` set the paper's MAP. Phonological
    `analogy`, the default where there is a stem_final, lets h⁰ depend on it. `cell` and `rule` say
    what counts as a gap in checks and tables; the default is the 1sg, or else the first cell.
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

    def prepared(self, data: Any) -> Counts:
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
        import pymc as pm
        import pytensor.tensor as pt

        from wugless.models.core.ops import DirichletMultinomial, observe

        spec, rows = self.resolved(data), informative(data)
        labels, classes = spec._classes(data)
        fitted = data.take(rows)
        index = factors(fitted, classes[rows], _open_totals(data))

        def logp(alpha: Any) -> Any:
            node = DirichletMultinomial().make_node(alpha.ravel(), np.ones(len(fitted)), *index)
            return node.outputs[0]

        def random(rng: np.random.Generator, alpha: Floats) -> Ints:
            by_class = alpha.reshape(len(labels), -1)
            return _replicate(fitted, fitted.count, by_class[classes[rows]], rng)

        with pm.Model(coords={"lexeme": fitted.lexemes, "cell": data.cells}) as model:
            if self.centre == "mode":
                pm.Deterministic("beta", pt.constant(self.beta, dtype="float64"))
                alpha = pt.as_tensor(prior_counts(spec.plug_in(data), self.beta, "mode"))
            else:
                model.add_coord("stem_class", labels)
                logit = self._logit(fitted)[None]
                if spec.analogy == "phonological":
                    sizes = np.bincount(classes[rows], minlength=len(labels))
                    logit = logit + _class_effects(logit, self.scale("class_sd"), sizes)
                h0 = pm.Deterministic(
                    "h0", pt.special.softmax(logit, -1), dims=("stem_class", "cell")
                )
                alpha = self.prior("concentration") * h0
            observe(
                "counts",
                _seen(fitted),
                (alpha,),
                logp=logp,
                random=random,
                signature="(c,k)->(k)",
                dims=("lexeme", "cell"),
            )
        return model

    def _logit(self, fitted: Counts) -> Any:
        """Add the cells' logits to the open model, in coordinates that suit the syncretism."""
        from wugless.models.core.transforms import PooledZeroSum

        groups = fitted.syncretism.inseparable(fitted.upper >= fitted.floor)
        zero_sum = Prior.parse(str(self.priors["logit"])).family == "ZeroSumNormal"
        if zero_sum and len(set(groups)) < len(groups):
            return self.prior("logit", dims="cell", default_transform=PooledZeroSum(groups))
        return self.prior("logit", dims="cell")

    def plug_in(self, data: Counts) -> Floats:
        """The paper's h⁰."""
        analogy = self.analogy or "random"
        return expected_paradigms(data, analogy=analogy, kappa=self.kappa, seed=self.kappa_seed)

    def observed(self, data: Counts) -> xr.Dataset:
        fitted = data.take(informative(data))
        table = fitted.to_dataset().drop_dims("attribute")
        table.attrs = {"given": "each lexeme's total"}
        return table.assign(observed=(("lexeme", "cell"), _seen(fitted)))

    def with_observed(self, data: Counts, values: NDArray) -> Counts:
        rows, cells = informative(data), included(data)
        return with_counts(data, rows[:, None] & cells, values[cells[rows]])

    def simulate(self, data: Counts, draws: xr.Dataset, rng: np.random.Generator) -> Ints:
        posterior = self._conjugate(data, data, draws, rng).take(informative(data))
        completed = posterior.completed(rng)
        return np.array(
            [
                _replicate(posterior.counts, count, alpha[posterior.classes], rng)
                for count, alpha in zip(completed, posterior.alpha, strict=True)
            ]
        )

    def log_likelihood(self, data: Counts, draws: xr.Dataset, rows: slice = slice(None)) -> Floats:
        posterior = self._conjugate(data, data, draws, np.random.default_rng(0))
        part = posterior.take(informative(data)).take(rows)
        index, ones = (
            factors(part.counts, part.classes, _open_totals(data)),
            np.ones(len(part.counts)),
        )
        return np.array([log_probability(a.flatten(), ones, *index)[0] for a in part.alpha])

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
        self, fitted: Counts, data: Counts, draws: xr.Dataset, rng: np.random.Generator
    ) -> pd.DataFrame:
        data = data.select(fitted.cells)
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


def _seen(counts: Counts) -> Ints:
    """The counts that the likelihood explains, with each syncretic sum in its set's first cell."""
    return counts.syncretism.pooled(counts.count) * included(counts)


def _open_totals(data: Counts) -> Totals | None:
    """The distribution of totals, if the likelihood has a range to sum over."""
    ranged = (data.pooled_lower < data.pooled_upper) & included(data)
    return fit_totals(data) if data.floor > 1 or ranged.any() else None


def _replicate(counts: Counts, count: Ints, alpha: Floats, rng: np.random.Generator) -> Ints:
    """New counts, as in `_seen`, with the totals of `count`, given that one is listed."""
    cells = included(counts)
    total = (count * cells).sum(axis=1)
    alpha = counts.syncretism.pooled(alpha * cells)
    new, pending = np.empty_like(count), np.arange(len(count))
    for _ in range(100):
        new[pending] = rng.multinomial(total[pending], draw_paradigms(alpha[pending], rng))
        pending = pending[new[pending].max(axis=1) < counts.floor]
        if not len(pending):
            break
    return new


def _class_effects(logit: Any, sd: Any, sizes: Ints) -> Any:
    """Class × cell: sd times a zero-sum standard normal.

    A class so large that the data pin it down is sampled partly centred, by a weight w (Gorinova,
    Moore & Hoffman 2020, ICML). Otherwise its effect would have to move in step with sd and logit.
    """
    import pymc as pm

    model = pm.modelcontext(None)
    basis = helmert(len(model.coords["cell"] or ()))
    model.add_coord("contrast", range(len(basis)))
    w = np.maximum(1 - _LARGE_CLASS / np.maximum(sizes, 1), 0)[:, None]
    centre, scale = w * (logit @ basis.T), pm.math.exp(w * pm.math.log(sd))
    z = pm.Normal("class_z", centre, scale, dims=("stem_class", "contrast"))
    return (sd / scale * (z - centre)) @ basis
