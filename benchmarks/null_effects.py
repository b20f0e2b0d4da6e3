"""How often a 95% interval misses the truth, in SIMULATED studies of new subjects, items or stems.

    python benchmarks/null_effects.py [STUDY ...] [--runs 200]

Every effect that is tested is 0 in the population, so each miss of one is a false finding. About
5% should miss. `wugless calibrate` draws its truths from the prior, and keeps the stems; here the
truth is fixed and the whole sample is new. Each fit is one chain of 600 draws.
"""

import argparse
import time
import warnings
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy.special import expit

import wugless as wl
from wugless.data.experiments.forecast import Forecast
from wugless.data.experiments.responses import Response
from wugless.inference.sampling import DiagnosticsWarning
from wugless.models.experiment.tables import CHANGED, SCHEMAS, UNCHANGED

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(81)
ALIKE = {"nonvelar_suffix": (0.4, 0.4), "velar_suffix": (0.7, 0.7), "palatalization": (0.6, 0.6)}
NULL_POPULATION = wl.simulate.Population.stated(**ALIKE, correlation=0)


def fitted(model, data, rng):
    return wl.fit(model, data, seed=int(rng.integers(2**31)), chains=1, draws=600, jobs=1)


def misses(row, truth=0.0, lower="lower", upper="upper"):
    return not row[lower] <= truth <= row[upper]


def share_missed(table, truths, lower="lower", upper="upper"):
    return np.mean((truths < table[lower]) | (truths > table[upper]))


def mean_rate(log_odds, variance):
    return np.average(expit(log_odds + np.sqrt(variance) * NODES), weights=WEIGHTS)


def crossed(**sizes):
    """A row for each combination of these numbers of levels."""
    index = pd.MultiIndex.from_product(map(range, sizes.values()), names=sizes)
    return index.to_frame(index=False)


def rates(rng, *, intercept, subjects, codes, items=0):
    """Intercepts have an SD of 1 and slopes of 1.5; those of items, if there are any, half that.

    The slopes multiply `codes`. There are 30 trials in each condition, or else one for each item.
    """
    table = crossed(subject=subjects, item=max(items, 1), vowel=2)
    code = np.array(codes)[table["vowel"]]
    scales = {"subject": 1.0, "item": 0.5} if items else {"subject": 1.0}
    log_odds = np.full(len(table), float(intercept))
    for name, scale in scales.items():
        own = rng.normal(0, [scale, 1.5 * scale], (table[name].nunique(), 2))[table[name]]
        log_odds += own[:, 0] + own[:, 1] * code
    table["n"] = 1 if items else 30
    table["k"] = rng.binomial(table["n"], expit(log_odds))
    table["vowel"] = np.array(["e", "i"])[table["vowel"]]
    groups = " + ".join(f"(1 + vowel | {name})" for name in scales)
    fit = fitted(wl.models.Rates(f"cbind(k, n - k) ~ vowel + {groups}"), table, rng)
    variance = sum(scale**2 for scale in scales.values())
    first, second = (mean_rate(intercept, variance * (1 + (1.5 * c) ** 2)) for c in codes)
    contrast = fit.table("contrasts").iloc[0]
    kept = replace(fit.model, keep=tuple(scales)).details(fit.data, fit.draws(), rng)
    total = partial(misses, contrast, lower="total_lower", upper="total_upper")
    return {
        "effect": misses(fit.table().iloc[1]),
        "difference": misses(contrast),
        "rate": misses(fit.table("rates").iloc[2], second),
        "total_difference": total(second - first),
        "total_difference excludes 0": total(0),
        "difference with --keep excludes 0": misses(kept["contrasts"].iloc[0]),
    }


