"""The paper's questions, asked of the subjects' latent rates."""

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy.special import expit

from wugless.data.experiments.subject_rates import RATES
from wugless.data.experiments.trials import Trials
from wugless.models.core.draws import summary
from wugless.models.experiment.statistics import tallies
from wugless.models.regression.design import Regressors
from wugless.models.regression.population import Parameters, normal_points
from wugless.numerics import Floats

LANGUAGE = "language effect on {}"
WITHIN = "correlation of the two rates within a language"
OVERALL = "correlation of the two rates over all subjects"
SLOPE = "slope of palatalization on nonvelar_suffix"
INDIRECT = "language effect through nonvelar_suffix"
DIRECT = "language effect apart from nonvelar_suffix"
CHANGED = "correlation of nonvelar_suffix with palatalized velars"
UNCHANGED = "correlation of nonvelar_suffix with unchanged velars"
SCHEMAS = "excess of the unchanged over the palatalized correlation"
# A saved fit's table may call these rows so, whatever its suffix and consonants.
SAVED_TERMS = {
    "correlation of nonvelar_suffix with k→či": CHANGED,
    "correlation of nonvelar_suffix with k→ki": UNCHANGED,
    "excess of the k→ki over the k→či correlation": SCHEMAS,
}

# 256 evenly spread standard normal points stand for a language's population of subjects.
_POINTS = normal_points(256, len(RATES))
_JITTER = 1e-12  # lets a covariance with an SD of 0 have a root


def effects(people: xr.Dataset) -> dict[str, Floats]:
    """Language effects and the mediation are in log-odds; correlations are of the rates themselves.

    With b = Σ₁₃/Σ₁₁ the regression of a subject's palatalization on their non-velar suffix use, the
    language effect Δ₃ splits into b·Δ₁ and the rest: the paper's ANCOVA without binomial noise.
    The excess is r(unchanged) + r(palatalized), the paper's r(k→ki) + r(k→či). Unconditional
    schemas and rules make it positive, and conditional schemas do not (Kapatsinski 2010, §4.1).
    """
    means = people["means"].values
    covariance = people["covariance"].values
    slope = covariance[:, 0, 2] / covariance[:, 0, 0]
    values: dict[str, Floats] = {}
    first, *others = people["language"].values
    for k, other in enumerate(others, 1):
        pair = f" ({other} vs {first})"
        change = means[:, k] - means[:, 0]
        values |= {LANGUAGE.format(RATES[i]) + pair: change[:, i] for i in (2, 0, 1, 3)}
        values[INDIRECT + pair] = slope * change[:, 0]
        values[DIRECT + pair] = change[:, 2] - slope * change[:, 0]
    use, velar_use, palatalization, _ = _rates(people)
    changed, unchanged = (_r(use, velar_use * p) for p in (palatalization, 1 - palatalization))
    centred = [rate - rate.mean(axis=2, keepdims=True) for rate in (use, palatalization)]
    return values | {
        SLOPE: slope,
        WITHIN: _r(*centred),
        OVERALL: _r(use, palatalization),
        CHANGED: changed,
        UNCHANGED: unchanged,
        SCHEMAS: changed + unchanged,
    }


def rates_by_final(trials: Trials, design: Regressors, draws: xr.Dataset) -> xr.Dataset:
    """Sample × language × final: the mean rates of new subjects on new items.

    `suffix_rate` is the use of the suffix, and `palatalization_rate` is palatalization given it.
    """
    cells = trials.frame[["language", "final"]].reset_index(drop=True).drop_duplicates()
    parameters = Parameters.of(design, draws)
    arrays = {}
    for name, first_row in (("suffix_rate", 0), ("palatalization_rate", len(trials))):
        rows = first_row + cells.index.to_numpy()
        arrays[name] = (("sample", "cell"), parameters.rate(design, rows))
    labels = xr.Coordinates.from_pandas_multiindex(pd.MultiIndex.from_frame(cells), "cell")
    return xr.Dataset(arrays, labels).unstack("cell").sortby(["language", "final"])


def mean_rates(trials: Trials, by_final: xr.Dataset) -> dict[tuple[str, str], Floats]:
    """The draws of each of the `RATES` in each language, with the finals mixed as in its trials."""
    stages = ["suffix_rate", "suffix_rate", "palatalization_rate", "palatalization_rate"]
    classes = [False, True, True, False]
    values = {}
    for name, stage, velar in zip(RATES, stages, classes, strict=True):
        for language, own in trials.frame[trials.frame["velar"] == velar].groupby("language"):
            shares = own["final"].value_counts(normalize=True)
            cells = by_final[stage].sel(language=language, final=shares.index.to_numpy())
            values[name, str(language)] = cells.values @ shares.to_numpy()
    return values


def rates(trials: Trials, by_final: xr.Dataset) -> pd.DataFrame:
    """The mean rates of new subjects on new items."""
    rows = [
        (name, language, *summary(values).values())
        for (name, language), values in mean_rates(trials, by_final).items()
    ]
    return pd.DataFrame(rows, columns=["measure", "language", "rate", "lower", "upper"])


def subjects(trials: Trials, codes: NDArray, people: xr.Dataset, own: xr.DataArray) -> pd.DataFrame:
    """Each subject's raw and latent rates. `own` holds their effects."""
    table, successes, totals = tallies(trials, codes[None])
    means = people["means"].sel(language=table["language"].to_numpy()).values
    effects = own.sel({own.dims[1]: table["subject"].to_numpy()}).values
    for i, name in enumerate(RATES[:3]):
        table[f"{name}_raw"] = successes[i, 0] / np.where(totals[i, 0], totals[i, 0], np.nan)
        ends = summary(expit(means[..., i] + effects[..., i])).values()
        table[[name, f"{name}_lower", f"{name}_upper"]] = np.transpose([*ends])
    return table


def _rates(people: xr.Dataset) -> Floats:
    """Rate × draw × language × subject of the population."""
    roots = np.linalg.cholesky(people["covariance"].values + _JITTER * np.eye(len(RATES)))
    odds = people["means"].values[..., None] + (roots @ _POINTS.T)[:, None]
    return expit(np.moveaxis(odds, 2, 0))


def _r(a: Floats, b: Floats) -> Floats:
    a, b = (x - x.mean(axis=(1, 2), keepdims=True) for x in (a, b))
    return (a * b).sum(axis=(1, 2)) / np.sqrt((a * a).sum(axis=(1, 2)) * (b * b).sum(axis=(1, 2)))
