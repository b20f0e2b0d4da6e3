"""Kapatsinski (2010, §2): loans on the web, and what the MGL is said to predict for them."""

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

WEB_FAILURE = 56  # % before -i
_VELAR = "place == 'velar'"
_OTHER = "place != 'velar'"
_K = "final == 'k'"
_G = "final == 'g'"
_BACK = "penultimate == 'back vowel'"
_FRONT = "penultimate == 'front vowel'"
_CLUSTER = "penultimate == 'consonant'"


def _mean(column: str, affix: str, stems: str) -> Measure:
    return lambda loans: Estimate.mean(
        100 * loans[loans["affix"] == affix].query(stems)[column], "sample"
    )


def _fails(affix: str, *stems: str) -> Measure:
    """The percentage of velars left unchanged before the affix, over the stems described."""
    return _mean("failure", affix, " and ".join([_VELAR, *stems]))


def _takes(affix: str, stems: str) -> Measure:
    return _mean("p_affix", affix, stems)


def _ik_over_ok(loans: pd.DataFrame) -> Estimate:
    wide = loans.query(_VELAR).pivot_table("failure", "input", "affix", dropna=False)
    return Estimate.mean(100 * (wide["-ik"] - wide["-ok"]), "sample")


def _others_change(loans: pd.DataFrame) -> Estimate:
    return _mean("change", "-i", _OTHER)(loans.assign(change=1 - loans["failure"]))


_VELARS_AVOID_I = less(_takes("-i", _OTHER), _takes("-i", _VELAR))
_VELARS_AVOID_IK = less(_takes("-ik", _OTHER), _takes("-ik", _VELAR))
_G_OVER_K = less(_fails("-i", _G), _fails("-i", _K))
_G_OVER_K_IK = less(_fails("-ik", _G), _fails("-ik", _K))
_CLUSTERS = less(_fails("-i", _K, _CLUSTER), _fails("-i", _K, f"not {_CLUSTER}"))
_VOWELS = less(_fails("-i", _FRONT), _fails("-i", _BACK))
_G_TAKES_IK = less(_takes("-ik", _G), _takes("-ik", _K))
_K_TAKES_EK = less(_takes("-ek", _K), _takes("-ek", _G))

_WEB: list[tuple[str, str, Target, Measure]] = [
    ("Figure 1", "Velar verbs take -i, %", Printed(33), _takes("-i", _VELAR)),
    ("Figure 1", "Velar verbs take -i less than others (p < .0005), points", MORE, _VELARS_AVOID_I),
    ("§2.3", "Only velars change: other stems changed before -i, %", negligible(), _others_change),
    ("§2.3", "Failure before -i, %", Printed(WEB_FAILURE), _fails("-i")),
    ("Figure 2", "g fails more than k before -i (p = .009), points", MORE, _G_OVER_K),
    ("Figure 2", "k fails more after a consonant than a vowel (p = .005), points", MORE, _CLUSTERS),
    ("Figure 2", "More failure after front than back vowels (p = .12), points", MORE, _VOWELS),
    ("Figure 4", "Failure before -ik, %", Printed(40), _fails("-ik")),
    ("Figure 4", "No failure before -ok, %", negligible(), _fails("-ok")),
    ("Figure 4", "No failure before -ek, %", negligible(), _fails("-ek")),
    (
        "§2.3",
        "More failure before -ik than -ok (Z = 3.516), points",
        Printed(40, difference=True),
        _ik_over_ok,
    ),
    ("§2.3", "Failure of g before -ik, %", Printed(67), _fails("-ik", _G)),
    ("§2.3", "Failure of k before -ik, %", Printed(29), _fails("-ik", _K)),
    (
        "§2.3",
        "g fails more than k before -ik (p < .05), points",
        Printed(38, difference=True),
        _G_OVER_K_IK,
    ),
    ("§2.3", "g takes -ik more than k (p < .005), points", MORE, _G_TAKES_IK),
    ("§2.3", "k takes -ek more than g (a trend), points", MORE, _K_TAKES_EK),
    ("§2.3", "Velars take -ik less than others (p < .005), points", MORE, _VELARS_AVOID_IK),
]

