"""The learner's settings, and its one-stage and two-stage grammars."""

import math
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from wugless.data.pairs.pairs import Pairs
from wugless.data.pairs.reading import as_pairs
from wugless.data.phonology.segments import Word
from wugless.data.tables.table import TableSource
from wugless.errors import InputError, unknown
from wugless.learners.affixation import Form
from wugless.learners.grammar import Details, Distribution, Grammar, check_temperature, normalized
from wugless.learners.mgl.rules import Derivation, RuleSet

EXAMPLES = 5


@dataclass(frozen=True, kw_only=True)
class MGL:
    """The Minimal Generalization Learner.

    It turns each pair into a rule, and generalizes over the rules that make the same change. A rule
    that fits `scope` pairs and derives `hits` of them scores a lower limit of its reliability:

        p − t·√(p(1 − p)/scope),  where p = (hits + ½)/(scope + 1)

    Parameters
    ----------
    confidence
        t is this quantile of Student's t, with scope − 1 degrees of freedom.
    impugn
        If given, a rule scores at most the upper limit, at this level, of its reliability outside
        any narrower rule for the same change.
    doppelgangers
        Whether each context is also tried with the other changes of the same segments.
    choice
        An output competes with the score of its "best" rule, or of all its rules "summed".
    temperature
        An output's probability is proportional to score^(1/temperature).
    stages
        With 2, the affix is chosen first, and then the stem to fit it.

    References
    ----------
    Albright & Hayes (2003), Cognition 90: 119–161. Kapatsinski (2010), §2.2.2 and §2.5.
    """

    confidence: float = 0.75
    impugn: float | None = None
    doppelgangers: bool = False
    choice: Literal["best", "summed"] = "best"
    temperature: float = 1.0
    stages: int = 1

    def __post_init__(self) -> None:
        for name, level in (("confidence", self.confidence), ("impugnment", self.impugn)):
            if level is not None and not 0.5 <= level < 1:
                raise InputError(f"The {name} level must be from 0.5 to under 1, not {level}.")
        if self.choice not in ("best", "summed"):
            raise unknown("choice", self.choice, ("best", "summed"))
        if self.stages not in (1, 2):
            raise unknown("number of stages", self.stages, (1, 2))
        check_temperature(self.temperature)

    def learn(self, pairs: Pairs | TableSource, *, seed: int | None = None) -> RuleGrammar:
        """Find and score the rules of some pairs.

        Parameters
        ----------
        pairs
            `Pairs`, or a file or DataFrame of them. Their order affects the rules a little.
        seed
            Ignored, since nothing is drawn at random.
        """
        return (OneStage if self.stages == 1 else TwoStages)(as_pairs(pairs), self)


class RuleGrammar(Grammar):
    """Competing rules. `predict` adds each output's `confidence` and best `rule`.

    Parameters
    ----------
    pairs
        The words to learn from.
    learner
        The settings.
    """

    def __init__(self, pairs: Pairs, learner: MGL) -> None:
        super().__init__(pairs, learner.temperature)
        self.learner = learner
        self._summed = learner.choice == "summed"

    @abstractmethod
    def rules(self) -> pd.DataFrame:
        """Every rule: change, context, scope, hits, reliability and confidence."""

    @abstractmethod
    def explain(self, word: str | Word) -> pd.DataFrame:
        """Every rule that applies to a word, best first.

        Parameters
        ----------
        word
            As text or as a tuple of segments.

        Returns
        -------
        DataFrame
            The columns of `rules`, and each rule's `output`. `best` marks the top rule for each
            output; those come with `examples` and `exceptions`.
        """

    def _learn(self, pairs: Pairs) -> RuleSet:
        settings = self.learner
        return RuleSet.learn(pairs, settings.confidence, settings.impugn, settings.doppelgangers)

    def _explain(self, rules: RuleSet, word: Word) -> pd.DataFrame:
        applied = sorted(rules.applications([word], every=True), key=lambda a: -a[2].confidence)
        best = [derivation.rule for derivation in rules.derive([word], summed=False)[0].values()]
        write = self.pairs.spelling.write
        frame = rules.table([rule for _, _, rule in applied])
        frame.insert(0, "output", [write(output) for _, output, _ in applied])
        frame.insert(1, "best", pd.Series([rule in best for _, _, rule in applied], dtype=bool))
        if self.pairs.illicit and self.learner.stages == 1:
            frame["illicit"] = [self.pairs.makes_illicit(word, output) for _, output, _ in applied]
        evidence = [rules.evidence(rule) if rule in best else ([], []) for _, _, rule in applied]
        frame["examples"] = [self._quoted(rules.pairs, hits) for hits, _ in evidence]
        frame["exceptions"] = [self._quoted(rules.pairs, misses) for _, misses in evidence]
        return frame

    def _quoted(self, pairs: Pairs, rows: list[int]) -> str:
        write = self.pairs.spelling.write
        shown = rows[:EXAMPLES]
        return ", ".join(f"{write(pairs.inputs[i])} → {write(pairs.outputs[i])}" for i in shown)


