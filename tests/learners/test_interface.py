"""What all three learners promise, and the schemas' own formula."""

import numpy as np
import pandas as pd
import pytest

import wugless as wl

MGL, Schemas, GLA = wl.learners.MGL, wl.learners.Schemas, wl.learners.GLA
LEARNERS = [
    MGL(),
    MGL(stages=2, choice="summed"),
    Schemas(),
    Schemas(conditional=True),
    GLA(replications=5000),
    GLA(replications=5000, decision="hg", stages=2, choice="harmony", temperature=2),
]
every_learner = pytest.mark.parametrize("learner", LEARNERS, ids=range(len(LEARNERS)))


def read(inputs, outputs):
    return wl.data.read_pairs(pd.DataFrame({"input": inputs, "output": outputs}))


@every_learner
def test_predictions_are_distributions_that_production_follows(learner):
    pairs = wl.data.artificial_language(2)
    grammar = learner.learn(pairs, seed=1)
    table = grammar.predict()
    assert table.groupby("input")["probability"].sum().tolist() == pytest.approx([1] * 48)
    assert set(table["generated"]) == {"yes"}
    found = grammar.probabilities(table["input"], table["output"])
    assert found == pytest.approx(table["probability"], abs=0.03)  # the GLA samples
    word = pairs.tests[2]
    said = grammar.produce([word] * 2000, np.random.default_rng(1))
    for output, p in grammar.distributions([word])[0].items():
        assert said.count(output) / 2000 == pytest.approx(p, abs=0.05)


@every_learner
def test_known_words_are_retrieved_whole(learner):
    pairs = wl.data.artificial_language(2)
    grammar = learner.learn(pairs, seed=1)
    assert tuple(grammar.produce(pairs.inputs, np.random.default_rng(1))) == pairs.outputs
    assert grammar.probabilities(pairs.inputs, pairs.outputs, retrieve=False).mean() < 0.95
    assert set(grammar.predict(pairs.inputs[:3])["source"]) == {"lexicon"}


@every_learner
def test_a_prefixing_language_is_learned_too(learner):
    stems = [c + v + e for c in "ptm" for v in "aiou" for e in ("la", "ri")]
    outputs = ["u" + ("b" + s[1:] if s[0] == "p" else s) for s in stems]
    grammar = learner.learn(read(stems, outputs), seed=1)
    changed, kept = grammar.probabilities(["pelo", "melo"], ["ubelo", "umelo"])
    assert changed > 0.3
    assert kept > 0.5
    assert set(grammar.alternations(["pelo"])["affix"]) == {"u-"}


@pytest.mark.parametrize(("language", "with_i"), [(1, 8), (2, 24)])
def test_unconditional_schemas_compete_by_type_frequency(language, with_i):
    grammar = Schemas().learn(wl.data.artificial_language(language))
    counts = grammar.schemas().set_index("schema")["types"].to_dict()
    assert counts == {"… {dʒ, tʃ} i #": 30, "… i #": with_i, "… a #": 32 - with_i}
    yielding = (15.5 / 16) / (30.5 / 31)
    support = np.array([30 * yielding, with_i, 32 - with_i])
    found = grammar.probabilities(["zuk"] * 3, ["zutʃi", "zuki", "zuka"], retrieve=False)
    assert found == pytest.approx(support / support.sum())


def test_only_conditional_schemas_make_palatalization_itself_rarer():
    def palatalized(learner, language):
        grammar = learner.learn(wl.data.artificial_language(language))
        return grammar.probabilities(["zuk"], ["zutʃi"], retrieve=False)[0]

    assert palatalized(Schemas(), 1) == pytest.approx(palatalized(Schemas(), 2))
    conditional = Schemas(conditional=True)
    assert palatalized(conditional, 1) > palatalized(conditional, 2) + 0.15


def test_paradigm_uniformity_protects_labials():
    pairs = wl.data.artificial_language(2)
    free, held = (
        Schemas(uniformity=u).learn(pairs).probabilities(["zup"], ["zutʃi"], retrieve=False)[0]
        for u in (0, 1)
    )
    assert free == pytest.approx(30 / 62)
    assert held < 0.06


def test_schemas_can_describe_a_rhyme():
    pairs = read(["swɪŋ", "klɪŋ", "stɪŋ", "bʌz", "pʊl"], ["swʌŋ", "klʌŋ", "stʌŋ", "bʌzd", "pʊld"])
    support = Schemas().learn(pairs).predict(["splɪŋ"]).set_index("output")["support"]
    assert support.to_dict() == {"splʌŋ": 3, "splɪŋd": 2}


@pytest.mark.parametrize(("plain", "affix"), [("dripi", "-i"), ("dripsi", "-si")])
def test_a_changed_stem_keeps_its_affricate(plain, affix):
    pairs = pd.DataFrame({"input": ["blik", "drip"], "output": ["blitsi", plain]})
    grammar = wl.learners.Schemas().learn(pairs)
    assert grammar.alternations(["zuk"])["affix"].tolist() == [affix]


def test_a_boundary_mark_overrides_the_length_of_the_stem():
    pairs = read(["lub", "rub", "top"], ["lubl+u", "rubl+u", "top+u"])
    table = Schemas().learn(pairs).alternations(["lub", "top"])
    assert table[["affix", "p_change"]].values.tolist() == [["-u", 1], ["-u", 0]]


@pytest.mark.parametrize(
    "make",
    [
        lambda: MGL(confidence=75),
        lambda: MGL(impugn=0.2),
        lambda: MGL(stages=3),
        lambda: MGL(temperature=0),
        lambda: Schemas(uniformity=float("nan")),
        lambda: GLA(noise=-1),
        lambda: GLA(decision="harmonic"),
        lambda: GLA(constraints="generall"),
    ],
)
def test_impossible_settings_are_refused(make):
    with pytest.raises(wl.InputError):
        make()
