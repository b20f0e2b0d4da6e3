"""One whole run, and which lexemes were gaps in each generation. Generation 0 is the corpus."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wugless.data.counts import Floats, Ints
from wugless.simulate.generations import init, step
from wugless.simulate.origin import Origin, draw_corpus
from wugless.simulate.settings import Community, Criteria, Learning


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
    """The run's arrays, each with generations first. An observer is one set of counts judged.

    count: × lexeme × cell, the adults' pooled output.
    gap, eligible: × reading × observer × lexeme, in the cell under study.
    cell_gaps, new_cell_gaps: × reading × cell, the lexemes with a gap there, and those of them
    that had none in the corpus, averaged over observers.
    """
    corpus = draw_corpus(run.origin, rng)
    state = init(corpus, run.classes, run.weights, run.community, rng)
    cell = run.cells.index(run.readings[0].cell)
    observe = run.readings[0].observe
    records = []
    for generation in range(run.community.generations + 1):
        if generation:
            state = step(state, run.learning, run.community, rng)
            pooled = state.spoken.sum(axis=0)
            views = {"output": pooled[None], "input": state.heard, "speaker": state.spoken}[observe]
        else:
            pooled = corpus
            views = np.broadcast_to(
                corpus, (1 if observe == "output" else len(state.heard), *corpus.shape)
            )
        judged = [_judge(views, corpus.sum(), run.cells, reading) for reading in run.readings]
        gaps, eligible = (np.array(arrays) for arrays in zip(*judged, strict=True))
        if not generation:
            initial = gaps
        records.append(
            {
                "count": pooled,
                "gap": gaps[..., cell].copy(),
                "eligible": eligible,
                "cell_gaps": np.count_nonzero(gaps, axis=2).mean(axis=1),
                "new_cell_gaps": np.count_nonzero(gaps & ~initial, axis=2).mean(axis=1),
            }
        )
    return {name: np.array([record[name] for record in records]) for name in records[0]}


def _judge(
    views: Floats, corpus_tokens: float, cells: tuple[str, ...], criteria: Criteria
) -> tuple[NDArray, NDArray]:
    """Observer × lexeme × cell gaps, and observer × lexeme eligibility in the cell under study."""
    tokens = views.sum(axis=(1, 2))[:, None]
    scale = tokens / corpus_tokens if criteria.threshold == "scaled" else 1.0
    gaps = [criteria.rule.gaps(views, cells, k, scale) for k in range(len(cells))]
    eligible = criteria.rule.eligible(views, cells, cells.index(criteria.cell), scale)
    return np.stack(gaps, axis=-1), eligible