class OneStage(RuleGrammar):
    """The affix and the stem's shape are chosen together, by one set of rules."""

    def __init__(self, pairs: Pairs, learner: MGL) -> None:
        super().__init__(pairs, learner)
        self.rule_set = self._learn(pairs)

    def support(self, words: Sequence[Word]) -> list[Distribution]:
        return list(map(_weights, self.rule_set.derive(words, self._summed)))

    def rules(self) -> pd.DataFrame:
        return self.labelled(self.rule_set.table())

    def explain(self, word: str | Word) -> pd.DataFrame:
        return self.labelled(self._explain(self.rule_set, self.pairs.spelling.read(word)))

    def _details(self, words: Sequence[Word]) -> list[Details]:
        return [
            {
                output: {"confidence": rule.confidence, "rule": self.rule_set.write(rule)}
                for output, (rule, _) in found.items()
            }
            for found in self.rule_set.derive(words, summed=False)
        ]


class TwoStages(RuleGrammar):
    """One set of rules adds the affix; then that affix's own set changes the stem, or leaves it.

    P(output) = P(affix) · P(stem | affix), and the confidence is the product of the two rules'.
    """

    def __init__(self, pairs: Pairs, learner: MGL) -> None:
        super().__init__(pairs, learner)
        forms = self.affixation.forms
        turn = self.affixation.turn
        affixed = [turn(form.base + form.affix) for form in forms]
        self.affix_rules = self._learn(pairs.with_words(pairs.inputs, affixed))
        by_affix = defaultdict(list)
        for form in forms:
            by_affix[form.affix].append((turn(form.base), turn(form.stem)))
        self.stem_rules = {
            affix: self._learn(pairs.with_words(*zip(*rows, strict=True)))
            for affix, rows in by_affix.items()
        }

    def support(self, words: Sequence[Word]) -> list[Distribution]:
        support: list[Distribution] = [defaultdict(float) for _ in words]
        for i, output, chance, _ in self._paths(words):
            support[i][output] += chance
        return support

    def rules(self) -> pd.DataFrame:
        frames = {self.affixation.label(a): rules.table() for a, rules in self.stem_rules.items()}
        return self._staged(self.affix_rules.table(), frames)

    def explain(self, word: str | Word) -> pd.DataFrame:
        word = self.pairs.spelling.read(word)
        affixes = [self._affix(word, out) for out in self.affix_rules.derive([word], False)[0]]
        frames = {
            self.affixation.label(affix): self._explain(self.stem_rules[affix], word)
            for affix in affixes
        }
        return self._staged(self._explain(self.affix_rules, word), frames)

    def _staged(self, first: pd.DataFrame, second: dict[str, pd.DataFrame]) -> pd.DataFrame:
        frames = [first.assign(stage="affix")]
        frames += [f.assign(stage=f"stem with {affix}") for affix, f in second.items() if len(f)]
        return self.labelled(pd.concat(frames, ignore_index=True))

    def _details(self, words: Sequence[Word]) -> list[Details]:
        details: list[Details] = [{} for _ in words]
        for i, output, _, steps in self._paths(words):
            confidence = math.prod(max(step.rule.confidence, 0.0) for step in steps)
            rule = "; then ".join(self.affix_rules.write(step.rule) for step in steps)
            details[i][output] = {"confidence": confidence, "rule": rule}
        return details

    def _affix(self, word: Word, affixed: Word) -> Word:
        return self.affixation.turn(affixed)[len(word) :]

    def _paths(self, words: Sequence[Word]) -> list[tuple[int, Word, float, list[Derivation]]]:
        stems = {a: rules.derive(words, self._summed) for a, rules in self.stem_rules.items()}
        turn = self.affixation.turn
        paths = []
        for i, first in enumerate(self.affix_rules.derive(words, self._summed)):
            for affixed, p_affix in normalized(_weights(first)).items():
                affix = self._affix(words[i], affixed)
                second = stems[affix][i]
                for stem, p_stem in (normalized(_weights(second)) or {words[i]: 1.0}).items():
                    output = self.affixation.join(Form(turn(words[i]), turn(stem), affix))
                    steps = [first[affixed], second[stem]] if second else [first[affixed]]
                    paths.append((i, output, p_affix * p_stem, steps))
        return paths


def _weights(derivations: dict[Word, Derivation]) -> Distribution:
    return {output: derivation.weight for output, derivation in derivations.items()}
