"""One line of speakers, whose lexicon takes in loans and loses rare words (Kapatsinski 2010)."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wugless.data.experiments.responses import code_responses
from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.segments import Word
from wugless.data.phonology.sound_classes import is_velar
from wugless.errors import InputError
from wugless.learners.grammar import Distribution, PairLearner
from wugless.numerics import Floats
from wugless.seeds import SEEDS

MAX_GENERATIONS = 1_000
PROBES = 400
IN_LEXICON = ("velar_words", "exceptions", "other_words")
MEASURES = ("productivity", "velar_share", "other_share", *IN_LEXICON)
_LIMITS = {
    "generations": (1, MAX_GENERATIONS),
    "loans": (0, 1),
    "tokens": (1, 1e6),
    "avoidance": (0, 1),
}

type Speech = dict[Word, Distribution]  # how likely each form of each stem is


@dataclass(frozen=True, kw_only=True)
class Turnover:
    """How a lexicon changes from one generation to the next.

    Parameters
    ----------
    generations : int
        The number of generations after the first.
    loans : float
        The loans in each generation, as a share of the first lexicon's number of words.
    tokens : float
        The tokens that a generation hears, for each word of the first lexicon. With fewer, more
        words are forgotten.
    avoidance : float
        From 0 to 1. A palatalizing suffix's chance on a new velar stem is multiplied by
        1 − avoidance · P(palatalization fails before it).
    velar_loans : bool
        If False, only stems that end in other consonants are borrowed.
    """

    generations: int = 12
    loans: float = 0.1
    tokens: float = 20.0
    avoidance: float = 0.0
    velar_loans: bool = True

    def __post_init__(self) -> None:
        for name, (low, high) in _LIMITS.items():
            value = getattr(self, name)
            if not low <= value <= high:
                raise InputError(f"The {name} must be from {low:g} to {high:,.0f}, not {value}.")


class Stems:
    """New stems: one test word up to its last vowel, and another from its last vowel on."""

    def __init__(self, pairs: Pairs) -> None:
        features = pairs.features
        words = list(map(pairs.spelling.read, pairs.tests))
        if not any(is_velar(word[-1]) for word in words):
            raise InputError(
                f"{pairs.source} needs test words, some with a final velar, as models for loans. "
                "Give them with --test."
            )
        syllabic = features.index("syl")
        cuts = [
            max((i for i, s in enumerate(word) if features.values[s][syllabic] == 1), default=0)
            for word in words
        ]
        self.starts = [word[:cut] for word, cut in zip(words, cuts, strict=True)]
        self.ends = [word[cut:] for word, cut in zip(words, cuts, strict=True)]

    def draw(self, n: int, rng: np.random.Generator) -> list[Word]:
        return [self.starts[a] + self.ends[b] for a, b in rng.integers(len(self.ends), size=(n, 2))]


def transmit(
    pairs: Pairs,
    learner: PairLearner,
    turnover: Turnover,
    suffixes: tuple[str, ...],
    first: Speech | None,
    rng: np.random.Generator,
) -> dict[str, NDArray]:
    """Generation × suffix for each of the `MEASURES`, and each generation's number of `words`.

    Each generation learns from the words that it heard, says those as it heard them, and gives
    loans a form from its grammar. The next hears a multinomial sample of its tokens, and so loses
    rare words. Frequencies start from Zipf's law in random order; a loan gets a random word's.
    `first` stands in for generation 0's grammar, and its stems for that generation's loans.
    """
    # Separate streams, so that conditions with one seed meet the same stems.
    stem_rng, token_rng, form_rng = rng.spawn(3)
    stems = Stems(pairs)
    size = len(pairs)
    closed = {*pairs.inputs, *(first or ())}
    probes = [w for w in dict.fromkeys(stems.draw(PROBES, stem_rng)) if w not in closed]
    closed = set(probes)
    words = list(zip(pairs.inputs, pairs.outputs, strict=True))
    counts = 1 / (1.0 + token_rng.permutation(size))
    rows = []
    sizes = []
    for generation in range(turnover.generations + 1):
        known = {stem for stem, _ in words}
        drawn = stems.draw(math.ceil(turnover.loans * size), stem_rng)
        loans = [w for w in dict.fromkeys(drawn) if w not in known and w not in closed]
        if first and not generation:
            offered = first
            speech = first  # observed rates, which already show any avoidance
            tested = list(first)
            loans = [stem for stem in first if stem not in known]
        else:
            lexicon = pairs.with_words(*zip(*words, strict=True))
            grammar = learner.learn(lexicon, seed=int(form_rng.integers(SEEDS)))
            asked = [*probes, *loans]
            offered = dict(zip(asked, grammar.distributions(asked), strict=True))
            speech = _avoiding(offered, suffixes, turnover.avoidance)
            tested = probes
        rows.append(_measure(tested, offered, speech, words, suffixes))
        sizes.append(len(words))
        loans = [w for w in loans if speech[w] and (turnover.velar_loans or not is_velar(w[-1]))]
        words += [(stem, _pick(speech[stem], form_rng)) for stem in loans]
        counts = np.append(counts, token_rng.choice(counts, len(loans)))
        heard = token_rng.multinomial(round(turnover.tokens * size), counts / counts.sum())
        words = [words[i] for i in np.flatnonzero(heard)]
        counts = heard[heard > 0]
    table = np.array(rows)
    return {name: table[:, k] for k, name in enumerate(MEASURES)} | {"words": np.array(sizes)}


def _pick(chances: Distribution, rng: np.random.Generator) -> Word:
    return list(chances)[rng.multinomial(1, list(chances.values())).argmax()]


def _avoiding(speech: Speech, suffixes: Collection[str], avoidance: float) -> Speech:
    """Velar stems shun a suffix as far as palatalization fails before it, if they can."""
    changed = dict(speech)
    for stem, chances in speech.items():
        if not avoidance or not is_velar(stem[-1]):
            continue
        coded = code_responses([stem] * len(chances), list(chances))
        used = defaultdict[str, float](float)
        failed = defaultdict[str, float](float)
        for chance, (suffix, palatalized) in zip(chances.values(), coded, strict=True):
            used[suffix] += chance
            if suffix in suffixes and not palatalized:
                failed[suffix] += chance
        weights = {
            form: chance * (1 - avoidance * failed[suffix] / used[suffix])
            for (form, chance), (suffix, _) in zip(chances.items(), coded, strict=True)
            if chance
        }
        total = sum(weights.values())
        if total:
            changed[stem] = {form: weight / total for form, weight in weights.items()}
    return changed


def _measure(
    stems: Sequence[Word],
    offered: Speech,
    spoken: Speech,
    words: Sequence[tuple[Word, Word]],
    suffixes: Sequence[str],
) -> Floats:
    """Measure × suffix: three on novel stems, and three in the lexicon.

    Productivity is the grammar's own. In what is spoken, avoidance would raise it by selection.
    """
    _, kept, changed = _tally(_forms(stems, offered), suffixes)
    said_other, *said_velar = _tally(_forms(stems, spoken), suffixes)
    others, exceptions, regular = _tally([(*word, 1.0) for word in words], suffixes)
    velars = sum(is_velar(stem[-1]) for stem in stems)
    with np.errstate(invalid="ignore"):
        productivity = changed / (kept + changed)
        velar_share = sum(said_velar) / velars
        other_share = said_other / (len(stems) - velars)
    velar_words = exceptions + regular
    return np.array([productivity, velar_share, other_share, velar_words, exceptions, others])


def _forms(stems: Sequence[Word], speech: Speech) -> list[tuple[Word, Word, float]]:
    return [(stem, form, chance) for stem in stems for form, chance in speech[stem].items()]


def _tally(forms: Sequence[tuple[Word, Word, float]], suffixes: Sequence[str]) -> Floats:
    """(Other stems, unchanged velars, palatalized velars) × suffix."""
    totals = np.zeros((3, len(suffixes)))
    coded = code_responses([row[0] for row in forms], [row[1] for row in forms])
    for (stem, _, weight), (suffix, palatalized) in zip(forms, coded, strict=True):
        if suffix in suffixes:
            kind = 1 + palatalized if is_velar(stem[-1]) else 0
            totals[kind, suffixes.index(suffix)] += weight
    return totals
