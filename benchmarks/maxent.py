"""MaxEnt: the MAP's speed, sampling against a plain PyMC model, and coverage.

Usage: python benchmarks/maxent.py FOLDER, which holds hungarian-wugs.txt and finnish-genitives.txt.
"""

import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pymc as pm
import xarray as xr
from measure import command
from scipy import stats

import wugless as wl
from wugless.inference import nuts
from wugless.inference.diagnostics import diagnose
from wugless.inference.posterior import posterior_of
from wugless.inference.sampling import sampler

MAXENT_OT = 20  # its CPU seconds on the Hungarian tableaux: a stated baseline, not run here
model = wl.models.MaxEnt()


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def plain(data):
    """The same posterior, as one would first write it."""
    rows = data.starts[:-1, None] + np.arange(np.diff(data.starts).max())
    real = rows < data.starts[1:, None]
    rows = np.where(real, rows, 0)
    with pm.Model() as built:
        weight = pm.TruncatedNormal("weight", *model.weight_priors(data), lower=0)
        harmony = (-data.violations @ weight)[rows] - 1e3 * ~real
        shares = harmony - pm.math.logsumexp(harmony, axis=1, keepdims=True)
        pm.Potential("fit", (data.frequencies[rows] * real * shares).sum())
    return built


def generated(size, constraints, rng, tokens=20):
    """Tableaux of four candidates with sparse violations, and the weights that made them."""
    violations = rng.poisson(min(0.5, 5 / constraints), (4 * size, constraints)).astype(float)
    names, inputs = (tuple(map(str, range(n))) for n in (constraints, size))
    starts, even = 4 * np.arange(size + 1), np.full(4 * size, tokens / 4)
    data = wl.data.Tableaux(names, inputs, starts, tuple("abcd") * size, even, violations)
    weights = stats.halfnorm.rvs(0, 2, constraints, random_state=rng)
    draws = xr.Dataset({"weight": (("sample", "constraint"), [weights])}, {"constraint": [*names]})
    return model.with_observed(data, model.simulate(data, draws, rng)[0]), weights


folder, rng = Path(sys.argv[1]).absolute(), np.random.default_rng(1)
files = [folder / name for name in ("hungarian-wugs.txt", "finnish-genitives.txt")]
hungarian, finnish = (wl.data.read_tableaux(file, keep_untrained=True) for file in files)

seconds = timed(model.map, hungarian)[1]
print(f"MAP, Hungarian: {seconds:.3f} CPU s, {MAXENT_OT / seconds:.0f}× maxent.ot")
for size, constraints in ((500, 50), (10_000, 100)):
    data = generated(size, constraints, rng)[0]
    print(f"MAP, {size:,} × {constraints}: {timed(model.map, data)[1]:.2f} CPU s")

for data in (hungarian, finnish, *(generated(10 * k, k, rng)[0] for k in (50, 150))):
    spec = model.resolved(data)
    samplers = {
        "wugless": sampler(spec, data),
        "plain PyMC": partial(nuts.sample, posterior_of(plain(data))),
    }
    for name, sample in samplers.items():
        sample(nuts.Settings(4, 1, 1, 0.9), seed=0)  # compiles it
        draws, seconds = timed(sample, nuts.Settings(800, 250, 4, 0.9), seed=1, jobs=1)
        found = diagnose(draws)
        speed = found.table["ess_bulk"].min() / seconds
        label = f"{data.source:22}{len(data.constraints):4} constraints  {name:12}"
        print(f"{label}{speed:8.0f} ESS/CPU s, {found.divergences} divergences")

narrow, covered = replace(model, priors={"markedness": "Normal(0, 2)"}), []
for seed in range(100):
    data, weights = generated(15, 5, rng)
    draws = wl.fit(narrow, data, seed=seed, jobs=1).draws()["weight"].values
    covered += (np.abs((draws < weights).mean(axis=0) - 0.5) < 0.475).tolist()
print(f"95% intervals cover {np.mean(covered):.1%} of {len(covered)} weights drawn from the prior")

command("wugless maxent --map-only, Hungarian", "maxent", files[0], "--map-only")
command("wugless maxent, Hungarian", "maxent", files[0], "--jobs", 1, "--seed", 1)
