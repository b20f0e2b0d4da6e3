from pathlib import Path

import pandas as pd
import parselmouth
import pytest
from parselmouth.praat import call

import wugless as wl

PAIRS = "input,output\npak,patʃi\nluk,lutʃi\nmit,miti\nsop,sopi\nrad,rada\nnab,naba\n"
QUICK = ("--replications", 2000, "--runs", 3, "--seed", 1, "--jobs", 1)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_mgl_writes_rules_predictions_and_explanations(cli):
    done = cli(
        "learn",
        "mgl",
        write("p.csv", PAIRS),
        "--test",
        write("t.txt", "tok\npak\n"),
        "--explain",
        "tok",
        "--out",
        "r",
    )
    assert done.status == 0
    assert "k → tʃi" in done.out
    assert {"change", "context", "scope", "hits", "confidence"} <= set(pd.read_csv("r/rules.csv"))
    table = pd.read_csv("r/predictions.csv").set_index(["input", "output"])
    assert table.loc[("tok", "totʃi"), "confidence"] == pytest.approx(0.570, abs=0.001)
    assert table.loc[("pak", "patʃi"), ["probability", "source"]].tolist() == [1, "lexicon"]
    assert set(pd.read_csv("r/explanations.csv")["input"]) == {"tok"}
    assert cli("learn", "mgl", "p.csv", "--out", "r").status == 2  # results are not replaced


def test_spaced_ipa_gives_the_same_rules(cli):
    pairs = wl.data.read_pairs(write("p.csv", PAIRS)).frame()
    spaced = pairs[["input_segments", "output_segments"]].set_axis(["Input", "Output"], axis=1)
    write("s.csv", "\ufeff" + spaced.to_csv(index=False, sep="\t").replace("\n", "\t\t\n"))
    for name in "ps":
        assert cli("learn", "mgl", f"{name}.csv", "--out", name).status == 0
    one, other = (pd.read_csv(f"{name}/rules.csv").drop(columns="change") for name in "ps")
    pd.testing.assert_frame_equal(one, other)


def test_schemas_answer_in_the_script_of_the_data(cli):
    assert (
        cli("learn", "schemas", "russian-diminutives", "--context", "syl,back", "--out", "r").status
        == 0
    )
    assert "лочок" in set(pd.read_csv("r/predictions.csv")["output"])
    assert "[+syl, +back]" in set(pd.read_csv("r/schemas.csv")["context"])


def test_gla_writes_a_grammar_that_praat_opens(cli):
    done = cli("learn", "gla", "table-2", "--initial", "Ident-labial=200", "--out", "r", *QUICK[2:])
    assert done.status == 0
    weights = pd.read_csv("r/weights.csv").set_index("constraint")
    assert weights.loc["Ident-labial", "initial"] == 200
    grammar = parselmouth.read("r/learned.OTGrammar")
    assert call(grammar, "Get ranking value", 1) == pytest.approx(weights.loc["*Stopi", "weight"])


def test_gla_says_when_it_does_not_converge(cli, reference):
    done = cli(
        "learn", "gla", reference / "ot/pater.OTGrammar", "--out", "r", *QUICK[2:], "--quiet"
    )
    assert done.status == 3
    assert "did not converge" in done.err
    assert "did not converge" in Path("r/report.html").read_text(encoding="utf-8")


def test_gla_learns_from_pairs_with_a_constraint_file(cli):
    constraints = (
        "name,kind,pattern,initial\n<b>$x$,markedness,k i #,\n"
        "*a,markedness,a #,\nId,faithfulness,.,90\n"
    )
    done = cli(
        "learn",
        "gla",
        write("p.csv", PAIRS),
        "--constraints",
        write("c.csv", constraints),
        "--out",
        "r",
        *QUICK,
    )
    assert done.status in (0, 3)
    assert pd.read_csv("r/weights.csv").set_index("constraint")["initial"].to_dict() == {
        "<b>$x$": 100,
        "*a": 100,
        "Id": 90,
    }
    assert "<b>" not in Path("r/report.html").read_text(encoding="utf-8")


def test_generated_data_stays_labelled_after_export(cli):
    assert cli("data", "export", "language-1", "l.csv").status == 0
    done = cli("learn", "mgl", "l.csv", "--features", "artificial-features", "--out", "r")
    assert "generated" in done.err
    assert set(pd.read_csv("r/rules.csv")["generated"]) == {"yes"}


def test_exported_sets_read_back_the_same(cli):
    for name in ("russian-diminutives", "russian-features", "table-5", "english-loan-stems"):
        assert cli("data", "export", name, f"{name}.csv").status == 0
    load = wl.data.load
    assert (
        wl.data.read_pairs("russian-diminutives.csv").outputs == load("russian-diminutives").outputs
    )
    assert wl.data.read_features("russian-features.csv").values == load("russian-features").values
    assert (wl.data.read_tableaux("table-5.csv").violations == load("table-5").violations).all()
    assert "лок" in wl.data.read_words(
        "english-loan-stems.csv", load("russian-diminutives").spelling
    )


@pytest.mark.parametrize(
    ("command", "text", "options", "message"),
    [
        ("mgl", PAIRS.replace("luk", "lu$"), (), "row 3: 'lu$' has the segment '$'"),
        ("mgl", PAIRS.replace("mit,miti", "mit"), (), "row 4: 1 fields"),
        ("mgl", PAIRS, ("--explain", "Q"), "'Q' has the segment"),
        ("mgl", PAIRS.replace("pak", "p" * 101), (), "limit of 100 segments"),
        ("schemas", PAIRS.replace("output", "plural"), (), "no column 'output'"),
        ("schemas", PAIRS, ("--context", "bak"), "Did you mean 'back'"),
        ("gla", "input,output,frequency,C\na,b,0,1\nc,d,1,0\n", (), "'a' has no winner"),
        ("gla", "input,output,frequency,C\na,b,1,1\n", ("--stages", 2), "--suffixes"),
        ("gla", "input,output,frequency,C\na,b,1,1\n", ("--initial", "C"), "NAME=number"),
        (
            "gla",
            '"ooTextFile"\n"OTGrammar 2"\n<OptimalityTheory> 0 2\n"A" 1 1 1',
            (),
            "row 4: the file ends",
        ),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(cli, command, text, options, message):
    done = cli("learn", command, write("in.csv", text), *options, "--out", "r")
    assert done.status == 2
    assert message in done.err
    assert not Path("r").exists()
