import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import slow_mgl
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit

import wugless as wl
from wugless.data.phonology.spelling import Spelling
from wugless.learners.change import Change, parse
from wugless.learners.mgl.rules import Rule, RuleSet

MGL = wl.learners.MGL
RUSSIAN = wl.data.read_features("russian-features")
words = st.lists(st.sampled_from("ptkain"), min_size=1, max_size=5).map(tuple)


def pairs_of(text, **options):
    rows = [pair.split(">") for pair in text.split()]
    return wl.data.read_pairs(pd.DataFrame(rows, columns=["input", "output"]), **options)


def keyed(grammar):
    """The rules under the columns by which the original program's dump identifies them."""
    names = grammar.pairs.features.names

    def side(literal, natural_class, variable):
        bounds = natural_class.bounds if natural_class else ()
        return "".join(literal), ",".join(f"{names[f]}={a}:{b}" for f, a, b in bounds), variable

    return {
        (
            "".join(r.change.old),
            "".join(r.change.new),
            ("suffix", "prefix", "internal").index(r.change.kind),
            *side(r.context[0][0][::-1], *r.context[0][1:]),
            *side(*r.context[1]),
        ): (r.scope, r.hits, r.confidence)
        for r in grammar.rule_set
    }


def original(path):
    dump = pd.read_csv(path, sep="\t", keep_default_na=False).query("keep == 1")
    keys = dump[["A", "B", "type", "P", "Pfeat", "Pres", "Q", "Qfeat", "Qres"]].to_numpy()
    scores = dump[["scope", "hits", "overall"]].to_numpy(float)
    return dict(zip(map(tuple, keys), scores, strict=True))


@pytest.fixture(scope="module")
def english(reference):
    return MGL(confidence=0.55, impugn=0.95).learn(wl.data.read_pairs(reference / "mgl/english.in"))


def test_english_rules_are_the_original_programs(english, reference):
    ours, theirs = keyed(english), original(reference / "mgl/english-rules.tsv.gz")
    assert len(ours) == 11_678
    assert ours.keys() == theirs.keys()
    gap = abs(np.array([ours[key] - theirs[key] for key in theirs])).max(axis=0)
    assert gap[0] == gap[1] == 0
    assert gap[2] < 0.002


def test_english_wugs_are_the_original_programs(english, reference):
    wugs = pd.read_csv(reference / "mgl/english-wugs.csv")
    predicted = english.predict(wugs["input"].unique())
    both = wugs.merge(predicted, how="left", on=["input", "output"], suffixes=("", "_ours"))
    ours = both["confidence_ours"].fillna(0)
    assert abs(ours - both["confidence"]).max() < 0.002
    r = {kind: ours[rows.index].corr(rows["rating"]) for kind, rows in both.groupby("kind")}
    assert r == pytest.approx({"regular": 0.745, "irregular": 0.570}, abs=0.001)


def test_doppelgangers_keep_the_original_programs_rules(reference):
    folder = reference / "mgl"
    pairs = wl.data.read_pairs(folder / "english-500.in", features=folder / "english.fea")
    ours = keyed(MGL(impugn=0.75, doppelgangers=True).learn(pairs))
    theirs = original(folder / "english-500-doppelganger-rules.tsv.gz")
    assert abs(np.array([ours[key] - theirs[key] for key in theirs])).max() < 0.002
    assert not theirs.keys() <= keyed(MGL().learn(pairs)).keys()


def test_a_doppelganger_gives_a_lone_exception_a_rule():
    pairs = pairs_of("pat>pati mat>mati bat>bata")
    assert set(MGL().learn(pairs).rules()["change"]) == {"∅ → i"}
    rules = MGL(doppelgangers=True).learn(pairs).rules()
    assert rules.loc[rules["change"] == "∅ → a", ["scope", "hits"]].values.tolist() == [[3, 1]]


