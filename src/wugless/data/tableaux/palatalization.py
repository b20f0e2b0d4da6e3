"""The constraint sets and training data of Kapatsinski (2010), Tables 2–5."""

from collections.abc import Mapping
from dataclasses import replace

from wugless.data.phonology.feature_table import artificial_features
from wugless.data.phonology.segments import Features
from wugless.data.phonology.spelling import Spelling
from wugless.data.tableaux.constraints import Constraint, make_tableaux
from wugless.data.tableaux.tableaux import Tableaux

_IDENT = (
    Constraint("Ident-velar", "{k, g}", faithfulness=True),
    Constraint("Ident-alveolar", "{t, d}", faithfulness=True),
    Constraint("Ident-labial", "{p, b}", faithfulness=True),
)
_NO_A = Constraint("*a", "a #")

CONSTRAINT_SETS = {
    # Tables 2–3.
    "general": (Constraint("*Stopi", "{p, b, t, d, k, g} i #"), _NO_A, *_IDENT),
    # §4.2: no constraint lets ki gain from pi and ti.
    "specific": (
        Constraint("*ki", "{k, g} i #"),
        Constraint("*ti", "{t, d} i #"),
        Constraint("*pi", "{p, b} i #"),
        _NO_A,
        *_IDENT,
    ),
    # Table 5: i harmonizes with i and tʃ, and a with a and the other consonants.
    "harmony": (
        Constraint("VCHarmony", "a tʃ . # | i {k, t, p} . #"),
        Constraint("*VCHarmony", "i tʃ . # | a {k, t, p} . #"),
        Constraint("CVHarmony", "tʃ a # | {k, t, p} i #"),
        Constraint("*CVHarmony", "tʃ i # | {k, t, p} a #"),
        Constraint("VHarmony", "a . i # | i . a #"),
        Constraint("*VHarmony", "i . i # | a . a #"),
        *_IDENT,
    ),
}


def language_tableaux(language: int, constraints: str = "general") -> Tableaux:
    """Table 2 (Language I) or 3 (Language II), with the counts of Table 1."""
    with_i = {1: 4, 2: 12}[language]
    with_a = {1: 12, 2: 4}[language]
    data = {"k": {"ki": 0, "ka": 0, "tʃi": 30}}
    data |= {stop: {stop + "i": with_i, stop + "a": with_a, "tʃi": 0} for stop in "tp"}
    return _tableaux(constraints, data, f"table-{language + 1}")


def similarity_tableaux(similar: bool) -> Tableaux:
    """Table 4: CD becomes CB and AD, which resemble AB, or else CF and ED, which do not.

    The paper does not list the faithful candidate CD, but its harmonies need it.
    """
    constraints = [Constraint(f"*{s}", " ".join(s)) for s in [*"ABCDEF", "AB", "EF"]]
    constraints += [Constraint(f"Ident-{s}", s, faithfulness=True) for s in "CD"]
    winners = ("CB", "AD") if similar else ("CF", "ED")
    candidates = ("CD", "CB", "AD", "CF", "ED", "AB", "EF")
    outputs = {tuple(output): 50 if output in winners else 0 for output in candidates}
    letters = Features(["letter"], {s: (i,) for i, s in enumerate("ABCDEF")}, "letters")
    name = "table-4-similar" if similar else "table-4-dissimilar"
    tableaux = make_tableaux(constraints, {("C", "D"): outputs}, Spelling(letters), name)
    return replace(tableaux, decision="hg")


def context_tableaux() -> Tableaux:
    """Table 5, with the percentages of example (20)."""
    data = {}
    for stem, with_i in {"ak": 90, "ik": 50, "at": 70, "it": 70, "ap": 50, "ip": 50}.items():
        changed = stem[0] + "tʃ"
        data[stem] = dict.fromkeys([stem + "i", changed + "i", stem + "a", changed + "a"], 0)
        before_i = changed if stem.endswith("k") else stem
        data[stem] |= {before_i + "i": with_i, stem + "a": 100 - with_i}
    return _tableaux("harmony", data, "table-5")


def _tableaux(constraints: str, data: Mapping[str, Mapping[str, int]], name: str) -> Tableaux:
    spelling = Spelling(artificial_features())
    read = spelling.read
    candidates = {read(w): {read(o): n for o, n in outputs.items()} for w, outputs in data.items()}
    tableaux = make_tableaux(CONSTRAINT_SETS[constraints], candidates, spelling, name)
    return replace(tableaux, decision="hg", suffixes=("i", "a"))
