"""A folder of results holds one run's files, and a run that cannot write says so in a line."""

import errno
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import wugless as wl
from wugless.cli.result_record import RECORD

LEARN = ("learn", "schemas", "language-1", "--out", "o")
EXPLAIN = ("learn", "mgl", "language-1", "--out", "o", "--xlsx")
SCHEMAS = {"schemas.csv", "predictions.csv", "alternations.csv", "report.html", RECORD}


def names():
    return {path.name for path in Path("o").iterdir()}


def test_overwriting_leaves_one_runs_results_and_the_users_files(cli):
    cli(*EXPLAIN)
    mine = {"notes.txt", "weights.csv", "fit.nc"}
    for name in mine:
        Path("o", name).write_text("mine")
    outcome = cli(*LEARN, "--overwrite")
    assert "Removed an earlier run's rules.csv, tables.xlsx." in outcome.out
    assert names() == SCHEMAS | mine


def test_an_edited_result_and_the_users_workbook_stay_as_they_are(cli):
    cli(*EXPLAIN)
    for name in ("rules.csv", "tables.xlsx"):
        Path("o", name).write_text("mine")
    cli(*LEARN, "--overwrite")
    assert Path("o/rules.csv").read_text() == Path("o/tables.xlsx").read_text() == "mine"


def test_a_result_that_the_command_reads_stays_until_the_next_run(cli):
    short = ("--runs", 2, "--replications", 100, "--out", "o")
    cli("learn", "gla", "table-2", *short)
    cli("maxent", "o/learned.OTGrammar", "--map-only", "--out", "o", "--overwrite")
    praat = {"learned.OTGrammar", "learned.PairDistribution"}
    assert names() == {"weights.csv", "report.html", RECORD} | praat
    cli(*LEARN, "--overwrite")
    assert names() == SCHEMAS


def test_nothing_is_removed_without_overwrite(cli):
    cli(*EXPLAIN)
    for name in ("report.html", "predictions.csv", "alternations.csv"):
        Path("o", name).unlink()
    assert cli(*LEARN).status == 0
    assert names() == SCHEMAS | {"rules.csv", "tables.xlsx"}


def test_nothing_is_removed_by_a_run_that_fails(cli, monkeypatch):
    def fill_the_disk(report, path):
        raise OSError(errno.ENOSPC, "No space left on device")

    cli(*EXPLAIN)
    before = names()
    monkeypatch.setattr(wl.report.Report, "save", fill_the_disk)
    outcome = cli(*LEARN, "--overwrite")
    assert outcome.err == f"Error: {Path('o/report.html')}: No space left on device.\n"
    assert names() == before


def test_results_without_a_record_are_told_from_the_users_files(cli):
    cli(*EXPLAIN)
    Path("o", RECORD).unlink()
    shutil.copy(Path(__file__).parents[1] / "fixtures/format-1.nc", "o/fit.nc")
    shutil.copy("o/fit.nc", "o/fit-best.nc")
    shutil.copy("o/rules.csv", "o/my-rules.csv")
    shutil.copy("o/rules.csv", "o/explanations.csv")
    os.utime("o/explanations.csv", (0, time.time() + 3600))  # as if edited later
    wl.data.write_table(pd.DataFrame({"constraint": ["Max"], "weight": [1]}), "o/weights.csv")
    cli(*LEARN, "--overwrite")
    assert names() == SCHEMAS | {"fit-best.nc", "my-rules.csv", "explanations.csv", "weights.csv"}


LIMITED = """
import resource, sys
from wugless.cli.app import main
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
main(sys.argv[1:])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit the size of files")
@pytest.mark.parametrize(
    "arguments",
    [
        ["rates", "t.csv", "--formula", "y ~ 1 + (1 | g)", "--out", "o"],
        ["data", "export", "rnc-verbs", "o/verbs.xlsx"],
    ],
)
def test_a_limit_on_file_size_gives_one_line(tmp_path, arguments):
    pd.DataFrame({"y": [0, 1, 1] * 20, "g": [*"abcde"] * 12}).to_csv(tmp_path / "t.csv")
    command = [sys.executable, "-B", "-c", LIMITED, *arguments]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 2
    (line,) = run.stderr.splitlines()
    assert line.endswith("File too large.")
    assert not list(tmp_path.glob("o/*"))
