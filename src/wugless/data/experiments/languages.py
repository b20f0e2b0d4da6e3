"""The artificial languages of Kapatsinski (2010, Table 1). Their stems are generated here."""

from itertools import product

import numpy as np

from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.feature_table import artificial_features
from wugless.data.phonology.segments import Word
from wugless.data.phonology.spelling import Spelling
from wugless.errors import InputError, unknown

VELARS = {"k": "tʃ", "g": "dʒ"}
OTHERS = ("p", "b", "t", "d")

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
    """Singulars and plurals in which k and g always become tʃi and dʒi.

    Of the `others`, which end in p, b, t or d, a quarter take -i in Language I and three quarters
    in Language II, or else `i_share`; the rest take -a. `affricates` adds tʃ → tʃi pairs (§4.1),
    and `suffix_a=False` removes the pairs with -a (§4.2). There are `tests` novel words for each
    of the six stops. With one seed, the languages and their variants share their stems.
    """
    if language not in _I_SHARE:
        raise unknown("language", language, _I_SHARE)
    share = _I_SHARE[language] if i_share is None else i_share
    if not 0 <= share <= 1 or min(velars, others, affricates, tests) < 0:
        raise InputError("i_share must be from 0 to 1, and the numbers of words 0 or more.")
    if tests + max(-(-velars // 2), -(-others // 4), affricates) > len(_BODIES):
        raise InputError(f"There are only {len(_BODIES)} stems for each final consonant.")
    rng = np.random.default_rng(seed)
    stems = {
        final: [(*_BODIES[i], final) for i in rng.permutation(len(_BODIES))]
        for final in (*VELARS, *OTHERS, "tʃ")
    }

    def take(finals: tuple[str, ...], count: int) -> list[Word]:
        return [stems[finals[i % len(finals)]].pop() for i in range(count)]

    novel = tuple("".join(stem) for stem in take((*VELARS, *OTHERS), 6 * tests))
    with_i, plain = round(share * others), take(OTHERS, others)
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
