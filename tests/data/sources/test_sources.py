"""Treebanks, lists, n-grams, concordances, paradigm tables and Paralex data sets."""

import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

import conllu
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from source_files import attested, ranges, writer

import wugless as wl
from wugless.data import limits
from wugless.data.sources.word_counts import Corpus

WORDS = st.text("abяʃ'", min_size=1, max_size=4)


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    return writer(tmp_path_factory.mktemp("sources"))


def token(number, lemma, features, pos="VERB"):
    return f"{number}\t{lemma}s\t{lemma}\t{pos}\t_\t{features}\t0\troot\t_\t_\n"


ONE, THREE = "Mood=Ind|Number=Sing|Person=1", "Mood=Ind|Number=Sing|Person=3"
TREEBANK = (
    "# text = x\n"
    + token("1-2", "dar", ONE)
    + token(1, "dar", ONE)
    + token(2, "yo", ONE, "PRON")
    + token("2.1", "dar", ONE)
    + token(3, "dar", THREE)
    + token(4, "ir", THREE.replace("Ind", "Sub"))
    + token(5, "NA", "Mood=Ind|Number=Sing|Person=1,3")
    + token(6, "ir", "VerbForm=Inf")
    + "\n"
)


@pytest.mark.parametrize("tag", ["verb", " VERB ", "VERB.", "\uff36\uff25\uff32\uff22"])
def test_a_tag_edited_by_hand_is_counted(write, tag):
    counts = wl.data.count(write(token(1, "dar", ONE, tag) + token(2, "dar", THREE)))
    assert ranges(counts) == {("dar", "1sg"): 1, ("dar", "3sg"): 1}


def test_a_tag_that_is_not_universal_is_reported(cli, write):
    text = token(1, "dar", ONE, "VREB") + TREEBANK + token(1, "x", ONE, "noun")
    outcome = cli("data", "count", write(text))
    assert "skipped 1 tokens whose part of speech is not a universal one: 'VREB'." in outcome.err


def test_a_treebank_counts_each_word_once(cli, write):
    files = write(TREEBANK, "a.conllu.gz"), write(TREEBANK.replace("\n", "\r\n"))
    options = "--pos", "verb", "--cells", "Person,Number", "--where", "Mood=Ind"
    assert "2 lexemes × 2 cells" in cli("data", "count", *files, *options).out
    assert ranges(wl.data.read_counts("counts.csv")) == {
        ("NA", "1sg"): (0, 2), ("NA", "3sg"): (0, 2), ("dar", "1sg"): 2, ("dar", "3sg"): 2,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TREEBANK + "1\tcut\toff\n", {}, "row 11: a line of CoNLL-U"),
        (TREEBANK, {"where": "Mood=Indic"}, "Did you mean 'ind'"),
        (TREEBANK, {"cells": "Persn,Number"}, "Did you mean 'Person'"),
        (TREEBANK, {"pos": "NOUN"}, "has no NOUN"),
        (TREEBANK, {"years": "1990"}, "--years does not apply"),
        ("мама 5\nпапа 3\n", {}, "--paradigms"),
        ("мама 5.5\nпапа 3\n", {"paradigms": "russian-nouns"}, "row 1: .* --corpus-size"),
        ("мама 5\nпапа 3\nдядя x\n", {"paradigms": "russian-nouns"}, "row 3: 'x'"),
    ],
    ids=range(8),
)
def test_slips_are_named(write, text, options, message):
    with pytest.raises(wl.InputError, match=message):
        wl.data.count(write(text), **options)


def test_a_token_with_two_values_is_counted_once(write):
    counts = wl.data.count(write(TREEBANK), where="Mood=Ind")
    assert counts.total.tolist() == counts.pooled_lower.sum(axis=1).tolist() == [1, 2]


def test_layers_are_kept_apart(write):
    ours = token(1, "ev", "Number=Sing|Number[psor]=Plur|Person[psor]=1", "NOUN")
    mine = token(1, "ev", "Number=Plur|Number[psor]=Sing|Person[psor]=1", "NOUN")
    cells = "Number,Person[psor],Number[psor]"
    counts = wl.data.count(write(ours * 2 + mine), pos="NOUN", cells=cells)
    assert ranges(counts) == {("ev", "sg.psor:1pl"): 2, ("ev", "pl.psor:1sg"): 1}


