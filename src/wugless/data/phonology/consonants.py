"""A small feature table for the stem-final consonants that analogy compares.

Daland, Sims & Pierrehumbert (2007) name no features, but require tʲ and zʲ each to differ from dʲ
by one. Full IPA tables put zʲ two features away, hence this one.
"""

from typing import NamedTuple


class Features(NamedTuple):
    place: str
    sonorant: bool
    continuant: bool
    nasal: bool
    lateral: bool
    affricate: bool
    cluster: bool
    voiced: bool
    palatalized: bool


# Each manner, by the features that it has, then its consonants by place as "voiceless/voiced".
_CHART = {
    "": {"labial": "p/b", "dental": "t/d", "palatal": "c/ɟ", "velar": "k/g"},
    "cluster": {"dental": "st/zd"},
    "affricate": {"dental": "ts/dz", "postalveolar": "tʃ/dʒ"},
    "continuant": {"labial": "f/v", "dental": "s/z", "postalveolar": "ʃ/ʒ", "velar": "x/ɣ"},
    "sonorant nasal": {"labial": "/m", "dental": "/n", "palatal": "/ɲ", "velar": "/ŋ"},
    "sonorant continuant": {"labial": "/w", "dental": "/r", "palatal": "/j"},
    "sonorant continuant lateral": {"dental": "/l", "palatal": "/ʎ"},
}

CONSONANTS = {
    symbol + mark: Features(
        place,
        **{name: name in manner for name in Features._fields[1:-2]},
        voiced=bool(voiced),
        palatalized=bool(mark) or place == "palatal",
    )
    for manner, places in _CHART.items()
    for place, pair in places.items()
    for voiced, symbol in enumerate(pair.split("/"))
    for mark in ("", "ʲ")
    if symbol
}
