"""Every command and its API call: cold and warm, at the usual size and at ten times that.

Usage: commands.py [--all] [COMMAND ...], with WUGLESS_REFERENCE set. It prints the rows of the
table in docs/benchmarks.md. --all adds the API's cold and tenfold runs.
The tenfold inputs are simulated.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import IN_FOLDER, empty_caches, multiplied, run
from mgl import enlarged
from scipy.special import expit

import wugless as wl

REFERENCE = Path(os.environ["WUGLESS_REFERENCE"]).resolve()
WUGS, TAIGA = (
    REFERENCE / "rates/english-wug-trials.csv",
    REFERENCE / "corpora/ru_taiga-ud-dev.conllu",
)
ENGLISH, HUNGARIAN = REFERENCE / "mgl/english.in", REFERENCE / "ot/hungarian-wugs.txt"
FORMULA = "regular ~ baseline * typicality + pretest + shift + (1 | subject) + (1 | item)"
FEATURES = ENGLISH.with_suffix(".fea")


def fitting(model, data):
    return f"wl.fit(wl.models.{model}, {data}, seed=1).table()"


def copies(table, column):
    return pd.concat(
        table.assign(**{column: f"{k}." + table[column].astype(str)}) for k in range(10)
    )


def write_inputs(folder):
    """Each input, as usual-KIND and tenfold-KIND."""
    rng, rnc, people = (
        np.random.default_rng(1),
        wl.data.load("rnc-verbs"),
        wl.simulate.Population.stated(),
    )
    wugs, english = pd.read_csv(WUGS), wl.data.read_pairs(ENGLISH)
    more = copies(wugs, "subject")
    own = more.groupby("subject")["regular"].transform(lambda _: rng.normal())
    loans, tableaux = (
        wl.data.load("simulated-loans").table(),
        wl.data.read_tableaux(HUNGARIAN).table(),
    )
    tables = {
        "counts": map(wl.data.counts_frame, (rnc, multiplied(rnc, 10))),
        "wugs": (wugs, more.assign(regular=rng.binomial(1, expit(own + 7 * more["baseline"] - 4)))),
        "loans": (
            loans,
            copies(loans, "stem").assign(count=lambda t: rng.poisson(t["count"].astype(int))),
        ),
        "trials": (wl.simulate.experiment(people, subjects=n, seed=1).table() for n in (15, 150)),
        "pairs": (pairs.frame()[["input", "output"]] for pairs in (english, enlarged(english, 10))),
        "tableaux": (tableaux, copies(tableaux, "input")),
    }
    for kind, both in tables.items():
        for size, table in zip(("usual", "tenfold"), both, strict=True):
            wl.data.write_table(table, folder / f"{size}-{kind}.csv")
    pd.DataFrame({"input": english.tests}).to_csv(folder / "tests.csv", index=False)
    for size, times in (("usual", 1), ("tenfold", 10)):
        (folder / f"{size}.conllu").write_bytes(TAIGA.read_bytes() * times)


def cases(size, n):
    """Each command's arguments and its API call, with `n` as 1 or 10."""
    counts, wugs, loans, trials, pairs, tableaux = (
        f"../{size}-{kind}.csv"
        for kind in ("counts", "wugs", "loans", "trials", "pairs", "tableaux")
    )
    learning = [pairs, "--features", FEATURES, "--test", "../tests.csv"]
    read = f"wl.data.read_pairs('{pairs}', features='{FEATURES}')"
    constraints = f"wl.data.read_tableaux('{tableaux}')"
    return {
        "gaps": ([counts], fitting("Gaps()", repr(counts))),
        "paradigms": ([counts], fitting("Paradigms()", repr(counts))),
        "simulate gaps": ([counts], f"wl.simulate.gaps(wl.data.read_counts('{counts}'))"),
        "learn mgl": (learning, f"wl.learners.MGL().learn({read}).rules()"),
        "learn schemas": (learning, f"wl.learners.Schemas().learn({read}).schemas()"),
        "learn gla": ([tableaux], f"wl.learners.GLA().train({constraints})"),
        "rates": ([wugs, "--formula", FORMULA], fitting(f"Rates('{FORMULA}')", repr(wugs))),
        "loans": ([loans], fitting("Loans()", repr(loans))),
        "experiment": ([trials], fitting("Experiment()", repr(trials))),
        "maxent": ([tableaux], fitting("MaxEnt()", constraints)),
        "compare": ([trials], f"wl.studies.compare_learners(wl.data.read_trials('{trials}'))"),
        "power": (
            ["--runs", 10, "--subjects", 15 * n],
            f"wl.studies.power(runs=10, subjects=[{15 * n}])",
        ),
        "simulate palatalization": (["--runs", 2 * n], f"wl.simulate.palatalization(runs={2 * n})"),
        "calibrate": (
            ["maxent", "--replicates", 10 * n],
            f"wl.calibrate(wl.models.MaxEnt(), wl.data.load('table-2'), replicates={10 * n})",
        ),
        "replicate": (["--quick"] * (n == 1), f"wl.studies.replicate(quick={n == 1})"),
        "data count": (
            [f"../{size}.conllu", "--pos", "VERB", "--cells", "Person,Number"],
            f"wl.data.count(['../{size}.conllu'], pos='VERB', cells='Person,Number')",
        ),
    }


def timed(folder, name, case, env, api):
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        seeded = [] if name.startswith("data") else ["--seed", 1]
        call = [IN_FOLDER, scratch, *name.split(), *case[0], *seeded]
        if api:
            call = [f"import os; os.chdir({scratch!r}); import wugless as wl; {case[1]}"]
        wall, _, megabytes, status = run("-c", *call, env=env)
    return f"{wall:.1f}{'*' * (status == 3)} / {megabytes:.0f}"


if __name__ == "__main__":
    everything, names = "--all" in sys.argv, [name for name in sys.argv[1:] if name != "--all"]
    usual, tenfold = cases("usual", 1), cases("tenfold", 10)
    print("seconds / MB: command cold, command warm, API warm, command tenfold. * exit status 3")
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        for name in names or usual:
            env = empty_caches(f"{folder}/cache {name}")
            runs = [
                (usual, env, False),
                (usual, env, False),
                (usual, env, True),
                (tenfold, env, False),
            ]
            if everything:
                runs += [(usual, empty_caches(f"{folder}/api {name}"), True), (tenfold, env, True)]
            cells = [timed(folder, name, sized[name], *how) for sized, *how in runs]
            print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
