"""Daland, Sims & Pierrehumbert (2007, §2): gaps in the corpus."""

from collections.abc import Iterator

import numpy as np

from wugless.data.catalogue import load
from wugless.data.counts.gap_rule import GapRule
from wugless.studies.daland2007.corpus import CELL, CORPUS, PAPER_VERBS, TABLE_1
from wugless.studies.replication.claim import Claim, Tables
from wugless.studies.replication.estimates import Estimate
from wugless.studies.replication.verdicts import MORE, Printed

PRINTED_RATES = {"dʲ": 13.3, "tʲ": 12.4, "zʲ": 11.9, "sʲ": 4.8, "stʲ": 4.3}
PRINTED_RATES |= {"dental": 10.4, "other": 3.3}
PRINTED_MODE = 13.3
_NAMED = ["галдеть", "очутиться", "ощутить", "победить", "убедить"]


def corpus_claims(tables: Tables) -> Iterator[Claim]:
    draws = tables["corpus_draws"]

    def ours(name: str, less: str | None = None) -> Estimate:
        return Estimate.resampled(draws[name] - (draws[less] if less else 0))

    text = "Gaps listed in nine dictionaries and grammars (68 stems)"
    note = "The list is not printed, and no learner bears on it."
    yield Claim("§2.1", text, Printed(96), note=note)
    yield _named()
    cut = f"In {PAPER_VERBS:,} of our verbs, thinned to the paper's 77.6 million words."
    yield Claim("§2.2", "Attested non-past forms", Printed(11729), ours("forms"), cut)
    yield Claim("§2.2", "Verbs that meet the two criteria", Printed(557), ours("eligible"), cut)
    yield Claim("§2.2", "Gaps among those verbs", Printed(56), ours("gaps"), cut)
    yield Claim("§2.2", "Eligible verbs with a gap, %", Printed(10.1), ours("all"), "56 of 557.")
    text = "The 1sg's share peaks near 0: % of verbs under 1%, less % within 1.5–2.5%"
    yield Claim("§2.2", text, MORE, ours("peak"))
    yield Claim("§2.2", "The trough of the 1sg's share, %", Printed(2), ours("trough"))
    yield Claim("§2.2", "The main peak of the 1sg's share, %", Printed(PRINTED_MODE), ours("mode"))
    for stem, rate in PRINTED_RATES.items():
        where = "Table 1" if stem in TABLE_1 else "§2.2"
        note = "Printed as {} of {}.".format(*TABLE_1[stem]) if stem in TABLE_1 else ""
        yield Claim(where, f"Gaps among {stem} stems, %", Printed(rate), ours(stem), note)
    text = "Dental stems have more gaps than others, points"
    yield Claim("§2.2", text, Printed(7.1, difference=True), ours("dental", "other"))
    text = "dʲ, tʲ and zʲ stems have more gaps than sʲ and stʲ stems, points"
    lead = ours("near dʲ", "far from dʲ")
    yield Claim("Table 1", text, Printed(8.0, difference=True), lead, "38 of 303, less 5 of 109.")


def _named() -> Claim:
    counts = load(CORPUS)
    verbs = counts.take(np.array([counts.lexemes.get_loc(verb) for verb in _NAMED]))
    cell = verbs.count[:, counts.cell_index(CELL)]
    rare = cell / verbs.total < GapRule().max_share
    shares = (f"{v} {n} of {t}" for v, n, t in zip(_NAMED, cell, verbs.total, strict=True))
    text = "Of the five verbs named as gaps, those with a 1sg under 2%"
    return Claim("§2.1", text, Printed(5), Estimate.exact(rare.sum()), ", ".join(shares) + ".")
