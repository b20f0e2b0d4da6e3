import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wugless as wl
from wugless.data.russian.derivation import Lexicon, Noun, denominal_verbs, diminutives
from wugless.data.russian.sounds import from_cyrillic, to_cyrillic

IPA = wl.data.read_features("ipa")
IN = """Phonological Learner File
a\nb\nc\nd\ne
Morphological categories:
\tSingular\tPlural
Input forms:
pak\tpatʃi\t12\ta note
tap\ttapi
Test forms:
kak
Illicit sequences:
ki
end
"""
FEA = """ASCII\tSeg.\tsyllabic\thigh\tplace
\t\tsyl\thi\tplace
1\tp\t0\t-1\t1
2\tt\t0\t-1\t2
3\ttʃ\t0\t-1\t3
4\tk\t0\t-1\t4
5\ta\t1\t0\t-1
6\ti\t1\t1\t-1
"""


def read(*rows, **options):
    return wl.data.read_pairs(pd.DataFrame(rows, columns=["input", "output"]), **options)


@pytest.mark.parametrize(
    ("text", "segments"),
    [
        ("tʃip", "tʃ i p"),
        ("t͡ʃip", "tʃ i p"),
        ("ʧip", "tʃ i p"),
        ("tʃ i p", "tʃ i p"),
        ("t ʃ i p", "t ʃ i p"),
        ("dʒʷaːɡ", "dʒʷ aː g"),
        ("ˈga:g", "ˈ g aː g"),
        ("t͡ʂatʂ", "t͡ʂ a t ʂ"),
        ("kats", "k a t s"),
        ("k a ts", "k a t͡s"),
        ("ma\u0303", "m ã"),
    ],
)
def test_ipa_is_segmented_without_loss(text, segments):
    assert IPA.split(text) == tuple(segments.split())


def test_every_ipa_segment_has_panphons_features():
    panphon = pytest.importorskip("panphon")
    table = panphon.FeatureTable()
    assert list(IPA.names[:-1]) == table.names
    compared = set()
    for symbol, theirs in table.seg_dict.items():
        (segment,) = IPA.split(symbol)
        expected = [{1: 1, -1: 0, 0: -1}[value] for value in theirs.numeric()]
        assert list(IPA.values[segment][:-1]) == expected, symbol
        compared.add(segment)
    added = set(IPA.values) - compared - {"ˈ", "ˌ"}
    assert {segment[:3] for segment in added} == {"t͡ʂ", "d͡ʐ"}
    assert IPA.values["t͡ʂ"] == IPA.values["ʈʂ"]


@pytest.mark.parametrize(
    ("segment", "plus"),
    [
        ("g", "cons voi hi back"),
        ("tʃ", "cons delrel strid cor distr"),
        ("m", "son cons nas voi ant lab"),
        ("iː", "syl son cont voi hi tense long"),
    ],
)
def test_the_embedded_ipa_table_has_the_textbook_features(segment, plus):
    values = zip(IPA.names, IPA.values[segment], strict=True)
    assert [name for name, value in values if value == 1] == plus.split()


@given(st.lists(st.sampled_from(["p", "tʃ", "t", "ʃ", "g", "aː", "ˈ", "t͡s", "kʷ"]), min_size=1))
def test_spaced_segments_are_read_as_written(segments):
    assert IPA.split(" ".join(segments)) == tuple(segments)


@pytest.mark.parametrize(
    ("word", "segments"),
    [
        ("мотать", "m o t a tʲ"),
        ("дружи", "d r u ʒ i"),
        ("конёк", "k o nʲ o k"),
        ("ёж", "j o ʒ"),
        ("подъезд", "p o d j e z d"),
        ("вьюк", "vʲ j u k"),
        ("щи", "ʃʲ i"),
        ("бык", "b ɨ k"),
        ("маяк", "m a j a k"),
    ],
)
def test_russian_goes_to_phonemes_and_back(word, segments):
    assert from_cyrillic(word) == from_cyrillic(word.upper()) == tuple(segments.split())
    assert to_cyrillic(from_cyrillic(word)) == word


def test_a_soft_or_j_final_base_only_adds_its_suffix():
    pairs = read(("соль", "соли"), ("слой", "слои"), ("гуд", "гуде"))
    assert pairs.outputs == tuple(
        (*i, o[-1]) for i, o in zip(pairs.inputs, pairs.outputs, strict=True)
    )


def test_phonetic_outputs_are_for_russian():
    assert read(("друг", "дружи"), ("лук", "лучи")).phonetic().outputs == (
        ("d", "r", "u", "ʒ", "ɨ"),
        ("l", "u", "tʃ", "i"),
    )
    with pytest.raises(wl.InputError, match="only for Russian"):
        read(("pak", "paki")).phonetic()


