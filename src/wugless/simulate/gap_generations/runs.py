"""Many runs of the gap simulator: whole histories of one condition, or measures of several."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from wugless import runner
from wugless.data.counts.counts import STEM_FINAL, Counts
from wugless.errors import unknown
from wugless.seeds import resolve_seed
from wugless.simulate.gap_generations.history import simulate_run
from wugless.simulate.gap_generations.measures import measure_run
from wugless.simulate.gap_generations.plan import Plan, take
from wugless.simulate.gap_generations.settings import Criteria, Learning
from wugless.simulate.gap_generations.sweep_result import Sweep


def gaps(
    counts: Counts,
    *,
    runs: int = 10,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
    **settings: Any,
) -> xr.Dataset:
    """Simulate generations of learners, and return every run's history.

    `settings` are the fields of `Learning`, `Community` and `Criteria`, and these:
    network: a networkx graph, in place of the random network.
    ranges: "draw" ranged counts afresh in each run, or take their "point" values.
    start: `fit.latent(n)` of a paradigms fit, whose draws the runs start from in turn.

    `count` is the adults' pooled output; `gap` and `eligible` are by the criteria; `p_gap` is the
    share of runs and observers with a gap. Generation 0 is the seed corpus.
    """
    learning = take(Learning, settings)
    plan = Plan.of(counts, [learning], runs, settings)
    plan.check_memory(jobs, scheduler, kept=runs)
    seed = resolve_seed(seed)
    tasks = [runner.Task(simulate_run, (run,), seed, r) for r, run in enumerate(plan.runs[0])]
    results = list(runner.run(tasks, jobs=jobs, scheduler=scheduler, checkpoint=checkpoint))
    flags = ("run", "generation", "observer", "lexeme")
    history = xr.Dataset(
        {
            "count": (
                ("run", "generation", "lexeme", "cell"),
                np.array([r["count"] for r in results]),
            ),
            **{
                name: (flags, np.array([r[name][:, 0] for r in results]))
                for name in ("gap", "eligible")
            },
        },
        coords={
            "run": range(runs),
            "generation": range(plan.community.generations + 1),
            "lexeme": counts.lexemes.to_numpy(str),
            "cell": list(counts.cells),
        },
    )
    history["p_gap"] = history["gap"].mean(("run", "observer"))
    criteria = asdict(plan.readings[0])
    record = asdict(learning) | asdict(plan.community) | criteria.pop("rule") | criteria
    record["network"] = "random" if record.pop("links") is None else "given"
    history.attrs = {"simulated": 1, "source": counts.source, "seed": seed, **record}
    return history.squeeze("observer") if plan.readings[0].observe == "output" else history


def sweep(
    counts: Counts,
    conditions: Sequence[Learning],
    *,
    runs: int = 10,
    lexemes: Sequence[str] = (),
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
    **settings: Any,
) -> Sweep:
    """Run each condition and keep only the measures, so that memory stays small.

    `settings` are as for `gaps`, without those of `Learning`. Run r has the same seed corpus in
    every condition. Paths are kept for `lexemes`, or else for the most frequent gaps of the corpus.
    """
    plan = Plan.of(counts, conditions, runs, settings)
    plan.check_memory(jobs, scheduler, kept=0)
    seed, named = resolve_seed(seed), _named(counts, lexemes, plan.readings[0])
    stems = (
        counts.attribute(STEM_FINAL) if STEM_FINAL in counts.attributes else ["all"] * len(counts)
    )
    labels, classes = np.unique(stems, return_inverse=True)
    tasks = [
        runner.Task(measure_run, (run, classes, named), seed, r)
        for condition in plan.runs
        for r, run in enumerate(condition)
    ]
    kept: dict[str, np.ndarray] = {}
    results = runner.run(tasks, jobs=jobs, scheduler=scheduler, checkpoint=checkpoint)
    progress(0, len(tasks))
    for done, result in enumerate(results):
        condition, r = divmod(done, runs)
        for name, value in result.items():
            summed = name == "p_gap"  # the one measure as large as the table
            if name not in kept:
                kept[name] = np.zeros((len(conditions), 1 if summed else runs, *value.shape))
            kept[name][condition, 0 if summed else r] += value
        progress(done + 1, len(tasks))
    kept["p_gap"] /= runs
    origin = "posterior" if settings.get("start") is not None else settings.get("ranges", "draw")
    paths = tuple(counts.lexemes[list(named)])
    return Sweep(
        counts,
        tuple(conditions),
        plan.community,
        plan.readings,
        origin,
        seed,
        tuple(labels.tolist()),
        paths,
        kept,
    )


def _named(counts: Counts, lexemes: Sequence[str], criteria: Criteria) -> tuple[int, ...]:
    for lexeme in lexemes:
        if lexeme not in counts.lexemes:
            raise unknown("lexeme", lexeme, counts.lexemes)
    if lexemes:
        return tuple(counts.lexemes.get_indexer(list(lexemes)).tolist())
    gap = criteria.rule.gaps(counts.count, counts.cells, counts.cell_index(criteria.cell))
    return tuple(np.lexsort((-counts.total, ~gap))[:4].tolist())
