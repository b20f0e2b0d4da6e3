"""Confidence limits on a rule's reliability (Mikheev 1997), and impugnment."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from wugless.data.segments import NaturalClass
from wugless.learners.mgl.contexts import Context, Node, Stub, filings


def limit(hits: ArrayLike, scope: ArrayLike, level: float) -> NDArray[np.float64]:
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
) -> NDArray[np.float64]:
    """For each rule R of one change, the least upper limit on its reliability outside a rule S.

    That is the limit of (hits R − hits S)/(scope R − scope S), over every S whose context lies
    inside R's. A remainder of under two words has no limit.
    """
    below: dict[Node, dict[tuple[Stub, Stub], set[int]]] = defaultdict(lambda: defaultdict(set))
    nodes = {(left[0], right[0]) for left, right in contexts}
    base = max(scopes) + 1
    for context, hit, scope in zip(contexts, hits, scopes, strict=True):
        for node, stubs in filings(context):
            if node in nodes:
                below[node][stubs].add(scope * base + hit)  # one integer for the two counts
    least = np.full(len(contexts), np.inf)
    owners: list[int] = []
    remainders: list[int] = []
    for rule, (left, right) in enumerate(contexts):
        if scopes[rule] > 2:
            inner: set[int] = set()
            for (left_stub, right_stub), counts in below[left[0], right[0]].items():
                if _covers(left[1], left[2], left_stub) and _covers(right[1], right[2], right_stub):
                    inner |= counts
            owners += [rule] * len(inner)
            remainders += inner
        if len(owners) > 100_000 or rule == len(contexts) - 1:  # in batches, to bound the memory
            owner = np.array(owners, int)
            scope_in, hits_in = np.divmod(np.array(remainders, int), base)
            scope_out = np.asarray(scopes)[owner] - scope_in
            hits_out = np.clip(np.asarray(hits)[owner] - hits_in, 0, scope_out)
            some = scope_out > 1
            np.minimum.at(least, owner[some], limit(hits_out[some], scope_out[some], level))
            owners, remainders = [], []
    return least


@lru_cache(maxsize=2**17)
def _covers(outer: NaturalClass | None, variable: bool, stub: Stub) -> bool:
    """Whether the end of one side admits all that another admits from the same point on."""
    segment, inner, more = stub
    if outer is None:
        return variable or stub == (None, None, False)
    if more and not variable:
        return False
    return segment in outer if segment is not None else inner is not None and outer.includes(inner)
