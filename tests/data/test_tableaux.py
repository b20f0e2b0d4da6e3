from io import StringIO

import numpy as np
import pandas as pd
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call

import wugless as wl
from wugless.data.tableaux.tableaux import Candidate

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
        OTSOFT.replace("\t\t\tNo", "UR\tSR\twhatever\tNo"),
        OTSOFT.replace("\t\t\tNC", "UR\tSR\tFreq\tNC"),
        OTSOFT.replace("\t\t\tNo", "UR\tSR\tFreq\tNo").replace("\t\t\tNC\tM\n", ""),
        OTSOFT.replace("\t\t\tNo", "Input\tOutput\tFrequency\tNo"),
        OTSOFT.replace("No Coda\tMax", '"No Coda"\t"Max"').replace("pat", '"pat"'),
        CSV.replace(",1,0\n", ",-1,0\n").replace(",0,1\n", ",0,-1\n"),
        OTSOFT + "Total\t\t6\t2\t2\n",
        CSV.replace(",", ";").replace("input", "INPUT"),
        CSV.replace("output", "Candidate").replace(",1,0\n", ",*!,\n"),
    ],
)
def test_every_layout_gives_the_same_tableaux(text, tmp_path):
    assert read(text, tmp_path).table().to_csv(index=False, lineterminator="\n") == CSV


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


TWICE = "\t\t\tA\tB\nCV\tpa\t8\t1\t\n\tba\t2\t\t1\nCV\tti\t1\t\t\n\tba\t3\t2\t\n"


def test_an_input_that_is_written_again_starts_another_tableau(tmp_path):
    tableaux = read(TWICE, tmp_path)
    assert tableaux.inputs == ("CV", "CV")
    assert tableaux.totals.tolist() == [10, 4]
    pd.testing.assert_frame_equal(wl.data.read_tableaux(tableaux.table()).table(), tableaux.table())
    learner = wl.learners.GLA(replications=100, stages=2, suffixes=["a", "i"])
    assert learner.train(tableaux, runs=1).predictions()["tableau"].tolist() == [1, 1, 2, 2]
    wl.data.write_ot_grammar(tableaux, tmp_path / "x.OTGrammar")
    wl.data.write_pair_distribution(tableaux, tmp_path / "x.PairDistribution")
    praat = parselmouth.read(str(tmp_path / "x.OTGrammar"))
    assert [call(praat, "Get input", t) for t in (1, 2)] == ["CV", "CV (2)"]
    assert wl.data.read_tableaux(tmp_path / "x.OTGrammar").totals.tolist() == [10, 4]


def test_each_subjects_tableaux_of_one_input_stay_apart():
    own = {"input": ["CV", "", "CV", ""], "output": ["pa", "ba", "ti", "di"], "A": [1, 0, 0, 1]}
    frame = pd.concat([pd.DataFrame(own).assign(subject=s, frequency=1) for s in "ab"])
    tableaux = wl.data.read_grouped_tableaux(frame, "subject")
    assert tableaux.groups == ("a", "a", "b", "b")
    assert tableaux.outputs == ("pa", "ba", "ti", "di") * 2


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (['"pat', 'p"a'], ['"pat', 'p"a']),
        (['"pat', '"pa'], ['"pat', '"pa']),
        (['"pat"', "pa"], ['"pat"', "pa"]),
        (['"""pat"', '"p""a"'], ['"pat', 'p"a']),  # as Excel saves the first
        (['"p,at"', "pa"], ["p,at", "pa"]),
    ],
)
@pytest.mark.parametrize("labels", ["\t\t", "input\toutput\tfrequency"])
def test_quotation_marks_are_text_unless_a_program_added_them(labels, written, meant, tmp_path):
    text = "{}\tA\npat\t{}\t3\t1\n\t{}\t1\t0\n".format(labels, *written)
    assert list(read(text, tmp_path).outputs) == meant


@pytest.mark.parametrize(
    ("name", "entries", "is_constraint"),
    [
        ("ID", [1, 2, 3, 4], False),
        ("index", [0, 1, 2, 3], False),
        ("item_id", [17, 17, 4, 4], False),
        ("id", ["a1", "a2", "b1", "b2"], False),
        ("probability", [0.75, 0.25, 1, 0], False),
        ("Id", [0, 1, 1, 0], True),
        ("Align", [1, 2, 3, 4], True),
    ],
)
def test_a_column_that_numbers_the_rows_is_no_constraint(name, entries, is_constraint, caplog):
    caplog.set_level("INFO")
    frame = pd.read_csv(StringIO(CSV)).assign(**{name: entries})
    assert (name in wl.data.read_tableaux(frame).constraints) == is_constraint
    assert (f"'{name}' is not taken for a constraint" in caplog.text) != is_constraint


def test_a_negative_mark_among_violations_is_a_reward(tmp_path):
    assert read(CSV.replace(",0,1\n", ",0,-1\n"), tmp_path).violations[1].tolist() == [0, -1]


def test_hidden_structure_is_refused_by_name(tmp_path):
    with pytest.raises(wl.InputError, match="hidden structure, which wugless cannot learn"):
        read("input,output,hidden,probability,A\nta,TA,(TA),1,0\nta,TA,(T)A,1,1\n", tmp_path)


@pytest.mark.parametrize("weight", ["12.5%", "1/8", "25%/2", "1.25e1%", "0.125!note", "+0.125"])
def test_numbers_are_read_as_praat_reads_them(weight, tmp_path):
    call(call("Create place assimilation grammar"), "Save as text file", str(tmp_path / "p.txt"))
    pairs = tmp_path / "p.PairDistribution"
    pairs.write_text(f'"ooTextFile"\n"PairDistribution"\n1 pairs\n"an+pa" "anpa" {weight}\n')
    ours = wl.data.read_tableaux(tmp_path / "p.txt", keep_untrained=True).frequencies[0]
    assert ours == call(parselmouth.read(str(pairs)), "Get weight", 1) == 0.125


def test_praats_binary_files_are_refused_by_name(tmp_path):
    call(call("Create place assimilation grammar"), "Save as binary file", str(tmp_path / "p"))
    with pytest.raises(wl.InputError, match="Save as text file"):
        wl.data.read_tableaux(tmp_path / "p")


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
    pd.testing.assert_frame_equal(again.table(), tableaux.table())
    assert (again.decision, again.initial) == ("hg", (-1e-7,))


@pytest.mark.parametrize("name", ["pater", "russian-prepositions"])
def test_otsoft_and_praat_versions_agree(reference, name):
    one, other = (
        wl.data.read_tableaux(reference / f"ot/{name}.{ending}")
        .table()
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
