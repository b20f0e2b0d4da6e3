"""The gap simulator against a straightforward vectorised NumPy version, and at tenfold sizes."""

import tempfile
import time

import numpy as np
from measure import command, empty_caches, measure, multiplied
from threadpoolctl import threadpool_limits

import wugless as wl
from wugless.learners.paradigms.analogy import stem_classes


def numpy_run(counts, beta, kappa, rng):
    """Phonological analogy. To its advantage it samples with replacement and measures nothing."""
    classes, weights = stem_classes(counts, "phonological")
    shape = (50, *counts.count.shape)
    heard = rng.multinomial(10**6, (counts.count / counts.count.sum()).ravel(), 50).reshape(shape)
    for _ in range(10):
        spoken = []
        for d in heard:
            total = d.sum(axis=1, keepdims=True)
            known = np.flatnonzero(total)
            sample = rng.choice(known, (len(known), kappa))
            w = weights[classes[known, None], classes[sample]] + 1e-12
            h0 = np.einsum("ls,lsk->lk", w, (d / np.maximum(total, 1))[sample]) / w.sum(1)[:, None]
            p = np.zeros(d.shape)
            p[known] = total[known] * (beta * h0 + d[known]) / (beta + total[known])
            spoken.append(rng.multinomial(100_000, (p / p.sum()).ravel()))
        heard = ((rng.random((50, 50)) < 0.2) @ np.array(spoken, float)).reshape(shape)


def cpu(function, *arguments, **options):
    start = time.process_time()
    with threadpool_limits(1):
        function(*arguments, **options)
    return time.process_time() - start


def ours(counts, conditions, **sizes):
    return cpu(wl.simulate.sweep, counts, conditions, runs=1, seed=1, jobs=1, **sizes)


rnc, one = wl.data.load("rnc-verbs"), [wl.simulate.Learning(beta=1.25, analogy="phonological")]
ours(rnc, one)  # compiles
plain = {kappa: cpu(numpy_run, rnc, 1.25, kappa, np.random.default_rng(1)) for kappa in (30, 300)}
grid, scaled = ours(rnc, wl.studies.paper_grid()), 9 * plain[30] + 8 * plain[300]
print(f"NumPy, one run: {plain[30]:.1f} and {plain[300]:.1f} CPU s at κ = 30 and 300")
print(f"One run of the grid: {grid:.1f} against {scaled:.0f} CPU s: {scaled / grid:.1f} times")
usual = ours(rnc, one)
for label, (counts, sizes) in {
    "lexemes": (multiplied(rnc, 10), {}),
    "lexemes and tokens": (multiplied(rnc, 10), {"tokens": 10**6, "seed_tokens": 10**7}),
    "generations": (rnc, {"generations": 100}),
    "agents": (rnc, {"agents": 500}),
}.items():
    print(
        f"Ten times the {label}: {ours(counts, one, **sizes) / usual:.1f} times {usual:.2f} CPU s"
    )

with tempfile.TemporaryDirectory() as folder:
    command("simulate gaps, first run", "simulate", "gaps", "--quiet", env=empty_caches(folder))
command("simulate gaps, warm", "simulate", "gaps", "--quiet")
call = "import wugless as wl; wl.simulate.gaps(wl.data.load('rnc-verbs'))"
measure("the same in Python", "-c", call)
command("simulate gaps --paper-grid", "simulate", "gaps", "--paper-grid", "--quiet")
