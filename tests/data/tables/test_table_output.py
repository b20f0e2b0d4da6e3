"""Text stays text in a spreadsheet, and what is written is read back."""

import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wugless as wl
from wugless.cli.results import Results
from wugless.data import File, read_table, write_table
from wugless.data.tables.text_guard import guarded, unguarded

FORMULAS = ["-ik", "=1+1", "+ok", "@home", "-1+1", "＝1", "'-ik", "''=1", "sep=;", "```"]
PLAIN = ["'okina", "'s", "'", "'all", "+", "-", "-1", "-0.5", "'-1", "a-b", "ёж", "{=1}"]


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_gets_an_apostrophe(text):
    assert guarded(text) == "'" + text


@pytest.mark.parametrize("text", PLAIN)
def test_other_text_is_written_and_read_as_it_is(text):
    assert guarded(text) == unguarded(text) == text


@settings(max_examples=500)
@given(st.text("'-=+@ 1.e\na", max_size=6))
def test_the_guard_is_exactly_undone(text):
    assert unguarded(guarded(text)) == text


def test_results_guard_text_and_headers_but_not_numbers(tmp_path):
    frame = pd.DataFrame(
        {"suffix": pd.Categorical(["-ik", "ok"]), "-ek": [-1.5, 2], "mixed": [-1, "=A1"]}
    )
    before = frame.copy()
    results = Results("x", ["a.csv"], tmp_path, False, True)
    results.publish(wl.report.Report("", [], []), {"a.csv": frame})
    text = (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert text == "\ufeffsuffix,'-ek,mixed\n'-ik,-1.5,-1\nok,2.0,'=A1\n"
    assert not (tmp_path / "tables.xlsx").exists()
    pd.testing.assert_frame_equal(frame, before)


def test_text_that_looks_like_a_workbooks_markup_stays_text(tmp_path):
    words = ["<r>a&b</r>", "<r><t>x</t></r>"]
    write_table(pd.DataFrame({"word": words, "n": 1}), tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").column("word").tolist() == words


def test_workbooks_and_frames_have_no_guards(tmp_path):
    frame = pd.DataFrame({"=word": FORMULAS, "n": 1})
    write_table(frame, tmp_path / "t.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active["A"]
    assert [cell.value for cell in cells] == ["=word", *FORMULAS]
    assert {cell.data_type for cell in cells} == {"s"}
    for source in (frame, tmp_path / "t.xlsx"):
        assert read_table(source).column("=word").tolist() == FORMULAS


@pytest.mark.skipif(shutil.which("soffice") is None, reason="LibreOffice is not installed")
def test_a_real_spreadsheet_runs_nothing(tmp_path):
    frame = pd.DataFrame({"=2+2": [*FORMULAS, "a;=1+1"], "n": -1})
    write_table(frame, tmp_path / "guarded.csv")
    frame.to_csv(tmp_path / "bare.csv", index=False)
    split_at_every_mark = "--infilter=CSV:44/59/9,34,76"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    options = [profile, "--headless", split_at_every_mark, "--convert-to", "xlsx"]
    subprocess.run(["soffice", *options, "guarded.csv", "bare.csv"], cwd=tmp_path, check=True)
    bare = openpyxl.load_workbook(tmp_path / "bare.xlsx").active
    assert sum(cell.data_type == "f" for row in bare for cell in row) >= 3
    sheet = openpyxl.load_workbook(tmp_path / "guarded.xlsx").active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert {cell.value for cell in sheet["B"][1:]} == {-1}


PIECES = [*"aя=+-@,;\"' \t1.\n<$", "NA", "sep=", "```", "Total", "all"]
WORDS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join).map(str.strip)
ROWS = st.tuples(WORDS.filter(bool), st.floats(-1e9, 1e9, width=32))
HEADERS = WORDS.map(lambda word: " ".join(f"{word}w".split()))


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@given(header=HEADERS, rows=st.lists(ROWS, min_size=1, max_size=5))
def test_what_is_written_is_read_back(tmp_path_factory, suffix, header, rows):
    frame = pd.DataFrame(rows, columns=[header, "x"])
    path = tmp_path_factory.getbasetemp() / f"t{suffix}"
    write_table(frame, path, overwrite=True)
    table = read_table(File(path, decimal="point"))
    assert table.frame[header].tolist() == frame[header].tolist()
    digits = 1e-15 if suffix == ".xlsx" else 0  # all that Excel holds
    np.testing.assert_allclose(table.numbers("x"), frame["x"], rtol=digits)


NAMES = st.sampled_from(["Total", "'Total", "''Total", "All", "total:", "Итого", "wug"])


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@given(names=st.lists(NAMES, min_size=3, max_size=3), off=st.integers(0, 1), first=st.booleans())
def test_a_row_that_would_pass_for_a_total_is_read_back(
    tmp_path_factory, suffix, names, off, first
):
    frame = pd.DataFrame({"lexeme": names, "sg": [4, 5, 9], "pl": [3, 6, 9 + off]})
    if first:
        frame = frame[::-1]
    path = tmp_path_factory.getbasetemp() / f"t{suffix}"
    write_table(frame, path, overwrite=True)
    assert read_table(path).frame.to_numpy().tolist() == frame.astype(str).to_numpy().tolist()
