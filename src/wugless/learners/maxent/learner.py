"""A MaxEnt grammar for any word, learned from pairs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wugless.data.pairs.pairs import Pairs
from wugless.data.pairs.reading import as_pairs
from wugless.data.phonology.segments import Word
from wugless.data.tableaux.constraints import Constraint
from wugless.data.tableaux.palatalization import CONSTRAINT_SETS
from wugless.data.tableaux.tableaux import Candidate, Tableaux
from wugless.data.tables.table import TableSource
from wugless.errors import unknown
from wugless.learners.affixation import Form
from wugless.learners.grammar import Distribution, Grammar, check_temperature
from wugless.learners.maxent.weights import log_shares, map_weights

type Counted = dict[Form, float]


@dataclass(frozen=True, kw_only=True)
class HarmonicGrammar:
    """MaxEnt Harmonic Grammar with its most probable weights, so that learning is deterministic.

        P(output) ∝ exp(−Σ weight · violations),  with no weight under 0

    Parameters
    ----------
    constraints
        A sequence of `Constraint`, or the name of an embedded set, as in `GLA`. The default is
        *affix, *segment + affix, and Ident for each final segment.
    faithfulness
        The mean of the Normal prior on the weight of a faithfulness constraint (Hayes 2004). For
        markedness it is 0.
    sd
        The standard deviation of each prior.
    temperature
        The probabilities are raised to the power 1/temperature, and made to add up to 1 again.

    References
    ----------
    Goldwater & Johnson (2003).
    """

    constraints: Sequence[Constraint] | str | None = None
    faithfulness: float = 5.0
    sd: float = 1.0
    temperature: float = 1.0

    def __post_init__(self) -> None:
        if isinstance(self.constraints, str) and self.constraints not in CONSTRAINT_SETS:
            raise unknown("constraint set", self.constraints, CONSTRAINT_SETS)
        check_temperature(self.temperature)

    def learn(self, pairs: Pairs | TableSource, *, seed: int | None = None) -> WeightedGrammar:
        """Find the most probable weights for some pairs.

        Parameters
        ----------
        pairs
            `Pairs`, or a file or DataFrame of them.
        seed
            Ignored, since nothing is drawn at random.
        """
        return WeightedGrammar(as_pairs(pairs), self)


class WeightedGrammar(Grammar):
    """`weights` is by constraint. One that never came up in learning has its prior's mean."""

    def __init__(self, pairs: Pairs, learner: HarmonicGrammar) -> None:
        super().__init__(pairs, learner.temperature)
        self.learner = learner
        given = learner.constraints
        self._given = CONSTRAINT_SETS[given] if isinstance(given, str) else given
        changes = self.affixation.changes.values()
        self._reach = max((len(old) for change in changes for old in change), default=1)
        counts: dict[Word, Counted] = defaultdict(lambda: defaultdict(float))
        for base, stem, affix in self.affixation.forms:
            cut = self._unseen(base)
            counts[base[cut:]][Form(base[cut:], stem[cut:], affix)] += 1
        tableaux, means = self._tableaux(self._rivals(b) | own for b, own in counts.items())
        self.weights = pd.Series(map_weights(tableaux, means, learner.sd), tableaux.constraints)

    def support(self, words: Sequence[Word]) -> list[Distribution]:
        if not words:
            return []
        bases = list(map(self.affixation.turn, words))
        ends = dict.fromkeys(base[self._unseen(base) :] for base in bases)
        rivals = {end: self._rivals(end) for end in ends}
        tableaux, means = self._tableaux(rivals.values())
        weights = list(map(self.weights.get, tableaux.constraints, means, strict=True))
        shares = iter(np.exp(log_shares(-tableaux.violations @ weights, tableaux.starts)).tolist())
        chances = {end: {form: next(shares) for form in forms} for end, forms in rivals.items()}
        support: list[Distribution] = []
        for base in bases:
            cut = self._unseen(base)
            own: Distribution = defaultdict(float)
            for form, chance in chances[base[cut:]].items():
                own[self.affixation.join(form._replace(stem=base[:cut] + form.stem))] += chance
            support.append({output: chance for output, chance in own.items() if chance})
        return support

    def _unseen(self, base: Word) -> int:
        """How much of a word the constraints miss. Words alike in the rest share a tableau."""
        return 0 if self._given else max(len(base) - self._reach, 0)

    def _rivals(self, base: Word) -> Counted:
        return dict.fromkeys(self.affixation.candidates(self.affixation.turn(base)), 0.0)

    def _tableaux(self, rivals: Iterable[Counted]) -> tuple[Tableaux, list[float]]:
        """The tableaux, and the prior mean of each of their constraints."""
        rows = [(str(t), form, n) for t, own in enumerate(rivals) for form, n in own.items()]
        marks = [self._marks(form) for _, form, _ in rows]
        kinds = list(dict.fromkeys(kind for own in marks for kind in own))
        candidates = (
            Candidate(tableau, str(form), n, [own.get(kind, 0) for kind in kinds])
            for (tableau, form, n), own in zip(rows, marks, strict=True)
        )
        tableaux = Tableaux.of([name for name, _ in kinds], candidates, self.pairs.source)
        return tableaux, [self.learner.faithfulness if faithful else 0.0 for _, faithful in kinds]

    def _marks(self, form: Form) -> dict[tuple[str, bool], int]:
        """Violations, by the constraint's name and whether it is faithfulness."""
        if self._given:
            words = self.affixation.turn(form.base), self.affixation.join(form)
            features = self.pairs.features
            return {(c.name, c.faithfulness): c.violations(*words, features) for c in self._given}
        affix = self.affixation.label(form.affix)
        return {
            (f"*{affix}", False): 1,
            (f"*{''.join(form.stem[-1:])} + {affix}", False): 1,
            (f"Ident-{form.base[-1]}", True): form.changed,
        }
