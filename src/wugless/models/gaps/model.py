"""The probability that a cell is a gap, given how the lexeme's other cells are used."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt
import xarray as xr
from numpy.typing import NDArray

from wugless.data.counts.counts import DEFECTIVE, GRAMMATICAL, NO_FORM, STEM_FINAL, Counts
from wugless.data.counts.gap_rule import GapRule
from wugless.data.counts.reading import read_counts
from wugless.data.counts.replicates import with_counts
from wugless.data.tables.table import TableSource, loosely
from wugless.errors import InputError
from wugless.models.core.count_checks import gap_statistics
from wugless.models.core.draws import by_label
from wugless.models.core.evaluation import arguments, values_of
from wugless.models.core.fitted import Fitted
from wugless.models.core.model import Model, Statistics
from wugless.models.core.ops import Tensor, count_data, whole_numbers
from wugless.models.gaps.attributes import as_labels, column_of
from wugless.models.gaps.distributions import NormalUse, UseOrGap
from wugless.models.gaps.lexemes import Lexemes, all_predictors, new_predictors
from wugless.models.gaps.poisson_lognormal import MAX_SIGMA
from wugless.models.gaps.predictors import other_counts, spread_predictors
from wugless.models.gaps.scores import quoted, score
from wugless.models.gaps.tables import gap_table, rate_table
from wugless.numerics import Bools, Floats, batches, chunks
from wugless.page.document import Findings

_RARE = 0.03  # a cell with under this share of the others' tokens gets an offset
_USUAL_USE = -1.5  # the centre of the default prior of use


@dataclass(frozen=True, kw_only=True)
class Gaps(Model[Counts]):
    """Whether a lexeme uses one cell normally, given its other cells, or has a gap there.

        count ~ Poisson(T · exp(offset + use + x·use_slope + σ·ε) · depthᵍᵃᵖ),  ε ~ Normal(0, 1)
        σ = 2.5 · logistic(spread + x·spread_slope)
        gap ~ Bernoulli(logistic(gap_log_odds + group_sd·z[group])),  z ~ Normal(0, 1)

    T is the other cells' total, and x holds ln T, their log shares and the attributes, centred.
    `gap` and ε are integrated out.

    Parameters
    ----------
    cell
        The cell that may be a gap.
    by
        The attribute by which the rate of gaps is partially pooled. "auto" is stem_final, where
        there is one.
    attributes
        Further predictors of normal use. "auto" takes aspect, reflexive, gender and animacy, where
        present. One that holds numbers gets a slope, unless it is written as "factor(name)".
    depth
        A gap's share of normal use.
    offset
        By default 0, but for a cell with under 3% of the others' tokens it centres the prior on
        that ratio, lest every lexeme pass for a gap.
    mixture
        False gives the model without gaps, to compare with.
    rule
        The paper's definition of a gap, which is reported alongside.
    priors
        As for `Model`. Their names are those of `default_priors`.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), Much ado about nothing, Proceedings of the 45th ACL.
    """

    cell: str = "1sg"
    by: str | None = "auto"
    attributes: tuple[str, ...] = ("auto",)
    depth: float = 0.02
    offset: float | None = None
    mixture: bool = True
    rule: GapRule = field(default_factory=GapRule)

    auxiliary: ClassVar = ("group_z",)
    correlated: ClassVar = ("use", "use_slope", "spread", "spread_slope")
    default_priors: ClassVar[Mapping[str, str]] = {
        "use": f"Normal({_USUAL_USE}, 2)",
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
        gap = f" · {self.depth:g}^gap" if self.mixture else ""
        attributes = "".join(f", {name}" for name in self.attributes if name != "auto")
        lines = [
            f"count of {self.cell} ~ Poisson(T · exp({offset}use + x·use_slope + σ·ε){gap})",
            f"ε ~ Normal(0, 1);  σ = {MAX_SIGMA:g}·logistic(spread + x·spread_slope)",
            "T: the other cells' total;  x: ln T, their log shares, which are unlisted"
            + attributes,
        ]
        if self.mixture:
            by = f"{STEM_FINAL}, if any" if self.by == "auto" else self.by
            pooled = f" + group_sd·z[{by}]), z ~ Normal(0, 1)" if by else ")"
            lines.append("gap ~ Bernoulli(rate);  rate = logistic(gap_log_odds" + pooled)
        return lines

    def prepared(self, data: Counts | TableSource) -> Counts:
        return data if isinstance(data, Counts) else read_counts(data)

    def resolved(self, data: Counts) -> Self:
        cell = data.cells[data.cell_index(self.cell)]
        by = self.by
        if by == "auto":
            by = STEM_FINAL if STEM_FINAL in data.attributes else None
        attributes = tuple(self.attributes)
        if attributes == ("auto",):
            attributes = tuple(name for name in GRAMMATICAL if name in data.attributes)
        for name in filter(None, (by, *map(column_of, attributes))):
            data.attribute(name)
            if loosely(name) in (DEFECTIVE, NO_FORM):
                raise InputError(f"'{name}' is the source's own verdict, and cannot be evidence.")
        rows = self.informative(data)
        if not rows.any():
            raise InputError(
                f"{data.source}: no lexeme has tokens in another cell and a {cell} that is spelt "
                "unlike any other cell or word."
            )
        offset = self.offset
        if offset is None:
            k = data.cell_index(cell)
            ratio = (data.count[rows, k].sum() + 0.5) / other_counts(data, k)[rows].sum()
            offset = float(round(math.log(ratio) - _USUAL_USE)) if ratio < _RARE else 0.0
        return replace(self, cell=cell, by=by, attributes=attributes, offset=offset)

    def informative(self, data: Counts) -> Bools:
        """The lexemes that are fitted. The choice does not depend on the cell's count."""
        k = data.cell_index(self.cell)
        elsewhere = np.delete(data.pooled_lower, k, axis=1) > 0
        return ~data.ambiguous[:, k] & elsewhere.any(axis=1)

    def build(self, data: Counts) -> pm.Model:
        data = self.prepared(data)
        spec = self.resolved(data)
        x = all_predictors(data, data, spec.cell, spec.attributes)
        lexemes = Lexemes.of(data, x, spec.cell, spec.by, spec.offset or 0)
        return spec.model_of(lexemes.take(spec.informative(data)))

    def model_of(self, lexemes: Lexemes) -> pm.Model:
        """The model of these `lexemes`: the fitted ones, or any that are to be scored."""
        counts = lexemes.counts
        with pm.Model(coords={"lexeme": counts.lexemes}) as model:
            eta = self.log_use(lexemes)
            shares = lexemes.predictors[spread_predictors(list(lexemes.predictors))]
            sigma = MAX_SIGMA * pm.math.sigmoid(
                self._linear("spread", shares, "spread_predictor", lexemes)
            )
            seen = count_data("count_seen", counts.count[:, lexemes.cell], "lexeme")
            listing = [
                whole_numbers("lower", counts.lower[:, lexemes.cell], "lexeme"),
                whole_numbers("upper", counts.upper[:, lexemes.cell], "lexeme"),
                whole_numbers("floor", np.array(counts.floor)),
            ]
            if self.mixture:
                rate = self.rate_of_gaps(lexemes)
                depth = pm.Data("depth", self.depth)
                UseOrGap("count", eta, sigma, rate, depth, *listing, observed=seen, dims="lexeme")
            else:
                NormalUse("count", eta, sigma, *listing, observed=seen, dims="lexeme")
        return model

    def log_use(self, lexemes: Lexemes) -> Tensor:
        """The log of each lexeme's median count under normal use, in the open `pm.Model`."""
        exposure = pm.Data("exposure", lexemes.exposure, dims="lexeme")
        # Chains that start with normal use too high can stick where every lexeme is a gap.
        return exposure + self._linear(
            "use", lexemes.predictors, "predictor", lexemes, lexemes.typical_use
        )

    def rate_of_gaps(self, lexemes: Lexemes) -> Tensor:
        """Each lexeme's prior probability of a gap, in the open `pm.Model`."""
        model = pm.modelcontext(None)
        model.add_coord("group", lexemes.groups)
        log_odds = pt.full(model.dim_lengths["group"], self.prior("gap_log_odds"))
        if self.by:
            log_odds += self.scale("group_sd") * pm.Normal("group_z", dims="group")
        rate = pm.Deterministic("rate", pm.math.sigmoid(log_odds), dims="group")
        return rate[pm.Data("lexeme_group", lexemes.group, dims="lexeme")]

    def _linear(
        self, name: str, x: pd.DataFrame, dim: str, lexemes: Lexemes, start: Floats | None = None
    ) -> Tensor:
        """name + (x − its average)·slope. The intercept is kept too, for other lexemes."""
        pm.modelcontext(None).add_coord(dim, x.columns)
        at_average = self.prior(name, start=start)
        slope = self.prior(f"{name}_slope", dims=dim)
        average = pm.Data(f"{name}_average", lexemes.average(x.to_numpy()), dims=dim)
        intercept = pm.Deterministic(f"{name}_intercept", at_average - average @ slope)
        return intercept + slope @ pm.Data(f"{name}_x", x.to_numpy().T, dims=(dim, "lexeme"))

    def observed(self, data: Counts) -> xr.Dataset:
        table = data.take(self.informative(data)).to_dataset().drop_dims("attribute")
        table.attrs = {"given": f"the cells other than {self.cell}"}
        return table.assign(observed=table["count"].sel(cell=self.cell, drop=True))

    def with_observed(self, data: Counts, values: NDArray) -> Counts:
        cell = np.arange(len(data.cells)) == data.cell_index(self.cell)
        return with_counts(data, np.outer(self.informative(data), cell), values)

    def derived(self, data: Counts, draws: xr.Dataset) -> dict[str, Floats]:
        if not self.mixture:
            return {}
        fitted = data.take(self.informative(data))
        model = self.built(data)
        eta, sigma, rate = values_of(model, arguments(model)[:3], draws)
        return quoted(fitted, data.cell_index(self.cell), eta, sigma, rate, self.depth)

    def table(self, data: Counts, draws: xr.Dataset, rng: np.random.Generator) -> pd.DataFrame:
        return self.predict(data, data, draws, rng)

    def predict(
        self, fitted: Counts, data: Counts, draws: xr.Dataset, rng: np.random.Generator
    ) -> pd.DataFrame:
        data = self.prepared(data).select(fitted.cells)
        lexemes = self._lexemes(data, fitted, draws)
        rates = self._rates(lexemes, draws, rng)
        scores = []
        for at in chunks(len(data)):
            part = lexemes.take(at)
            model = self.model_of(part)
            eta, sigma = values_of(model, arguments(model)[:2], draws)
            scores.append(
                score(part.counts, part.cell, eta, sigma, rates[:, part.group], self.depth, rng)
            )
        table = gap_table(data, lexemes.cell, pd.concat(scores, ignore_index=True), self.rule)
        if self.by:
            table["group" if self.by in table else self.by] = lexemes.groups[lexemes.group]
        return table.sort_values("p_gap", ascending=False, kind="stable", ignore_index=True)

    def details(
        self, data: Counts, draws: xr.Dataset, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        lexemes = self._lexemes(data, data, draws)
        rates = self._rates(lexemes, draws, rng)
        groups = lexemes.groups[lexemes.group]
        return {"rates": rate_table(data, lexemes.cell, groups, rates, self.rule)}

    def findings(self, fit: Fitted) -> Findings:
        from wugless.models.gaps.findings import findings

        return findings(self, fit)

    def checks(self, data: Counts, values: NDArray) -> Statistics:
        rows = self.informative(data)
        k = data.cell_index(self.cell)
        fitted = data.take(rows)
        table = np.insert(other_counts(data, k), k, 0, axis=1)[None, rows]
        parts = []
        for at in batches(len(values), table.size):
            tables = np.repeat(table, len(values[at]), 0)
            tables[:, :, k] = values[at]
            parts.append(gap_statistics(fitted, tables, k, self.rule, self.by))
        return {name: pd.concat([p[name] for p in parts], ignore_index=True) for name in parts[0]}

    @classmethod
    def from_format_1(
        cls, settings: dict[str, Any], data: Counts, tree: xr.DataTree
    ) -> tuple[dict[str, Any], Counts]:
        return settings | {
            "attributes": [as_labels(data, name) for name in settings["attributes"]]
        }, data

    def _lexemes(self, data: Counts, fitted: Counts, draws: xr.Dataset) -> Lexemes:
        """The lexemes of `data`, with the predictors that the fit has."""
        x = new_predictors(data, fitted, self.cell, self.attributes)
        x = x.reindex(columns=draws["predictor"].values, fill_value=0.0)
        return Lexemes.of(data, x, self.cell, self.by, self.offset or 0)

    def _rates(self, lexemes: Lexemes, draws: xr.Dataset, rng: np.random.Generator) -> Floats:
        """Sample × group: the rate of gaps. New groups come from the population."""
        shape = (draws.sizes["sample"], len(lexemes.groups))
        if not self.mixture:
            return np.zeros(shape)
        given = draws.drop_dims("group")
        if self.by:
            z = by_label(draws["group_z"], lexemes.groups, rng.standard_normal(shape))
            given = given.assign(group_z=(("sample", "group"), z))
        model = self.model_of(lexemes)
        return values_of(model, [model["rate"]], given)[0]