@given(st.lists(st.tuples(words, st.integers(0, 5)), min_size=2, max_size=25))
def test_it_agrees_with_the_obvious_implementation(items):
    def derive(word, how):
        at = word.index("a") if "a" in word else len(word) // 2
        return [
            (*word, "i"),
            ("n", "a", *word),
            (*word[:at], "u", *word[at + 1 :]),
            (*word[:at], "m", *word[at:]),
            word[:-1] or word,
            word,
        ][how]

    inputs, outputs = zip(*((word, derive(word, how)) for word, how in items), strict=True)
    pairs = wl.data.Pairs(inputs, outputs, Spelling(RUSSIAN))
    slow = slow_mgl.learn(pairs, 0.8)
    grammar = MGL(confidence=0.8).learn(pairs)

    def plain(side):
        bounds = side[1] and tuple((f, (low, high)) for f, low, high in side[1].bounds)
        return side[0], bounds, side[2]

    fast = {(r.change, tuple(map(plain, r.context))): r[2:5] for r in grammar.rule_set}
    assert fast.keys() == slow.keys()
    assert all(fast[key] == pytest.approx(slow[key]) for key in slow)
    novel, summed = ("t", "a", "p", "a", "n"), {}
    for (change, context), (_, _, confidence) in slow.items():
        if (output := slow_mgl.apply(change, context, novel, RUSSIAN)) is not None:
            summed[output] = summed.get(output, 0) + max(confidence, 1e-6)
    assert MGL(confidence=0.8, choice="summed").learn(pairs).support([novel])[0] == pytest.approx(
        summed
    )


@given(words, words)
def test_a_parsed_change_gives_the_output_back(source, product):
    change, at = parse(source, product)
    assert change.apply(source, at) == product


def test_the_papers_worked_example():
    """Example (17): /dig/ is palatalized 54% of the time by best rules and 67% by summed ones."""
    edge = ((), None, False)
    vowel, voiced = (RUSSIAN.natural_class([(RUSSIAN.index(f), 1, 1)]) for f in ("syl", "voice"))
    palatalize, add = Change(("g",), ("ʒ", "i"), "suffix"), Change((), ("i",), "suffix")
    rules = [
        Rule(change, (((), natural_class, True), edge), 1, 1, confidence)
        for change, natural_class, confidence in [
            (palatalize, vowel, 0.272),
            (palatalize, voiced, 0.195),
            (add, voiced, 0.232),
        ]
    ]
    pairs = pairs_of("drug>druʒi", features=RUSSIAN)
    for choice, printed in (("best", 0.54), ("summed", 0.67)):
        grammar = MGL(choice=choice).learn(pairs)
        grammar.rule_set = RuleSet(rules, pairs)
        assert grammar.probabilities(["dig"], ["diʒi"]) == pytest.approx([printed], abs=0.005)


@pytest.mark.parametrize(("language", "add_i"), [(1, 0.105), (2, 0.347)])
def test_table_1s_rules_have_their_counts(language, add_i):
    pairs = wl.data.artificial_language(language)
    rules = MGL().learn(pairs).rules().sort_values("scope").groupby("change").last()
    assert rules.loc["k → tʃi", ["scope", "hits"]].tolist() == [15, 15]
    assert rules.loc["∅ → i", ["scope", "hits"]].tolist() == [62, 8 if language == 1 else 24]
    assert rules.loc["k → tʃi", "confidence"] == pytest.approx(0.938, abs=0.001)
    assert rules.loc["∅ → i", "confidence"] == pytest.approx(add_i, abs=0.001)


@pytest.mark.parametrize("stages", [1, 2])
def test_temperature_rescales_the_log_odds(stages):
    pairs = wl.data.artificial_language(2)
    raw, sharp = (
        MGL(temperature=t, stages=stages).learn(pairs).alternations(["zuk"], retrieve=False)
        .set_index("affix").loc["-i", "p_change"]
        for t in (1, 0.45)
    )  # fmt: skip
    assert sharp == pytest.approx(expit(logit(raw) / 0.45))