_MGL: list[tuple[str, str, Target, Measure]] = [
    ("§2.3", "velar stems take -i less than others, points", MORE, _VELARS_AVOID_I),
    ("Figure 2", "g fails more than k before -i, points", MORE, _G_OVER_K),
    ("Figure 2", "k fails more after a consonant than a vowel, points", MORE, _CLUSTERS),
    ("Figure 2", "more failure after front than back vowels, points", MORE, _VOWELS),
    ("Figure 4", "velars take -ik less than others, points", MORE, _VELARS_AVOID_IK),
    ("Figure 4", "failure before -ik exceeds the observed, %", Stated(40), _fails("-ik")),
    ("Figure 4", "failure before -ok is rare, %", negligible(), _fails("-ok")),
    ("Figure 4", "failure before -ek is rare, %", negligible(), _fails("-ek")),
    ("Figure 4", "k takes -ek more than g, points", MORE, _K_TAKES_EK),
    ("§2.3", "g fails no more than k before -ik, points", at_most(POINTS), _G_OVER_K_IK),
    ("§2.3", "g takes -ik no more than k, points", at_most(POINTS), _G_TAKES_IK),
]


def web_claims(tables: Tables) -> Iterator[Claim]:
    """None is testable. The notes say which learners predict each for our loan stems."""
    sample = "It describes the sample, so no learner bears on it."
    text = "Loan verbs found (56 velar, 99 labial, 317 coronal)"
    yield Claim("§2.2.1", text, Printed(472), note=sample)
    yield Claim("§2.2.1", "Velar verbs with over 10 tokens", Printed(36), note=sample)
    yield Claim("§2.2.1", "Velar nouns with over 10 tokens", Printed(19), note=sample)
    text = "Clusters are commoner among verbs in k (1/2) than in g (2/9)"
    yield Claim("§2.3", text, MORE, note=sample)
    learners = _by_learner(tables)
    for where, text, published, measure in _WEB:
        predictions = {name: measure(loans) for name, loans in learners.items()}
        yield Claim(where, text, published, note=predicted_by(published, predictions))
    spread = 100 * learners["MGL"].query(f"affix == '-i' and {_VELAR}")["failure"].std()
    note = f"It needs each verb's counts. The MGL's predictions have an SD of {spread:.0f} points."
    text = "Variance among verbs that the MGL explains (t(38) = 3.38), %"
    yield Claim("Figure 3", text, Printed(41), note=note)
    yield Claim("§2.3", "The verbs vary more than the MGL predicts", MORE, note=note)
    gap = _G_OVER_K(learners["MGL"]).value
    note = f"The observed difference is printed only in Figure 2. The MGL's is {gap:.0f} points."
    yield Claim("§2.3", "k and g differ by more than the MGL predicts", MORE, note=note)


def mgl_claims(tables: Tables) -> Iterator[Claim]:
    learners = _by_learner(tables)
    yield from _settings(learners, tables["failure_by_settings"])
    for where, text, published, measure in _MGL:
        note = _within_contexts(learners["MGL"]) if measure is _G_OVER_K else ""
        yield Claim(where, f"MGL: {text}", published, measure(learners["MGL"]), note)
    yield from _examples(learners, tables["example_rules"])
    impugned = learners["MGL, impugned"]
    text = "With impugnment, k fails more than g except after back vowels, points"
    reversal = less(_fails("-i", _K, f"not {_BACK}"), _fails("-i", _G, f"not {_BACK}"))
    yield Claim("note 9", text, MORE, reversal(impugned))
    text = "With impugnment, g still fails more than k after back vowels, points"
    back = less(_fails("-i", _G, _BACK), _fails("-i", _K, _BACK))
    yield Claim("note 9", text, MORE, back(impugned))
    yield from _two_stages(learners["MGL, two stages"], tables["second_stage_confidence"])


