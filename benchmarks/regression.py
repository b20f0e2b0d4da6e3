"""Least bulk ESS per CPU second of sampling: `Rates` against Bambi on nutpie, with equal priors.

Run with WUGLESS_REFERENCE set and Bambi installed: uv run --with bambi benchmarks/regression.py
"""

import os
import time
from pathlib import Path

import arviz_stats as az
import bambi
import numpy as np
import nutpie
import pandas as pd

import wugless as wl
from wugless.inference import nuts
from wugless.inference.sampling import sampler

RATES = Path(os.environ["WUGLESS_REFERENCE"], "rates")
SEEDS = (1, 2, 3)


def rate(label, sample):
    """The median over seeds. Every parameter counts, group effects included."""
    runs = []
    for seed in SEEDS:
        start = time.process_time()
        posterior = sample(seed)["posterior"].to_dataset()
        seconds = time.process_time() - start
        least = min(float(v.min()) for v in az.ess(posterior).values())
        worst = max(float(v.max()) for v in az.rhat(posterior).values())
        runs.append((least / seconds, least, seconds, worst))
    speed, least, seconds, worst = sorted(runs)[len(runs) // 2]
    print(
        f"{label:44}{speed:8.1f} ESS/s ({least:.0f} in {seconds:.1f} s; R-hat {worst:.3f})",
        flush=True,
    )
    return speed


def with_bambi(model, data, groups, *, noncentered=True, **settings):
    """Bambi gets our standardised columns, so that its priors are ours."""
    fixed = model.design(data).fixed
    frame = pd.DataFrame((fixed.matrix @ fixed.back)[:, 1:], data.frame.index).add_prefix("x")
    terms = " + ".join([*frame, *(f"(1 | {group})" for group in groups)])
    frame["y"], frame["n"] = (values.astype(int) for values in model.response(data)[:2])
    frame[groups] = data.frame[groups].astype(str)
    normal = bambi.Prior("Normal", mu=0, sigma=2.5)
    spread = bambi.Prior("Normal", mu=0, sigma=bambi.Prior("HalfNormal", sigma=2.5))
    binary = frame["n"].max() == 1
    theirs = bambi.Model(
        f"{'y' if binary else 'p(y, n)'} ~ {terms}",
        frame,
        family="bernoulli" if binary else "binomial",
        priors={"Intercept": normal, "common": normal, "group_specific": spread},
        noncentered=noncentered,
    )
    theirs.build()
    built = theirs.backend.model
    names = [v.name for v in built.unobserved_RVs if v.name != "p" and "_offset" not in v.name]
    compiled = nutpie.compile_pymc_model(built, var_names=names)

    def sample(seed):
        return nutpie.sample(compiled, chains=4, cores=1, seed=seed, progress_bar=False, **settings)

    return sample


def ours(model, data):
    """The search for coordinates counts as sampling."""
    settings = nuts.Settings(draws=800, tune=250, chains=4, target_accept=0.9)
    sampler(model, data)(nuts.Settings(4, 1, 1, 0.9), seed=0)  # loads the compiled code
    return lambda seed: sampler(model, data)(settings, seed=seed, jobs=1)


def compare(name, formula, groups, peers):
    model = wl.models.Rates(formula)
    data = model.prepared(RATES / f"{name}.csv")
    print(name)
    own = rate("  wugless, no options", ours(model, data))
    best = np.max(
        [rate(f"  Bambi, {k}", with_bambi(model, data, groups, **v)) for k, v in peers.items()]
    )
    print(f"  ratio to the best Bambi: {own / best:.1f}")


compare(
    "hungarian-web-counts",
    "cbind(back, front) ~ knn + (1 | stem) + (1 | suffix)",
    ["stem", "suffix"],
    {
        "centred": {"noncentered": False},
        "centred, low-rank mass matrix": {"noncentered": False, "adaptation": "low_rank"},
    },
)
compare(
    "english-wug-trials",
    "regular ~ baseline * typicality + pretest + shift + (1 | subject) + (1 | item)",
    ["subject", "item"],
    {"on nutpie": {}},
)
