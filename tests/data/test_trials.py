import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wugless as wl
from wugless.data.experiments.reading import read_test_trials

HEADER = "subject,language,item,response"


def read(tmp_path, text):
    (path := tmp_path / "trials.csv").write_text(text, encoding="utf-8")
    return wl.data.read_trials(path)


def test_responses_are_coded(tmp_path):
    coded = {
        ("blik", "blitʃi"): ("i", True),
        ("blik", "bliki"): ("i", False),
        ("/Bliɡ/", "[ˈbliʤa]"): ("a", True),
        ("blit", "blit͡ʃi"): ("i", True),
        ("blitʃ", "blitʃi"): ("i", False),
        ("drik", "ditʃi"): ("i", True),
        ("drik", "driks"): ("s", False),
        ("drik", "drik"): ("∅", False),
    }
    frame = read(tmp_path, "\n".join([HEADER, *(f"a,I,{i},{r}" for i, r in coded)])).frame
    assert list(zip(frame["suffix"], frame["palatalized"], strict=True)) == list(coded.values())
    assert frame["final"].tolist()[:5] == ["k", "k", "g", "t", "tʃ"]
    assert frame["velar"].tolist()[:5] == [True, True, True, False, False]


def trials_of(pairs, **columns):
    """With enough plain responses to show that the suffixes are -i and -a."""
    rows = [*pairs, *[("nup", "nupi"), ("nup", "nupa")] * 15]
    frame = pd.DataFrame(rows, columns=["item", "response"])
    for name, values in columns.items():
        frame[name] = pd.Series(values)
    return wl.data.read_trials(frame.assign(subject="s", language="I"))


def coding_of(item, response, **columns):
    first = trials_of([(item, response)], **columns).frame.iloc[0]
    assert first["response"] == response
    return first["suffix"], first["palatalized"]


PALATAL = [
    *["tʃ", "t͡ʃ", "ʧ", "dʒ", "ʃ", "ʒ", "ts", "t͡s", "ʦ", "dz", "s", "z", "t", "c", "ɟ", "ç", "j"],
    *["kʲ", "gʲ", "kj", "ky", "k'", "tɕ", "ɕ", "tʲ", "tj", "tsʲ", "ʃtʃ", "ttʃ", "tʃʰ"],
    *["tʂ", "t͡ʂ", "d͡ʐ", "k̟", "kç", "ki̯", "kʸ", "ț", "ķ"],
    *["ch", "tch", "sh", "zh", "dzh", "sch", "tsch", "shch", "cz", "č", "š", "ž", "ć", "CH"],
]
NOT_PALATAL = ["k", "g", "x", "kk", "ck", "kh", "kʰ", "p", "ʔ", ""]


@pytest.mark.parametrize("outcome", PALATAL + NOT_PALATAL)
def test_any_palatal_or_coronal_outcome_of_a_velar_is_palatalization(outcome):
    assert coding_of("fluk", f"flu{outcome}i") == ("i", outcome in PALATAL)


@pytest.mark.parametrize(
    ("item", "response", "coding"),
    [
        ("флук", "флучи", ("i", True)),
        ("флук", "флуцы", ("i", True)),
        ("fluk", "флу́ки", ("i", False)),
        ("флуг", "флуджи", ("i", True)),
        ("flug", "fludgi", ("i", True)),
        ("fluck", "fluchi", ("i", True)),
        ("fluck", "flucka", ("a", False)),
        ("flush", "flushi", ("i", False)),
        ("fluk", "flu.tʃ-í", ("i", True)),
        ("fluk", "flu'ki", ("i", False)),
        ("fluk", "flotsi", ("i", True)),
        ("fluk", "futsi", ("i", True)),
        ("fluk", "flunki", ("i", False)),
        ("fluk", "fluktʃi", ("tʃi", False)),
        ("fluk", "flutʃki", ("ki", True)),
        ("flusk", "fluʃtʃi", ("i", True)),
        ("flank", "flani", ("i", False)),
        ("flut", "flutsi", ("i", True)),
        ("flut", "flutʲa", ("a", True)),
        ("flut", "fludi", ("i", False)),
        ("flut", "fluts", ("s", False)),
        ("flus", "flushi", ("i", True)),
        ("flu", "flui", ("i", False)),
    ],
)
def test_a_response_is_aligned_with_its_item(item, response, coding):
    assert coding_of(item, response) == coding


