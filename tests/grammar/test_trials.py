import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wugless as wl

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
        ("drik", "dum"): ("other", False),
    }
    frame = read(tmp_path, "\n".join([HEADER, *(f"a,I,{i},{r}" for i, r in coded)])).frame
    assert list(zip(frame["suffix"], frame["palatalized"], strict=True)) == list(coded.values())
    assert frame["final"].tolist()[:5] == ["k", "k", "g", "t", "tʃ"]
    assert frame["velar"].tolist()[:5] == [True, True, True, False, False]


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
