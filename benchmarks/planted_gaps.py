"""How well `Gaps` finds gaps planted in the RNC table. All results are on SIMULATED gaps.

4% of verbs have a cell thinned, the floor is applied again, and the model is refitted.
"""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd

import wugless as wl
from wugless.models.gaps.labels import average_precision

# Cell, share of use kept, seeds.
PLANTINGS = [("1sg", 0.02, 10), ("1sg", 0, 3), ("1sg", 0.1, 3), ("1sg", 0.25, 3)]
PLANTINGS += [("2sg", 0.02, 2), ("3pl", 0.02, 2)]
BINS = [0, 0.01, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 1]


def refit(counts, cell, use, seed):
    planted, truth = wl.simulate.plant_gaps(counts, cell=cell, use=use, seed=seed)
    with warnings.catch_warnings(action="ignore"):  # one short chain is enough to rank
        fit = wl.fit(wl.models.Gaps(cell=cell), planted, seed=seed, chains=1, tune=100, draws=150)
    return fit.table().set_index("lexeme").loc[counts.lexemes].assign(planted=truth)


def reliability(tables):
    table = pd.concat(tables)
    bins = table.groupby(pd.cut(table["p_gap"], BINS, include_lowest=True))
    return bins.agg(lexemes=("p_gap", "size"), p_gap=("p_gap", "mean"), planted=("planted", "mean"))


rnc = wl.data.load("rnc-verbs")
for cell, use, seeds in PLANTINGS:
    k, frequent = rnc.cell_index(cell), rnc.total > 36
    tables = [refit(rnc, cell, use, seed) for seed in range(seeds)]
    verbs = {
        "over 36 tokens": frequent,
        "and eligible before planting": wl.data.GapRule().eligible(rnc.count, rnc.cells, k),
    }
    for name, rows in verbs.items():
        scores = [
            [
                average_precision(s, t["planted"])
                for s in (t["p_gap"], t["threshold_gap"], -t["count"] / t["total"].clip(1))
            ]
            for t in (table[rows] for table in tables)
        ]
        model, rule, share = np.mean(scores, axis=0)
        print(
            f"{cell} at {use:4.0%}, {seeds:2} seeds, {rows.sum():5} verbs {name:31} "
            f"model {model:.3f} (sd {np.std(scores, axis=0, ddof=1)[0]:.3f}), "
            f"rule {rule:.3f}, share {share:.3f}",
            flush=True,
        )
    if (cell, use) == PLANTINGS[0][:2]:
        print(reliability([table[frequent] for table in tables]).round(3), flush=True)

print("Normal use drawn from the fitted model, with gaps at its own depth:")
fit = wl.fit(wl.models.Gaps(mixture=False), rnc, seed=1)
verbs, tables = rnc.take(fit.model.informative(rnc)), []
for seed, count in enumerate(fit.model.simulate(verbs, fit.draws(5), np.random.default_rng(1))):
    ends = {
        n: np.column_stack([count, getattr(verbs, n)[:, 1:]]) for n in ("count", "lower", "upper")
    }
    tables.append(refit(replace(verbs, **ends), "1sg", 0.02, seed))
print(reliability(tables).round(3))
