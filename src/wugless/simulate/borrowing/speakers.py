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

MAX_GENERATIONS = 1_000
PROBES = 400
MEASURES = (
    "productivity", "velar_share", "other_share", "velar_words", "exceptions", "other_words",
)  # fmt: skip

type Speech = dict[Word, Distribution]  # how likely each form of each stem is


@dataclass(frozen=True, kw_only=True)
class Turnover:
    """How a lexicon changes.

    A generation borrows `loans` times the first lexicon's number of words, and hears `tokens`
    tokens for each of that number. With `avoidance` a, a palatalizing suffix's chance on a new
    velar stem is multiplied by 1 − a · P(palatalization fails before it). With `velar_loans` off,
    only stems that end in other consonants are borrowed.
    """

    generations: int = 12
    loans: float = 0.1
    tokens: float = 20.0
    avoidance: float = 0.0
    velar_loans: bool = True

    def __post_init__(self) -> None:
        limits = {
            "generations": (1, MAX_GENERATIONS), "loans": (0, 1), "tokens": (1, 1e6),
            "avoidance": (0, 1),
        }  # fmt: skip
        for name, (low, high) in limits.items():
            if not low <= (value := getattr(self, name)) <= high:
                raise InputError(f"The {name} must be from {low:g} to {high:,.0f}, not {value}.")


class Stems:
    """New stems: one test word up to its last vowel, and another from its last vowel on."""

    def __init__(self, pairs: Pairs) -> None:
        features, words = pairs.features, list(map(pairs.spelling.read, pairs.tests))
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
    stems, size = Stems(pairs), len(pairs)
    closed = {*pairs.inputs, *(first or ())}
    probes = [w for w in dict.fromkeys(stems.draw(PROBES, stem_rng)) if w not in closed]
    closed = set(probes)
    words = list(zip(pairs.inputs, pairs.outputs, strict=True))
    counts = 1 / (1.0 + token_rng.permutation(size))
    rows, sizes = [], []
    for generation in range(turnover.generations + 1):
        known = {stem for stem, _ in words}
        drawn = stems.draw(math.ceil(turnover.loans * size), stem_rng)
        loans = [w for w in dict.fromkeys(drawn) if w not in known and w not in closed]
        if first and not generation:
            offered = speech = first  # observed rates, which already show any avoidance
            tested, loans = list(first), [stem for stem in first if stem not in known]
        else:
            lexicon = pairs.with_words(*zip(*words, strict=True))
            grammar = learner.learn(lexicon, seed=int(form_rng.integers(2**31)))
            asked = [*probes, *loans]
            offered = dict(zip(asked, grammar.distributions(asked), strict=True))
            speech, tested = _avoiding(offered, suffixes, turnover.avoidance), probes
        rows.append(_measure(tested, offered, speech, words, suffixes))
        sizes.append(len(words))
        loans = [w for w in loans if speech[w] and (turnover.velar_loans or not is_velar(w[-1]))]
        words += [(stem, _pick(speech[stem], form_rng)) for stem in loans]
        counts = np.append(counts, token_rng.choice(counts, len(loans)))
        heard = token_rng.multinomial(round(turnover.tokens * size), counts / counts.sum())
        words, counts = [words[i] for i in np.flatnonzero(heard)], heard[heard > 0]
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
        coded = dict(
            zip(chances, code_responses([stem] * len(chances), list(chances)), strict=True)
        )
        used, failed = defaultdict[str, float](float), defaultdict[str, float](float)
        for form, (suffix, palatalized) in coded.items():
            used[suffix] += chances[form]
            failed[suffix] += chances[form] * (suffix in suffixes and not palatalized)
        weights = {
            form: chances[form] * (1 - avoidance * failed[suffix] / used[suffix])
            for form, (suffix, _) in coded.items()
            if chances[form]
        }
        if total := sum(weights.values()):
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
    own, said = (
        _tally([(stem, *choice) for stem in stems for choice in speech[stem].items()], suffixes)
        for speech in (offered, spoken)
    )
    known = _tally([(*word, 1.0) for word in words], suffixes)
    velars = sum(is_velar(stem[-1]) for stem in stems)
    with np.errstate(invalid="ignore"):
        shares = said[1:].sum(0) / velars, said[0] / (len(stems) - velars)
        return np.array([own[2] / own[1:].sum(0), *shares, known[1:].sum(0), known[1], known[0]])


def _tally(forms: Sequence[tuple[Word, Word, float]], suffixes: Sequence[str]) -> Floats:
    """(Other stems, unchanged velars, palatalized velars) × suffix."""
    totals = np.zeros((3, len(suffixes)))
    coded = code_responses([row[0] for row in forms], [row[1] for row in forms])
    for (stem, _, weight), (suffix, palatalized) in zip(forms, coded, strict=True):
        if suffix in suffixes:
            totals[(1 + palatalized) * is_velar(stem[-1]), suffixes.index(suffix)] += weight
    return totals
