"""Subjects who respond by one learner's grammar, with lapses, a temperature and likings."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt
import xarray as xr
from numpy.typing import NDArray

from wugless.data.experiments.forecast import Forecast
from wugless.errors import InputError, unknown
from wugless.learners.choices import bias_codes
from wugless.learners.marginal import LAPSE_PRIOR, TEMPERATURE_PRIOR
from wugless.models.core.draws import summary, thinned
from wugless.models.core.evaluation import arguments, evaluated, pointwise, values_of
from wugless.models.core.model import Model, Statistics
from wugless.models.core.ops import count_data
from wugless.models.core.sparse import membership
from wugless.models.responding.choice import Cells, Choice
from wugless.models.responding.new_subject import new_subject
from wugless.numerics import Floats, batches

GROUPS = ("item", "subject")
_LIKINGS = ("suffix", "palatalization")
_DRAWS = 200  # for the table of responses


@dataclass(frozen=True, kw_only=True)
class Responding(Model[Forecast]):
    """What stands between a grammar and a response, and gives every response a chance.

        P(c) = (1 − lapse) · g(c)^(1/temperature) · exp(liking[subject]·x(c))/Z + lapse/C

    g is the learner's probability of each of the C candidates, and x says whether a candidate has
    the commonest suffix and whether it is palatalized. The parameters are the same for every
    learner: only `Forecast.grammar` differs.

    Parameters
    ----------
    priors
        As for `Model`. The priors are `lapsing`, `temperature` and `spread`.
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
        cells = Cells.of(data)
        grammars, grammar_of_cell = np.unique(cells.grammar, axis=0, return_inverse=True)
        relative = grammars / grammars.max(axis=1, keepdims=True)
        coords = {"subject": data.trials.frame["subject"].unique().tolist(), "of": _LIKINGS}
        with pm.Model(coords=coords) as model:
            model.add_coord("trial", length=len(data.trials))
            offered = pm.Data("offered", 1.0 * (relative > 0))
            log_grammar = pm.Data("log_grammar", np.log(np.where(relative > 0, relative, 1)))
            x = pm.Data("codes", bias_codes(data.candidates))
            grammar = pm.Data("cell_grammar", grammar_of_cell)
            subject = pm.Data("cell_subject", cells.subject)
            cell = pm.Data("trial_cell", cells.of_trial, dims="trial")

            lapse = pm.Deterministic("lapse", -pt.expm1(-self.prior("lapsing")))
            tempered = offered * pt.exp(log_grammar / self.prior("temperature"))
            liking = self.prior("spread", dims="of") * pm.Normal("z", dims=("subject", "of"))
            weights = tempered[grammar] * pt.exp(liking @ x)[subject]
            chances = (1 - lapse) * weights / weights.sum(axis=1, keepdims=True) + lapse / x.shape[
                1
            ]
            chosen = count_data("response_seen", data.chosen, "trial")
            Choice("response", chances, cell, observed=chosen, dims="trial")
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

    def held_out(self, data: Forecast, draws: xr.Dataset, group: str) -> Floats:
        """Draw × item or subject: the log-likelihood of all its trials, were it new."""
        if group not in GROUPS:
            raise unknown("group to hold out", group, GROUPS)
        which, labels = pd.factorize(data.trials.frame[group])
        if group == "subject":
            subjects = [new_subject(data, draws, k, which == k) for k in range(len(labels))]
            return np.column_stack(subjects)
        members = membership(which)
        model = self.built(data)
        return np.vstack([each @ members for [each] in evaluated(model, [pointwise(model)], draws)])

    def table(self, data: Forecast, draws: xr.Dataset, rng: np.random.Generator) -> pd.DataFrame:
        values = np.column_stack([draws[name] for name in ("lapse", "temperature", "spread")])
        terms = ["lapse", "temperature", *(f"spread of {name}" for name in _LIKINGS)]
        return pd.DataFrame({"term": terms, **summary(values)})

    def details(
        self, data: Forecast, draws: xr.Dataset, rng: np.random.Generator
    ) -> dict[str, pd.DataFrame]:
        """Each candidate's share of the responses, as observed and as the model replicates it."""
        few = thinned(draws, _DRAWS)
        parts = batches(few.sizes["sample"], len(data.trials))
        shares = [_shares(data, self.simulate(data, few.isel(sample=at), rng)) for at in parts]
        observed = _shares(data, data.chosen[None]).iloc[0].rename("observed").reset_index()
        return {"responses": observed.assign(**summary(np.vstack(shares)))}

    def derived(self, data: Forecast, draws: xr.Dataset) -> dict[str, Floats]:
        """The shares about which those of `responses` are replicated."""
        model = self.built(data)
        chances, cell = values_of(model, arguments(model), draws)
        values = {}
        for (language, kind), rows in _trials_by_kind(data).items():
            shares = chances[:, 0, cell[0, rows]].mean(axis=1)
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
