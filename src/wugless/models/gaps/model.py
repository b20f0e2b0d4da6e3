"""The probability that a cell is a gap, given how the lexeme's other cells are used."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy.special import expit

from wugless.data.counts.counts import DEFECTIVE, GRAMMATICAL, NO_FORM, STEM_FINAL, Counts
from wugless.data.counts.gap_rule import GapRule
from wugless.data.counts.reading import read_counts
from wugless.data.counts.replicates import with_counts
from wugless.data.tables.table import loosely
from wugless.errors import InputError, unknown
from wugless.models.core.count_checks import gap_statistics
from wugless.models.core.fitted import Fitted
from wugless.models.core.model import Model, Statistics, by_label
from wugless.models.gaps.attributes import attribute_predictors, column_of, holds_numbers
from wugless.models.gaps.laplace import approximate
from wugless.models.gaps.poisson_lognormal import MAX_SIGMA, draw_counts, terms
from wugless.models.gaps.predictors import LOG_TOTAL, other_counts, predictors, spread_predictors
from wugless.models.gaps.scores import evidence, log_mixture, quoted, score
from wugless.models.gaps.tables import gap_table, rate_table
from wugless.numerics import Bools, Floats, Ints, chunks
from wugless.page.document import Findings

if TYPE_CHECKING:
    import pymc as pm

_RARE = 0.03
_VALUES_AT_ONCE = 5_000_000
_COEFFICIENTS = {
    "use": None,
    "use_slope": "predictor",
    "spread": None,
    "spread_slope": "spread_predictor",
}


@dataclass(frozen=True, kw_only=True)
class Gaps(Model[Counts]):
    """A mixture for the count of one cell: normal use, or a gap with `depth` times normal use.

    Normal use is Poisson-lognormal, with a mean and a spread predicted from the other cells and
    from `attributes` ("auto": aspect, reflexive, gender and animacy, where present). An attribute
    that holds numbers gets a slope, unless it is written as "factor(name)". The rate of gaps is
    partially pooled by `by` ("auto": stem_final, where present).
    `offset` is added to the log of normal use. By default it is 0, but for a cell with under 3% of
    the others' tokens it centres the prior on that ratio, lest every lexeme pass for a gap.
    `mixture=False` gives the model without gaps, to compare with.
    `rule` is the paper's definition (Daland, Sims & Pierrehumbert 2007), reported alongside.
    """

    cell: str = "1sg"
    by: str | None = "auto"
    attributes: tuple[str, ...] = ("auto",)
    depth: float = 0.02
    offset: float | None = None
    mixture: bool = True
    rule: GapRule = field(default_factory=GapRule)

    auxiliary: ClassVar = ("group_z",)
    default_priors: ClassVar[Mapping[str, str]] = {
        "use": "Normal(-1.5, 2)",
        "use_slope": "Normal(0, 0.5)",
        "spread": "Normal(-0.5, 1)",
        "spread_slope": "Normal(0, 0.3)",
        "gap_log_odds": "Normal(-4, 1.5)",
        "group_sd": "HalfNormal(1)",
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.depth < 1:
            raise InputError(f"depth is a share of normal use between 0 and 1, not {self.depth}.")

    def equations(self) -> list[str]:
        offset = f"{self.offset:g} + " if self.offset else ""
        lines = [
            f"count of {self.cell} ~ Poisson(T · exp({offset}use + x·use_slope + σ·ε)"
            + (f" · {self.depth:g}^gap)" if self.mixture else ")"),
            f"ε ~ Normal(0, 1);  σ = {MAX_SIGMA:g}·logistic(spread + x·spread_slope)",
            "T: the other cells' total;  x: ln T, their log shares, which are unlisted"
            + "".join(f", {name}" for name in self.attributes if name != "auto"),
        ]
        if self.mixture:
            pooled = f" + group_sd·z[{self.by}]), z ~ Normal(0, 1)" if self.by else ")"
            lines.append("gap ~ Bernoulli(rate);  rate = logistic(gap_log_odds" + pooled)
        return [line.replace("[auto]", f"[{STEM_FINAL}, if any]") for line in lines]

    def prepared(self, data: Any) -> Counts:
        return data if isinstance(data, Counts) else read_counts(data)

    def resolved(self, data: Counts) -> Self:
        cell = data.cells[data.cell_index(self.cell)]
        by = (
            (STEM_FINAL if STEM_FINAL in data.attributes else None)
            if self.by == "auto"
            else self.by
        )
        attributes = tuple(self.attributes)
        if attributes == ("auto",):
            attributes = tuple(name for name in GRAMMATICAL if name in data.attributes)
        for name in filter(None, (by, *map(column_of, attributes))):
            data.attribute(name)
            if loosely(name) in (DEFECTIVE, NO_FORM):
                raise InputError(f"'{name}' is the source's own verdict, and cannot be evidence.")
        if not (rows := self.informative(data)).any():
            raise InputError(
                f"{data.source}: no lexeme has tokens in another cell and a {cell} that is spelt "
                "unlike any other cell or word."
            )
        offset, k = self.offset, data.cell_index(cell)
        if offset is None:
            ratio = (data.count[rows, k].sum() + 0.5) / other_counts(data, k)[rows].sum()
            offset = float(round(math.log(ratio) + 1.5)) if ratio < _RARE else 0.0
        return replace(self, cell=cell, by=by, attributes=attributes, offset=offset)

    def informative(self, data: Counts) -> Bools:
        """The lexemes that are fitted. The choice does not depend on the cell's count."""
        k = data.cell_index(self.cell)
        elsewhere = np.delete(data.pooled_lower, k, axis=1) > 0
        return ~data.ambiguous[:, k] & elsewhere.any(axis=1)

    def build(self, data: Counts) -> pm.Model:
        import pymc as pm
        import pytensor.tensor as pt

        from wugless.models.core.ops import PoissonLognormal, observe
        from wugless.models.gaps.coordinates import add_whitened

        spec, k, rows = self.resolved(data), data.cell_index(self.cell), self.informative(data)
        x = spec._predictors(data, data)[rows]
        z = x[spread_predictors(list(x))]
        groups, group = np.unique(spec._groups(data), return_inverse=True)
        coords = {
            "lexeme": data.lexemes[rows],
            "predictor": x.columns,
            "spread_predictor": z.columns,
        }
        n, copies = rows.sum(), 1 + self.mixture
        ranges = terms(np.tile(data.lower[rows, k], copies), np.tile(data.upper[rows, k], copies))

        # Predictors are centred by about how much each lexeme can tell:
        # a Poisson count of T/10, with lognormal noise of 1.
        exposure = x[LOG_TOTAL].to_numpy() + (spec.offset or 0)
        weight = expit(exposure - math.log(10))

        # Chains that start with normal use too high can stick where every lexeme is a gap.
        use = np.average(np.log(data.count[rows, k] + 0.5) - exposure, weights=weight)

        designs = {"use": x.to_numpy(), "spread": z.to_numpy()}
        centres = {name: np.average(d, axis=0, weights=weight) for name, d in designs.items()}
        x_centred, z_centred = (designs[name] - centres[name] for name in designs)
        depth = self.depth if self.mixture else None
        mode, precision = approximate(exposure, x_centred, z_centred, ranges, depth, use)

        def linear(name: str) -> Any:
            slope = model[f"{name}_slope"]
            intercept = pm.Deterministic(f"{name}_intercept", model[name] - centres[name] @ slope)
            return intercept + np.asfortranarray(designs[name]) @ slope

        def logp(eta: Any, sigma: Any, rate: Any) -> Any:
            if not self.mixture:
                return PoissonLognormal().make_node(eta, sigma, *ranges).outputs[0]
            etas = pt.concatenate([eta, eta + math.log(self.depth)])
            both: Any = PoissonLognormal().make_node(etas, pt.concatenate([sigma, sigma]), *ranges)
            normal, gap = both.outputs[0][:n], both.outputs[0][n:]
            top = pt.maximum(normal, gap)
            return top + pt.log((1 - rate) * pt.exp(normal - top) + rate * pt.exp(gap - top))

        with pm.Model(coords=coords) as model:
            add_whitened(self, _COEFFICIENTS, mode, precision)
            eta = exposure + linear("use")
            sigma = MAX_SIGMA * pt.sigmoid(linear("spread"))
            rate = pt.zeros(n)
            if self.mixture:
                model.add_coord("group", groups)
                log_odds = self.prior("gap_log_odds") + np.zeros(len(groups))
                if spec.by:
                    log_odds += self.scale("group_sd") * pm.Normal("group_z", dims="group")
                rate = pm.Deterministic("rate", pt.sigmoid(log_odds), dims="group")[group[rows]]
            observe(
                "count",
                data.count[rows, k],
                (eta, sigma, rate),
                logp=logp,
                random=self._random,
                signature="(),(),()->()",
                dims=("lexeme",),
            )
        return model

    def observed(self, data: Counts) -> xr.Dataset:
        table = data.take(self.informative(data)).to_dataset().drop_dims("attribute")
        table.attrs = {"given": f"the cells other than {self.cell}"}
        return table.assign(observed=table["count"].sel(cell=self.cell, drop=True))

    def with_observed(self, data: Counts, values: NDArray) -> Counts:
        cell = np.arange(len(data.cells)) == data.cell_index(self.cell)
        return with_counts(data, np.outer(self.informative(data), cell), values)

    def simulate(self, data: Counts, draws: xr.Dataset, rng: np.random.Generator) -> Ints:
        return self._random(rng, *self._parameters(data.take(self.informative(data)), data, draws))

    def log_likelihood(self, data: Counts, draws: xr.Dataset, rows: slice = slice(None)) -> Floats:
        part, k = data.take(self.informative(data)).take(rows), data.cell_index(self.cell)
        eta, sigma, rate = self._parameters(part, data, draws)
        normal, ratio = evidence(eta, sigma, self.depth, part.lower[:, k], part.upper[:, k])
        return normal + log_mixture(rate, ratio)

    def derived(self, data: Counts, draws: xr.Dataset) -> dict[str, Floats]:
        if not self.mixture:
            return {}
        fitted = data.take(self.informative(data))
        parameters = self._parameters(fitted, data, draws)
        return quoted(fitted, data.cell_index(self.cell), *parameters, self.depth)

    def table(self, data: Counts, draws: xr.Dataset, rng: np.random.Generator) -> pd.DataFrame:
        return self.predict(data, data, draws, rng)

    def predict(
        self, fitted: Counts, data: Counts, draws: xr.Dataset, rng: np.random.Generator
    ) -> pd.DataFrame:
        data, k = data.select(fitted.cells), fitted.cell_index(self.cell)
        x = self._design(data, fitted, draws)
        rates, group = self._rates(data, draws, rng)
        scores = [
            score(data.take(at), k, *self._use(x[at], draws), rates[:, group[at]], self.depth, rng)
            for at in chunks(len(data))
        ]
        table = gap_table(data, k, pd.concat(scores, ignore_index=True), self.rule)
        if self.by:
            table["group" if self.by in table else self.by] = self._groups(data)
        return table.sort_values("p_gap", ascending=False, kind="stable", ignore_index=True)

    def details(
        self, data: Counts, draws: xr.Dataset, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        k, (rates, _) = data.cell_index(self.cell), self._rates(data, draws, rng)
        return {"rates": rate_table(data, k, self._groups(data), rates, self.rule)}

    def findings(self, fit: Fitted) -> Findings:
        from wugless.models.gaps.findings import findings

        return findings(self, fit)

    def checks(self, data: Counts, values: NDArray) -> Statistics:
        rows, k = self.informative(data), data.cell_index(self.cell)
        fitted, table = data.take(rows), np.insert(other_counts(data, k), k, 0, axis=1)[None, rows]
        parts = []
        for at in chunks(len(values), max(1, _VALUES_AT_ONCE // table.size)):
            tables = np.repeat(table, len(values[at]), 0)
            tables[:, :, k] = values[at]
            parts.append(gap_statistics(fitted, tables, k, self.rule, self.by))
        return {name: pd.concat([p[name] for p in parts], ignore_index=True) for name in parts[0]}

    def _groups(self, data: Counts) -> NDArray[np.str_]:
        return data.attribute(self.by) if self.by else np.full(len(data), "all")

    def _predictors(self, data: Counts, fitted: Counts) -> pd.DataFrame:
        cells = predictors(data, fitted.cell_index(self.cell))
        attributes = attribute_predictors(data, fitted, self.attributes)
        return pd.concat([cells, attributes], axis=1)

    def _design(self, data: Counts, fitted: Counts, draws: xr.Dataset) -> pd.DataFrame:
        """The predictors of `data`, made in the company of the fitted lexemes."""
        labels = [column_of(name) for name in self.attributes if not holds_numbers(fitted, name)]
        for name in labels:
            for level in np.setdiff1d(data.attribute(name), fitted.attribute(name)):
                raise unknown(name, level, np.unique(fitted.attribute(name)))
        x = self._predictors(data.extended(fitted), fitted)
        return x[: len(data)].reindex(columns=draws["predictor"].values, fill_value=0.0)

    def _rates(
        self, data: Counts, draws: xr.Dataset, rng: np.random.Generator
    ) -> tuple[Floats, Ints]:
        """Sample × group rates, and each lexeme's group. New groups come from the population."""
        labels, group = np.unique(self._groups(data), return_inverse=True)
        shape = (draws.sizes["sample"], len(labels))
        if not self.mixture:
            return np.zeros(shape), group
        log_odds = draws["gap_log_odds"].values[:, None] + np.zeros(shape)
        if self.by:
            z = by_label(draws["group_z"], labels, rng.standard_normal(shape))
            log_odds += draws["group_sd"].values[:, None] * z
        return expit(log_odds), group

    def _parameters(
        self, part: Counts, fitted: Counts, draws: xr.Dataset
    ) -> tuple[Floats, Floats, Floats]:
        """η, σ and the rate of gaps, sample × lexeme, for some of the fitted lexemes."""
        rates, group = self._rates(part, draws, np.random.default_rng(0))
        return *self._use(self._design(part, fitted, draws), draws), rates[:, group]

    def _random(self, rng: np.random.Generator, eta: Floats, sigma: Floats, rate: Floats) -> Ints:
        gap = rng.random(eta.shape) < rate
        return draw_counts(eta + gap * math.log(self.depth), sigma, rng)

    def _use(self, x: pd.DataFrame, draws: xr.Dataset) -> tuple[Floats, Floats]:
        """η and σ of normal use, sample × lexeme."""

        def linear(name: str) -> Floats:
            slope = draws[f"{name}_slope"]
            design = x[slope[slope.dims[1]].values].to_numpy()
            return draws[f"{name}_intercept"].values[:, None] + slope.values @ design.T

        exposure = x[LOG_TOTAL].to_numpy() + (self.offset or 0)
        return exposure + linear("use"), MAX_SIGMA * expit(linear("spread"))