def test_another_cyrillic_language_needs_its_own_table():
    with pytest.raises(wl.InputError, match=r"'кіт' has 'і'.*--features"):
        read(("кіт", "кота"))
    table = pd.DataFrame({"segment": list("кітоа"), "syl": list("-+-++")})
    assert read(("кіт", "кота"), features=table).inputs == (tuple("кіт"),)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\t\t\r\n"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text + text.splitlines()[-1] * text.startswith("ASCII"),  # a segment twice
        lambda text: text if "ASCII" in text else text.replace("\t", ",").replace("\n", ",,\n"),
    ],
)
def test_the_original_files_are_read_however_they_were_saved(save, tmp_path):
    (tmp_path / "x.in").write_bytes(save(IN).encode())
    (tmp_path / "x.fea").write_bytes(save(FEA).encode())
    pairs = wl.data.read_pairs(tmp_path / "x.in")
    assert pairs.outputs == (("p", "a", "tʃ", "i"), ("t", "a", "p", "i"))
    assert pairs.tests == ("kak",)
    assert pairs.illicit == (("k", "i"),)
    assert pairs.features.names == ("syl", "hi", "place")
    assert pairs.features.values["tʃ"] == (0, -1, 3)


def test_a_segment_may_not_have_two_sets_of_features(tmp_path):
    (tmp_path / "x.fea").write_text(FEA + "6\ti\t1\t0\t-1\n", encoding="utf-8")
    with pytest.raises(wl.InputError, match="row 9: 'i' is listed twice, with other"):
        wl.data.read_features(tmp_path / "x.fea")
    table = pd.DataFrame({"segment": list("pbp"), "voice": list("-+-")})
    assert wl.data.read_features(table).values == {"p": (0,), "b": (1,)}
    with pytest.raises(wl.InputError, match="listed twice, with other"):
        wl.data.read_features(table.assign(voice=list("-++")))


@pytest.mark.parametrize(
    ("of_pairs", "of_features", "named"),
    [
        ("utf-8", "mac_roman", None),
        ("utf-8", "cp1252", None),
        ("utf-8", "utf-16", None),
        ("utf-8", "mac_roman", "mac_roman"),
        ("mac_roman", "utf-8", "mac_roman"),
    ],
)
def test_the_original_files_may_differ_in_encoding(tmp_path, of_pairs, of_features, named):
    (tmp_path / "x.in").write_text(IN.replace("tʃ", "ñ"), encoding=of_pairs)
    (tmp_path / "x.fea").write_text(FEA.replace("tʃ", "ñ"), encoding=of_features)
    pairs = wl.data.read_pairs(wl.data.File(tmp_path / "x.in", encoding=named))
    assert pairs.outputs[0] == ("p", "a", "ñ", "i")


def test_illicit_sequences_may_have_a_file_of_their_own(tmp_path, caplog):
    (tmp_path / "x.in").write_text(IN, encoding="utf-8")
    (tmp_path / "x.ill").write_text("Illicit sequences:\npp\nk?\nend\n")
    assert wl.data.read_pairs(tmp_path / "x.in").illicit == (("k", "i"), ("p", "p"))
    assert "'k?'" in caplog.text


def test_an_unreadable_test_word_is_named_and_the_others_are_predicted(cli, tmp_path):
    (tmp_path / "x.in").write_text(IN.replace("kak", "k4k\ntap"), encoding="utf-8")
    (tmp_path / "wugs.txt").write_text("pak\np4p\n")
    for options, bad, good in (([], "k4k", "tap"), (["--test", "wugs.txt"], "p4p", "pak")):
        done = cli("learn", "mgl", "x.in", *options, "--out", good)
        assert done.status == 0
        assert f"'{bad}' has the segment '4'" in done.err
        assert bad in (tmp_path / good / "report.html").read_text(encoding="utf-8")
        assert pd.read_csv(f"{good}/predictions.csv")["input"].tolist() == [good]
    grammar = wl.learners.Schemas().learn(read(("pak", "paki")))
    assert set(grammar.predict(["t4k", "tak"])["input"]) == {"tak"}
    with pytest.raises(wl.InputError, match="None of the test words"):
        grammar.predict(["t4k"])


@pytest.mark.parametrize("vowel", ["ai̯", "aɪ", "a͡ɪ", "ˈeɪ", "ˈu", "i̯e", "aw", "aːu̯", "u̯ai̯"])
def test_a_spaced_diphthong_is_one_vowel(vowel):
    pairs = read((f"p {vowel} k", f"p {vowel} k i"))
    assert pairs.inputs == (("p", vowel, "k"),)
    assert pairs.features.values[vowel][pairs.features.index("syl")] == 1


