"""The artificial languages of Kapatsinski (2010, Table 1). Their stems are generated here."""

import math
from itertools import product

import numpy as np

from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.feature_table import artificial_features
from wugless.data.phonology.segments import Word
from wugless.data.phonology.spelling import Spelling
from wugless.errors import InputError, unknown

VELARS = {"k": "tʃ", "g": "dʒ"}
OTHERS = ("p", "b", "t", "d")
STOPS = (*VELARS, *OTHERS)

_I_SHARE = {1: 0.25, 2: 0.75}
_ONSETS = "p b t d k g f v s z m n l r pl bl kl gl fl sl pr br tr dr kr gr fr sm sn sp st sk"
_BODIES = [(*onset, vowel) for onset, vowel in product(_ONSETS.split(), "aeiou")]


def artificial_language(
    language: int = 1,
    *,
    seed: int = 0,
    velars: int = 30,
    others: int = 32,
    i_share: float | None = None,
    affricates: int = 0,
    suffix_a: bool = True,
    tests: int = 8,
) -> Pairs:
    """Singulars and plurals of a language in which k and g always become tʃi and dʒi.

    Parameters
    ----------
    language
        1 or 2. A quarter of the `others` take -i in Language I, and three quarters in Language II.
        The rest take -a.
    seed
        With one seed, the languages and their variants share their stems.
    velars
        The number of stems in k or g.
    others
        The number of stems in p, b, t or d.
    i_share
        The share of the `others` that take -i, in place of the language's own.
    affricates
        The number of added pairs with tʃ → tʃi (§4.1).
    suffix_a
        If false, the pairs with -a are removed (§4.2).
    tests
        The number of novel words for each of the six stops.

    References
    ----------
    Kapatsinski (2010), Laboratory Phonology 1, Table 1.
    """
    if language not in _I_SHARE:
        raise unknown("language", language, _I_SHARE)
    share = _I_SHARE[language] if i_share is None else i_share
    if not 0 <= share <= 1 or min(velars, others, affricates, tests) < 0:
        raise InputError("i_share must be from 0 to 1, and the numbers of words 0 or more.")
    most_taught = math.ceil(max(velars / len(VELARS), others / len(OTHERS), affricates))
    if tests + most_taught > len(_BODIES):
        raise InputError(f"There are only {len(_BODIES)} stems for each final consonant.")
    rng = np.random.default_rng(seed)
    stems = {
        final: [(*_BODIES[i], final) for i in rng.permutation(len(_BODIES))]
        for final in (*STOPS, "tʃ")
    }

    def take(finals: tuple[str, ...], count: int) -> list[Word]:
        return [stems[finals[i % len(finals)]].pop() for i in range(count)]

    novel = tuple("".join(stem) for stem in take(STOPS, len(STOPS) * tests))
    with_i = round(share * others)
    plain = take(OTHERS, others)
    pairs = [(s, (*s[:-1], VELARS[s[-1]], "i")) for s in take(tuple(VELARS), velars)]
    pairs += [(s, (*s, "i")) for s in plain[:with_i] + take(("tʃ",), affricates)]
    pairs += [(s, (*s, "a")) for s in plain[with_i:] if suffix_a]
    shuffled = [pairs[i] for i in rng.permutation(len(pairs))]
    return Pairs(
        tuple(singular for singular, _ in shuffled),
        tuple(plural for _, plural in shuffled),
        Spelling(artificial_features()),
        tests=novel,
        source=f"language-{language}",
        simulated=True,
    )
