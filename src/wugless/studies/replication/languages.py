"""Kapatsinski (2010, §3–4): the subjects, and what each learner is said to do in their place."""

from collections.abc import Iterator

import pandas as pd

from wugless.studies.replication.claim import Claim, Measure, Tables, less, predicted_by, row
from wugless.studies.replication.estimates import Estimate
from wugless.studies.replication.verdicts import (
    MORE,
    POINTS,
    Printed,
    Stated,
    Target,
    at_most,
    negligible,
)

NUMERALS = {1: "I", 2: "II"}
# The subjects' percentages in Language I and II.
SUBJECTS = {"i_after_others": (30, 67), "palatalization": (67, 38), "coronals_changed": (2, 8)}
_NAMES = {
    "i_after_others": "-i after non-velars",
    "palatalization": "Palatalization of velars before -i",
    "coronals_changed": "Palatalization of coronals",
}
_LEARNERS = ("MGL", "schemas", "conditional schemas", "GLA", "GLA, faithfulness at 200")


def _percent(found: pd.Series, mean: str, se: str, sign: int = 1) -> Estimate:
    return Estimate.around(sign * 100 * found[mean], 100 * found[se], found["runs"], "mean of runs")


def _rate(measure: str, language: int) -> Measure:
    return lambda rows: _percent(
        row(rows, measure=measure), f"language_{language}", f"se_{language}"
    )


def _more_in(language: int, measure: str) -> Measure:
    sign = 1 if language == 1 else -1
    return lambda rows: _percent(row(rows, measure=measure), "difference", "se", sign)


def subject_claims(tables: Tables) -> Iterator[Claim]:
    """None is testable. The notes say which learners predict each for generated stems."""
    table = tables["learners_on_languages"]

    def note(target: Target, measure: Measure) -> str:
        predictions = {name: measure(table[table["learner"] == name]) for name in _LEARNERS}
        return predicted_by(target, predictions)

    def claim(text: str, target: Target, measure: Measure) -> Claim:
        return Claim("§3.3", text, target, note=note(target, measure))

    for n, numeral in NUMERALS.items():
        for measure, printed in SUBJECTS.items():
            text = f"{_NAMES[measure]}, Language {numeral}, %"
            yield claim(text, Printed(printed[n - 1]), _rate(measure, n))
        text = f"No palatalization of labials, Language {numeral}, %"
        yield claim(text, negligible(), _rate("labials_changed", n))
        text = f"Velars change more than coronals, Language {numeral} (Z = {(3.05, 2.63)[n - 1]})"
        lead = less(_rate("palatalization", n), _rate("coronals_changed", n))
        yield claim(f"{text}, points", MORE, lead)
    text = "More -i after non-velars in Language II (t(28) = 4.4), points"
    yield claim(text, Printed(37, difference=True), _more_in(2, "i_after_others"))
    text = "More palatalization in Language I (t(28) = 2.316), points"
    yield claim(text, Printed(29, difference=True), _more_in(1, "palatalization"))

    # Learners have no individual differences, so the two languages stand in for the subjects.
    falls = "As less palatalization in Language II. " + note(MORE, _more_in(1, "palatalization"))
    text = "r of subjects' palatalization with their -i after non-velars"
    yield Claim("Figure 6", text, Printed(-0.68), note=falls)
    yield Claim("§3.3", "ANCOVA: F(1, 27) of -i after non-velars", Printed(14.23), note=falls)
    unmodelled = "It needs differences between subjects, which no learner here models."
    text = "ANCOVA: F(1, 27) of the language, beyond that"
    yield Claim("§3.3", text, Printed(0.082), note=unmodelled)
    same = "As no change between languages. " + note(negligible(), _more_in(1, "k_to_tʃi"))
    yield Claim("§4.1", "r of k → tʃi with -i after non-velars", Printed(-0.07), note=same)
    rises = "As more ki in Language II. " + note(MORE, _more_in(2, "k_to_ki"))
    yield Claim("§4.1", "r of k → ki with -i after non-velars", Printed(0.76), note=rises)


def language_claims(tables: Tables) -> Iterator[Claim]:
    yield from _table_1(tables["language_rules"])
    table = tables["learners_on_languages"]
    more = ("more palatalization in Language I", MORE, _more_in(1, "palatalization"))
    none = ("no difference between the languages", negligible(), _more_in(1, "palatalization"))
    ki = ("more k → ki in Language II", MORE, _more_in(2, "k_to_ki"))
    same = ("as much k → tʃi in both languages", negligible(), _more_in(1, "k_to_tʃi"))
    fewer = ("less k → tʃi in Language II", MORE, _more_in(1, "k_to_tʃi"))
    for where, learner, predictions in (
        ("§3.1, §4.1", "MGL", (more, ki, same)),
        ("§4.1", "schemas", (more, ki, same)),
        ("§4.1", "conditional schemas", (more, fewer)),
        ("§4.2", "GLA", (more, ki)),
        ("§4.2", "GLA, faithfulness at 200", (more,)),
        ("§4.2", "GLA, specific constraints", (none,)),
    ):
        for text, target, measure in predictions:
            ours = measure(table[table["learner"] == learner])
            yield Claim(where, f"{learner}: {text}, points", target, ours)
    yield from _variants(tables["adding_affricates"], tables["removing_a"])


def _table_1(rules: pd.DataFrame) -> Iterator[Claim]:
    wide = rules.pivot(index="run", columns="language")

    def mean(values: pd.Series) -> Estimate:
        return Estimate.mean(values, "mean of runs")

    text = "MGL: confidence of the widest rule"
    yield Claim("Table 1", f"{text} k → tʃi", Printed(0.85), mean(wide["k → tʃi"].mean(axis=1)))
    for change, printed in (("∅ → i", (0.18, 0.57)), ("∅ → a", (0.57, 0.18))):
        for n, numeral in NUMERALS.items():
            name = f"{text} {change}, Language {numeral}"
            yield Claim("Table 1", name, Printed(printed[n - 1]), mean(wide[change][n]))
    gain = mean(wide["∅ → i"][2] - wide["∅ → i"][1])
    text = "MGL: ∅ → i is more reliable in Language II"
    yield Claim("Table 1", text, Printed(0.39, difference=True), gain)
    text = "MGL: novel velars whose best rule palatalizes, in both languages, %"
    yield Claim("§3.1", text, Stated(100 - POINTS), mean(100 * wide["palatal_best"].min(axis=1)))


def _variants(added: pd.DataFrame, removed: pd.DataFrame) -> Iterator[Claim]:
    """The two predictions that the paper leaves untested."""
    for learner, verb in (("MGL", "hurt"), ("schemas", "help")):
        plain, extra = (
            _percent(found, "language_2", "se_2")
            for _, found in added[added["learner"] == learner].iterrows()
        )
        text = f"{learner}: tʃ → tʃi pairs {verb} palatalization in Language II, points"
        yield Claim("§4.1", text, MORE, plain - extra if verb == "hurt" else extra - plain)
    for learner, verb, target in (
        ("MGL", "stays", MORE),
        ("schemas", "stays", MORE),
        ("GLA", "goes", at_most(POINTS)),
    ):
        ours = _percent(row(removed, learner=learner, variant="without -a"), "difference", "se")
        text = f"{learner}: without -a, Language I's lead {verb}, points"
        yield Claim("§4.2", text, target, ours)
