"""Many runs of the gap simulator: whole histories of one condition, or measures of several."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import xarray as xr

from wugless import runner
from wugless.data.counts.counts import STEM_FINAL, Counts
from wugless.data.counts.gap_rule import GapRule
from wugless.errors import unknown
from wugless.learners.paradigms.learner import Centre, Estimate
from wugless.seeds import resolve_seed
from wugless.simulate.gap_generations.history import simulate_run
from wugless.simulate.gap_generations.measures import measure_run
from wugless.simulate.gap_generations.network import Graph, on_network
from wugless.simulate.gap_generations.origin import Ranges, origins
from wugless.simulate.gap_generations.plan import both_readings, check_memory, plan_runs
from wugless.simulate.gap_generations.settings import (
    Community,
    Criteria,
    Learning,
    Links,
    Observed,
    Threshold,
    Weighting,
)
from wugless.simulate.gap_generations.sweep_result import Sweep

_PATHS = 4  # lexemes whose paths are kept, unless some are named


def gaps(
    counts: Counts,
    *,
    runs: int = 10,
    beta: float = Learning.beta,
    kappa: int = Learning.kappa,
    analogy: Weighting = Learning.analogy,
    learner: Estimate = Learning.learner,
    centre: Centre = Learning.centre,
    agents: int = Community.agents,
    tokens: int = Community.tokens,
    p: float = Community.p,
    generations: int = Community.generations,
    seed_tokens: int = Community.seed_tokens,
    links: Links | None = None,
    network: Graph | str | Path | None = None,
    cell: str = Criteria.cell,
    observe: Observed = Criteria.observe,
    threshold: Threshold = Criteria.threshold,
    rule: GapRule = Criteria.rule,
    ranges: Ranges = "draw",
    start: xr.Dataset | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
) -> xr.Dataset:
    """Simulate generations of learners, and keep every run's history of counts and gaps.

    Parameters
    ----------
    counts : Counts
        The seed corpus, from which the first adults learn.
    runs : int
        The number of independent runs.
    beta, kappa, analogy, learner, centre
        How children learn. See `Learning`.
    agents, tokens, p, generations, seed_tokens, links
        Who speaks how much to whom. See `Community`.
    network : networkx graph, str or Path, optional
        A fixed network in place of `agents` and `p`: a graph, or a CSV file with the columns adult
        and child. An undirected edge goes both ways.
    cell, observe, threshold, rule
        What counts as a gap. See `Criteria`.
    ranges : {"draw", "point"}
        Whether each run draws the counts that are known only as ranges, or takes point values.
    start : xarray.Dataset, optional
        `fit.latent(n)` of a paradigms fit, whose draws the runs start from in turn.
    seed : int, optional
        Makes the result repeatable.
    jobs : int, optional
        The number of cores to use. The default is all.
    scheduler : str, optional
        The address of a Dask scheduler, to run on its cluster.
    checkpoint : str or Path, optional
        A folder for finished runs. With the same seed, an interrupted call goes on from there.

    Returns
    -------
    xarray.Dataset
        `count` is the adults' pooled output, `gap` and `eligible` are by the criteria, and `p_gap`
        is the share of runs and observers with a gap. Generation 0 is the seed corpus.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §3.
    """
    learning = Learning(beta=beta, kappa=kappa, analogy=analogy, learner=learner, centre=centre)
    community = Community(
        agents=agents,
        tokens=tokens,
        p=p,
        generations=generations,
        seed_tokens=seed_tokens,
        links=links,
    )
    community = on_network(community, network)
    criteria = Criteria(cell=cell, observe=observe, threshold=threshold, rule=rule)
    readings = both_readings(criteria, counts)
    plan = plan_runs(counts, [learning], runs, community, readings, origins(counts, ranges, start))
    check_memory(counts, plan, jobs, scheduler, kept=runs)
    seed = resolve_seed(seed)
    tasks = [runner.Task(simulate_run, (run,), seed, r) for r, run in enumerate(plan)]
    results = list(runner.run(tasks, jobs=jobs, scheduler=scheduler, checkpoint=checkpoint))

    by_lexeme = ("run", "generation", "observer", "lexeme")
    by_cell = ("run", "generation", "lexeme", "cell")
    history = xr.Dataset(
        {
            "count": (by_cell, np.array([r["count"] for r in results])),
            "gap": (by_lexeme, np.array([r["gap"][:, 0] for r in results])),
            "eligible": (by_lexeme, np.array([r["eligible"][:, 0] for r in results])),
        },
        coords={
            "run": range(runs),
            "generation": range(community.generations + 1),
            "lexeme": counts.lexemes.to_numpy(str),
            "cell": list(counts.cells),
        },
    )
    history["p_gap"] = history["gap"].mean(("run", "observer"))
    record = asdict(learning) | asdict(community) | asdict(rule) | asdict(readings[0])
    del record["rule"]
    record["network"] = "random" if record.pop("links") is None else "given"
    history.attrs = {"simulated": 1, "source": counts.source, "seed": seed, **record}
    return history.squeeze("observer") if observe == "output" else history


def sweep(
    counts: Counts,
    conditions: Sequence[Learning],
    *,
    runs: int = 10,
    lexemes: Sequence[str] = (),
    agents: int = Community.agents,
    tokens: int = Community.tokens,
    p: float = Community.p,
    generations: int = Community.generations,
    seed_tokens: int = Community.seed_tokens,
    links: Links | None = None,
    network: Graph | str | Path | None = None,
    cell: str = Criteria.cell,
    observe: Observed = Criteria.observe,
    threshold: Threshold = Criteria.threshold,
    rule: GapRule = Criteria.rule,
    ranges: Ranges = "draw",
    start: xr.Dataset | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
    progress: runner.Progress = lambda done, total: None,
) -> Sweep:
    """Simulate generations under several conditions, and keep only the measures of their gaps.

    This needs far less memory than `gaps`. Run r has the same seed corpus in every condition.

    Parameters
    ----------
    counts : Counts
        The seed corpus, from which the first adults learn.
    conditions : sequence of Learning
        The ways of learning to compare.
    runs : int
        The number of runs of each condition.
    lexemes : sequence of str
        Those whose share of the cell is kept for each generation. The default is four: the most
        frequent gaps of the corpus.
    agents, tokens, p, generations, seed_tokens, links
        Who speaks how much to whom. See `Community`.
    network : networkx graph, str or Path, optional
        A fixed network in place of `agents` and `p`: a graph, or a CSV file with the columns adult
        and child. An undirected edge goes both ways.
    cell, observe, threshold, rule
        What counts as a gap. See `Criteria`.
    ranges : {"draw", "point"}
        Whether each run draws the counts that are known only as ranges, or takes point values.
    start : xarray.Dataset, optional
        `fit.latent(n)` of a paradigms fit, whose draws the runs start from in turn.
    seed : int, optional
        Makes the result repeatable.
    jobs : int, optional
        The number of cores to use. The default is all.
    scheduler : str, optional
        The address of a Dask scheduler, to run on its cluster.
    checkpoint : str or Path, optional
        A folder for finished runs. With the same seed, an interrupted call goes on from there.
    progress : callable, optional
        Called with the number of runs done, and their total.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §3–4.
    """
    community = Community(
        agents=agents,
        tokens=tokens,
        p=p,
        generations=generations,
        seed_tokens=seed_tokens,
        links=links,
    )
    community = on_network(community, network)
    criteria = Criteria(cell=cell, observe=observe, threshold=threshold, rule=rule)
    readings = both_readings(criteria, counts)
    plan = plan_runs(counts, conditions, runs, community, readings, origins(counts, ranges, start))
    check_memory(counts, plan, jobs, scheduler, kept=0)
    seed = resolve_seed(seed)
    named = _named(counts, lexemes, readings[0])
    has_stems = STEM_FINAL in counts.attributes
    finals = counts.attribute(STEM_FINAL) if has_stems else ["all"] * len(counts)
    labels, classes = np.unique(finals, return_inverse=True)
    tasks = [
        runner.Task(measure_run, (run, classes, named), seed, k % runs)
        for k, run in enumerate(plan)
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
    origin = ranges if start is None else "posterior"
    stems = tuple(labels.tolist())
    paths = tuple(counts.lexemes[list(named)])
    return Sweep(counts, tuple(conditions), community, readings, origin, seed, stems, paths, kept)


def _named(counts: Counts, lexemes: Sequence[str], criteria: Criteria) -> tuple[int, ...]:
    for lexeme in lexemes:
        if lexeme not in counts.lexemes:
            raise unknown("lexeme", lexeme, counts.lexemes)
    if lexemes:
        return tuple(counts.lexemes.get_indexer(list(lexemes)).tolist())
    gap = criteria.rule.gaps(counts.count, counts.cells, counts.cell_index(criteria.cell))
    return tuple(np.lexsort((-counts.total, ~gap))[:_PATHS].tolist())