@pytest.mark.parametrize(
    "columns", ["ID FORM LEMMA UPOS FEATS PARSEME:MWE", "FEATS UPOS ID LEMMA", "LEMMA UPOS FEATS"]
)
def test_conllu_plus_has_columns_of_its_own(write, columns):
    words = [{"LEMMA": "ir", "UPOS": "VERB", "FEATS": feats} for feats in (ONE, THREE, THREE)]
    lines = ["\t".join(word.get(name, "1") for name in columns.split()) for word in words]
    text = "\n".join([f"# global.columns = {columns}", "# text = a\tVERB\tb", *lines, "\n"])
    assert ranges(wl.data.count(write(text))) == {("ir", "1sg"): 1, ("ir", "3sg"): 2}


def test_a_feature_becomes_an_attribute(cli, write):
    cli("data", "count", write(TREEBANK), "--by", "Mood")
    assert wl.data.read_counts("counts.csv").attribute("Mood").tolist() == ["ind", "ind", "sub"]


def test_taiga_is_counted_as_by_the_conllu_package(reference):
    path, theirs = reference / "corpora/ru_taiga-ud-dev.conllu", Counter()
    with path.open(encoding="utf-8") as file:
        for word in (word for sentence in conllu.parse_incr(file) for word in sentence):
            f = word["feats"] or {}
            if isinstance(word["id"], int) and word["upos"] == "NOUN" and "Case" in f:
                number = {"Sing": "sg", "Plur": "pl"}[f["Number"]]
                theirs[word["lemma"], f"{f['Case'].lower()}.{number}"] += 1
    assert attested(wl.data.count(path, pos="NOUN")) == theirs


@given(st.lists(st.tuples(WORDS, st.sampled_from("13"))))
def test_any_treebank_is_counted_exactly(write, words):
    words = [("a", "1"), ("a", "3"), *words]
    text = "".join(token(1, w, f"Number=Sing|Person={p}") + "\n" for w, p in words)
    assert attested(wl.data.count(write(text))) == Counter((w, f"{p}sg") for w, p in words)


@pytest.mark.parametrize(
    "layout",
    ["{n}\t{w}", "{w} {n}", "{w}\t{n}\t7.5", "  {n} {w}", "9\t{w}\t{n}", "{w},{n}", "{w}\t{n:,}"],
)
@given(tokens=st.dictionaries(WORDS, st.integers(1, 10**9), max_size=4))
def test_any_list_is_read_exactly(write, layout, tokens):
    tokens = {"the": 1234567, "of": 12, **tokens}
    text = "\n".join(layout.format(w=w, n=n) for w, n in tokens.items())
    words = Corpus(write(text)).count()
    assert (words.tokens, words.floor) == (tokens, min(tokens.values()))


def test_lists_with_headers_rates_and_several_words(write):
    def tokens(text, **options):
        """A list of single words leaves the count of a phrase unknown: −1."""
        sheet = pd.DataFrame({"form": ["Ёж", "не вижу"]})
        return wl.data.fill_counts(sheet, write(text), **options)["count"].fillna(-1).tolist()

    assert tokens("Rank;Word;Freq\n1;еж;30\n2;ёж;4\n") == [34, -1]
    assert tokens("My list\n\nword count\nёж 5\nуж 4\nа 3\n") == [5, -1]
    assert tokens('# Made: 2020\n"ёж","1,200"\n"уж","4"\n"а","3"\n') == [1200, -1]
    assert tokens("ёж, 5\nуж, 4\n") == [5, -1]
    assert tokens("".join(f"{w} {n} 70\n" for n, w in enumerate(["ёж", *"abcde"], 1))) == [70, -1]
    assert tokens("ёж 1\u00a0200\nуж 4\nа 3\n") == [1200, -1]
    assert tokens("70\tне\t\tвижу\n8\tда\t,\tвижу\n") == [0, 70]
    assert tokens("word,ipm\nёж,2.5\n", corpus_size=2e7) == [50, -1]
    with pytest.raises(wl.InputError, match="not per 1,000,000"):
        tokens("ёж 9000000\n", corpus_size=2e7)


def test_the_parts_of_a_list_are_told_from_different_corpora(write):
    head = write("the 90\ncat 50\n", "head.txt")
    words = Corpus([head, write("The 7\ndog 5\n")]).count()
    assert (words.tokens["the"], words.floor) == (97, 5)
    corpora = [head, write("the 7\ndog 5\n")]
    with pytest.raises(wl.InputError, match="different corpora"):
        Corpus(corpora).count()
    assert Corpus(corpora, floor=1).count().tokens["the"] == 97
    whole = [write("the 9\ncat 1\n", "a.txt"), write("the 7\ndog 1\n")]
    assert Corpus(whole).count().tokens["the"] == 16


