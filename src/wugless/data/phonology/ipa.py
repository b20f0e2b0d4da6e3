"""Features of IPA segments, from panphon (Mortensen et al. 2016, COLING: 3475–3484)."""

import csv
import gzip
import re
import unicodedata
from functools import cache
from pathlib import Path

from wugless.data.phonology.segments import UNSPECIFIED, Features

SIGNS = {"+": 1, "-": 0, "0": UNSPECIFIED}

_TABLE = Path(__file__).parents[1] / "embedded" / "panphon-ipa.csv.gz"
_TIE = "\u0361"
# These are one segment even without a tie bar. Others, such as ts, are often clusters.
_AFFRICATE = re.compile(f"([tdʈɖ]){_TIE}([ʃʒɕʑʂʐ])")
# Panphon has the retroflex affricates only with ʈ and ɖ. These keep their tie: tʂ is a cluster.
_AS_IN_POLISH = {f"t{_TIE}ʂ": f"ʈ{_TIE}ʂ", f"d{_TIE}ʐ": f"ɖ{_TIE}ʐ"}
_VARIANTS = (
    ("g", "ɡ"), ("ː", ":"), (_TIE, "\u035c"), ("tʃ", "ʧ"), ("dʒ", "ʤ"), (f"t{_TIE}s", "ʦ"),
    (f"d{_TIE}z", "ʣ"), ("ə˞", "ɚ"), ("ɜ˞", "ɝ"), ("ˈ", "'"),
)  # fmt: skip


@cache
def ipa_features() -> Features:
    """Panphon's table, with the two stress marks as segments."""
    with gzip.open(_TABLE, "rt", encoding="utf-8", newline="") as table:
        header, *rows = csv.reader(table)
    names = header[1:]
    blank = (UNSPECIFIED,) * len(names)
    values = {"ˈ": (*blank, 2), "ˌ": (*blank, 1)}
    spellings = {}
    for symbol, *signs in rows:
        tied = unicodedata.normalize("NFC", symbol).replace("ɡ", "g")
        segment = _AFFRICATE.sub(r"\1\2", tied)
        values[segment] = (*map(SIGNS.__getitem__, signs), UNSPECIFIED)
        spellings[tied] = segment
    for usual, retroflex in _AS_IN_POLISH.items():
        for symbol, segment in spellings.items():
            if symbol.startswith(retroflex):
                values[symbol.replace(retroflex, usual)] = values[segment]
    spellings |= {segment: segment for segment in values}
    for usual, variant in _VARIANTS:
        spellings |= {s.replace(usual, variant): to for s, to in spellings.items() if usual in s}
    untied = {s.replace(_TIE, ""): to for s, to in spellings.items() if _TIE in s}
    return Features(
        (*names, "stress"), values, "the IPA table", spellings=spellings, spaced_spellings=untied
    )
