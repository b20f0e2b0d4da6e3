"""Subjects who respond by one learner's grammar, with lapses, a temperature and likings."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy.special import logsumexp

from wugless.data.experiments.forecast import Forecast
from wugless.errors import InputError, unknown
from wugless.learners.choices import bias_codes, respond
from wugless.learners.marginal import LAPSE_PRIOR, TEMPERATURE_PRIOR
from wugless.models.core.model import Model, Statistics, summary
from wugless.numerics import Floats, chunks

if TYPE_CHECKING:
    import pymc as pm

GROUPS = ("item", "subject")
_LIKINGS = ("suffix", "palatalization")
_NODES = 5
_STEP = 0.3
_REACHES = (1.0, 1.0, 0.5, 0.5)  # a free Newton step overshoots where lapses flatten the likelihood
_VALUES_AT_ONCE = 2_000_000


class _Cells(NamedTuple):
    """Trials of one subject with the same probabilities share a cell."""

    grammar: Floats
    subject: NDArray[np.int64]
    of_trial: NDArray[np.int64]


@dataclass(frozen=True, kw_only=True)
class Responding(Model[Forecast]):
    """What stands between a grammar and a response, and gives every response a chance.

    The parameters are the same for every learner: only `Forecast.grammar` differs.
    """

    default_priors: ClassVar = {
        "lapsing": f"Exponential({LAPSE_PRIOR})",
        "temperature": f"LogNormal(0, {TEMPERATURE_PRIOR})",
        "spread": "HalfNormal(1)",
    }

    def equations(self) -> list[str]:
        return [
            "P(c) = (1 − lapse) · g(c)^(1/temperature) · exp(liking[subject]·x(c))/Z + lapse/C",
            "g: the learner's probabilities of the C candidates",
            "x: whether a candidate has the commonest suffix, and whether it is palatalized",
            "liking ~ Normal(0, spread);  lapse = 1 − exp(−lapsing)",
        ]

    def resolved(self, data: Forecast) -> Self:
        source = data.trials.source
        if len(set(data.chosen)) < 2:
            raise InputError(f"{source}: the response never varies, so no learner can be judged.")
        for group in GROUPS:
            if data.trials.frame[group].nunique() < 2:
                raise InputError(f"{source} has only one {group}; at least two are needed.")
        return self

    def build(self, data: Forecast) -> pm.Model:
        import pymc as pm
        import pytensor.tensor as pt

        from wugless.models.core.ops import observe

        cells, width = _cells(data), len(data.candidates)
        rows, row = np.unique(cells.grammar, axis=0, return_inverse=True)
        offered = (rows > 0).astype(float)
        logs = np.log(np.where(offered, rows / rows.max(axis=1, keepdims=True), 1))
        picked, outcome = np.unique(cells.of_trial * width + data.chosen, return_inverse=True)
        coords = {"subject": data.trials.frame["subject"].unique().tolist(), "of": _LIKINGS}
        with pm.Model(coords=coords) as model:
            model.add_coord("trial", length=len(data.trials))
            lapse = pm.Deterministic("lapse", -pt.expm1(-self.prior("lapsing")))
            tempered = offered * pt.exp(logs / self.prior("temperature"))
            liking = self.prior("spread", dims="of") * pm.Normal("z", dims=("subject", "of"))
            weights = tempered[row] * pt.exp(liking @ bias_codes(data.candidates))[cells.subject]
            chances = (1 - lapse) * weights / weights.sum(axis=1, keepdims=True) + lapse / width
            observe(
                "response",
                data.chosen,
                (chances.ravel(), chances[cells.of_trial]),
                logp=lambda flat, _: pt.log(flat[picked])[outcome],
                random=lambda rng, _, each: _draw(each, rng),
                signature="(k),(n,c)->(n)",
                dims=("trial",),
            )
        return model

    def observed(self, data: Forecast) -> xr.Dataset:
        labels = {name: ("trial", values) for name, values in self.clusters(data).items()}
        given = f"the candidates {', '.join(map(str, data.candidates))}"
        return xr.Dataset({"observed": ("trial", data.chosen), **labels}, attrs={"given": given})

    def clusters(self, data: Forecast) -> dict[str, NDArray]:
        return {name: data.trials.frame[name].to_numpy(str) for name in GROUPS}

    def with_observed(self, data: Forecast, values: NDArray) -> Forecast:
        chosen = pd.DataFrame(data.candidates).iloc[values.astype(int)]
        frame = data.trials.frame.assign(response="", outcome="", **chosen.to_dict("list"))
        return replace(data, trials=replace(data.trials, frame=frame, simulated=True))

    def simulate(self, data: Forecast, draws: xr.Dataset, rng: np.random.Generator) -> NDArray:
        cells = _cells(data)
        return _draw(_chances(data, cells, draws)[:, cells.of_trial], rng)

    def log_likelihood(
        self, data: Forecast, draws: xr.Dataset, rows: slice = slice(None)
    ) -> Floats:
        cells = _cells(data, rows)
        return np.log(_chances(data, cells, draws))[:, cells.of_trial, data.chosen[rows]]

    def held_out(self, data: Forecast, draws: xr.Dataset, group: str) -> Floats:
        """Draw × item or subject: the log-likelihood of all its trials, were it new."""
        if group not in GROUPS:
            raise unknown("group to hold out", group, GROUPS)
        which, labels = pd.factorize(data.trials.frame[group])
        cells, width = _cells(data), len(data.candidates)
        values = np.empty((draws.sizes["sample"], len(labels)))
        for k in range(len(labels)):
            own, cell = np.unique(cells.of_trial[which == k], return_inverse=True)
            counts = np.bincount(cell * width + data.chosen[which == k], minlength=own.size * width)
            part = _Cells(cells.grammar[own], cells.subject[own], cell)
            if group == "item":
                values[:, k] = np.log(_chances(data, part, draws)).reshape(len(values), -1) @ counts
                continue
            usual = (draws["z"][:, k] * draws["spread"]).mean("sample").values
            for at in chunks(len(values), max(1, _VALUES_AT_ONCE // (counts.size * _NODES**2))):
                values[at, k] = _new_subject(data, part, counts, draws.isel(sample=at), usual)
        return values

    def table(self, data: Forecast, draws: xr.Dataset, rng: np.random.Generator) -> pd.DataFrame:
        values = np.column_stack([draws[name] for name in ("lapse", "temperature", "spread")])
        terms = ["lapse", "temperature", *(f"spread of {name}" for name in _LIKINGS)]
        return pd.DataFrame({"term": terms, **summary(values)})

    def details(
        self, data: Forecast, draws: xr.Dataset, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        """Each candidate's share of the responses, as observed and as the model replicates it."""
        few = draws.isel(sample=slice(None, None, max(1, draws.sizes["sample"] // 200)))
        batches = chunks(few.sizes["sample"], max(1, _VALUES_AT_ONCE // len(data.trials)))
        shares = [_shares(data, self.simulate(data, few.isel(sample=at), rng)) for at in batches]
        observed = _shares(data, data.chosen[None]).iloc[0].rename("observed").reset_index()
        return {"responses": observed.assign(**summary(np.vstack(shares)))}

    def derived(self, data: Forecast, draws: xr.Dataset) -> dict[str, Floats]:
        """The shares about which those of `responses` are replicated."""
        cells = _cells(data)
        chances = _chances(data, cells, draws)
        values = {}
        for (language, kind), rows in _trials_by_kind(data).items():
            shares = chances[:, cells.of_trial[rows]].mean(axis=1)
            for candidate, share in zip(data.candidates, shares.T, strict=True):
                values[f"share[{language}, {kind}, {candidate}]"] = share
        return values

    def checks(self, data: Forecast, values: NDArray) -> Statistics:
        shares = _shares(data, values)
        checks = {}
        for stems in shares.columns.unique("stems"):
            part = pd.DataFrame(shares.xs(stems, axis=1, level="stems"))
            names = [f"{language} {_short(candidate)}" for language, candidate in part.columns]
            checks[f"Responses to {stems} stems, by language"] = part.set_axis(names, axis=1)
        return checks


def _short(candidate: str) -> str:
    return candidate.replace("unchanged + ", "-").replace("palatalized + ", "pal-")


def _cells(data: Forecast, rows: slice = slice(None)) -> _Cells:
    subject = pd.factorize(data.trials.frame["subject"])[0]
    keys = np.column_stack([subject[rows], data.grammar[rows]])
    distinct, of_trial = np.unique(keys, axis=0, return_inverse=True)
    return _Cells(distinct[:, 1:], distinct[:, 0].astype(np.int64), of_trial)


def _chances(data: Forecast, cells: _Cells, draws: xr.Dataset) -> Floats:
    """Sample × cell × candidate."""
    liking = draws["z"].values[:, cells.subject] * draws["spread"].values[:, None]
    lapse, temperature = (draws[name].values[:, None, None] for name in ("lapse", "temperature"))
    return respond(cells.grammar, lapse, temperature, liking @ bias_codes(data.candidates))


def _new_subject(
    data: Forecast, cells: _Cells, counts: NDArray, draws: xr.Dataset, usual: Floats
) -> Floats:
    """The likings integrated out by Gauss–Hermite quadrature, centred for each draw.

    The centre and scale come from a few short Newton steps, which start at the likings `usual`.
    """
    lapse, spread = draws["lapse"].values[:, None, None], draws["spread"].values[:, None]
    grammar = respond(cells.grammar, 0, draws["temperature"].values[:, None, None])
    width, seen = len(data.candidates), np.flatnonzero(counts)
    cell, candidate = np.divmod(seen, width)

    def fit(likings: Floats) -> Floats:
        pull = np.exp(likings @ bias_codes(data.candidates))
        totals = pull @ grammar.transpose(0, 2, 1)
        shares = pull[..., candidate] * grammar[:, None, cell, candidate] / totals[..., cell]
        return np.log((1 - lapse) * shares + lapse / width) @ counts[seen]

    centre = np.broadcast_to(usual, spread.shape)
    for reach in _REACHES:
        near = fit(centre + _STEP * np.vstack([[0, 0], np.eye(2), -np.eye(2)]))[:, None]
        here, up, down = near[..., :1], near[..., 1:3], near[..., 3:]
        variance = 1 / (np.maximum(2 * here - up - down, 0) / _STEP**2 + spread**-2)
        step = variance * ((up - down) / (2 * _STEP) - centre / spread**2)
        centre = centre + step.clip(-reach, reach)
    x, w = np.polynomial.hermite_e.hermegauss(_NODES)
    grid = np.indices((_NODES, _NODES)).reshape(2, -1).T
    likings = centre + np.sqrt(variance) * x[grid]
    ratio = (x[grid] ** 2 - (likings / spread) ** 2 + np.log(variance / spread**2)) / 2
    return logsumexp(fit(likings) + (ratio + np.log(w[grid] / w.sum())).sum(axis=2), axis=1)


def _draw(chances: Any, rng: np.random.Generator) -> NDArray[np.int64]:
    return (chances.cumsum(axis=-1)[..., :-1] < rng.random((*chances.shape[:-1], 1))).sum(axis=-1)


def _trials_by_kind(data: Forecast) -> dict[Any, NDArray]:
    """The rows of each language's velar stems, and of its other stems."""
    frame = data.trials.frame
    stems = frame["velar"].map({True: "velar", False: "other"})
    return frame.groupby([frame["language"], stems]).indices


def _shares(data: Forecast, values: NDArray) -> pd.DataFrame:
    """Data set × (language, stems, candidate)."""
    shares = {
        (language, kind, str(candidate)): (values[:, rows] == c).mean(axis=1)
        for (language, kind), rows in _trials_by_kind(data).items()
        for c, candidate in enumerate(data.candidates)
    }
    return pd.DataFrame(shares).rename_axis(columns=["language", "stems", "candidate"])
