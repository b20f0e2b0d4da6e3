"""From a user's settings to checked runs, before any work is done."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import joblib
import psutil

from wugless.data.counts.counts import Counts
from wugless.errors import InputError, unknown
from wugless.learners.paradigms.analogy import stem_classes
from wugless.simulate.gap_generations.history import Run
from wugless.simulate.gap_generations.network import on_network
from wugless.simulate.gap_generations.origin import origins
from wugless.simulate.gap_generations.settings import Community, Criteria, Learning

MAX_RUNS = 100_000


@dataclass(frozen=True)
class Plan:
    """Checked settings. `readings` has the threshold asked for, then the other one."""

    counts: Counts
    community: Community
    readings: tuple[Criteria, ...]
    runs: list[list[Run]]

    @classmethod
    def of(
        cls, counts: Counts, conditions: Sequence[Learning], runs: int, given: dict[str, Any]
    ) -> Plan:
        if not 1 <= runs * len(conditions) <= MAX_RUNS:
            raise InputError(
                f"There must be from 1 to {MAX_RUNS:,} runs in all, not {runs * len(conditions):,}."
            )
        settings = dict(given)
        community, criteria = take(Community, settings), take(Criteria, settings)
        if (network := settings.pop("network", None)) is not None:
            community = on_network(community, network)
        starts = origins(counts, settings.pop("ranges", "draw"), settings.pop("start", None))
        for name in settings:
            known = [f.name for kind in (Learning, Community, Criteria) for f in fields(kind)]
            raise unknown("setting", name, {*known, "network", "ranges", "start"} - {name})
        criteria = replace(criteria, cell=counts.cells[counts.cell_index(criteria.cell)])
        other = replace(
            criteria, threshold="literal" if criteria.threshold == "scaled" else "scaled"
        )
        plan = cls(counts, community, (criteria, other), [])
        for learning in conditions:
            analogy = stem_classes(
                counts, "random" if learning.analogy == "random" else "phonological"
            )
            rest = (counts.cells, *analogy, learning, community, plan.readings)
            plan.runs.append([Run(starts[r % len(starts)], *rest) for r in range(runs)])
        return plan

    def check_memory(self, jobs: int | None, scheduler: str | None, *, kept: int) -> None:
        """Refuse what would not fit, with `kept` whole histories held here."""
        agents, generations = self.community.agents, self.community.generations + 1
        observers = 1 if self.readings[0].observe == "output" else agents
        history = generations * len(self.counts) * (8 * len(self.counts.cells) + 4 * observers + 8)
        one = 40 * agents * self.counts.count.size + 17 * agents**2 + 2 * history
        total = sum(map(len, self.runs))
        workers = 0 if scheduler else min(jobs or joblib.cpu_count(), total)
        measures = 8 * generations * (20 * total + 2 * len(self.runs) * len(self.counts))
        needed, free = (
            workers * one + 2 * kept * history + measures,
            psutil.virtual_memory().available,
        )
        if needed > free:
            raise InputError(
                f"This needs about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:.1f} "
                "GB is free. Use fewer agents, generations or jobs"
                + (", or `sweep`, which keeps no histories." if kept else ".")
            )


def take[Settings](kind: type[Settings], settings: dict[str, Any]) -> Settings:
    """Move the fields of `kind` out of `settings`."""
    return kind(**{name: settings.pop(name) for name in kind.__annotations__ if name in settings})
