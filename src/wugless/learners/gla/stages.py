"""Two stacked grammars (Kapatsinski 2010, §4.2): choose the affix, then the stem's shape."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wugless.data.tableaux.tableaux import Candidate, Tableaux
from wugless.errors import InputError
from wugless.numerics import Floats, Ints

STAGES = ("affix", "stem")


@dataclass(frozen=True, eq=False)
class Stages:
    """The tableaux that are learned, and for each stage, the row there of each original candidate.

    Two stages are one set of tableaux in which each stage has its own copy of the constraints.
    """

    tableaux: Tableaux
    rows: tuple[Ints, ...]

    @classmethod
    def one(cls, tableaux: Tableaux) -> Self:
        return cls(tableaux, (np.arange(len(tableaux.outputs)),))

    @classmethod
    def two(cls, tableaux: Tableaux, affixes: Sequence[Hashable]) -> Self:
        """The first stage judges each affix on the unchanged stem, or else as first listed."""
        n = len(tableaux.constraints)
        candidates: list[Candidate] = []
        rows = np.empty((2, len(tableaux.outputs)), np.int64)
        for t, (source, span) in enumerate(zip(tableaux.inputs, tableaux.spans(), strict=True)):
            groups: dict[Hashable, list[int]] = {}
            for i in range(span.start, span.stop):
                groups.setdefault(affixes[i], []).append(i)
            for group in groups.values():
                plain = max(group, key=lambda i: tableaux.outputs[i].startswith(source))
                rows[0, group] = len(candidates)
                marks = [*tableaux.violations[plain], *[0] * n]
                total = tableaux.frequencies[group].sum()
                output = tableaux.outputs[plain]
                candidates.append(Candidate(source, output, total, marks, tableau=str(t)))
            for affix, group in groups.items():
                for i in group:
                    rows[1, i] = len(candidates)
                    marks = [*[0] * n, *tableaux.violations[i]]
                    forms = f"{source} + {affix}", tableaux.outputs[i]
                    frequency = tableaux.frequencies[i]
                    candidates.append(Candidate(*forms, frequency, marks, tableau=str(t)))
        names = [f"{stage}: {name}" for stage in STAGES for name in tableaux.constraints]
        fixed = tableaux.fixed_rankings
        stacked = replace(
            Tableaux.of(names, candidates, tableaux.source),
            simulated=tableaux.simulated,
            plasticities=tableaux.plasticities * 2,
            fixed_rankings=(*fixed, *((higher + n, lower + n) for higher, lower in fixed)),
        )
        return cls(stacked, tuple(rows))

    def combine(self, chances: Floats) -> Floats:
        """P(candidate) = P(affix) · P(stem | affix)."""
        return np.prod([chances[..., rows] for rows in self.rows], axis=0)


def suffixes_of(tableaux: Tableaux, suffixes: Sequence[str]) -> list[str]:
    """The longest of `suffixes` that each candidate ends in."""
    if not suffixes:
        raise InputError(
            "Two stages need the suffixes that candidates end in, as in --suffixes i,a."
        )
    found = []
    for output in tableaux.outputs:
        fitting = [suffix for suffix in suffixes if output.endswith(suffix)]
        if not fitting:
            raise InputError(f"The candidate '{output}' ends in none of {', '.join(suffixes)}.")
        found.append(max(fitting, key=len))
    return found