def test_the_opencorpora_list(reference):
    words = Corpus(reference / "corpora/opencorpora-unigrams.txt").count()
    assert (words.tokens["в"], words.tokens["и"]) == (1287, 1073)


def test_a_concordance_has_a_token_in_each_row(write, reference):
    header = (reference / "corpora/rnc-concordance-header.csv").read_text().strip()
    rows = [f'"";"";"он ""да""";" {w} ";' + ";".join(['"x"'] * 15) for w in ("Побежу́", "побежу")]
    words = Corpus(write("\n".join([header, *rows]))).count()
    assert (words.tokens, words.floor) == ({"побежу": 2}, 1)


def ngram_file(grams, version):
    if version == 1:
        return "".join(f"{w}\t{y}\t{n}\t2\t1\n" for w in grams for y, n in grams[w].items())
    if version == 2:
        return "".join(f"{w}\t{y}\t{n}\t1\n" for w in grams for y, n in grams[w].items())
    return "".join(w + "".join(f"\t{y},{n},1" for y, n in grams[w].items()) + "\n" for w in grams)


@pytest.mark.parametrize("version", [1, 2, 3])
@given(
    st.dictionaries(
        WORDS, st.dictionaries(st.integers(1998, 2003), st.integers(1, 999), min_size=1), min_size=1
    )
)
def test_any_ngram_file_is_read_exactly(write, version, grams):
    tagged = {f"{word}_VERB": years for word, years in grams.items()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MAX_LINE", 90)  # so that an n-gram's lines fall in several blocks
        words = Corpus(write(ngram_file(grams | tagged, version)), years="2000-2002").count()
    expected = {w: sum(n for y, n in grams[w].items() if 2000 <= y <= 2002) for w in grams}
    assert (dict(words.tokens), words.floor) == (expected, 40)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_ngrams_with_spaces_at_the_ends_of_lines(write, version):
    text = ngram_file({"go": {1990: 30, 1991: 20}}, version).replace("\n", " \n")
    assert Corpus(write(text)).count().tokens == {"go": 50}


def test_googles_floor_is_over_all_years(write):
    grams = {"хожу": {1980: 35, 2001: 7}, "ходит": {2001: 90}, "ходишь": {1980: 60}}
    path = write(ngram_file(grams, 3))
    found = ranges(wl.data.count(path, paradigms="russian-verbs", years="2001"))
    assert [found["ходить", c] for c in ("1sg", "2sg", "3sg", "3pl")] == [7, 0, 90, (0, 39)]
    sheet = pd.DataFrame({"form": ["хожу", "ходишь", "ходят"]})
    filled = wl.data.fill_counts(sheet, path, years="2001")
    assert filled[["count", "floor"]].to_numpy().tolist() == [[7, 1], [0, 1], [0, 40]]


def test_some_years_of_syncretic_cells(write):
    forms = pd.DataFrame({"lexeme": ["a"], "w": "ab", "x": "ab", "y": "ba", "z": "ba"})
    path = write(ngram_file({"ab": {1980: 35, 2001: 7}}, 2))
    counts = wl.data.count(path, paradigms=forms, years="2001")
    assert counts.pooled_lower.tolist() == [[7, 0, 0, 0]]
    assert counts.pooled_upper.tolist() == [[7, 0, 39, 0]]


def test_a_list_made_from_googles_files(write):
    words = Corpus(write('ngram,freq\n",",900\n.,800\nи,70\nИ,5\n', "top.csv")).count()
    assert words.tokens == {",": 900, ".": 800, "и": 75}


def test_a_sheet_is_filled_from_google(cli, write):
    grams = {"блогить": {1999: 5, 2010: 50}, "Блогить": {2011: 41}, "блогить_VERB": {2010: 50}}
    part = write(ngram_file(grams, 3), "1-00001-of-00002.gz")
    Path("s.csv").write_text(
        "stem,form,count,floor,n\nблог,блогить,,,007\nNA,бложить,,,\n", "utf-8"
    )
    command = "data", "fill", "s.csv", part, "--years", "2000-", "--out", "f.csv"
    assert "1 of the corpus's 2 parts" in cli(*command).err
    cli(*command, "--floor", "40")
    rows = Path("f.csv").read_text("utf-8-sig").split()
    assert rows == ["stem,form,count,floor,n", "блог,блогить,91,40,007", "NA,бложить,0,40,"]
    cut = write(ngram_file(grams, 2) * 2 + "блогить\t20")
    assert "from row 9" in cli("data", "fill", "s.csv", cut).err


LIST = "como 900\ncome 80\ncomí 7\nsuele 50\nveo 30\nve 20\nvi 5\n"
PARADIGMS = {
    "u.tsv": "comer\tcomo\tV;IND;PRS;1;SG\ncomer\tcome\tV;IND;PRS;3;SG\ncomer\tcome\tV;IMP;2;SG\n\n"
    "soler\tsuele\tV;PRS;IND;3;SG\nver\tveo\tV;IND;PRS;1;SG\nver\tvé\tV;IND;PRS;3;SG\n",
    "long.csv": "lemma,cell,form,mood\ncomer,1sg,como,ind\ncomer,3sg,come,ind\ncomer,2sg,come,imp\n"
    "soler,1sg,#DEF#,ind\nsoler,3SG,suele,ind\nver,1sg,veo,ind\nver,3sg,vé,ind\n",
    "wide.csv": "lexeme,gloss,1sg,3sg,imp\ncomer,eat,Como,come,come\nsoler,,—,suele,\n"
    "ver,,veo/vo,vé,\n",
}


@pytest.mark.parametrize(
    ("name", "options"),
    [("u.tsv", {"pos": "VERB", "where": "IND,PRS"}), ("long.csv", {"where": "mood=ind"}),
     ("wide.csv", {"cells": "1sg,3sg"})],
)  # fmt: skip
def test_a_list_with_a_table_of_paradigms(write, name, options):
    counts = wl.data.count(write(LIST), paradigms=write(PARADIGMS[name], name), **options)
    assert ranges(counts) == {
        ("comer", "1sg"): 900, ("comer", "3sg"): (0, 80),
        ("soler", "1sg"): None, ("soler", "3sg"): 50,
        ("ver", "1sg"): 30, ("ver", "3sg"): (0, 4),
    }  # fmt: skip


def test_russian_nouns(write):
    text = (
        "мечтам 40\nмечты 90\nмечт 3\nкотов 70\nстолов 20\nстол 99\nстекло 50\nмоскве 80\nмолоком 9"
    )
    counts = wl.data.count(write(text), paradigms="russian-nouns")
    found = ranges(counts)
    assert [found["мечта", c] for c in ("gen.pl", "ins.pl", "gen.sg")] == [3, (0, 2), (0, 90)]
    assert (found["стол", "nom.sg"], found["стол", "gen.pl"]) == (99, 20)
    assert found["стекло", "nom.sg"] == (0, 50)  # also 'flowed down'
    assert counts.pooled_lower[counts.lexemes.get_loc("мечта")].sum() == 40 + 90 + 3
    assert "москва" not in counts.lexemes
    assert counts.attributes.loc["кот"].tolist() == ["masculine", "animate"]


FORMS = pd.DataFrame(
    [
        ["f1", "a", "sg", "a", 5], ["f2", "a", "pl", "as", 2], ["f3", "a", "pl", "az", 1],
        ["f4", "b", "sg", "b", 9], ["f5", "b", "pl", "#DEF#", 0],
        ["f6", "c", "sg", "#MISSING#", 4], ["f7", "c", "pl", "#DEF#", None],
    ],
    columns=["form_id", "lexeme", "cell", "orth_form", "frequency"],
)  # fmt: skip
PARALEX = {
    ("a", "sg"): 5, ("a", "pl"): 3, ("b", "sg"): 9, ("b", "pl"): 0,
    ("c", "sg"): 4, ("c", "pl"): None,
}  # fmt: skip


def test_paralex_with_frequencies_of_forms(tmp_path):
    FORMS.to_csv(tmp_path / "x_forms.csv", index=False)
    (tmp_path / "x_lexemes.csv").write_text("lexeme_id,inflection_class,frequency\na,1,8\nb,2,9\n")
    counts = wl.data.count(tmp_path)
    assert ranges(counts) == ranges(wl.data.count(tmp_path / "x_forms.csv")) == PARALEX
    assert counts.attributes.to_dict("list") == {
        "inflection_class": ["1", "2", ""], "defective": ["", "pl", "pl"],
        "missing_form": ["", "", "sg"],
    }  # fmt: skip
    again = wl.data.read_counts(wl.data.counts_frame(counts))
    assert again.labelled_defective(1).tolist() == [False, True, True]
    with pytest.raises(wl.InputError, match="cannot be evidence"):
        wl.models.Gaps(cell="pl", by="Defective").resolved(counts)
    FORMS.replace("#DEF#", "x").to_csv(tmp_path / "x_forms.csv", index=False)
    assert ranges(wl.data.count(tmp_path)) == PARALEX
    filled = wl.data.fill_counts(pd.DataFrame({"form": ["az", "q"]}), tmp_path)
    assert filled["count"].tolist() == [1, 0]


@pytest.mark.parametrize("by_form", [True, False])
def test_paralex_with_a_table_of_frequencies(tmp_path, by_form):
    for name, part in (("1.csv", FORMS[:3]), ("2.csv", FORMS[3:])):
        part.drop(columns="frequency").to_csv(tmp_path / name, index=False)
    own = FORMS.dropna().rename(columns={"form_id": "form", "frequency": "value"})
    own = own.groupby(["form"] if by_form else ["lexeme", "cell"], as_index=False)["value"].sum()
    pd.concat([own.assign(source="web"), own.assign(source="books", value=1)]).to_csv(
        tmp_path / "f.csv"
    )
    resources = [
        {"name": "forms", "path": ["1.csv", "2.csv"]},
        {"name": "frequencies", "path": "f.csv"},
    ]
    (package := tmp_path / "x.package.json").write_text(json.dumps({"resources": resources}))
    with pytest.raises(wl.InputError, match="--where source=NAME: web, books"):
        wl.data.count(package)
    assert ranges(wl.data.count(package, where="source=web")) == PARALEX
    assert ranges(wl.data.count(package, where="source=web", floor=1))["c", "pl"] == 0


@settings(max_examples=15)
@given(st.dictionaries(WORDS, st.tuples(st.integers(1, 10**9), st.integers(1, 9)), min_size=1))
def test_any_lexicon_is_read_exactly(write, lexicon):
    counts = {(w, c): n for w in lexicon for c, n in zip(("sg", "pl"), lexicon[w], strict=True)}
    rows = "".join(f"{w}{c},{w},{c},{n}\n" for (w, c), n in counts.items())
    assert ranges(wl.data.count(write("form_id,lexeme,cell,frequency\n" + rows))) == counts
    unimorph = write("".join(f"{w}\t{w}{c}\tN;{c.upper()}\n" for w, c in counts), "u.tsv")
    words = write("".join(f"{w}{c} {n}\n" for (w, c), n in counts.items()))
    assert ranges(wl.data.count(words, paradigms=unimorph)) == counts


def test_cells_may_be_named_by_numbers(write):
    assert wl.data.count(write("lexeme,1,2\na,4,5\nb,6,7\n")).cells == ("1", "2")


def test_a_table_per_million_needs_the_corpus_size(write):
    path = write("lexeme,sg,pl\na,1.5,0\nb,0.1,20\n")
    with pytest.raises(wl.InputError, match="--corpus-size"):
        wl.data.count(path)
    counts = wl.data.count(path, corpus_size=1e8)
    np.testing.assert_array_equal(counts.upper, [[150, 4], [10, 2000]])


PIECES = [*'\t\n ,;a1-#_"{', "2000", "V;SG", "#DEF#", "lexeme", "cell", "form"]
STARTS = [
    "", TREEBANK, LIST, *PARADIGMS.values(), FORMS.to_csv(index=False), "a\t2000\t1\t1\n" * 3,
]  # fmt: skip


@pytest.mark.parametrize("start", STARTS, ids=range(len(STARTS)))
@settings(max_examples=25)
@given(junk=st.lists(st.sampled_from(PIECES), max_size=9).map("".join), cut=st.integers(0, 60))
def test_no_damaged_source_gives_a_traceback(write, start, junk, cut):
    path = write(start[: len(start) - cut] + junk)
    with suppress(wl.InputError):
        assert wl.data.count(path).count.min() >= 0
    with suppress(wl.InputError):
        assert wl.data.count(write(LIST, "list.txt"), paradigms=path).count.min() >= 0
    with suppress(wl.InputError):
        assert Corpus(path).count().floor >= 1
