"""The t, r and F of Kapatsinski (2010, §3.3 and §4.1), on subjects' raw rates."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, stats

from wugless.data.experiments.subject_rates import RATES
from wugless.data.experiments.trials import Trials
from wugless.models.core.draws import summary
from wugless.models.core.model import Statistics
from wugless.numerics import Floats

T = "The paper's t"
R = "The paper's r"
F = "The paper's F"
# What the paper calls the two things that can become of a velar before its own suffix.
PAPER_NAMES = {"palatalized": "k→či", "unchanged": "k→ki"}
_CH = ("č", "tʃ", "t͡ʃ", "ʧ", "ch")
_MOST_R = 1 - 1e-15  # a perfect correlation has no F


def is_like_the_paper(trials: Trials, suffix: str) -> bool:
    """Whether `PAPER_NAMES` suit: the suffix is -i, and k is not known to become something else."""
    k = trials.frame[trials.frame["final"] == "k"]
    outcomes = set(k.loc[k["palatalized"], "outcome"]) - {""}
    return suffix == "i" and len(k) > 0 and (not outcomes or not outcomes.isdisjoint(_CH))


def tallies(trials: Trials, codes: NDArray) -> tuple[pd.DataFrame, Floats, Floats]:
    """The subjects; and their successes and totals, each as rate × data set × subject."""
    frame = trials.frame
    people = frame[["subject", "language"]].drop_duplicates().reset_index(drop=True)
    at = (np.arange(len(frame)), pd.factorize(frame["subject"])[0])
    velar, other = (
        sparse.csr_array((1.0 * rows, at)) for rows in (frame["velar"], ~frame["velar"])
    )
    every, used, changed = (1.0 * (codes >= least) for least in range(3))
    successes = [used @ other, used @ velar, changed @ velar, changed @ other]
    return people, np.array(successes), np.array([every @ other, every @ velar, *successes[1::-1]])


def statistics(trials: Trials, codes: NDArray) -> Statistics:
    """For data set × trial. A subject who never suffixes a velar has no palatalization rate."""
    people, successes, totals = tallies(trials, codes)
    index, names = pd.factorize(people["language"], sort=True)
    with np.errstate(all="ignore"):
        rates = successes / totals
        use, velar_use, palatalization, _ = rates
        means = {
            f"{name} {language}": _mean(rate[:, index == k])[:, 0]
            for name, rate in zip(("nv", "v", "pal", "nv pal"), rates, strict=True)
            for k, language in enumerate(names)
        }
        changed = successes[2] / totals[1]
        tests = {
            T: {
                f"{RATES[i]}, {names[k]}": _t(rates[i][:, index == k], rates[i][:, index == 0])
                for k in range(1, len(names))
                for i in (0, 2)
            },
            R: {
                "two rates": _r(use, palatalization),
                "palatalized": _r(use, changed),
                "unchanged": _r(use, velar_use - changed),
            },
            F: dict(zip(("rate", "language"), _ancova(use, palatalization, index), strict=True)),
        }
    frames = {"Mean rates by language": means, **tests}
    tables = {name: pd.DataFrame(parts) for name, parts in frames.items()}
    return {name: frame.where(np.isfinite(frame), 0) for name, frame in tables.items()}


def table(trials: Trials, codes: NDArray, replicates: NDArray) -> pd.DataFrame:
    """Each statistic and its classical p, with its range in replications with new subjects."""
    observed = statistics(trials, codes[None])
    again = statistics(trials, replicates)
    suffix = trials.frame["suffix"][codes > 0].iloc[0]
    names = PAPER_NAMES if is_like_the_paper(trials, suffix) else {}
    rows = []
    for test, by_part in p_values(trials, codes).items():
        for part, p in by_part.items():
            ends = summary(again[test][part].to_numpy()).values()
            rows.append((test[-1], names.get(part, part), observed[test][part][0], p, *ends))
    columns = ["statistic", "of", "observed", "p", "replicated", "lower", "upper"]
    return pd.DataFrame(rows, columns=columns)


def p_values(trials: Trials, codes: NDArray) -> dict[str, pd.Series]:
    """Two-sided, for one data set."""
    observed = {name: frame.iloc[0] for name, frame in statistics(trials, codes[None]).items()}
    people, _, totals = tallies(trials, codes[None])
    sizes = pd.DataFrame(totals[:, 0].T > 0).groupby(people["language"]).sum().to_numpy()
    freedom = (sizes[1:] + sizes[0] - 2)[:, [0, 2]].ravel()
    n = sizes.sum(axis=0)
    groups = len(sizes)
    r = observed[R].clip(-_MOST_R, _MOST_R)
    pairs = n[[2, 1, 1]] - 2
    values = {
        T: 2 * stats.t.sf(abs(observed[T]), freedom),
        R: stats.f.sf(pairs * r**2 / (1 - r**2), 1, pairs),
        F: stats.f.sf(observed[F], [1, groups - 1], n[2] - groups - 1),
    }
    return {name: pd.Series(p, observed[name].index) for name, p in values.items()}


def _count(x: Floats) -> Floats:
    return np.isfinite(x).sum(axis=1)


def _mean(x: Floats) -> Floats:
    return (np.nansum(x, axis=1) / _count(x))[:, None]


def _products(x: Floats, y: Floats) -> Floats:
    """Sxx, Sxy and Syy over the subjects who have both values."""
    x, y = (v - _mean(v) for v in (x + 0 * y, y + 0 * x))
    return np.nansum([x * x, x * y, y * y], axis=2)


def _t(a: Floats, b: Floats) -> Floats:
    variance = (_products(a, a)[0] + _products(b, b)[0]) / (_count(a) + _count(b) - 2)
    return (_mean(a) - _mean(b))[:, 0] / np.sqrt(variance * (1 / _count(a) + 1 / _count(b)))


def _r(x: Floats, y: Floats) -> Floats:
    xx, xy, yy = _products(x, y)
    return xy / np.sqrt(xx * yy)


def _ancova(x: Floats, y: Floats, group: NDArray) -> tuple[Floats, Floats]:
    """F for the covariate given the groups, and for the groups given the covariate."""
    groups = group.max() + 1
    within = [_products(x[:, group == k], y[:, group == k]) for k in range(groups)]
    xx, xy, yy = np.sum(within, axis=0)
    total_xx, total_xy, total_yy = _products(x, y)
    residual = yy - xy**2 / xx
    error = residual / (_count(x + y) - groups - 1)
    return xy**2 / xx / error, (total_yy - total_xy**2 / total_xx - residual) / (groups - 1) / error
