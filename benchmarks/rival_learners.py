"""How often the true learner wins, by the marginal likelihood and by holding data out."""

import warnings

import pandas as pd
from measure import command

import wugless as wl

RUNS = 10
TRUTH = {"lapse": 0.05, "temperature": 1.0, "spread": 0.5}
learners, design = wl.learners.named_learners(), wl.data.paper_design()

for subjects, items, runs in ((15, 96, 50), (15, 24, 50), (5, 24, 100)):
    table = wl.studies.learner_recovery(
        learners, items=items, subjects=subjects, runs=runs, seed=1, **TRUTH
    )
    print(f"{subjects} + {subjects} subjects, {items} items\n{table}\n", flush=True)

winners, covered = [], []
warnings.simplefilter("ignore")  # chains this short fail the diagnostics, but rank well enough
for k, (true, learner) in enumerate(learners.items()):
    for seed in range(k * RUNS, (k + 1) * RUNS):
        trials = wl.simulate.experiment(learner, design, seed=seed, **TRUTH)
        ranking = wl.studies.compare_learners(trials, seed=seed, chains=1, draws=400, jobs=1)
        winners.append(ranking.table.groupby("held_out")["model"].first().rename(true))
        table = ranking.fits[true].table().assign(true=[*TRUTH.values(), TRUTH["spread"]])
        covered.append(table.set_index("term").eval("lower < true < upper"))
for unit, won in pd.DataFrame(winners).items():
    print(f"Holding out each {unit}\n{pd.crosstab(won.index, won.to_numpy())}\n")
print(f"Coverage of 95% intervals, in {len(covered)} fits\n{pd.DataFrame(covered).mean()}")

command("wugless compare --simulate mgl", "compare", "--simulate", "mgl", "--seed", 1, "--jobs", 1)
