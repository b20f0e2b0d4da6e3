"""Kapatsinski (2010): what the dictionaries hold, against the rebuilt lexicons."""

from collections.abc import Iterator

import pandas as pd

from wugless.data.catalogue import load
from wugless.studies.kapatsinski2010.loan_adaptation import DIMINUTIVES, VERBS
from wugless.studies.replication.claim import Claim, Tables, row
from wugless.studies.replication.estimates import Estimate
from wugless.studies.replication.verdicts import MORE, Printed, Stated, negligible

_SCHEMAS = {"back vowel": (63, 507), "front vowel": (8, 125), "consonant": (12, 185)}
percent = Estimate.percent
exact = Estimate.exact


def lexicon_claims(tables: Tables) -> Iterator[Claim]:
    verbs = _words(VERBS)
    nouns = _words(DIMINUTIVES)
    yield Claim("§2.2.2", "Noun–verb pairs", Printed(2396), exact(len(verbs)))
    for final, change, stems, changed in (("k", "tʃi", 286, 62), ("g", "ʒi", 85, 22)):
        own = verbs[verbs["final"] == final]
        yield Claim("§2.2.2", f"Stems in {final}", Printed(stems), exact(len(own)))
        found = (own["changed"] & (own["suffix"] == "i")).sum()
        yield Claim("§2.2.2", f"Examples of {final} → {change}", Printed(changed), exact(found))
    yield Claim("§2.2.2", "Diminutives", Printed(1154), exact(len(nouns)))
    kept = pd.concat([verbs, nouns]).query("velar and not changed")
    failures = kept["suffix"].isin(["i", "ik", "ok", "ek"]).sum()
    text = "Velars unchanged before -i, -ik, -ok or -ek"
    yield Claim("§2.2.2", text, Printed(0), exact(failures))
    ends = pd.concat([verbs, nouns]).query("suffix in ('i', 'ok', 'ik') and end in ('tʃ', 'ʒ')")
    text = "Before -i, -ok and -ik, tʃ is commoner than ʒ: its share of the two, %"
    yield Claim("§2.4", text, Stated(50), percent(ends["end"] == "tʃ"))
    yield from _verbs(verbs, tables["backward_pairs_effect"])
    yield from _diminutives(nouns)
    yield from _schemas(tables["schema_counts"])


def _verbs(verbs: pd.DataFrame, backward: pd.DataFrame) -> Iterator[Claim]:
    velar, other = (verbs.loc[verbs["velar"] == v, "suffix"] for v in (True, False))

    def lead(suffixes: pd.Series, first: str, second: str) -> Estimate:
        return Estimate.mean(100.0 * (suffixes == first) - 100.0 * (suffixes == second), "sample")

    yield Claim("§2.1", "Velar stems favour -a over -i, points", MORE, lead(velar, "a", "i"))
    yield Claim("§2.1", "Other stems favour -i over -a, points", MORE, lead(other, "i", "a"))
    without = [row(backward, backward_pairs=False, velar=v)["i_in_lexicon"] for v in (False, True)]
    note = f"{100 * (without[0] - without[1]):.0f} without the nouns that come from their verbs."
    ours = percent(other == "i") - percent(velar == "i")
    yield Claim("§2.4", "Velar stems take -i less than others, points", MORE, ours, note)
    with_i = verbs["suffix"] == "i"
    yield Claim("§2.4", "Most stems take -i, %", Stated(50), percent(with_i))
    text = "Reliability of “do nothing” before -i, %"
    yield Claim("§2.5", text, Printed(86), percent(~verbs.loc[with_i, "changed"]))


def _diminutives(nouns: pd.DataFrame) -> Iterator[Claim]:
    velar, other = (nouns.loc[nouns["velar"] == v, "suffix"] for v in (True, False))
    ours = percent(velar.isin(["ok", "ek"])) - percent(other.isin(["ok", "ek"]))
    yield Claim("§2.1", "Velar bases take -ok or -ek more than others, points", MORE, ours)
    yield Claim("§2.1", "Other bases that take -ek", Printed(0), exact((other == "ek").sum()))
    text = "Velar bases almost never take -ik, %"
    yield Claim("§2.1", text, negligible(), percent(velar == "ik"))


def _schemas(counts: pd.DataFrame) -> Iterator[Claim]:
    shares = {}
    for context, (hits, total) in _SCHEMAS.items():
        found = row(counts, penultimate=context)
        shares[context] = percent([i < found["in_tʃi"] for i in range(found["verbs"])])
        text = f"Verbs in -i that end in tʃi, after a {context}, %"
        note = f"Printed as {hits} of {total}; here {found['in_tʃi']} of {found['verbs']}."
        yield Claim("§4.1", text, Printed(round(100 * hits / total, 1)), shares[context], note)
    text = "tʃi is commoner after back than front vowels, points"
    ours = shares["back vowel"] - shares["front vowel"]
    yield Claim("§4.1", text, Printed(6.0, difference=True), ours)


def _words(name: str) -> pd.DataFrame:
    pairs = load(name)
    words = pd.DataFrame(
        {
            "final": [word[-1] for word in pairs.inputs],
            "end": [o[len(i) - 1] for i, o in zip(pairs.inputs, pairs.outputs, strict=True)],
            "suffix": pairs.columns["suffix"],
            "changed": [o[: len(i)] != i for i, o in zip(pairs.inputs, pairs.outputs, strict=True)],
        }
    )
    return words.assign(velar=words["final"].isin(["k", "g", "x"]))
