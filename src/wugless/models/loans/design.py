"""The predictors of the loans model: each word's log-mean, then its log-odds if it alternates."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from wugless.data.experiments.loans import LoanCounts
from wugless.errors import InputError, unknown
from wugless.models.core.sparse import membership
from wugless.models.regression.design import Columns, Group, Regressors
from wugless.numerics import Floats

OTHER = "other"
SHARPNESS = "palatalization: logit(prediction)"
MAX_COLUMNS = 400
_CLIP = 0.01  # a learner's 0 or 1 has no logit


def contexts(words: pd.DataFrame, fitted: LoanCounts) -> pd.Series:
    """The final consonant if it ever alternates, and otherwise `OTHER`."""
    finals = fitted.words.loc[fitted.words["alternates"], "final"]
    return words["final"].where(words["final"].isin(finals), OTHER)


def loan_design(data: LoanCounts, prediction: bool, fitted: LoanCounts) -> Regressors:
    """The columns and groups that `fitted` has, for the words of `data`."""
    old = _rows(fitted, fitted)
    new = _rows(data, fitted)
    for name in ("suffix", "penultimate"):
        for value in new[name][~new[name].isin(old[name])]:
            raise unknown(name, value, old[name].unique())
    changing = new["odds"]
    counted = ~changing
    for final in new.loc[changing & (new["context"] == OTHER), "final"]:
        raise InputError(f"{data.source}: '{final}' did not alternate in the fitted counts.")

    def dummies(odds: bool, label: str, *names: str) -> pd.DataFrame:
        cells = old.loc[old["odds"] == odds, list(names)].drop_duplicates().to_numpy()
        if len(cells) > MAX_COLUMNS / 2:
            raise InputError(f"{fitted.source} has too many values of {' and '.join(names)}.")
        own = new[list(names)].to_numpy()
        columns = {label.format(*c): (changing == odds) & (own == c).all(axis=1) for c in cells}
        return pd.DataFrame(columns)

    slopes = {}
    if prediction:
        odds = logit(new["prediction"].clip(_CLIP, 1 - _CLIP)).fillna(0)
        slopes[SHARPNESS] = odds * changing
    else:
        for name in ("final", "penultimate"):
            shares = old.loc[old["odds"], name].value_counts(normalize=True)
            for value, share in shares[1:].items():  # centred, so that intercepts are averages
                centred = (new[name] == value) - share
                slopes[f"palatalization: {value} vs {shares.index[0]}"] = centred * changing
    by_context = dummies(False, "{}|context {}", "suffix", "context")
    by_penultimate = dummies(False, "{}|penultimate {}", "suffix", "penultimate")
    by_prior = {
        "size": dummies(False, "{}|", "suffix"),
        "choice": pd.concat([by_context, by_penultimate], axis=1),
        "intercept": dummies(True, "palatalization before -{}", "suffix"),
        "slope": pd.DataFrame(slopes, new.index),
    }

    groups = []

    def add(name: str, term: str, rows: pd.Series, *labels: str, redrawn: bool = False) -> None:
        columns = Columns.plain({"sd": pd.DataFrame({term: rows})})
        groups.append(Group.of(name, new[list(labels)].agg("-".join, axis=1), columns, redrawn))

    if old.loc[old["context"] == OTHER, "final"].nunique() > 1:
        add("final", "choice", counted & (new["context"] == OTHER), "final", "suffix")
    add("stem", "frequency", counted, "stem", "word_class", redrawn=True)
    if old[~old["odds"]].duplicated(["stem", "word_class"]).any():
        add("word", "choice", counted, "stem", "suffix", redrawn=True)
    cell = ["suffix", "final", "penultimate"]
    if prediction and len(old[old["odds"]].drop_duplicates(cell)) > 2:  # what the learner misses
        add("context", "palatalization", changing, *cell)
    add("stem", "palatalization", changing, "stem", redrawn=True)
    if old[old["odds"]].duplicated("stem").any():
        add("word", "palatalization", changing, "stem", "suffix", redrawn=True)
    return Regressors(Columns.plain(by_prior), groups)


def choice_and_palatalization(data: LoanCounts, eta: Floats) -> tuple[Floats, Floats]:
    """Draw × word: its suffix's share within the word class, and its rate of palatalization."""
    mean = np.exp(eta[:, : len(data)])
    palatalization = np.full((len(eta), len(data)), np.nan)
    palatalization[:, : eta.shape[1] - len(data)] = expit(eta[:, len(data) :])
    return mean / class_totals(data, mean), palatalization


def class_totals(data: LoanCounts, values: Floats) -> Floats:
    """For each word, the sum of `values` over its stem's words of the same class."""
    codes = data.words.groupby(["stem", "word_class"]).ngroup().to_numpy()
    return (values @ membership(codes))[..., codes]


def _rows(data: LoanCounts, fitted: LoanCounts) -> pd.DataFrame:
    words = data.words.assign(context=contexts(data.words, fitted), odds=False)
    return pd.concat([words, words[words["alternates"]].assign(odds=True)], ignore_index=True)
