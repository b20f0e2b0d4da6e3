"""Bayesian Maximum Entropy Harmonic Grammar."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy import sparse

from wugless.data.tableaux.grouped import read_grouped_tableaux
from wugless.data.tableaux.reading import read_tableaux
from wugless.data.tableaux.tableaux import Tableaux
from wugless.data.tables.table import TableSource
from wugless.errors import InputError, unknown
from wugless.learners.constraint_kinds import faithfulness
from wugless.learners.maxent.identification import IDENTIFIED, identify
from wugless.learners.maxent.weights import (
    Contrasts,
    checked_priors,
    curvature,
    log_shares,
    map_weights,
)
from wugless.models.core.fitted import Fitted
from wugless.models.core.model import Model, Statistics, by_label, summary
from wugless.models.core.priors import Prior
from wugless.models.maxent.variation import Variation, own_violations
from wugless.numerics import Floats, chunks
from wugless.page.document import Findings

if TYPE_CHECKING:
    import pymc as pm

WORD = "word"
NEARLY = "nearly confounded"
_NEAR = 0.95  # the posterior correlation that earns that status
MAX_SAMPLED = 300
MAX_DEVIATIONS = 20_000
_VALUES_AT_ONCE = 4_000_000
_CHECKED = 30


@dataclass(frozen=True, kw_only=True)
class MaxEnt(Model[Tableaux]):
    """Constraint weights, none negative, with their uncertainty.

    A weight's prior is Normal, cut off at 0: its entry in `constraint_priors`, or else the prior
    `markedness` or `faithfulness`. `faithful` names the constraints of the second kind; by default
    they are those that the tableaux mark, or that start with Ident, Max, Dep or Faith.

    With `by` as "word", or the column by which the tableaux are grouped, each group's weights
    deviate from these, for the `varying` constraints (default: all). An observation is a tableau.

    References
    ----------
    Goldwater & Johnson (2003), Proceedings of the Stockholm Workshop on Variation within
    Optimality Theory: 111–120.
    """

    constraint_priors: Mapping[str, str] = field(default_factory=dict)
    faithful: tuple[str, ...] = ("auto",)
    by: str | None = None
    varying: tuple[str, ...] = ()

    auxiliary: ClassVar = ("step",)
    default_priors: ClassVar = {
        "markedness": "Normal(0, 10)",
        "faithfulness": "Normal(10, 10)",
        "variation": "HalfNormal(1)",
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        kinds = {name: self.priors[name] for name in ("markedness", "faithfulness")}
        for name, prior in (*kinds.items(), *self.constraint_priors.items()):
            if Prior.parse(str(prior)).family != "Normal":
                raise InputError(f"The prior of {name} must be Normal (it is cut off at 0).")
        if self.varying and not self.by:
            raise InputError("Say by what the constraints vary: by word, or by a column.")

    def equations(self) -> list[str]:
        own = f"(weight + deviation[{self.by}])" if self.by else "weight"
        lines = [
            f"P(candidate) ∝ exp(−Σ {own} · violations), within its tableau",
            "weight ≥ 0, with the prior for markedness or faithfulness",
            f"faithful: {', '.join(self.faithful) or 'none'}",
            *(f"weight[{name}] ~ {prior}" for name, prior in self.constraint_priors.items()),
        ]
        if self.by:
            which = ", ".join(self.varying) or "every constraint"
            lines.append(f"deviation ~ Normal(0, variation[constraint]), for {which}")
        return lines

    def prepared(self, data: Tableaux | TableSource) -> Tableaux:
        if isinstance(data, Tableaux):
            return data
        if self.by and self.by != WORD:
            return read_grouped_tableaux(data, self.by)
        return read_tableaux(data, keep_untrained=True)

    def resolved(self, data: Tableaux) -> Self:
        if not data.frequencies.any():
            raise InputError(f"{data.source}: no tableau has a winner.")
        names, faithful = data.constraints, tuple(self.faithful)
        if faithful == ("auto",):
            faithful = tuple(n for n, is_so in zip(names, faithfulness(data), strict=True) if is_so)
        for name in (*faithful, *self.varying, *self.constraint_priors):
            if name not in names:
                raise unknown("constraint", name, names)
        contrasts = Contrasts.of(data)
        if not contrasts.violations[contrasts.totals > 0].any():
            raise InputError(f"{data.source}: no constraint tells a winner from another candidate.")
        varying = tuple(n for n in names if self.by and n in (self.varying or names))
        levels = len(set(self._labels(data)))
        if self.by and levels < 2:
            raise InputError(f"{data.source} has only one {self.by}, so nothing can vary by it.")
        if levels * len(varying) > MAX_DEVIATIONS:
            raise InputError(
                f"{len(varying)} constraints that vary over {levels:,} groups are past the limit "
                f"of {MAX_DEVIATIONS:,} deviations. Name fewer with --varying."
            )
        return replace(self, faithful=faithful, varying=varying)

    def weight_priors(self, data: Tableaux) -> tuple[Floats, Floats]:
        """Each constraint's μ and σ."""
        faithful = self.resolved(data).faithful
        kinds = {n: "faithfulness" if n in faithful else "markedness" for n in data.constraints}
        texts = [self.constraint_priors.get(n, self.priors[kind]) for n, kind in kinds.items()]
        mean, sd = np.array([Prior.parse(str(text)).parameters for text in texts]).T
        return checked_priors(data, mean, sd)

    def map(self, data: Tableaux | TableSource) -> pd.Series:
        """The most probable weights, without sampling, and with all groups taken to be alike."""
        data = self.prepared(data)
        return pd.Series(map_weights(data, *self.weight_priors(data)), data.constraints, name="map")

    def map_table(self, data: Tableaux | TableSource) -> pd.DataFrame:
        """Each constraint's `map`, what the data can say of it, and its prior."""
        data = self.prepared(data)
        table, (mean, sd) = identify(data), self.weight_priors(data)
        table.insert(1, "map", self.map(data).to_numpy())
        return table.assign(prior_mean=mean, prior_sd=sd)

    def build(self, data: Tableaux) -> pm.Model:
        import pymc as pm
        import pytensor.tensor as pt

        from wugless.models.core.ops import observe
        from wugless.models.maxent.ops import PositiveWhiten, log_likelihood

        spec, (mean, sd) = self.resolved(data), self.weight_priors(data)
        if len(mean) > MAX_SAMPLED:
            raise InputError(
                f"{data.source} is past the limit of {MAX_SAMPLED} constraints for sampling. "
                "Use --map-only, or `map_table`."
            )
        if data.holds_shares:
            raise InputError(
                f"{data.source} has proportions or percentages, and an interval depends on how "
                "many tokens lie behind them. Give numbers of tokens, or use --map-only."
            )
        group, labels = pd.factorize(np.array(self._labels(data)))
        rows = Contrasts.of(data, group)
        centre = rows.mode(mean, sd, interior=True)
        columns = [data.constraints.index(name) for name in spec.varying]
        variation = Variation.of(rows, centre, columns) if self.by else None
        root = rows.residuals(centre)[1]
        information = variation.shared_information() if variation else root.T @ root
        whiten = PositiveWhiten(centre, curvature(information, sd**-2))

        with pm.Model(coords={"constraint": data.constraints}) as model:
            weight = pm.TruncatedNormal(
                "weight", mean, sd, lower=0, dims="constraint", default_transform=whiten
            )
            weight.tag.start = centre
            marks = sparse.csr_array(rows.violations)
            if variation:
                model.add_coords({"group": labels, "varying": spec.varying})
                deviation = variation.deviations(weight, self.prior("variation", dims="varying"))
                weight = pt.concatenate([weight, deviation.ravel()])
                marks = sparse.hstack([marks, own_violations(rows, columns)], format="csr")
            frequencies = _padded(data, data.frequencies)
            for dim, length in zip(("tableau", "candidate"), frequencies.shape, strict=True):
                model.add_coord(dim, length=length)
            observe(
                "frequency",
                frequencies,
                (weight, pt.zeros(frequencies.shape)),
                logp=lambda w, _: log_likelihood(w, rows, marks),
                random=lambda rng, w, _: _draw(data, -(w @ marks.T)[..., rows.places], rng),
                signature="(k),(t,c)->(t,c)",
                dims=("tableau", "candidate"),
            )
        return model

    def observed(self, data: Tableaux) -> xr.Dataset:
        values = {
            "observed": (("tableau", "candidate"), _padded(data, data.frequencies)),
            "input": ("tableau", list(data.inputs)),
            "output": ("row", list(data.outputs)),
        }
        return xr.Dataset(values, attrs={"given": "each tableau's total"})

    def with_observed(self, data: Tableaux, values: NDArray) -> Tableaux:
        return replace(data, frequencies=values[_places(data)].astype(float), simulated=True)

    def simulate(self, data: Tableaux, draws: xr.Dataset, rng: np.random.Generator) -> Floats:
        return _draw(data, self._harmony(data, draws, rng), rng)

    def log_likelihood(
        self, data: Tableaux, draws: xr.Dataset, rows: slice = slice(None)
    ) -> Floats:
        """Σ frequency · log-probability, without the multinomial coefficient, as is usual."""
        part = _take(data, rows)
        shares = log_shares(self._harmony(part, draws, np.random.default_rng(0)), part.starts)
        return np.add.reduceat(part.frequencies * shares, part.starts[:-1], axis=1)

    def table(self, data: Tableaux, draws: xr.Dataset, rng: np.random.Generator) -> pd.DataFrame:
        weights, table = draws["weight"].values, self.map_table(data)
        names, close = np.array(data.constraints), pd.DataFrame(weights).corr().abs() > _NEAR
        for k in np.flatnonzero(table["status"] == IDENTIFIED):
            if others := "; ".join(names[close[k] & (names != names[k])]):
                table.loc[k, ["status", "confounded_with"]] = NEARLY, others
        estimates = pd.DataFrame(summary(weights))
        estimates.insert(1, "sd", weights.std(axis=0))
        return pd.concat([table.iloc[:, :2], estimates, table.iloc[:, 2:]], axis=1)

    def details(
        self, data: Tableaux, draws: xr.Dataset, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        thinned = draws.isel(sample=slice(None, None, max(1, draws.sizes["sample"] // 800)))
        tables = {"predictions": self.predict(data, data, thinned, rng)}
        if self.by:
            names = draws["varying"].values
            own = (
                thinned["deviation"].values
                + thinned["weight"].sel(constraint=names).values[:, None]
            )
            keys = pd.MultiIndex.from_product([draws["group"].values, names])
            labels = keys.to_frame(index=False, name=["group", "constraint"])
            tables["variation"] = pd.DataFrame(
                {"constraint": names, **summary(draws["variation"].values)}
            )
            tables["groups"] = labels.assign(**summary(own.reshape(len(own), -1)))
        return tables

    def predict(
        self, fitted: Tableaux, data: Tableaux, draws: xr.Dataset, rng: np.random.Generator
    ) -> pd.DataFrame:
        """Each candidate's probability. Constraints are matched by name."""
        data = self.prepared(data)
        if odd := set(data.constraints) ^ set(fitted.constraints):
            raise InputError(
                f"Only one of the fit and {data.source} has the constraint {min(odd)}."
            )
        width = draws.sizes["sample"] * np.diff(data.starts).max() * (1 + len(self.varying))
        parts = []
        for rows in chunks(len(data), max(1, _VALUES_AT_ONCE // width)):
            part = _take(data, rows)
            shares = np.exp(log_shares(self._harmony(part, draws, rng), part.starts))
            parts.append(pd.DataFrame(summary(shares)))
        owners, totals = data.owners, data.totals
        table = data.labels()
        if data.groups:
            table.insert(0, "group", np.array(data.groups)[owners])
        table["frequency"] = data.frequencies
        table["observed"] = data.frequencies / np.where(totals, totals, np.nan)[owners]
        return table.join(pd.concat(parts, ignore_index=True))

    def derived(self, data: Tableaux, draws: xr.Dataset) -> dict[str, Floats]:
        """The probability of each candidate in the first tableaux, as `predictions` gives it."""
        part = _take(data, slice(_CHECKED))
        harmony = self._harmony(part, draws, np.random.default_rng(0))  # no group is new
        shares = np.exp(log_shares(harmony, part.starts))
        return {f"probability[{row + 1}]": share for row, share in enumerate(shares.T)}

    def clusters(self, data: Tableaux) -> dict[str, NDArray]:
        """The tableaux of one subject, or of one word, are not independent."""
        if data.groups:
            return {data.grouping: np.array(data.groups), WORD: np.array(data.inputs)}
        if data.repeats.any():
            return {WORD: np.array(data.inputs)}
        return {}

    def findings(self, fit: Fitted) -> Findings:
        from wugless.models.maxent.findings import findings

        return findings(self, fit)

    def checks(self, data: Tableaux, values: NDArray) -> Statistics:
        """A constraint's total violations would be no check: the weights are fitted to them."""
        flat, rows = values[:, *_places(data)], Contrasts.of(data)
        largest = np.argsort(-rows.totals[rows.starts[:-1]], kind="stable")[:_CHECKED]
        firsts = [np.flatnonzero(rows.places == row) for row in rows.starts[largest]]
        wins = pd.DataFrame(
            np.column_stack([flat[:, at].sum(axis=1) for at in firsts]),
            columns=[data.outputs[at[0]] for at in firsts],
        )
        top = values.max(axis=2).sum(axis=1) / data.frequencies.sum()
        return {
            "Wins of the first candidate, in tableaux with the same violations": wins,
            "Share won by each tableau's favourite": pd.DataFrame({"all": top.round(12)}),
            "Candidates that never win": pd.DataFrame({"all": (flat == 0).sum(axis=1)}),
        }

    def _labels(self, data: Tableaux) -> tuple[str, ...]:
        if not self.by:
            return ("",) * len(data)
        if self.by.casefold() == data.grouping.casefold():
            return data.groups
        if self.by != WORD:
            raise InputError(
                f"{data.source} was not read with a column '{self.by}': use read_grouped_tableaux."
            )
        return data.inputs

    def _harmony(self, data: Tableaux, draws: xr.Dataset, rng: np.random.Generator) -> Floats:
        """Sample × candidate."""
        weights = draws["weight"].sel(constraint=list(data.constraints)).values
        harmony = -weights @ data.violations.T
        if self.by:
            group, labels = pd.factorize(np.array(self._labels(data)))
            spread = draws["variation"].values[:, None]
            fresh = spread * rng.normal(size=(len(spread), len(labels), spread.shape[2]))
            own = by_label(draws["deviation"], labels, fresh)
            for k, name in enumerate(draws["varying"].values):
                marks = data.violations[:, data.constraints.index(name)]
                harmony -= own[:, group[data.owners], k] * marks
        return harmony


def _take(data: Tableaux, rows: slice) -> Tableaux:
    first, last, _ = rows.indices(len(data))
    span = slice(data.starts[first], data.starts[last])
    return replace(
        data,
        inputs=data.inputs[rows],
        groups=data.groups[rows],
        starts=data.starts[first : last + 1] - data.starts[first],
        **{name: getattr(data, name)[span] for name in ("outputs", "frequencies", "violations")},
    )


def _places(data: Tableaux) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each candidate's tableau, and its place there."""
    owners = data.owners
    return owners, np.arange(len(owners)) - data.starts[owners]


def _padded(data: Tableaux, values: Floats) -> Floats:
    """… × candidate as … × tableau × place, with 0 past a tableau's end."""
    padded = np.zeros((*values.shape[:-1], len(data), np.diff(data.starts).max()))
    padded[..., *_places(data)] = values
    return padded


def _draw(data: Tableaux, harmony: Any, rng: np.random.Generator) -> Floats:
    """Frequencies with the tableaux' own totals. A fractional total is drawn as the next whole."""
    shares = _padded(data, np.exp(log_shares(harmony, data.starts)))
    tokens = np.ceil(data.totals - 1e-9).astype(np.int64)
    # Reversed, so that what rounding leaves over goes to a real candidate.
    counts = rng.multinomial(tokens, shares[..., ::-1])[..., ::-1]
    return counts * (data.totals / np.maximum(tokens, 1))[:, None]
