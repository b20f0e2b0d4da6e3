"""The effects and rates of the loans model."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from wugless.data.experiments.loans import LABELS, LoanCounts
from wugless.models.core.draws import INTERVAL, summary
from wugless.models.loans.design import OTHER, SHARPNESS, contexts
from wugless.models.loans.population import FAILURE, USE, StemRates
from wugless.numerics import Floats


def effects(data: LoanCounts, beta: pd.DataFrame) -> dict[str, Floats]:
    """Log-odds. Those of choice set a suffix against the rest of its word class."""
    values = {name: beta[name].to_numpy() for name in beta if name.startswith("palatalization")}
    for _, words in data.words.assign(context=contexts(data.words, data)).groupby("word_class"):
        suffixes = words["suffix"].unique()
        if len(suffixes) < 2:
            continue
        levels = {
            name: sorted(words[name].value_counts().index, key=lambda value: value != OTHER)
            for name in ("context", "penultimate")
        }
        sums = [
            beta[f"{s}|"] + beta[f"{s}|context {c}"] + beta[f"{s}|penultimate {p}"]
            for s, c, p in product(suffixes, *levels.values())
        ]
        size = np.reshape(sums, (len(suffixes), *map(len, levels.values()), -1))
        for k, suffix in enumerate(suffixes):
            odds = size[k] - logsumexp(np.delete(size, k, axis=0), axis=0)
            for axis, (base, *others) in enumerate(levels.values()):
                means = odds.mean(axis=1 - axis)
                for other, mean in zip(others, means[1:], strict=True):
                    values[f"choice of -{suffix}: {other} vs {base}"] = mean - means[0]
    return values


def temperature(beta: pd.DataFrame) -> pd.DataFrame:
    """1/slope, as in p′ = logistic(logit(p)/T). It is infinite from a slope of 0 down."""
    slopes = np.quantile(beta[SHARPNESS], [0.5, *INTERVAL[::-1]])
    values = np.divide(1, slopes, out=np.full(3, np.inf), where=slopes > 0)
    return pd.DataFrame([values], columns=["median", "lower", "upper"])


def rates(data: LoanCounts, population: StemRates) -> pd.DataFrame:
    """Each suffix's mean `use` over stems like these, and the `failure` to palatalize before it."""
    rows = []
    for measure, suffix, by, level, members in sets_of_words(data):
        ends = summary(population.mean(measure, members)).values()
        rows.append((measure, suffix, by, level, len(members), *ends))
    columns = ["measure", "suffix", "by", "level", "stems", "rate", "lower", "upper"]
    return pd.DataFrame(rows, columns=columns)


def sets_of_words(data: LoanCounts) -> Iterator[tuple[str, str, str, str, pd.Index]]:
    """For each row of `rates`: the measure, the suffix, a column, its level, and those words."""
    every = data.words.assign(final=contexts(data.words, data), all="all")
    for measure, measured in ((USE, every), (FAILURE, every[every["alternates"]])):
        for suffix, own in measured.groupby("suffix", sort=False):
            for by in ("all", "final", "penultimate"):
                for level, part in own.groupby(by):
                    yield measure, str(suffix), by, str(level), part.index


def words(data: LoanCounts, use: Floats, palatalization: Floats) -> pd.DataFrame:
    """Each word's counts and its own two rates."""
    table = data.words[[*LABELS, "plain", "palatalized", "prediction"]].copy()
    table["palatalized"] = table["palatalized"].where(data.words["alternates"])
    table = table.astype({"plain": "Int64", "palatalized": "Int64"})
    for measure, values in ((USE, use), (FAILURE, 1 - palatalization)):
        ends = summary(values).values()
        table[[measure, f"{measure}_lower", f"{measure}_upper"]] = np.transpose([*ends])
    return table if table["prediction"].notna().any() else table.drop(columns="prediction")
