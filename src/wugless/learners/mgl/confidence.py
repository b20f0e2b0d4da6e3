"""Confidence limits on a rule's reliability (Mikheev 1997), and impugnment."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from wugless.data.phonology.segments import NaturalClass
from wugless.learners.mgl.contexts import Context, Node, Stub, filings
from wugless.learners.mgl.sites import first_of_each_run, positions
from wugless.numerics import Floats

_AT_ONCE = 100_000  # remainders in a batch, to bound the memory


def limit(hits: ArrayLike, scope: ArrayLike, level: float) -> Floats:
    """p + t·√(p(1 − p)/scope), where p = (hits + ½)/(scope + 1).

    t is the `level` quantile of Student's t with scope − 1 degrees of freedom, or 1 if that is
    less. A level under ½ gives a lower limit.
    """
    scope = np.asarray(scope)
    p = (np.asarray(hits) + 0.5) / (scope + 1)
    sizes, which = np.unique(scope, return_inverse=True)
    t = stdtrit(np.maximum(sizes - 1, 1), level)[which].reshape(scope.shape)
    return p + t * np.sqrt(p * (1 - p) / scope)


def ceilings(
    contexts: Sequence[Context], hits: Sequence[int], scopes: Sequence[int], level: float
) -> Floats:
    """For each rule R of one change, the least upper limit on its reliability outside a rule S.

    That is the limit of (hits R − hits S)/(scope R − scope S), over every S whose context lies
    inside R's. A remainder of under two words has no limit.
    """
    nodes: dict[Node, list[int]] = defaultdict(list)
    for rule, (left, right) in enumerate(contexts):
        if scopes[rule] > 2:
            nodes[left[0], right[0]].append(rule)
    base = max(scopes) + 1
    below: dict[Node, list[tuple[tuple[Stub, Stub], int]]] = defaultdict(list)
    for context, hit, scope in zip(contexts, hits, scopes, strict=True):
        for node, stubs in filings(context):
            if node in nodes:
                below[node].append((stubs, scope * base + hit))  # one integer for the two counts
    least = np.full(len(contexts), np.inf)
    owners: list[int] = []
    remainders: list[int] = []

    def settle() -> None:
        owner = np.array(owners, int)
        scope_in, hits_in = np.divmod(np.array(remainders, int), base)
        scope_out = np.asarray(scopes)[owner] - scope_in
        hits_out = np.clip(np.asarray(hits)[owner] - hits_in, 0, scope_out)
        some = scope_out > 1
        np.minimum.at(least, owner[some], limit(hits_out[some], scope_out[some], level))
        owners.clear()
        remainders.clear()

    for node, rules in nodes.items():
        inner = _Inner(below[node])
        for rule in rules:
            counts = inner.within(contexts[rule])
            owners += [rule] * len(counts)
            remainders += counts
            if len(owners) > _AT_ONCE:
                settle()
    settle()
    return least


class _Inner:
    """The counts of the rules filed at a node. Each side is compared once, as a bit set."""

    def __init__(self, entries: list[tuple[tuple[Stub, Stub], int]]) -> None:
        entries = sorted(dict.fromkeys(entries), key=lambda entry: entry[1])
        self._counts = [count for _, count in entries]
        self._stubs: tuple[dict[Stub, int], ...] = defaultdict(int), defaultdict(int)
        self._covered: dict[tuple[int, NaturalClass | None, bool], int] = {}
        self._firsts = 0
        for i, (stubs, count) in enumerate(entries):
            self._firsts |= (not i or count != self._counts[i - 1]) << i
            for side, stub in zip(self._stubs, stubs, strict=True):
                side[stub] |= 1 << i
        self._lasts = self._firsts >> 1 | 1 << len(entries) - 1

    def within(self, context: Context) -> list[int]:
        """The distinct counts of the rules whose contexts lie inside one that ends here."""
        inside = -1
        for side, (_, outer, variable) in enumerate(context):
            key = side, outer, variable
            if key not in self._covered:
                stubs = self._stubs[side].items()
                self._covered[key] = sum(bits for s, bits in stubs if _covers(outer, variable, s))
            inside &= self._covered[key]
        distinct = first_of_each_run(inside, self._firsts, self._lasts)
        return [self._counts[i] for i in positions(distinct)]


def _covers(outer: NaturalClass | None, variable: bool, stub: Stub) -> bool:
    """Whether the end of one side admits all that another admits from the same point on."""
    segment, inner, more = stub
    if outer is None:
        return variable or stub == (None, None, False)
    if more and not variable:
        return False
    if segment is not None:
        return segment in outer
    return inner is not None and outer.includes(inner)
