"""A list and a lexicon that spell differently are matched or refused, and make no gaps."""

from itertools import product

import pandas as pd
import pytest
from source_files import ranges, writer

import wugless as wl
from wugless.data.russian import old_spelling

SYLLABLES = ["".join(letters) for letters in product("bcdflmnprst", "aeiou")]
STEMS = [first + second for first in SYLLABLES for second in SYLLABLES[:25]]
LONG_LIST = {stem + "n": 3 for stem in STEMS}  # long enough to show where marks are written


@pytest.fixture
def filled(tmp_path):
    """The counts of some forms in a list; −1 where they are unknown."""

    def filled(forms, listed, **options):
        path = writer(tmp_path)("".join(f"{word}\t{count}\n" for word, count in listed.items()))
        table = wl.data.fill_counts(pd.DataFrame({"form": forms}), path, **options)
        return table["count"].fillna(-1).tolist()

    return filled


@pytest.mark.parametrize(
    ("form", "word"),
    [
        ("rēgī", "regi"), ("vīta", "uita"), ("iam", "jam"), ("cœlum", "coelum"),
        ("Straße", "strasse"),
        ("мечта́", "мечта"), ("и\u0301ли", "или"), ("țară", "ţară"), ("λόγος", "λόγοσ"),
        ("שָׁלוֹם", "שלום"), ("вера", "вѣра"), ("хлѣбъ", "хлеб"), ("l’eau", "l'eau"),
    ],
)  # fmt: skip
def test_a_spelling_that_the_list_does_not_use_is_matched(filled, form, word):
    assert filled([form], {word: 7}) == [7]


def test_cells_that_differ_only_in_an_unwritten_mark_are_syncretic(tmp_path):
    forms = pd.DataFrame({"lexeme": ["via"], "nom": "via", "abl": "viā", "gen": "viārum"})
    counts = wl.data.count(writer(tmp_path)("via 70\nviarum 4\n"), paradigms=forms)
    assert counts.pooled_lower.tolist() == [[70, 0, 4]]
    assert ranges(counts)["via", "abl"] == (0, 70)


def test_a_mark_that_the_list_writes_makes_another_word(filled):
    listed = {"abolió": 9, "canto": 30, "cantó": 20, "está": 5, "es": 3, "son": 3, "van": 2}
    forms = ["abolio", "canto", "cantó", "es", "son", "van"]
    assert filled(forms, listed) == [0, 30, 20, 3, 3, 2]
    assert filled(forms, listed, spelling="loose") == [9, 50, 50, 3, 3, 2]
    assert filled(["rēgī", "rex"], {"regi": 4, "rex": 9}, spelling="exact") == [0, 9]


def test_a_sign_may_be_written_only_at_the_end_of_a_word(filled):
    listed = LONG_LIST | {stem + "ò": 2 for stem in STEMS[:30]} | {"porto": 9, "portò": 4}
    assert filled(["pòrto", "portò"], listed) == [9, 4]


def test_a_rare_final_mark_is_heeded_if_the_list_writes_it_elsewhere(filled):
    listed = LONG_LIST | {"rí" + stem: 2 for stem in STEMS[:30]} | {"flui": 90}
    assert filled(["fluí", "ban", "baban", "baben", "babin", "babon"], listed)[0] == 0


def test_another_words_accents_are_no_sign_of_careless_spelling(filled):
    stems = STEMS[:30]
    listed = LONG_LIST | {s + "ère": 5 for s in stems} | {s + "éré": 50 for s in stems}
    assert filled([stem + "ère" for stem in stems], listed) == [5] * 30


@pytest.mark.parametrize(
    ("forms", "listed", "message"),
    [
        (["ʃiːp", "ʃɪp"], {"sheep": 5, "ship": 4}, "in IPA"),
        (["kniga", "knigi"], {"книга": 5, "книги": 4}, "another script"),
        (["regi", "rex"], {"rēgī": 5, "rēx": 4}, "regi as rēgī"),
        (["rēgī", "rēx", "lēx"], {"regi": 5, "rex": 4, "lēx": 1}, "rēgī as regi"),
        (
            [stem + "n" for stem in STEMS[:90]] + [stem + "re" for stem in STEMS[:5]],
            LONG_LIST | {stem + "ré": 2 for stem in STEMS[:30]},
            "babare as babaré",
        ),
        (
            [stem + "ōs" for stem in STEMS[:20]],
            {stem + ending: 4 for stem in STEMS[:20] for ending in ("ōs", "os")},
            "the macron only some of the time",
        ),
    ],
    ids=range(6),
)
def test_what_cannot_be_matched_is_refused(filled, forms, listed, message):
    with pytest.raises(wl.InputError, match=message):
        filled(forms, listed)


def test_a_form_that_the_list_could_not_hold_is_unknown(filled):
    assert filled(["se va", "va", "ve"], {"va": 5, "se": 9}) == [-1, 5, 0]


def test_paralex_without_spellings_cannot_be_counted_in_a_list(tmp_path):
    write = writer(tmp_path)
    forms = write("form_id,lexeme,cell,phon_form\n1,a,sg,k a t\n2,a,pl,k a t s\n", "forms.csv")
    with pytest.raises(wl.InputError, match="phonetic symbols"):
        wl.data.count(write("cat 5\ncats 2\n"), paradigms=forms)


def test_russian_before_1918(filled):
    listed = {"новаго": 2, "нового": 5, "синія": 3, "синими": 1, "зданія": 4, "разсказъ": 6}
    forms = ["нового", "синие", "синими", "здание", "здания", "рассказ"]
    assert filled(forms, listed) == [7, 3, 1, 0, 4, 6]


def test_the_built_in_paradigms_count_old_spellings(tmp_path):
    path = writer(tmp_path)("видитъ 500\nвидит 20\nвидишь 9\nвѣришь 4\n")
    found = ranges(wl.data.count(path, paradigms="russian-verbs"))
    assert (found["видеть", "3sg"], found["верить", "2sg"]) == (520, 4)
    exact = ranges(wl.data.count(path, paradigms="russian-verbs", spelling="exact"))
    assert exact["видеть", "3sg"] == 20


@pytest.mark.parametrize(
    ("text", "russian"),
    [("изслушвам път", False), ("ліс міра", False), ("њива", False), ("съезд міръ", True)],
)
def test_other_languages_are_not_taken_for_old_russian(text, russian):
    assert old_spelling.is_russian(text) == russian
