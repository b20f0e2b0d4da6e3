"""The order in which effects are produced, and which of them are produced together."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

_MAX_WITH_BETA = 40
_MAX_NESTED = 10


class Stage(NamedTuple):
    """Block × member: the effects. `slots` places the groups' precisions within a block.

    The precisions lie end to end after a zero, which is slot 0.
    """

    effects: NDArray[np.intp]
    slots: NDArray[np.int64]


def plan(information: sparse.csr_array, sizes: Sequence[tuple[int, int]]) -> list[Stage]:
    """β and the groups with few levels come first, and the largest group last.

    `sizes` holds each group's levels and columns; the effects are β and then the groups'. Nested
    groups share their blocks where those stay small, as their spreads trade off with each other.
    """
    p = information.shape[0] - sum(levels * m for levels, m in sizes)
    level = [np.arange(p)]
    row = [np.zeros(p, int)]
    column = [np.zeros(p, int)]
    groups = []
    at = p
    slot = 1
    for levels, m in sizes:
        within = np.tile(np.arange(m), levels)
        groups.append(at + np.arange(levels * m))
        level = [*level, groups[-1] - within]
        column = [*column, within]
        row.append(slot + m * within)
        at = at + levels * m
        slot = slot + m * m
    levels_of, rows, columns = map(np.concatenate, (level, row, column))
    links = abs(information) + sparse.csr_array((np.ones(at), (np.arange(at), levels_of)), (at, at))

    def blocks(effects: NDArray) -> NDArray:
        return connected_components(links[effects][:, effects], directed=False)[1]

    def stage(effects: NDArray) -> Stage:
        first = effects[0]
        together = levels_of[first][:, None] == levels_of[first]
        return Stage(effects, together * (rows[first][:, None] + columns[first]))

    groups.sort(key=len)
    head = np.arange(p)
    while groups and len(head) + len(groups[0]) <= _MAX_WITH_BETA:
        head = np.r_[head, groups.pop(0)]
    stages = []
    while groups:
        effects = groups.pop()
        for k in reversed(range(len(groups))):
            joined = np.r_[groups[k], effects]
            labels = blocks(joined)
            if np.bincount(labels).max() <= _MAX_NESTED and labels.max() <= blocks(effects).max():
                effects = joined
                del groups[k]
        members = defaultdict(list)
        alike = defaultdict(list)
        for effect, label in zip(effects, blocks(effects), strict=True):
            members[label].append(effect)
        for block in members.values():
            alike[rows[block].tobytes()].append(block)
        stages += [stage(np.array(each)) for each in alike.values()]
    return [stage(head[None] if len(head) > p else head[:, None]), *reversed(stages)]
