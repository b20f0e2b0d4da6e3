"""Minimal generalization: from word-specific rules to every rule that they share."""

from collections import defaultdict
from itertools import islice

from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.segments import Features, NaturalClass
from wugless.errors import InputError
from wugless.learners.change import Change, parse
from wugless.learners.mgl.contexts import ANYTHING, Context, Node, Stub, filings, word_context

MAX_RULES = 1_000_000
# Every word meets every context that has the same literal segments, so these cost the most.
MAX_ALIKE = 30_000


def generalize(pairs: Pairs, doppelgangers: bool = False) -> dict[Change, list[Context]]:
    """The general contexts of each change.

    Words are taken in order, and each is compared once with every earlier rule for its change.
    With `doppelgangers`, a new context is also given to the other changes of the same segments.
    """
    rivals: dict[object, dict[Change, _Group]] = defaultdict(dict)
    total = 0
    for source, product in zip(pairs.inputs, pairs.outputs, strict=True):
        change, at = parse(source, product)
        groups = rivals[change.old, change.kind]
        new = change not in groups
        if new:
            groups[change] = _Group(pairs.features)
        own = groups[change]
        found = own.meet(word_context(source, at, at + len(change.old)))
        if new and doppelgangers:
            found = list(next(iter(groups.values())).general)
        for context in found:
            for group in groups.values() if doppelgangers else (own,):
                total += group.add(context)
        if total > MAX_RULES:
            raise InputError(
                f"{pairs.source} yields more than the limit of {MAX_RULES:,} rules. Use fewer "
                "pairs, or a table with fewer features."
            )
    return {c: list(g.general) for gs in rivals.values() for c, g in gs.items() if g.general}


class _Group:
    """The rules for one change."""

    def __init__(self, features: Features) -> None:
        self.features = features
        self.general: dict[Context, None] = {}
        self._filed: dict[Node, dict[tuple[Stub, Stub], None]] = defaultdict(dict)
        # How many of a node's entries a word with these stubs has already been compared with.
        self._met: dict[tuple[Node, tuple[Stub, Stub]], int] = {}

    def add(self, context: Context) -> bool:
        if context in self.general:
            return False
        self.general[context] = None
        for node, stubs in filings(context):
            self._filed[node][stubs] = None
        return True

    def meet(self, word: Context) -> list[Context]:
        """File a word, and return what it shares with the rules before it."""
        shared = []
        for node, stubs in filings(word):
            entries = self._filed[node]
            if len(entries) > MAX_ALIKE:
                raise InputError(
                    f"One change has over the limit of {MAX_ALIKE:,} contexts that differ only in "
                    "their classes. A change inside words multiplies the classes on its two "
                    "sides: give a table with fewer features, or fewer pairs."
                )
            if entries:
                for old in islice(entries, self._met.get((node, stubs), 0), None):
                    left = self._merge(old[0], stubs[0])
                    right = left and self._merge(old[1], stubs[1])
                    if left and right:
                        shared.append(((node[0], *left), (node[1], *right)))
                self._met[node, stubs] = len(entries)
            entries[stubs] = None
        return [context for context in shared if context not in (word, (ANYTHING, ANYTHING))]

    def _merge(self, old: Stub, new: Stub) -> tuple[NaturalClass | None, bool] | None:
        """The class and variable that cover both; None if they part only further out."""
        segment, natural_class, more = old
        if new[0] is None:
            return None, segment is not None or natural_class is not None
        if segment == new[0]:
            return None
        if segment is not None:
            natural_class = self.features.point(segment)
        if natural_class is None:
            return None, True
        wider = natural_class.widen(new[0])
        if not wider.bounds:
            return None, True
        return wider, more or new[2]