def test_impugnment_lowers_a_rule_that_lives_off_a_narrower_one():
    stems = [c + v for c in "pbdm" for v in "aiou"]
    text = " ".join(f"{s}t>{s}ti {s}k>{s}ka" for s in stems) + " lap>lapi"
    pairs = pairs_of(text, features=RUSSIAN)
    plain, impugned = (
        MGL(impugn=level).learn(pairs).predict(["nuk"]).set_index("output").loc["nuki"]
        for level in (None, 0.75)
    )
    assert plain["confidence"] > 0.4
    assert impugned["confidence"] < 0.15


def test_binary_place_features_keep_the_general_rule_off_velars():
    pairs = wl.data.artificial_language(2)
    for features, offered in (("artificial-features", True), ("ipa", False)):
        grammar = MGL().learn(wl.data.read_pairs(pairs.frame(), features=features))
        assert (grammar.probabilities(["zuk"], ["zuki"], retrieve=False)[0] > 0) == offered


def test_rules_are_written_as_a_linguist_would():
    pairs = pairs_of("lok>lotʃi suk>sutʃi rok>rotʃi pik>pika tek>teka", features=RUSSIAN)
    why = MGL().learn(pairs).explain("spok").iloc[0]
    assert (why["output"], why["change"], why["context"]) == ("spotʃi", "k → tʃi", "[+round] _ #")
    assert why["segments"] == "{o, u} _ #"
    assert why["examples"] == "lok → lotʃi, suk → sutʃi, rok → rotʃi"


def test_two_stages_score_the_stem_given_the_affix():
    grammar = MGL(stages=2).learn(wl.data.artificial_language(2))
    widest = grammar.rules().sort_values("scope").groupby(["stage", "change"]).last()
    assert widest.loc[("affix", "∅ → i"), ["scope", "hits"]].tolist() == [62, 54]
    assert widest.loc[("stem with -i", "∅ → ∅"), ["scope", "hits"]].tolist() == [54, 24]
    assert {"affix", "stem with -i"} <= set(grammar.explain("zuk")["stage"])


def test_an_explosion_of_contexts_is_refused(monkeypatch):
    monkeypatch.setattr("wugless.learners.mgl.generalization.MAX_ALIKE", 20)
    text = " ".join(f"{c}{v}l>{c}um{v}l" for c in "ptkbsn" for v in "aeio")
    with pytest.raises(wl.InputError, match="fewer features"):
        MGL().learn(pairs_of(text))


def test_a_word_that_no_rule_fits_is_reported():
    grammar = MGL().learn(pairs_of("pat>pati mat>mati"))
    assert grammar.predict(["lu"])["source"].tolist() == ["none"]
    assert grammar.produce(["lu"], np.random.default_rng(1)) == [None]
    assert grammar.explain("lu").empty


def test_a_grammar_survives_being_sent_to_another_process():
    grammar = MGL(impugn=0.75).learn(wl.data.artificial_language(1))
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(grammar)).predict(), grammar.predict())


@pytest.mark.parametrize("learner", [MGL(), MGL(stages=2), wl.learners.HarmonicGrammar()])
def test_an_illicit_sequence_is_never_made(learner):
    pairs = pairs_of("bal>bals laf>lafs taʃ>taʃs mun>muns bas>bases mus>muses kos>koses")
    words = ["pus", "ossan"]
    assert learner.learn(pairs).probabilities(words, ["puss", "ossans"]).min() > 0
    grammar = learner.learn(replace(pairs, illicit=(("s", "s"),)))
    made, inherited = grammar.probabilities(words, ["puss", "ossans"])
    assert made == 0
    assert inherited > 0
    assert grammar.predict(["pus"])["probability"].sum() == pytest.approx(1)


def test_a_data_frame_is_learned_from():
    frame = pd.DataFrame({"input": ["pat", "mat"], "output": ["pati", "mati"]})
    assert MGL().learn(frame).probabilities(["bat"], ["bati"]) == [1]
