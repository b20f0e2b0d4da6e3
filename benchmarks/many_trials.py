"""Time and memory of 100,000 simulated trials, fitted and ranked by LOO."""

from measure import measure

CODE = """
import numpy as np, pandas as pd, wugless as wl
rng = np.random.default_rng(1)
subject, item = np.arange(100_000) // 100, rng.integers(400, size=100_000)
x = rng.normal(size=100_000)
odds = rng.normal(size=1000)[subject] + rng.normal(0, 0.5, 400)[item] + 0.5 * x
trials = pd.DataFrame({"subject": subject, "item": item, "x": x, "y": rng.logistic(odds) > 0})
fit = wl.fit(wl.models.Rates("y ~ x + (1 | subject) + (1 | item)"), trials, seed=1)
rival = wl.fit(wl.models.Rates("y ~ x"), trials, seed=1)
assert fit.diagnosis.ok and wl.compare({"groups": fit, "none": rival}).index[0] == "groups"
"""
measure("100,000 trials: two fits, and LOO of both", "-c", CODE)