def loans(rng):
    """Of 40 stems, those in a cluster fail more and take -i more. The final does nothing, and the
    predictions are noise.
    """
    stems = crossed(stem=40)
    stems["final"] = np.tile(["k", "g"], 20)
    cluster = rng.random(40) < 0.5
    stems["penultimate"] = np.where(cluster, "consonant", "vowel")
    stems["prediction"] = rng.uniform(0.1, 0.9, 40)
    tokens = rng.lognormal(5, 1, 40)
    use = expit(1.5 * cluster - 0.5 + rng.normal(0, 1, 40))
    failure = expit(2 * cluster - 1.5 + rng.normal(0, 1, 40))
    forms = [("i", "no", use * failure), ("i", "yes", use * (1 - failure)), ("a", "no", 1 - use)]
    table = pd.concat(
        stems.assign(suffix=suffix, palatalized=changed, count=rng.poisson(tokens * share))
        for suffix, changed, share in forms
    )
    fit = fitted(wl.models.Loans(), table.astype({"stem": str}), rng)
    tests = fit.table("tests").set_index("comparison")
    means = fit.table("rates").query("suffix == 'i' and by == 'all'").set_index("measure")
    words = fit.table("words").query("suffix == 'i'")
    own = failure[words["stem"].astype(int)]
    after = tests.filter(like="before -i: after", axis=0).iloc[0]  # vowel against consonant
    return {
        "failure, g against k": misses(tests.filter(like="failure before -i:", axis=0).iloc[0]),
        "use, g against k": misses(tests.filter(like="use of -i:", axis=0).iloc[0]),
        "failure, after a vowel": misses(after, mean_rate(-1.5, 1) - mean_rate(0.5, 1)),
        "a word's own failure": share_missed(words, own, "failure_lower", "failure_upper"),
        "rank correlation": misses(tests.loc["prediction against palatalization before -i"]),
        "rate of failure": misses(
            means.loc["failure"], (mean_rate(-1.5, 1) + mean_rate(0.5, 1)) / 2
        ),
        "rate of use": misses(means.loc["use"], (mean_rate(-0.5, 1) + mean_rate(1, 1)) / 2),
    }


@cache
def true_correlations():
    """Those of the paper's §4.1, among a million subjects of the null population."""
    log_odds = np.random.default_rng(1).multivariate_normal(
        NULL_POPULATION.means[0], NULL_POPULATION.covariance, 1_000_000
    )
    use, velar_use, palatalization, _ = expit(log_odds).T
    changed = np.corrcoef(use, velar_use * palatalization)[0, 1]
    unchanged = np.corrcoef(use, velar_use * (1 - palatalization))[0, 1]
    return {CHANGED: changed, UNCHANGED: unchanged, SCHEMAS: changed + unchanged}


def experiment(rng, *, item_slopes=True):
    """15 + 15 subjects and 24 items. Items differ with an SD of 1, and by as much again in each
    language. On average the languages are alike.
    """
    people = replace(NULL_POPULATION, item_sd=np.ones(2), item_language_sd=np.ones(2))
    design = wl.data.paper_design(24)
    trials = wl.simulate.experiment(people, design, seed=int(rng.integers(2**31)))
    fit = fitted(wl.models.Experiment(item_slopes=item_slopes), trials, rng)
    effects = fit.table().set_index("term")
    means = fit.table("rates").query("language == 'I'").set_index("measure")
    terms = [
        "language effect on palatalization (II vs I)",
        "language effect on nonvelar_suffix (II vs I)",
        "language effect through nonvelar_suffix (II vs I)",
        "language effect apart from nonvelar_suffix (II vs I)",
        "correlation of the two rates over all subjects",
        "correlation of the two rates within a language",
    ]
    missed = {term: misses(effects.loc[term]) for term in terms}
    for term, truth in true_correlations().items():
        missed[term] = misses(effects.loc[term], truth)
    for k, name in enumerate(["nonvelar_suffix", "velar_suffix", "palatalization"]):
        truth = mean_rate(people.means[0, k], people.covariance[k, k] + 2)
        missed[f"rate of {name}"] = misses(means.loc[name], truth)
    return missed


