"""Data per CPU second of the GLA, against Praat in the same run; and the whole command.

With WUGLESS_REFERENCE set, it also times the Hungarian and Ilokano tableaux.
"""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import parselmouth
from measure import command, empty_caches
from parselmouth.praat import call

import wugless as wl
from wugless.data.tableaux.tableaux import Candidate

RUNS = 10


def generated(inputs: int, candidates: int, constraints: int) -> wl.data.Tableaux:
    """Sparse random violations, with frequencies from a random MaxEnt grammar."""
    rng = np.random.default_rng(1)
    weights, rows = rng.exponential(2, constraints), []
    for i in range(inputs):
        marks = rng.poisson(0.15, (candidates, constraints))
        odds = np.exp(-marks @ weights)
        counts = rng.multinomial(20, odds / odds.sum())
        rows += [Candidate(f"in{i}", f"out{c}", counts[c], marks[c]) for c in range(candidates)]
    return wl.data.Tableaux.of([f"C{c}" for c in range(constraints)], rows, "generated")


def compare(name: str, tableaux: wl.data.Tableaux, learner: wl.learners.GLA, folder: Path) -> None:
    wl.data.write_ot_grammar(tableaux, folder / "g", decision=learner.decision, overwrite=True)
    wl.data.write_pair_distribution(tableaux, folder / "d", overwrite=True)
    data, ours, theirs = learner.replications * learner.plasticities, [], []
    for seed in range(3):
        objects = [parselmouth.read(str(folder / file)) for file in "gd"]
        start = time.process_time()
        call(
            objects, "Learn", learner.noise, "Symmetric all", learner.plasticity,
            learner.replications, learner.decrement, learner.plasticities, 0.1, "yes", 1,
        )  # fmt: skip
        theirs.append(data / (time.process_time() - start))
        start = time.process_time()
        learner.train(tableaux, runs=RUNS, seed=seed)  # includes estimating the probabilities
        ours.append(RUNS * data / (time.process_time() - start))
    mine, praat = np.median(ours), np.median(theirs)
    print(
        f"{name:44} {learner.decision:3} noise {learner.noise:g}: {mine / 1e6:5.1f} M data/s, "
        f"Praat {praat / 1e6:5.2f} M, ratio {mine / praat:5.1f}",
        flush=True,
    )


def main() -> None:
    sets = {
        "Table 2 (3 × 3 × 5)": wl.data.load("table-2"),
        "generated (200 × 20 × 50)": generated(200, 20, 50),
    }
    if reference := os.environ.get("WUGLESS_REFERENCE"):
        for file in ("ilokano-hiatus.txt", "hungarian-wugs.txt"):
            sets[file] = wl.data.read_tableaux(Path(reference, "ot", file))
    default = wl.learners.GLA(decision="ot")
    default.train(wl.data.load("table-2"), runs=1)  # load the compiled loop
    with tempfile.TemporaryDirectory() as scratch:
        paper = wl.learners.GLA(decision="hg", noise=0, plasticity=10, decrement=1)
        compare("Table 2, the paper's settings", wl.data.load("table-2"), paper, Path(scratch))
        for name, tableaux in sets.items():
            for decision in ("ot", "hg"):
                compare(name, tableaux, replace(default, decision=decision), Path(scratch))
        arguments = ("learn", "gla", "table-2", "--jobs", "1", "--quiet")
        command("learn gla table-2, warm", *arguments)
        command("learn gla table-2, first run", *arguments, env=empty_caches(scratch))


if __name__ == "__main__":
    main()