def _within_contexts(loans: pd.DataFrame) -> str:
    gaps = (
        f"{_G_OVER_K(stems).value:.0f} after a {context}"
        for context, stems in loans.groupby("penultimate")
    )
    return f"Our stems in k and g differ in their contexts. Within each: {', '.join(gaps)}."


def _settings(learners: dict[str, pd.DataFrame], settings: pd.DataFrame) -> Iterator[Claim]:
    usual = settings.query("choice == 'best' and temperature == 1")
    failure = 100 * usual.set_index(["confidence", "impugnment", "phonetic"])["failure"]
    note = f"{failure.min():.0f} to {failure.max():.0f} over {len(failure)} settings."
    ours = _fails("-i")(learners["MGL"])
    yield Claim("§2.3", "MGL: failure before -i, %", Printed(43, 62), ours, note)
    for setting, name in (("confidence", "The confidence level"), ("phonetic", "Phonetic output")):
        wide = failure.unstack(setting)
        most = Estimate.exact((wide.max(axis=1) - wide.min(axis=1)).max())
        yield Claim("§2.2.2", f"{name} hardly changes mean failure, points", negligible(), most)
    best, summed = (
        learners[name].query(f"affix == '-i' and {_VELAR}").set_index("input")["failure"]
        for name in ("MGL", "MGL, summed rules")
    )
    gain = Estimate.mean(100 * (best - summed), "sample")
    yield Claim("§2.2.2", "Summing rules gives more palatalization, points", MORE, gain)


def _examples(learners: dict[str, pd.DataFrame], rules: pd.DataFrame) -> Iterator[Claim]:
    for name, printed in (("MGL", 54), ("MGL, summed rules", 67)):
        ours = 100 * (1 - row(learners[name], input="диг", affix="-i")["failure"])
        text = f"{name}: /dig/ palatalizes before -i, %"
        yield Claim("example 17", text, Printed(printed), Estimate.exact(ours))
    confidence = rules.groupby(["english", "change"])["confidence"]
    for where, stem, change, value in (
        ("example 17", "dig", "∅ → a", 0.723),
        ("example 17", "dig", "g → ʒi", 0.272),
        ("example 17", "dig", "∅ → i", 0.232),
        ("§2.5", "overlock", "k → tʃi", 0.805),
        ("§2.5", "drink", "k → tʃi", 0.125),
        ("§2.5", "drink", "∅ → i", 0.2),
    ):
        best = confidence.max().get((stem, change), 0)
        text = f"Confidence of the best rule {change} for {stem}"
        note = "No such rule applies."
        yield Claim(where, text, Printed(value), Estimate.exact(best), "" if best else note)
    plain = Estimate.exact(confidence.size().get(("dig", "∅ → i"), 0))
    yield Claim("§2.4", "Rules that add -i to dig and keep its velar", Printed(1), plain)


def _two_stages(loans: pd.DataFrame, confidence: pd.DataFrame) -> Iterator[Claim]:
    for name, measure in (("front and back vowels", _VOWELS), ("consonants and vowels", _CLUSTERS)):
        text = f"Two stages give no difference in failure between {name}, points"
        yield Claim("§2.5", text, negligible(), measure(loans))
    for context, printed in (
        ("back vowel", Printed(0.89, 0.92)),
        ("front vowel", Printed(0.87)),
        ("consonant", Printed(0.82, 0.85)),
    ):
        stems = confidence.loc[confidence["penultimate"] == context, "confidence"]
        text = f"Two stages at confidence .95: the palatalizing rule after a {context}"
        note = f"Such a rule covers {stems.count()} of {len(stems)} stems."
        yield Claim("§2.5", text, printed, Estimate.mean(stems, "sample"), note)


def _by_learner(tables: Tables) -> dict[str, pd.DataFrame]:
    return dict(list(tables["learners_on_loans"].groupby("learner", sort=False)))