def test_the_suffixes_in_use_settle_a_doubtful_division():
    rows = [("mat", "matsi"), ("mak", "makja"), ("mak", "matsi")]
    frame = trials_of(rows + [("map", "mapsi"), ("map", "mapja")] * 5).frame.head(3)
    assert frame["suffix"].tolist() == ["si", "ja", "i"]
    assert frame["palatalized"].tolist() == [False, False, True]


def test_the_final_may_be_named():
    assert coding_of("ruka", "rutsi", final=["k"]) == ("i", True)
    assert coding_of("ruka", "ruki", final=["k"]) == ("i", False)
    assert coding_of("moch", "moši", final=["x"]) == ("i", True)
    assert coding_of("moch", "mochi", final=["x"]) == ("i", False)


@given(
    onset=st.sampled_from(["p", "st", "tr", "kl", "tʃ", "s", "g"]),
    vowel=st.sampled_from("aeiou"),
    coda=st.sampled_from(["", "", "r", "l", "m"]),
    final=st.sampled_from("kgx"),
    outcome=st.sampled_from([None, *PALATAL]),
    suffix=st.sampled_from("ia"),
    slip=st.sampled_from([None, *"aeiou"]),
)
def test_a_response_is_coded_as_it_was_made(onset, vowel, coda, final, outcome, suffix, slip):
    response = onset + (slip or vowel) + coda + (outcome or final) + suffix
    assert coding_of(onset + vowel + coda + final, response) == (suffix, outcome is not None)


def test_the_output_lists_the_outcomes_and_names_what_is_left_out(caplog):
    caplog.set_level("INFO")
    rows = [("mak", "matsi"), ("mak", "matsi"), ("mak", "magi"), ("mak", "dunno"), ("mak", "?")]
    trials = trials_of(rows)
    assert trials.outcomes().values.tolist() == [
        ["k", "ts", "i", "palatalized", 2, "mak → matsi"],
        ["k", "g", "i", "another change", 1, "mak → magi"],
        ["p", "p", "a", "unchanged", 15, "nup → nupa"],
        ["p", "p", "i", "unchanged", 15, "nup → nupi"],
        ["", "", "", "left out", 1, "mak → dunno (row 4)"],
        ["", "", "", "left out", 1, "mak → ? (row 5)"],
    ]
    assert "Counted as palatalization: k → ts (2)." in caplog.text
    assert "not counted as palatalization: k → g (1)." in caplog.text
    assert "left out: mak → dunno (row 4), mak → ? (row 5)." in caplog.text
    assert "2 rows whose response could not be aligned left out" in str(trials)
    saved = wl.data.Trials.from_dataset(trials.to_dataset())
    pd.testing.assert_frame_equal(saved.outcomes(), trials.outcomes())


def test_many_unaligned_responses_are_refused():
    with pytest.raises(wl.InputError, match=r"4 of 34 responses.*too many.*mak → inamak"):
        trials_of([("mak", "inamak")] * 4)


def test_a_missing_value_is_not_a_response():
    spellings = ["None", "none", "null", "NULL", "NaN", "nan", "N/A", "NA", "na", "#N/A"]
    trials = trials_of([("non", "none"), ("nan", "nana"), *[("nok", s) for s in spellings]])
    assert trials.missing == len(spellings)
    assert trials.frame["suffix"].tolist()[:3] == ["e", "a", "i"]


def test_saved_trials_keep_the_coding_that_they_were_fitted_with():
    saved = trials_of([("mak", "matsi")]).to_dataset().drop_vars("outcome")
    del saved.attrs["unaligned"]
    saved["suffix"] = ("trial", ["si", *saved["suffix"].values[1:]])
    saved["palatalized"] = ("trial", [False] * saved.sizes["trial"])
    first = wl.data.Trials.from_dataset(saved).outcomes().iloc[0]
    assert first.tolist() == ["k", "", "si", "not palatalized", 1, "mak → matsi"]


