import numpy as np
import pandas as pd
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call

import wugless as wl
from wugless.data.tableaux import Candidate

OTSOFT = (
    "\t\t\tNo Coda\tMax\n\t\t\tNC\tM\npat\tpat\t3\t1\t\n\tpa\t1\t\t1\nap\ta\t2\t\t1\n\tap\t\t1\t\n"
)
CSV = "input,output,frequency,No Coda,Max\npat,pat,3,1,0\npat,pa,1,0,1\nap,a,2,0,1\nap,ap,0,1,0\n"


def read(text, folder, **options):
    (folder / "t.txt").write_bytes(text.encode())
    return wl.data.read_tableaux(folder / "t.txt", **options)


@pytest.mark.parametrize(
    "text",
    [
        OTSOFT,
        "\ufeff" + OTSOFT.replace("\n", "\t\r\n\r\n"),
        OTSOFT.replace("\t", ","),
        '"' + OTSOFT.strip("\n").replace("\t", '","').replace("\n", '"\n"') + '"',
        OTSOFT.replace("\t\n", "\n"),
        OTSOFT.replace("\t\t\tNC\tM\n", ""),
        CSV.replace(",", ";").replace("input", "INPUT"),
        CSV.replace("output", "Candidate").replace(",1,0\n", ",*!,\n"),
    ],
)
def test_every_layout_gives_the_same_tableaux(text, tmp_path):
    assert read(text, tmp_path).frame().to_csv(index=False, lineterminator="\n") == CSV


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (OTSOFT.replace("a\t2", "a\t0"), "'ap' has no winner"),
        (OTSOFT.replace("\t1\t\t1", "\t1\t0"), "row 4: 4 fields"),
        (OTSOFT.replace("\t1\t\t1", "\t1\t\t1\t1"), "row 4: 6 fields"),
        (CSV.replace("pa,1,0,1", "pa,1,0,1,1"), "row 3: 6 fields"),
        (CSV.replace("pa,1,0", "pa,1,x"), "row 3: 'x' in column 'No Coda'"),
        (CSV.replace("pa,1", "pa,-1"), "row 3: the frequency of 'pa' is negative"),
        (CSV.replace("pat,pa,", "pat,pat,"), "row 3: 'pat' has the candidate 'pat' in row 2"),
        (OTSOFT.replace("Max", "No Coda"), "'No Coda' is repeated"),
    ],
)
def test_bad_tableaux_name_the_row_or_word(text, message, tmp_path):
    with pytest.raises(wl.InputError, match=message):
        read(text, tmp_path)


def test_an_untrained_tableau_can_be_a_test_item(tmp_path):
    tableaux = read(OTSOFT.replace("a\t2", "a\t0"), tmp_path, keep_untrained=True)
    table = wl.learners.GLA(replications=20_000).train(tableaux, runs=5, seed=1).predictions()
    assert table["probability"].tolist() == pytest.approx([0.75, 0.25, 0.25, 0.75], abs=0.03)
    assert table["observed"].isna().tolist() == [False, False, True, True]


def test_files_that_praat_wrote_are_read(tmp_path):
    grammar = call("Create place assimilation grammar")
    call(grammar, "Save as text file", str(tmp_path / "p.OTGrammar"))
    data = call("Create place assimilation distribution")
    for command in ("Save as text file", "Save as short text file"):
        call(data, command, str(tmp_path / "p.PairDistribution"))
        tableaux = wl.data.read_tableaux(tmp_path / "p.OTGrammar")
        assert tableaux.outputs == ("anpa", "ampa", "atma", "apma")
        assert tableaux.frequencies.tolist() == [20, 80, 100, 0]
        assert tableaux.initial == (102.7, 100, 112)


names = st.text('aʃя"! <>[]:1\\', min_size=1, max_size=6).filter(lambda text: text.strip() == text)


@given(st.lists(names, min_size=4, max_size=4, unique=True))
def test_any_text_stays_text_in_praats_files(tmp_path_factory, texts):
    constraint, source, one, other = texts
    rows = [Candidate(source, one, 1.5, [2]), Candidate(source, other, 0, [0])]
    tableaux, folder = wl.data.Tableaux.of([constraint], rows, "x"), tmp_path_factory.mktemp("p")
    wl.data.write_ot_grammar(tableaux, folder / "x.OTGrammar", weights=[-1e-7], decision="hg")
    wl.data.write_pair_distribution(tableaux, folder / "x.PairDistribution")
    praat = parselmouth.read(str(folder / "x.OTGrammar"))
    assert [call(praat, "Get constraint", 1), call(praat, "Get candidate", 1, 2)] == [
        constraint,
        other,
    ]
    again = wl.data.read_tableaux(folder / "x.OTGrammar")
    pd.testing.assert_frame_equal(again.frame(), tableaux.frame())
    assert (again.decision, again.initial) == ("hg", (-1e-7,))


@pytest.mark.parametrize("name", ["pater", "russian-prepositions"])
def test_otsoft_and_praat_versions_agree(reference, name):
    one, other = (
        wl.data.read_tableaux(reference / f"ot/{name}.{ending}")
        .frame()
        .sort_values(["input", "output"])
        for ending in ("txt", "OTGrammar")
    )
    assert np.array_equal(one, other)


def test_constraints_count_their_patterns():
    features, c = wl.data.read_features("ipa"), wl.data.Constraint

    def count(constraint, source, product):
        return constraint.violations(features.split(source), features.split(product), features)

    assert count(c("*VV", "[+syl] [+syl]"), "pa", "paiu") == 2
    assert count(c("*D#", "[-son, +voi] # | # ŋ"), "ŋad", "ŋad") == 2
    ident = c("Ident", "{k, g}", faithfulness=True)
    assert [count(ident, "kak", output) for output in ("kaki", "katʃi", "ukak", "tʃatʃi")] == [
        0,
        1,
        0,
        2,
    ]
    with pytest.raises(wl.InputError, match=r"constraint 'X'.*Unknown feature 'voice'"):
        count(c("X", "[+voice]"), "pa", "pa")
