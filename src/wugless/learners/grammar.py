"""What the rule, schema and constraint learners share: learn from pairs, predict outputs."""

import math
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.segments import Word
from wugless.errors import InputError
from wugless.learners.affixation import Affixation

type Distribution = dict[Word, float]
type Words = Iterable[str | Word]


class PairLearner(Protocol):
    """The settings of a learner. Those that draw nothing at random ignore the seed."""

    def learn(self, pairs: Pairs, *, seed: int | None = None) -> Grammar: ...


class Grammar(ABC):
    """What one speaker has learned. Words are given as text or as tuples of segments.

    A novel word's output has probability ∝ support^(1/temperature). For two rivals that is the
    rescaling of Kapatsinski (2010, note 8): p′ = logistic(logit(p)/temperature). A known word is
    retrieved whole unless `retrieve` is false. An output that makes an illicit sequence has no
    probability.
    """

    def __init__(self, pairs: Pairs, temperature: float) -> None:
        self.pairs, self.temperature = pairs, temperature

    @abstractmethod
    def support(self, words: Sequence[Word]) -> list[Distribution]:
        """For each word, the outputs that the grammar offers and their positive weights."""

    def _details(self, words: Sequence[Word]) -> Sequence[Mapping[Word, Mapping[str, object]]]:
        """The learner's own columns for `predict`, by word and output."""
        return [{} for _ in words]

    @cached_property
    def affixation(self) -> Affixation:
        return Affixation(self.pairs)

    @cached_property
    def lexicon(self) -> dict[Word, Counter[Word]]:
        known: dict[Word, Counter[Word]] = defaultdict(Counter)
        for source, product in zip(self.pairs.inputs, self.pairs.outputs, strict=True):
            known[source][product] += 1
        return dict(known)

    def distributions(self, inputs: Words, *, retrieve: bool = True) -> list[Distribution]:
        """The probability of each output. It is empty for a word that the grammar cannot handle."""
        words = self._read(inputs)
        known = self.lexicon if retrieve else {}
        novel = [word for word in dict.fromkeys(words) if word not in known]
        licit = map(self._licit, novel, self.support(novel), strict=True)
        support = dict(zip(novel, licit, strict=True))
        return [
            normalized(known[word])
            if word in known
            else normalized(support[word], self.temperature)
            for word in words
        ]

    def _licit(self, word: Word, support: Distribution) -> Distribution:
        return {o: weight for o, weight in support.items() if not self.pairs.makes_illicit(word, o)}

    def probabilities(
        self, inputs: Words, outputs: Words, *, retrieve: bool = True
    ) -> NDArray[np.float64]:
        """The probability of each output given the input beside it; 0 if it is never produced."""
        words, spelling = self._read(inputs), self.pairs.spelling
        products = [spelling.read_output(w, o) for w, o in zip(words, outputs, strict=True)]
        rows = zip(self.distributions(words, retrieve=retrieve), products, strict=True)
        return np.array([distribution.get(output, 0.0) for distribution, output in rows])

    def produce(
        self, inputs: Words, rng: np.random.Generator, *, retrieve: bool = True
    ) -> list[Word | None]:
        """One output drawn for each input; None where the grammar offers nothing."""
        return [
            list(options)[rng.choice(len(options), p=list(options.values()))] if options else None
            for options in self.distributions(inputs, retrieve=retrieve)
        ]

    def predict(self, inputs: Words | None = None, *, retrieve: bool = True) -> pd.DataFrame:
        """A row for each input and output, likeliest first. Default: the data's test words.

        A word that cannot be read is named in a warning, and left out.
        """
        texts, words = self._tests(inputs)
        distributions = self.distributions(words, retrieve=retrieve)
        rows = []
        for text, word, chances, details in zip(
            texts, words, distributions, self._details(words), strict=True
        ):
            source = "lexicon" if retrieve and word in self.lexicon else "grammar"
            for output in sorted({**details, **chances}, key=lambda o: -chances.get(o, 0)):
                row = {"input": text, "output": self.pairs.spelling.write(output)}
                chance = {"probability": chances.get(output, 0.0), "source": source}
                if output not in chances and self.pairs.makes_illicit(word, output):
                    chance["source"] = "illicit"
                rows.append(row | chance | dict(details.get(output, {})))
            if not chances:
                rows.append({"input": text, "output": "", "probability": 0.0, "source": "none"})
        return self.labelled(pd.DataFrame(rows))

    def alternations(self, inputs: Words | None = None, *, retrieve: bool = True) -> pd.DataFrame:
        """For each input and affix: `p_affix`, and `p_change`, that the stem changes given it."""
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
        """The frame, marked if it comes from generated words."""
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
