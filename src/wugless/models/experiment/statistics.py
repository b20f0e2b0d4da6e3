"""The t, r and F of Kapatsinski (2010, §3.3 and §4.1), on subjects' raw rates."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, stats

from wugless.data.experiments.subject_rates import RATES
from wugless.data.experiments.trials import Trials
from wugless.models.core.model import Statistics, summary
from wugless.numerics import Floats

T, R, F = "The paper's t", "The paper's r", "The paper's F"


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
                "k→či": _r(use, changed),
                "k→ki": _r(use, velar_use - changed),
            },
            F: dict(zip(("rate", "language"), _ancova(use, palatalization, index), strict=True)),
        }
    frames = {"Mean rates by language": means, **tests}
    return {
        name: pd.DataFrame(parts).pipe(lambda f: f.where(np.isfinite(f), 0))
        for name, parts in frames.items()
    }


def table(trials: Trials, codes: NDArray, replicates: NDArray) -> pd.DataFrame:
    """Each statistic and its classical p, with its range in replications with new subjects."""
    observed, again, rows = statistics(trials, codes[None]), statistics(trials, replicates), []
    for name in (T, R, F):
        for part, p in p_values(trials, codes)[name].items():
            ends = summary(again[name][part].to_numpy()).values()
            rows.append((name[-1], part, observed[name][part][0], p, *ends))
    return pd.DataFrame(
        rows, columns=["statistic", "of", "observed", "p", "replicated", "lower", "upper"]
    )


def p_values(trials: Trials, codes: NDArray) -> dict[str, pd.Series]:
    """Two-sided, for one data set."""
    observed = {name: frame.iloc[0] for name, frame in statistics(trials, codes[None]).items()}
    people, _, totals = tallies(trials, codes[None])
    sizes = pd.DataFrame(totals[:, 0].T > 0).groupby(people["language"]).sum().to_numpy()
    freedom = (sizes[1:] + sizes[0] - 2)[:, [0, 2]].ravel()
    n, groups, r = sizes.sum(axis=0), len(sizes), observed[R].clip(-1 + 1e-15, 1 - 1e-15)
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
    xx, xy, yy = np.sum(
        [_products(x[:, group == k], y[:, group == k]) for k in range(groups)], axis=0
    )
    total_xx, total_xy, total_yy = _products(x, y)
    residual = yy - xy**2 / xx
    error = residual / (_count(x + y) - groups - 1)
    return xy**2 / xx / error, (total_yy - total_xy**2 / total_xx - residual) / (groups - 1) / error
