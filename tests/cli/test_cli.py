import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import wugless as wl
from wugless.cli.results import Results


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gaps", "--cell", "1st"], "Unknown cell '1st'"),
        (["gaps", "--by", "stem"], "stem_final"),
        (["gaps", "absent.csv"], "neither a file nor"),
        (["gaps", "bad.csv"], "row 3: '-1' in column '1sg' is negative"),
        (["gaps", "--max-share", "2"], "max_share"),
        (["gaps", "--prior", "usee=Normal(0,1)"], "Did you mean 'use'"),
        (["gaps", "--out", "bad.csv"], "not a folder"),
        (["paradigms", "--beta", "-1"], "beta"),
        (["paradigms", "--draws", "0"], "draws"),
        (["data", "count", "bad.csv", "--paradigms", "russian-verbs"], "--column word=NAME"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(cli, arguments, message):
    Path("bad.csv").write_text("lexeme,1sg,3sg\na,1,2\nb,-1,2\n")
    outcome = cli(*arguments)
    assert outcome.status == 2
    assert message in outcome.err
    assert [path.name for path in Path().iterdir()] == ["bad.csv"]


def test_priors_are_printed_as_replaced(cli):
    outcome = cli("gaps", "--prior", "group_sd=Exponential(lam=2)", "--show-model")
    assert "group_sd ~ Exponential(lam=2)" in outcome.out


def test_a_failed_fit_exits_with_3_and_says_so_at_the_top(cli, rnc):
    counts, _ = wl.simulate.plant_gaps(rnc.take(slice(150)), seed=1)
    wl.data.write_counts(counts, "few.csv")
    arguments = ("gaps", "few.csv", "--draws", 20, "--out", "out", "--quiet")
    outcome = cli(*arguments)
    assert (outcome.status, outcome.out) == (3, "")
    assert "Do not trust" in outcome.err
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert page.index("Do not trust") < page.index("SIMULATED") < page.index('class="answer"')
    assert len(pd.read_csv("out/gaps.csv")) == 150
    assert not wl.load("out/fit.nc").diagnosis.ok
    assert cli(*arguments).status == 2


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_an_interrupted_run_leaves_earlier_results_as_they_were(tmp_path, error):
    def fail(path):
        path.write_text("half")
        raise error

    def publish(value, **more):
        files = {"a.csv": pd.DataFrame({"x": [value]}), **more}
        Results("x", ["a.csv"], tmp_path, True, True).publish(wl.report.Report("", [], []), files)

    publish(1)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(error):
        publish(2, fit=fail)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_runs_without_out_get_folders_of_their_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(3):
        Results("gaps", [], None, False, True).publish(wl.report.Report("", [], []), {})
    assert len(list(tmp_path.glob("results/gaps-*/report.html"))) == 3


def test_help_loads_no_numerical_library():
    code = "import sys, wugless.cli.app; print({'numpy', 'pandas', 'pymc'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_simulations_and_studies_that_fit_nothing_load_no_model():
    code = """
import sys, wugless as wl
for name in wl.simulate.__all__:
    getattr(wl.simulate, name)
wl.studies.learner_recovery, wl.studies.separating_designs, wl.studies.replicate
print({"wugless.models", "wugless.inference"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gaps", "--draws", 10**9], "draws must be a whole number from 4 to 10,000,000"),
        (["gaps", "--tune", 10**9], "tune must be"),
        (["gaps", "--chains", 10**6], "chains must be"),
        (["gaps", "--floor", 10**30], "over the limit"),
        (["calibrate", "rates", "--draws", 10**9], "draws must be"),
        (["experiment", "--draws", 10**7, "--chains", 1000], "GB of memory"),
        (["experiment", "--tune", 10**7, "--chains", 1000], "GB of memory"),
        (["maxent", "table-2", "--draws", 10**7, "--chains", 1000], "GB of memory"),
    ],
)
def test_huge_settings_are_refused(cli, arguments, message):
    outcome = cli(*arguments)
    assert outcome.status == 2
    assert message in outcome.err


def test_one_prior_given_twice_is_refused(cli):
    priors = ("--prior", "group_sd=HalfNormal(1)", "--prior", "group_sd=HalfNormal(2)")
    assert "two priors" in cli("gaps", *priors, "--show-model").err
