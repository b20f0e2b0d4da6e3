"""Other learners than the paper's, for docs/simulation.md and its figure. All SIMULATED."""

from itertools import product
from pathlib import Path

import wugless as wl
from wugless.learners.paradigms.learner import PAPER_BETAS
from wugless.page.style import styled
from wugless.report.generation_plots import beta_figure

# The mean under the `mean` centring is the paper's MAP, so it is not run twice.
learners = [
    ("map", "mode"),
    ("mean", "mode"),
    ("sample", "mode"),
    ("map", "mean"),
    ("sample", "mean"),
]
conditions = [
    wl.simulate.Learning(beta=beta, learner=learner, centre=centre)
    for (learner, centre), beta in product(learners, PAPER_BETAS)
]
sweep = wl.simulate.sweep(wl.data.load("rnc-verbs"), conditions, runs=5, seed=1)
table = sweep.lifetimes()
shown = ["learner", "centre", "beta", "mean_lifetime", "initial_gaps", "initial_left", "new_left"]
print(table[shown].round(2).to_string())
figure = Path(__file__).parents[1] / "docs/figures/learners.png"
styled(lambda: beta_figure(sweep, table).savefig(figure, dpi=110))()
