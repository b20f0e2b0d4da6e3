"""One whole run, and which lexemes were gaps in each generation. Generation 0 is the corpus."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wugless.data.counts.gap_rule import GapRule
from wugless.numerics import Floats, Ints
from wugless.simulate.gap_generations.generations import init, step
from wugless.simulate.gap_generations.origin import Origin, draw_corpus
from wugless.simulate.gap_generations.settings import Community, Criteria, Learning


class Run(NamedTuple):
    """All that a run needs, as arrays and plain values. Each of `readings` judges the same run."""

    origin: Origin
    cells: tuple[str, ...]
    classes: Ints
    weights: Floats
    learning: Learning
    community: Community
    readings: tuple[Criteria, ...]


def simulate_run(run: Run, rng: np.random.Generator) -> dict[str, NDArray]:
    """The run's arrays. An observer is one set of counts that is judged.

    count: generation × lexeme × cell, the adults' pooled output.
    gap, eligible: generation × reading × observer × lexeme, in the cell under study.
    cells: reading × cell × 3, the number of gaps in the corpus, in the last generation, and new
    in that generation, averaged over observers.
    """
    corpus = draw_corpus(run.origin, rng)
    state = init(corpus, run.classes, run.weights, run.community, rng)
    observe = run.readings[0].observe

    def judge(test: Callable[..., NDArray], views: Floats, cell: int) -> NDArray:
        """Reading × observer × lexeme verdicts of a method of `GapRule`."""
        scales = {"scaled": views.sum(axis=(1, 2))[:, None] / corpus.sum(), "literal": 1.0}
        return np.array(
            [test(r.rule, views, run.cells, cell, scales[r.threshold]) for r in run.readings]
        )

    def record(pooled: Floats, views: Floats) -> dict[str, NDArray]:
        cell = run.cells.index(run.readings[0].cell)
        gap = judge(GapRule.gaps, views, cell)
        eligible = judge(GapRule.eligible, views, cell)
        return {"count": pooled, "gap": gap, "eligible": eligible}

    observers = 1 if observe == "output" else run.community.agents
    first = np.broadcast_to(corpus, (observers, *corpus.shape))
    views = first
    records = [record(corpus, views)]
    for _ in range(run.community.generations):
        state = step(state, run.learning, run.community, rng)
        pooled = state.spoken.sum(axis=0)
        views = {"output": pooled[None], "input": state.heard, "speaker": state.spoken}[observe]
        records.append(record(pooled, views))
    initial, final = (
        np.stack([judge(GapRule.gaps, v, k) for k in range(len(run.cells))], axis=1)
        for v in (first, views)
    )
    cells = np.stack([initial, final, final & ~initial], axis=2).sum(axis=-1).mean(axis=-1)
    return {name: np.array([r[name] for r in records]) for name in records[0]} | {"cells": cells}
