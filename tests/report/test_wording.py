"""A report says only what holds of its own data. The trials here are simulated."""

import inspect
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import wugless as wl
from wugless.models.experiment import statistics as classical
from wugless.models.experiment import tables as named
from wugless.report import Listing

ARCHIVE = Path(__file__).parents[1] / "fixtures" / "format-1-models.zip"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Its tables have k→či and k→ki in their labels."""
    with zipfile.ZipFile(ARCHIVE) as archive:
        return wl.load(archive.extract("experiment.nc", tmp_path_factory.mktemp("saved")))


def changed(trials, **columns):
    return replace(trials, frame=trials.frame.replace(columns))


def words_of(findings):
    blocks = [block for section in findings.sections for block in section.blocks]
    tables = [block.frame.to_csv() for block in blocks if isinstance(block, Listing)]
    return " ".join([*findings.answer, *tables])


@pytest.mark.parametrize(
    ("suffix", "columns", "labels"),
    [
        ("i", {}, ["k→či", "k→ki"]),
        ("i", {"outcome": {"tʃ": ""}}, ["k→či", "k→ki"]),
        ("e", {"suffix": {"i": "e"}}, ["palatalized", "unchanged"]),
        ("a", {}, ["palatalized", "unchanged"]),
        ("i", {"outcome": {"tʃ": "ts"}}, ["palatalized", "unchanged"]),
        ("i", {"final": {"k": "x"}}, ["palatalized", "unchanged"]),
    ],
)
def test_the_papers_labels_are_for_its_own_suffix_and_consonants(suffix, columns, labels):
    trials = changed(wl.data.load("simulated-experiment"), **columns)
    codes = wl.models.Experiment(suffix=suffix).codes(trials)
    table = classical.table(trials, codes, codes[None])
    assert table.query("statistic == 'r'")["of"].tolist() == ["two rates", *labels]


def test_another_suffix_has_no_k_to_ci_in_its_tables_or_checks(saved):
    model = replace(saved.model, suffix="e")
    trials = changed(saved.data, suffix={"i": "e"})
    rng = np.random.default_rng(1)
    tables = [
        model.table(trials, saved.draws(), rng),
        model.details(trials, saved.draws(), rng)["statistics"],
        *model.checks(trials, model.codes(trials)[None]).values(),
    ]
    assert not any("k→" in table.to_csv() for table in tables)


def test_a_saved_fit_is_reported_in_words_that_suit_its_suffix(saved):
    assert saved.table()["term"].str.contains("k→či").any()
    words = words_of(saved.model.findings(saved))
    assert "(the paper's k→či)" in words and "r,k→ki" in words and named.SCHEMAS in words

    words = words_of(replace(saved.model, suffix="a").findings(saved))
    assert "k→" not in words
    assert "r,unchanged" in words and named.SCHEMAS in words


@pytest.mark.parametrize("name", sorted(set(wl.report.__all__) - {"of_fit"}))
def test_a_public_name_describes_its_parameters(name):
    public = getattr(wl.report, name)
    lines = inspect.getdoc(public).splitlines()
    assert set(inspect.signature(public).parameters) <= set(lines)


def test_reports_of_what_fits_nothing_import_no_model():
    code = (
        "import sys\n"
        "from wugless.report import of_palatalization, of_rules, of_sweep\n"
        "print({'wugless.models', 'wugless.inference', 'pymc'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.strip() == "set()", result.stderr
