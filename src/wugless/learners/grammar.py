"""What the rule, schema and constraint learners share: learn from pairs, predict outputs."""

import math
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd

from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.segments import Word
from wugless.errors import InputError
from wugless.learners.affixation import Affixation
from wugless.numerics import Floats

type Distribution = dict[Word, float]
type Details = dict[Word, dict[str, object]]  # for each output, the learner's own columns
type Words = Iterable[str | Word]


class PairLearner(Protocol):
    """The settings of a learner, such as `MGL`. Anything with this `learn` method is one."""

    def learn(self, pairs: Pairs, *, seed: int | None = None) -> Grammar:
        """Learn a grammar.

        Parameters
        ----------
        pairs
            The words to learn from.
        seed
            For a learner that draws at random. The others ignore it.
        """


class Grammar(ABC):
    """What one speaker has learned. Words are given as text or as tuples of segments.

    A novel word's output has probability ∝ support^(1/temperature). For two rivals that is the
    rescaling of Kapatsinski (2010, note 8): p′ = logistic(logit(p)/temperature). A known word is
    retrieved whole. An output that makes an illicit sequence has no probability.

    Parameters
    ----------
    pairs
        The words that the speaker knows.
    temperature
        Under 1, it favours the best supported output; over 1, it evens the outputs out.
    """

    def __init__(self, pairs: Pairs, temperature: float) -> None:
        self.pairs = pairs
        self.temperature = temperature

    @abstractmethod
    def support(self, words: Sequence[Word]) -> list[Distribution]:
        """For each word, the outputs that the grammar offers and their positive weights.

        Parameters
        ----------
        words
            Tuples of segments. Known words are derived like any others.
        """

    def _details(self, words: Sequence[Word]) -> list[Details]:
        """The learner's own columns for `predict`, by word and output."""
        return [{} for _ in words]

    @cached_property
    def affixation(self) -> Affixation:
        """The known words, divided into stems and affixes."""
        return Affixation(self.pairs)

    @cached_property
    def lexicon(self) -> dict[Word, Counter[Word]]:
        """The outputs of each known word, and how often the pairs list them."""
        known: dict[Word, Counter[Word]] = defaultdict(Counter)
        for source, product in zip(self.pairs.inputs, self.pairs.outputs, strict=True):
            known[source][product] += 1
        return dict(known)

    def distributions(self, inputs: Words, *, retrieve: bool = True) -> list[Distribution]:
        """The probability of each output of some words.

        Parameters
        ----------
        inputs
            The words.
        retrieve
            If false, known words are derived like novel ones.

        Returns
        -------
        list of dict
            For each word, the probabilities by output. It is empty if the grammar offers nothing.
        """
        words = self._read(inputs)
        known = self.lexicon if retrieve else {}
        novel = [word for word in dict.fromkeys(words) if word not in known]
        found = {word: normalized(known[word]) for word in words if word in known}
        for word, support in zip(novel, self.support(novel), strict=True):
            licit = {o: s for o, s in support.items() if not self.pairs.makes_illicit(word, o)}
            found[word] = normalized(licit, self.temperature)
        return [dict(found[word]) for word in words]

    def probabilities(self, inputs: Words, outputs: Words, *, retrieve: bool = True) -> Floats:
        """The probability of each output given the input beside it; 0 if it is never produced.

        Parameters
        ----------
        inputs, outputs
            Words in pairs.
        retrieve
            If false, known words are derived like novel ones.
        """
        words = self._read(inputs)
        products = [
            self.pairs.spelling.read_output(w, o) for w, o in zip(words, outputs, strict=True)
        ]
        rows = zip(self.distributions(words, retrieve=retrieve), products, strict=True)
        return np.array([distribution.get(output, 0.0) for distribution, output in rows])

    def produce(
        self, inputs: Words, rng: np.random.Generator, *, retrieve: bool = True
    ) -> list[Word | None]:
        """Draw one output for each word, as a speaker would.

        Parameters
        ----------
        inputs
            The words.
        rng
            The source of random numbers.
        retrieve
            If false, known words are derived like novel ones.

        Returns
        -------
        list
            Tuples of segments, and None where the grammar offers nothing.
        """
        return [
            list(options)[rng.choice(len(options), p=list(options.values()))] if options else None
            for options in self.distributions(inputs, retrieve=retrieve)
        ]

    def predict(self, inputs: Words | None = None, *, retrieve: bool = True) -> pd.DataFrame:
        """A table of each word's outputs, likeliest first.

        Parameters
        ----------
        inputs
            The words; by default, the pairs' test words. One that cannot be read is named in a
            warning, and left out.
        retrieve
            If false, known words are derived like novel ones.

        Returns
        -------
        DataFrame
            `input`, `output`, `probability`, `source` (lexicon, grammar, illicit or none), and the
            learner's own columns.
        """
        texts, words = self._tests(inputs)
        distributions = self.distributions(words, retrieve=retrieve)
        columns = self._details(words)
        rows = []
        for text, word, chances, details in zip(texts, words, distributions, columns, strict=True):
            source = "lexicon" if retrieve and word in self.lexicon else "grammar"
            for output in sorted({**details, **chances}, key=lambda o: -chances.get(o, 0)):
                row = {"input": text, "output": self.pairs.spelling.write(output)}
                chance = {"probability": chances.get(output, 0.0), "source": source}
                if output not in chances and self.pairs.makes_illicit(word, output):
                    chance["source"] = "illicit"
                rows.append(row | chance | details.get(output, {}))
            if not chances:
                rows.append({"input": text, "output": "", "probability": 0.0, "source": "none"})
        return self.labelled(pd.DataFrame(rows))

    def alternations(self, inputs: Words | None = None, *, retrieve: bool = True) -> pd.DataFrame:
        """A table of how likely each affix is, and a change of the stem with it.

        Parameters
        ----------
        inputs, retrieve
            As in `predict`.

        Returns
        -------
        DataFrame
            `input`, `affix`, `p_affix`, and `p_change`: that the stem changes, given the affix.
        """
        texts, words = self._tests(inputs)
        distributions = self.distributions(words, retrieve=retrieve)
        rows = []
        for text, word, chances in zip(texts, words, distributions, strict=True):
            totals: dict[Word, list[float]] = defaultdict(lambda: [0.0, 0.0])
            for output, chance in chances.items():
                form = self.affixation.split(word, output)
                totals[form.affix][form.changed] += chance
            rows += [
                (text, self.affixation.label(affix), kept + changed, changed / (kept + changed))
                for affix, (kept, changed) in totals.items()
                if kept + changed
            ]
        return self.labelled(pd.DataFrame(rows, columns=["input", "affix", "p_affix", "p_change"]))

    def labelled(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A table with a column `generated` added, if the grammar learned from generated words.

        Parameters
        ----------
        frame
            Any table of results.
        """
        return frame.assign(generated="yes") if self.pairs.simulated else frame

    def _read(self, inputs: Words) -> list[Word]:
        return list(map(self.pairs.spelling.read, [inputs] if isinstance(inputs, str) else inputs))

    def _tests(self, inputs: Words | None) -> tuple[list[str], list[Word]]:
        given = self.pairs.tests if inputs is None else inputs
        words = [given] if isinstance(given, str) else list(given)
        if not words:
            raise InputError("There are no test words; name the words to predict.")
        read = self.pairs.spelling.read_tests(words)
        words = [word for word in words if word in read]
        texts = [w if isinstance(w, str) else self.pairs.spelling.write(w) for w in words]
        return texts, [read[word] for word in words]


def normalized(weights: Mapping[Word, float], temperature: float = 1.0) -> Distribution:
    top = max(weights.values(), default=1.0)
    powers = {output: (weight / top) ** (1 / temperature) for output, weight in weights.items()}
    total = sum(powers.values())
    return {output: power / total for output, power in powers.items()}


def check_temperature(temperature: float) -> None:
    if not 0 < temperature < math.inf:
        raise InputError(f"The temperature must be above 0, not {temperature}.")