def test_trials_to_predict_need_no_response_and_survive_a_bad_item(caplog):
    rows = pd.DataFrame({"subject": "new", "language": "I", "item": ["/Nup/", "n#k", "zog"]})
    frame = read_test_trials(rows, trials_of([])).frame
    assert frame[["item", "velar"]].values.tolist() == [["nup", False], ["zog", True]]
    assert "'n#k' has the segment '#'" in caplog.text


def test_taught_pairs_are_coded_as_responses_are():
    taught = [("bak", "batsi"), ("dok", "dotsi"), ("bap", "bapi"), ("dop", "dopa")]
    pairs = wl.data.read_pairs(pd.DataFrame(taught, columns=["input", "output"]))
    trials = trials_of([("mak", "matsi")])
    (design,) = wl.data.designs_of(trials, {"I": pairs})
    assert {candidate.suffix for candidate in design.candidates} == {"i", "a"}
    assert design.candidates[trials.chosen(design.candidates)[0]] == ("i", True)


def test_a_coded_file_as_a_spreadsheet_saves_it(tmp_path):
    trials = read(
        tmp_path,
        "Subject;Language;Item;Final;Suffix;Palatalized;Perception errors\n"
        "a;1;W1;k;-i;YES;0,04\na;1;W2;p;a;0;\nb;2;W1;k;i;false;6%\nb;2;W2;p;NA;no;6%\n",
    )
    assert trials.frame["perception_errors"].tolist() == [0.04, 0.04, 0.06]
    assert trials.frame["palatalized"].tolist() == [True, False, False]
    assert trials.frame["suffix"].tolist() == ["i", "a", "i"]
    assert "1 row with missing values left out" in str(trials)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("subject,language,item\na,I,bik", "no column 'response'"),
        (f"{HEADER}\na,I,bik,", "every row lacks"),
        (f"{HEADER}\na,I,bik,biki\na,II,bik,biki", "row 3.*label of their own"),
        (f"{HEADER}\na,I,bik,bi4i", "row 2.*IPA"),
        (f"{HEADER}\na,I,b4k,biki", "row 2: column 'item' must be in IPA.*'4'"),
        (f"{HEADER},perception_errors\na,I,bik,biki,4", "share from 0 to 1"),
        (f"{HEADER},suffix,palatalized\na,I,bik,biki,i,maybe", "yes nor no"),
    ],
)
def test_bad_trials_are_refused(tmp_path, text, cause):
    with pytest.raises(wl.InputError, match=cause):
        read(tmp_path, text)


@given(st.integers(0, 1000), st.integers(1, 14))
def test_simulated_trials_read_back(seed, items):
    design = wl.data.paper_design(items)
    made = wl.simulate.experiment(wl.learners.Schemas(), design, subjects=2, lapse=0.8, seed=seed)
    read_back = wl.data.read_trials(made.table().drop(columns=["suffix", "palatalized", "final"]))
    assert read_back.simulated
    pd.testing.assert_frame_equal(read_back.frame, made.frame)


def test_subjects_respond_at_the_rates_of_the_formula():
    learner, design = wl.learners.MGL(), wl.data.paper_design(6)
    trials = wl.simulate.experiment(
        learner, design, subjects=4000, lapse=0.2, temperature=0.5, spread=0, seed=1
    )
    item = design.items[0]
    forms = [item + "i", item[:-1] + "tʃi", item + "a", item[:-1] + "tʃa"]
    squares = learner.learn(design.languages["II"]).probabilities([item] * 4, forms) ** 2
    said = trials.frame.query("language == 'II' and item == @item")["response"]
    shares = np.array([(said == form).mean() for form in forms])
    assert shares == pytest.approx(0.8 * squares / squares.sum() + 0.05, abs=0.025)