def maxent(rng):
    """12 subjects with 20 tokens of each of 4 inputs. Their two weights have SDs of 0.8."""
    weights = np.array([1.5, 2.0])
    table = crossed(subject=12, input=4)
    marks = np.array([[1, 0], [0, 1], [1, 1], [2, 1]])[table["input"]]
    own = rng.normal(weights, 0.8, (12, 2))
    chances = expit((own[table["subject"]] * marks) @ [1, -1])
    changed = rng.binomial(20, chances)
    candidates = [
        table.assign(output="same", frequency=20 - changed, Marked=marks[:, 0], Changed=0),
        table.assign(output="other", frequency=changed, Marked=0, Changed=marks[:, 1]),
    ]
    frame = pd.concat(candidates).sort_values(["subject", "input"], ignore_index=True)
    tableaux = wl.data.read_grouped_tableaux(frame.astype({"input": str}), "subject")
    fit = fitted(wl.models.MaxEnt(by="subject"), tableaux, rng)
    return {
        "weight": share_missed(fit.table(), weights),
        "variation": share_missed(fit.table("variation"), 0.8),
        "a subject's own weight": share_missed(fit.table("groups"), own.ravel()),
        "a subject's own probability": share_missed(
            fit.table("predictions").query("output == 'other'"), chances
        ),
    }


def leads(ranking):
    """For each thing held out, whether the best is ahead by more than the margin."""
    behind = ranking.table.groupby("held_out", sort=False).last()
    return (-behind["elpd_diff"] > behind["margin"]).to_dict()


def compare_fits(rng):
    """Two regressions, each with one of two predictors. The 20 subjects weigh both differently,
    and on average the same.
    """
    table = crossed(subject=20, a=2, b=2, repeat=10)
    slopes = rng.normal(1, 1, (20, 2))[table["subject"]]
    log_odds = (slopes * (table[["a", "b"]].to_numpy() - 0.5)).sum(axis=1)
    table["y"] = rng.binomial(1, expit(log_odds + rng.normal(size=20)[table["subject"]]))
    fits = {x: fitted(wl.models.Rates(f"y ~ {x} + (1 | subject)"), table, rng) for x in "ab"}
    return leads(wl.studies.rank_fits(fits))


def compare_learners(rng):
    """Two made-up grammars for 24 items. Each of 20 subjects follows one, at the toss of a coin."""
    trials = wl.simulate.experiment(NULL_POPULATION, wl.data.paper_design(24), subjects=10, seed=1)
    candidates = tuple(Response(suffix, changed) for suffix in "ia" for changed in (False, True))
    subject, item = (pd.factorize(trials.frame[name])[0] for name in ("subject", "item"))
    grammars = rng.dirichlet(np.ones(4), (2, 24))
    chosen = rng.multinomial(1, grammars[rng.integers(2, size=20)[subject], item]).argmax(axis=1)
    model = wl.models.Responding()
    fits = {}
    for name, grammar in zip("ab", grammars, strict=True):
        data = model.with_observed(Forecast(trials, candidates, grammar[item]), chosen)
        fits[name] = fitted(model, data, rng)
    return leads(wl.studies.rank_fits(fits))


def power(rng):
    """One of the command's runs, with 15 + 15 subjects and 24 items. No rates are correlated."""
    people = wl.simulate.Population.stated(**ALIKE, correlation=0, suffix_correlation=0)
    seed = int(rng.integers(2**31))
    table = wl.studies.power(people, items=[24], runs=1, seed=seed, jobs=1)
    return table.set_index("effect").eval("power + wrong_sign").to_dict()


STUDIES = {
    "rates-treatment": partial(rates, intercept=0, subjects=16, codes=(0, 1)),
    "rates-treatment-high": partial(rates, intercept=2, subjects=30, codes=(0, 1)),
    "rates-sum-crossed": partial(rates, intercept=1, subjects=20, codes=(-0.5, 0.5), items=12),
    "loans": loans,
    "experiment": experiment,
    "experiment-without-slopes": partial(experiment, item_slopes=False),
    "maxent-by": maxent,
    "compare-fits": compare_fits,
    "compare-learners": compare_learners,
    "power": power,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("studies", nargs="*", choices=STUDIES)
parser.add_argument("--runs", type=int, default=200)
arguments = parser.parse_args()
warnings.filterwarnings("ignore", category=DiagnosticsWarning)
for name in arguments.studies or STUDIES:
    start = time.process_time()
    runs = [STUDIES[name](np.random.default_rng([1, run])) for run in range(arguments.runs)]
    print(f"{name}: {len(runs)} simulated studies, {time.process_time() - start:.0f} CPU s")
    print(pd.DataFrame(runs).mean().map("{:.1%}".format).to_string(), end="\n\n", flush=True)
