"""Rules with their scores: learning them, applying them and writing them out."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.segments import NaturalClass, Word
from wugless.learners.change import Change
from wugless.learners.mgl.confidence import ceilings, limit
from wugless.learners.mgl.contexts import Context, Side
from wugless.learners.mgl.generalization import generalize
from wugless.learners.mgl.sites import Sites

# A lower limit can be negative. Such a rule is a last resort, not an impossibility.
LEAST_WEIGHT = 1e-6
_SCORES = ("scope", "hits", "reliability", "confidence", "impugned")


class Rule(NamedTuple):
    """`scope` counts the training pairs whose input fits, and `hits` those it derives."""

    change: Change
    context: Context
    scope: int
    hits: int
    confidence: float
    impugned: bool = False


class Derivation(NamedTuple):
    """The best rule for an output, and the weight with which the output competes."""

    rule: Rule
    weight: float


class RuleSet:
    """The rules learned from some pairs, grouped by change and best first."""

    def __init__(self, rules: Sequence[Rule], pairs: Pairs) -> None:
        self.pairs = pairs
        ranked = sorted(rules, key=lambda rule: (rule.change, -rule.confidence, -rule.scope))
        self.groups = {c: list(group) for c, group in groupby(ranked, lambda rule: rule.change)}
        self._names: dict[tuple[NaturalClass, bool], str] = {}

    @classmethod
    def learn(cls, pairs: Pairs, level: float, impugn: float | None, doppelgangers: bool) -> Self:
        sites_of = cache(partial(Sites, pairs.inputs))  # shared by changes of the same segments
        rules = []
        for change, contexts in generalize(pairs, doppelgangers).items():
            sites = sites_of(change.old, change.kind)
            right = sites.deriving(change, pairs.outputs)
            counted = []
            for context in contexts:
                fits = sites.matching(context)
                if fits & right:
                    counted.append((context, fits.bit_count(), (fits & right).bit_count()))
            if not counted:
                continue
            kept, scopes, hits = zip(*counted, strict=True)
            lower = limit(hits, scopes, 1 - level)
            score = np.minimum(lower, ceilings(kept, hits, scopes, impugn)) if impugn else lower
            scored = zip(counted, score.tolist(), (score < lower).tolist(), strict=True)
            rules += [Rule(change, *counts, s, lowered) for counts, s, lowered in scored]
        return cls(rules, pairs)

    def __iter__(self) -> Iterator[Rule]:
        return (rule for group in self.groups.values() for rule in group)

    def applications(self, words: Sequence[Word], every: bool) -> Iterator[tuple[int, Word, Rule]]:
        """A word's index, an output and its rule: for `every` rule, or the best of each change."""
        sites_of = cache(partial(Sites, words))
        for change, group in self.groups.items():
            sites = sites_of(change.old, change.kind)
            untried = (1 << len(sites.places)) - 1
            served = set()
            for rule in group:
                if not untried:
                    break
                fits = sites.matching(rule.context) & untried
                if not fits:
                    continue
                for i, at in sites.members(fits):
                    if every or i not in served:
                        served.add(i)
                        yield i, change.apply(words[i], at), rule
                if not every:
                    untried &= ~fits

    def derive(self, words: Sequence[Word], summed: bool) -> list[dict[Word, Derivation]]:
        """Each word's outputs, weighted by their best rule or by the sum of all their rules."""
        found: list[dict[Word, Derivation]] = [{} for _ in words]
        for i, output, rule in self.applications(words, every=summed):
            weight = max(rule.confidence, LEAST_WEIGHT)
            if output in found[i]:
                old = found[i][output]
                weight = weight + old.weight if summed else max(weight, old.weight)
                rule = max(old.rule, rule, key=lambda r: r.confidence)
            found[i][output] = Derivation(rule, weight)
        return found

    def evidence(self, rule: Rule) -> tuple[list[int], list[int]]:
        """The training pairs that a rule derives, and its exceptions."""
        sites = Sites(self.pairs.inputs, rule.change.old, rule.change.kind)
        fits = sites.matching(rule.context)
        right = sites.deriving(rule.change, self.pairs.outputs)
        hits = [i for i, _ in sites.members(fits & right)]
        misses = [i for i, _ in sites.members(fits & ~right)]
        return hits, misses

    def table(self, rules: Sequence[Rule] | None = None) -> pd.DataFrame:
        """The rules as a table; `segments` is the context with its classes spelled out."""
        rows = []
        for rule in self if rules is None else rules:
            scores = rule.scope, rule.hits, rule.hits / rule.scope, rule.confidence, rule.impugned
            segments = self._context(rule, listed=True)
            rows.append((self._change(rule), self._context(rule), *scores, segments))
        return pd.DataFrame(rows, columns=["change", "context", *_SCORES, "segments"])

    def write(self, rule: Rule) -> str:
        """As in k → tʃi / [+back] _ #."""
        return f"{self._change(rule)} / {self._context(rule)}"

    def _change(self, rule: Rule) -> str:
        return " → ".join(self.pairs.spelling.symbols(part) or "∅" for part in rule.change[:2])

    def _context(self, rule: Rule, listed: bool = False) -> str:
        left, right = (self._side(side, listed) for side in rule.context)
        return " ".join([*reversed(left), "_", *right])

    def _side(self, side: Side, listed: bool) -> list[str]:
        literal, natural_class, variable = side
        items = list(literal)
        if natural_class is not None:
            key = natural_class, listed
            if key not in self._names:
                inventory = self.pairs.inventory
                members = "{" + ", ".join(s for s in inventory if s in natural_class) + "}"
                self._names[key] = members if listed else natural_class.describe(inventory)
            items.append(self._names[key])
        return items if variable else [*items, "#"]
