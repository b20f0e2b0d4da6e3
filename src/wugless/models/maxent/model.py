"""Bayesian Maximum Entropy Harmonic Grammar."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd
import pymc as pm
import pytensor
import pytensor.tensor as pt
import xarray as xr
from numpy.typing import NDArray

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
    map_weights,
)
from wugless.models.core.coordinates import Coordinates
from wugless.models.core.draws import by_label, summary, thinned
from wugless.models.core.evaluation import arguments, values_of
from wugless.models.core.fitted import Fitted
from wugless.models.core.model import Model, Statistics
from wugless.models.core.priors import Prior
from wugless.models.maxent.candidates import Frequencies, log_shares, padded, places
from wugless.models.maxent.mirror import mirrored
from wugless.models.maxent.variation import Variation
from wugless.numerics import Floats, batches
from wugless.page.document import Findings

WORD = "word"
NEARLY = "nearly confounded"
_NEAR = 0.95  # the posterior correlation that earns that status
MAX_SAMPLED = 300
MAX_DEVIATIONS = 20_000
_DRAWS = 800  # for the further tables
_CHECKED = 30


@dataclass(frozen=True, kw_only=True)
class MaxEnt(Model[Tableaux]):
    """Constraint weights, none negative, with their uncertainty.

        P(candidate) ∝ exp(−Σ (weight + deviation[group]) · violations), within its tableau
        deviation ~ Normal(0, variation[constraint])

    A weight's prior is Normal, cut off at 0. An observation is a tableau.

    Parameters
    ----------
    constraint_priors
        Priors for single constraints, by name. The others have `markedness` or `faithfulness`.
    faithful
        The constraints of the second kind. By default they are those that the tableaux mark, or
        that start with Ident, Max, Dep or Faith.
    by
        "word", or the column by which the tableaux are grouped. Without it nothing deviates.
    varying
        The constraints whose weights deviate. The default is all.
    priors
        As for `Model`. The priors are `markedness`, `faithfulness` and `variation`.

    References
    ----------
    Goldwater & Johnson (2003), Proceedings of the Stockholm Workshop on Variation within
    Optimality Theory: 111–120.
    """

    constraint_priors: Mapping[str, str] = field(default_factory=dict)
    faithful: tuple[str, ...] = ("auto",)
    by: str | None = None
    varying: tuple[str, ...] = ()

    auxiliary: ClassVar = ("step",)  # which some saved fits have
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
        names = data.constraints
        faithful = tuple(self.faithful)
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
        table = identify(data)
        mean, sd = self.weight_priors(data)
        table.insert(1, "map", self.map(data).to_numpy())
        return table.assign(prior_mean=mean, prior_sd=sd)

    def build(self, data: Tableaux) -> pm.Model:
        data = self.prepared(data)
        if len(data.constraints) > MAX_SAMPLED:
            raise InputError(
                f"{data.source} is past the limit of {MAX_SAMPLED} constraints for sampling. "
                "Use --map-only, or `map_table`."
            )
        if data.holds_shares:
            raise InputError(
                f"{data.source} has proportions or percentages, and an interval depends on how "
                "many tokens lie behind them. Give numbers of tokens, or use --map-only."
            )
        return self.resolved(data).model_of(data, *self.weight_priors(data))

    def model_of(self, data: Tableaux, mean: Floats, sd: Floats) -> pm.Model:
        """The model of the tableaux `data`, given the `mean` and `sd` of each weight's prior."""
        group, labels = pd.factorize(np.array(self._labels(data)))
        frequencies = padded(data, data.frequencies)
        dims = ("tableau", "candidate")
        with pm.Model(coords={"constraint": data.constraints}) as model:
            for dim, length in zip(dims, frequencies.shape, strict=True):
                model.add_coord(dim, length=length)
            weights = pm.TruncatedNormal(
                "weight",
                pm.Data("prior_mean", mean),
                pm.Data("prior_sd", sd),
                lower=0,
                dims="constraint",
            )
            if self.by:
                model.add_coords({"group": labels, "varying": self.varying})
                variation = self.prior("variation", dims="varying")
                deviation = pm.Normal("deviation", 0, variation, dims=("group", "varying"))
                weights = pt.concatenate([weights, deviation.ravel()])
            log_p = log_shares(data, group, self._varying(data), weights)
            totals = pm.Data("total", data.totals, dims="tableau")
            seen = pm.Data("frequency_seen", frequencies, dims=dims)
            Frequencies("frequency", log_p, totals, observed=seen, dims=dims)
        return model

    def coordinates(self, data: Tableaux, model: pm.Model) -> Coordinates | None:
        """The weights as `mirror` describes, and the deviations about their best guess."""
        names = ["weight", "deviation"] if self.by else ["weight"]
        if not {variable.name for variable in model.free_RVs}.issuperset(names):
            return None  # a subclass has taken the model apart
        mean, sd = self.weight_priors(data)
        rows = Contrasts.of(data, pd.factorize(np.array(self._labels(data)))[0])
        centre = rows.mode(mean, sd, interior=True)
        groups = Variation.of(rows, centre, self._varying(data))
        precision = curvature(groups.shared_information(), sd**-2)
        position = pt.dvector()
        size = pytensor.shared(len(centre))
        weight, log_jacobian = mirrored(position[:size], centre, precision)
        values = {"weight": weight}
        if self.by:
            values["deviation"], widths = groups.deviations(
                position[size:], weight, model["variation"]
            )
            log_jacobian += widths
        return Coordinates(
            position, values, log_jacobian, np.zeros(len(centre) + groups.slopes.size)
        )

    def priors_in_use(self, data: Tableaux) -> set[str]:
        by_kind = set(data.constraints) - set(self.constraint_priors)
        kinds = {"faithfulness" if name in self.faithful else "markedness" for name in by_kind}
        return kinds | {"variation"} if self.by else kinds

    def observed(self, data: Tableaux) -> xr.Dataset:
        values = {
            "observed": (("tableau", "candidate"), padded(data, data.frequencies)),
            "input": ("tableau", list(data.inputs)),
            "output": ("row", list(data.outputs)),
        }
        return xr.Dataset(values, attrs={"given": "each tableau's total"})

    def with_observed(self, data: Tableaux, values: NDArray) -> Tableaux:
        return replace(data, frequencies=values[places(data)].astype(float), simulated=True)

    def table(self, data: Tableaux, draws: xr.Dataset, rng: np.random.Generator) -> pd.DataFrame:
        weights = draws["weight"].values
        table = self.map_table(data)
        names = np.array(data.constraints)
        close = pd.DataFrame(weights).corr().abs() > _NEAR
        for k in np.flatnonzero(table["status"] == IDENTIFIED):
            others = "; ".join(names[close[k] & (names != names[k])])
            if others:
                table.loc[k, ["status", "confounded_with"]] = NEARLY, others
        estimates = pd.DataFrame(summary(weights))
        estimates.insert(1, "sd", weights.std(axis=0))
        return pd.concat([table.iloc[:, :2], estimates, table.iloc[:, 2:]], axis=1)

    def details(
        self, data: Tableaux, draws: xr.Dataset, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        few = thinned(draws, _DRAWS)
        tables = {"predictions": self.predict(data, data, few, rng)}
        if self.by:
            names = draws["varying"].values
            own = few["deviation"].values + few["weight"].sel(constraint=names).values[:, None]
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
        odd = set(data.constraints) ^ set(fitted.constraints)
        if odd:
            raise InputError(
                f"Only one of the fit and {data.source} has the constraint {min(odd)}."
            )
        width = draws.sizes["sample"] * np.diff(data.starts).max() * (1 + len(self.varying))
        parts = [
            pd.DataFrame(summary(self._shares(_take(data, rows), draws, rng)))
            for rows in batches(len(data), width)
        ]
        owners = data.owners
        totals = data.totals
        table = data.labels()
        if data.groups:
            table.insert(0, "group", np.array(data.groups)[owners])
        table["frequency"] = data.frequencies
        table["observed"] = data.frequencies / np.where(totals, totals, np.nan)[owners]
        return table.join(pd.concat(parts, ignore_index=True))

    def derived(self, data: Tableaux, draws: xr.Dataset) -> dict[str, Floats]:
        """The probability of each candidate in the first tableaux, as `predictions` gives it."""
        rng = np.random.default_rng(0)  # unused, as no group is new
        shares = self._shares(_take(data, slice(_CHECKED)), draws, rng)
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
        flat = values[:, *places(data)]
        rows = Contrasts.of(data)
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

    def _varying(self, data: Tableaux) -> list[int]:
        return [data.constraints.index(name) for name in self.varying]

    def _shares(self, data: Tableaux, draws: xr.Dataset, rng: np.random.Generator) -> Floats:
        """Sample × candidate: its probability. New groups come from the population."""
        given = draws.sel(constraint=list(data.constraints))
        if self.by:
            labels = pd.unique(np.array(self._labels(data)))
            spread = draws["variation"].values[:, None]
            fresh = spread * rng.normal(size=(len(spread), len(labels), spread.shape[2]))
            own = by_label(draws["deviation"], labels, fresh)
            given = given.drop_dims("group").assign(deviation=(draws["deviation"].dims, own))
        unused = np.ones(len(data.constraints))  # the priors
        model = self.model_of(data, unused, unused)
        [log_p] = values_of(model, arguments(model)[:1], given)
        return np.exp(log_p[:, *places(data)])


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