def test_rules_generalize_over_diphthongs_that_were_not_seen():
    pairs = read(
        *[(f"p {vowel} t", f"p {vowel} t i") for vowel in ("ai̯", "ei̯", "ui̯")],
        *[(f"p {vowel} t", f"p {vowel} t u") for vowel in ("au̯", "eu̯", "ou̯")],
    )
    predicted = wl.learners.MGL().learn(pairs).predict(["p oi̯ t", "pau̯t", "p o t"], retrieve=False)
    assert predicted["output"].tolist() == ["p oi̯ t i", "p au̯ t u", ""]
    with pytest.raises(wl.InputError, match="the segment 'pa'"):
        read(("pa t", "pa t i"))


def test_macroman_originals_need_their_encoding(reference):
    original = reference / "mgl/english-macroman.in"
    with pytest.raises(wl.InputError, match="--encoding"):
        wl.data.read_pairs(original)
    old, new = (
        wl.data.read_pairs(wl.data.File(original, encoding="mac_roman")),
        wl.data.read_pairs(reference / "mgl/english.in"),
    )
    assert (old.inputs, old.outputs, old.features.values) == (
        new.inputs,
        new.outputs,
        new.features.values,
    )


def test_a_numeric_feature_may_have_gaps():
    table = pd.DataFrame({"segment": ["p", "a", "i"], "height": [None, 0, 2]})
    assert wl.data.read_features(table).values == {"p": (-1,), "a": (0,), "i": (2,)}


def test_minus_one_in_a_csv_feature_table_is_ambiguous():
    with pytest.raises(wl.InputError, match="-1 means minus in some tables"):
        wl.data.read_features(pd.DataFrame({"segment": ["p", "b"], "voice": [-1, 1]}))


@pytest.mark.parametrize("name", ["russian-denominal-verbs", "russian-diminutives"])
def test_palatalization_has_no_exceptions_in_the_lexicons(name):
    pairs = wl.data.load(name)
    rows = zip(pairs.inputs, pairs.outputs, pairs.columns["suffix"], strict=True)
    velars = [(i, o) for i, o, s in rows if i[-1] in "kgx" and s in ("i", "ik", "ok", "ek")]
    assert len(velars) > 100
    assert all(o[len(i) - 1] == {"k": "tʃ", "g": "ʒ", "x": "ʃ"}[i[-1]] for i, o in velars)
    split = wl.learners.Schemas().learn(pairs).affixation.forms
    assert ["".join(form.affix) for form in split] == list(pairs.columns["suffix"])
    assert not set(map(from_cyrillic, pairs.tests)) & set(pairs.inputs)


def test_words_are_paired_with_their_bases():
    nouns = [
        Noun(w, True, False, False)
        for w in ("полк", "вывоз", "орк", "кик", "блин", "блинк", "лук", "груз", "блинчик")
    ]
    nouns += [Noun("лучок", True, False, True), Noun("грузчик", True, True, False)]
    verbs = ["ополчиться", "ополчать", "вывозить", "возить", "ворчать", "кикить"]
    lexicon = Lexicon(nouns, verbs)
    assert denominal_verbs(lexicon)[["input", "output", "backward"]].values.tolist() == [
        ["вывоз", "вывози", "yes"],
        ["кик", "кики", "no"],  # a failure of palatalization would be found
        ["полк", "полчи", "no"],
    ]
    assert diminutives(lexicon)[["input", "output", "suffix"]].values.tolist() == [
        ["блин", "блинчик", "tʃik"],
        ["лук", "лучок", "ok"],
    ]


def test_the_loan_stems_include_the_papers():
    stems = wl.data.load("english-loan-stems")
    assert {"lock", "dig", "overlock", "drink", "tweak", "freak", "speak"} <= set(stems["english"])
    assert (stems["place"] == "velar").sum() >= 56
    assert (stems["place"] != "velar").sum() >= 100


def test_the_languages_differ_only_in_the_suffix_of_non_velars():
    one, two = (wl.data.artificial_language(n, seed=3) for n in (1, 2))
    assert sorted(one.inputs) == sorted(two.inputs)
    assert [sum(o[-1] == "a" for o in p.outputs) for p in (one, two)] == [24, 8]
    assert not set(map(one.spelling.read, one.tests)) & set(one.inputs)
    assert len(wl.data.artificial_language(1, affricates=20, suffix_a=False)) == 30 + 8 + 20
