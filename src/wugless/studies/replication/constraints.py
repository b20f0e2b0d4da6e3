"""Kapatsinski (2010, §4.2): Tables 2–5, and the arguments drawn from them."""

from collections.abc import Iterator

import pandas as pd

from wugless.studies.replication.claim import Claim, Tables, row
from wugless.studies.replication.estimates import Estimate
from wugless.studies.replication.languages import NUMERALS
from wugless.studies.replication.verdicts import HARMONY, MORE, Printed, at_most, negligible


def constraint_claims(tables: Tables) -> Iterator[Claim]:
    printed = tables["printed_tables"]
    for cell in printed.to_dict("records"):
        kind = "Weight" if cell["quantity"].startswith(("*", "Ident")) else "Harmony"
        yield Claim(
            f"Table {cell['table']}",
            f"Table {cell['table']}: {kind.lower()} of {cell['quantity']}",
            Printed(round(cell["printed"], 3)),
            Estimate.one_run(cell["mean"], cell["sd"], cell["runs"]),
            f"{cell['below']:.0%} of runs are below the printed value.",
        )

    def mean(table: int, quantity: str) -> Estimate:
        found = row(printed, table=table, quantity=quantity)
        se = found["sd"] / found["runs"] ** 0.5
        return Estimate.around(found["mean"], se, found["runs"], "mean of runs")

    yield from _languages(tables["constraint_generality"])
    moved = mean(2, "Ident-labial") - Estimate.exact(100)
    note = "The paper's own Table 2 has it at 107."
    yield Claim("§4.2", "Ident-labial never moves from 100", negligible(HARMONY), moved, note)
    yield from _faithfulness(tables["faithfulness_effect"])
    gain = mean(4, "AB, with CB and AD") - mean(4, "AB, with CF and ED")
    text = "Similar outputs raise the harmony of AB"
    yield Claim("Table 4", text, Printed(67, difference=True), gain)

    one, two = (row(tables["context_in_stages"], stages=n) for n in (1, 2))
    text = "In one stage, tʃi leads ki by more after a than after i"
    yield Claim("Table 5", text, Printed(37.5, difference=True), _mean(one, "difference"))
    note = f"{one['runs_reversed']:.0%} of runs have the printed reversal."
    text = "After i, ki beats tʃi: the mean harmony of itʃi over iki"
    yield Claim("Table 5", text, at_most(0), mean(5, "itʃi over iki"), note)
    text = "In two stages, the vowel makes no difference to tʃi's lead"
    yield Claim("example 19", text, negligible(HARMONY), _mean(two, "difference"))


def _languages(table: pd.DataFrame) -> Iterator[Claim]:
    for constraints, text, target in (
        ("general", "tʃi leads ki by more in Language I", Printed(14.2, difference=True)),
        ("specific", "With only *ki, *ti and *pi, its lead is the same", negligible(HARMONY)),
    ):
        paper = row(table, constraints=constraints, settings="the paper's")
        noisy = row(table, constraints=constraints, settings="noise 10")
        note = f"{noisy['difference']:.1f} with an evaluation noise of 10."
        yield Claim("Tables 2–3", text, target, _mean(paper, "difference"), note)


def _faithfulness(table: pd.DataFrame) -> Iterator[Claim]:
    note = "The velar's margin of harmony, less the smaller of the labial's and the coronal's."
    for start, verb, target in ((100, "likelier", MORE), (200, "less likely", at_most(0))):
        for language, numeral in NUMERALS.items():
            found = row(table, faithfulness=start, language=language)
            text = (
                f"Faithfulness at {start}, Language {numeral}: palatalizing p or t is {verb} than "
                "keeping k"
            )
            yield Claim("§4.2", text, target, _mean(found, "velar_lead"), note)


def _mean(found: pd.Series, column: str) -> Estimate:
    return Estimate.around(found[column], found["se"], found["runs"], "mean of runs")
