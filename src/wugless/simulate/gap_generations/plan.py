"""From a user's settings to checked runs, before any work is done."""

from collections.abc import Sequence
from dataclasses import replace

import joblib
import psutil

from wugless.data.counts.counts import Counts
from wugless.errors import InputError
from wugless.learners.paradigms.analogy import Analogy, stem_classes
from wugless.simulate.gap_generations.history import Run
from wugless.simulate.gap_generations.origin import Origin
from wugless.simulate.gap_generations.settings import Community, Criteria, Learning

MAX_RUNS = 100_000


def both_readings(criteria: Criteria, counts: Counts) -> tuple[Criteria, ...]:
    """With the threshold asked for, and then the other. The cell is spelt as in the table."""
    asked = replace(criteria, cell=counts.cells[counts.cell_index(criteria.cell)])
    return asked, replace(asked, threshold="literal" if asked.threshold == "scaled" else "scaled")


def plan_runs(
    counts: Counts,
    conditions: Sequence[Learning],
    runs: int,
    community: Community,
    readings: tuple[Criteria, ...],
    starts: Sequence[Origin],
) -> list[Run]:
    """All the runs of one condition, and then those of the next. They take `starts` in turn."""
    total = runs * len(conditions)
    if not 1 <= total <= MAX_RUNS:
        raise InputError(f"There must be from 1 to {MAX_RUNS:,} runs in all, not {total:,}.")
    plan = []
    for learning in conditions:
        analogy: Analogy = "random" if learning.analogy == "random" else "phonological"
        shared = (counts.cells, *stem_classes(counts, analogy), learning, community, readings)
        plan += [Run(starts[r % len(starts)], *shared) for r in range(runs)]
    return plan


def check_memory(
    counts: Counts, plan: Sequence[Run], jobs: int | None, scheduler: str | None, *, kept: int
) -> None:
    """Refuse what would not fit, with `kept` whole histories held here."""
    agents = plan[0].community.agents
    generations = plan[0].community.generations + 1
    observers = 1 if plan[0].readings[0].observe == "output" else agents
    conditions = len({run.learning for run in plan})
    workers = 0 if scheduler else min(jobs or joblib.cpu_count(), len(plan))
    # Rough numbers of bytes: of one run's history, of a worker's arrays, and of all measures.
    history = generations * len(counts) * (8 * len(counts.cells) + 4 * observers + 8)
    worker = 40 * agents * counts.count.size + 17 * agents**2 + 2 * history
    measures = 8 * generations * (20 * len(plan) + 2 * conditions * len(counts))
    needed = workers * worker + 2 * kept * history + measures
    free = psutil.virtual_memory().available
    if needed > free:
        raise InputError(
            f"This needs about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:.1f} "
            "GB is free. Use fewer agents, generations or jobs"
            + (", or `sweep`, which keeps no histories." if kept else ".")
        )
