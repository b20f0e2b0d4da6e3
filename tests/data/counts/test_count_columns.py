"""Which columns are cells, totals and attributes, and that an export always reads back."""

import logging
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from count_tables import assert_same, random_forms, tallied
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import wugless as wl

AWKWARD = [
    "all", "All", "Total", "total", "sum", "Итого", "n", "X", "id", "year", "floor", "simulated",
    "lexeme", "cell", "count", "gender", "Stem final", "defective", "form", "word", "row_names",
    "a", "a_lower", "a.lower", "a_syncretic", "cell:a", "lower:a", "attribute:a", "1sg", "NA",
    "None", "1", "007", "1,234", "1e3", "=1+1", "-ik", "'-ik", "'s", "@", "#", "sep=;", "```",
    'say "no"', "a;b", "a\tb", "TRUE", "Unnamed: 0", "a-",
]  # fmt: skip
NAMES = st.sampled_from(AWKWARD) | st.text("aя=,;\"'tʃ1-:._ ", min_size=1, max_size=5).filter(
    str.strip
)


def folded(name):
    return " ".join(name.split()).casefold()


@settings(
    max_examples=100,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.data(), st.sampled_from(["csv", "tsv", "xlsx"]))
def test_an_export_reads_back_whatever_things_are_called(tmp_path, data, suffix):
    lexemes = data.draw(st.lists(NAMES, min_size=1, max_size=4, unique_by=str.strip))
    cells = data.draw(st.lists(NAMES, min_size=2, max_size=4, unique_by=folded))
    values = st.lists(NAMES | st.just(""), min_size=len(lexemes), max_size=len(lexemes))
    attributes = {
        name: data.draw(values) for name in data.draw(st.lists(NAMES, max_size=2, unique_by=folded))
    }
    rng = np.random.default_rng(data.draw(st.integers(0, 999)))
    count = rng.integers(0, 10 ** rng.integers(1, 11), (len(lexemes), len(cells)))
    count[:, -1] = count[:, :-1].sum(axis=1)  # the last row and column look like totals
    count[-1] = count[:-1].sum(axis=0)
    table = wl.data.Counts.exact(count, cells=cells, lexemes=lexemes, attributes=attributes)
    if data.draw(st.booleans()):
        rows = random_forms(rng, table.lexemes, table.cells, unknown=0.15)
        table = replace(tallied(rows), attributes=table.attributes, simulated=True)
    table = table.floored(data.draw(st.sampled_from([1, 4])))
    wl.data.write_counts(table, tmp_path / f"counts.{suffix}", overwrite=True)
    assert_same(wl.data.read_counts(tmp_path / f"counts.{suffix}"), table)


def wide(**columns):
    nouns = {"lexeme": ["kala", "vesi", "puu"], "nom": [50, 70, 9], "gen": [30, 20, 4]}
    return pd.DataFrame(nouns | columns)


@pytest.mark.parametrize("name", ["all", "n", "Total", "sum"])
def test_a_column_is_dropped_as_a_total_only_if_it_is_one(name, caplog):
    caplog.set_level(logging.INFO, "wugless")
    assert wl.data.read_counts(wide(**{name: [5, 0, 6]})).cells == ("nom", "gen", name)
    assert not caplog.text

    summed = wl.data.read_counts(wide(**{name: [80, 90, 13]}))
    assert_same(summed, wl.data.read_counts(wide()))
    assert f"skipped the column '{name}'" in caplog.text

    larger = wl.data.read_counts(wide(**{name: [100, 95, 13]}))
    assert larger.cells == ("nom", "gen")
    assert larger.attribute(name).tolist() == ["100", "95", "13"]
    assert f"head it 'cell:{name}'" in caplog.text


def test_a_total_beside_an_allative():
    counts = wl.data.read_counts(wide(all=[5, 0, 6], total=[85, 90, 19]))
    assert counts.cells == ("nom", "gen", "all")
    assert counts.attributes.shape[1] == 0


def test_lexemes_that_differ_in_case_are_one_unless_they_share_a_cell():
    table = pd.DataFrame({"lexeme": ["Essen", "essen", "Haus"], "cell": ["sg", "pl", "sg"]})
    table["count"] = [9, 4, 7]
    assert wl.data.read_counts(table).count.tolist() == [[9, 4], [7, 0]]
    table.loc[3] = ["essen", "sg", 2]
    assert wl.data.read_counts(table).count.tolist() == [[9, 0], [2, 4], [7, 0]]


def test_every_cell_that_was_read_is_named():
    cells = [f"cell{k}" for k in range(40)]
    assert ", ".join(cells) in str(wl.data.Counts.exact(np.ones((1, 40)), cells=cells))


@pytest.fixture(scope="module")
def by_length():
    """Simulated verbs whose 1sg is used e^0.15 times as much for each further syllable."""
    rng = np.random.default_rng(2)
    syllables = rng.integers(1, 8, 300)
    others = rng.poisson(rng.lognormal(5, 1, (300, 1)), (300, 2))
    own = rng.poisson(others.sum(axis=1) * np.exp(-2 + 0.15 * syllables + rng.normal(0, 0.3, 300)))
    columns = {"syllables": syllables, "1sg": own, "2sg": others[:, 0], "3sg": others[:, 1]}
    table = pd.DataFrame({"lexeme": range(300), **columns, "simulated": "yes"})
    return wl.data.read_counts(table, attributes=["syllables"])


def test_a_numeric_attribute_gets_one_slope(by_length):
    fit = wl.fit(wl.models.Gaps(attributes=("syllables",)), by_length, seed=1)
    slope = fit.draws()["use_slope"].sel(predictor="syllables").mean()
    assert slope / by_length.attribute("syllables").astype(int).std() == pytest.approx(
        0.15, abs=0.04
    )
    one = by_length.take([0])
    expected = [
        fit.predict(replace(one, attributes=one.attributes.assign(syllables=n)))["expected"][0]
        for n in ("2", "12")
    ]
    assert np.log(expected[1] / expected[0]) == pytest.approx(1.5, abs=0.4)


def test_numbers_can_be_labels(by_length):
    model = wl.models.Gaps(attributes=("factor(syllables)",)).resolved(by_length)
    assert model.resolved(by_length) == model
    assert "syllables = 7" in model.build(by_length).coords["predictor"]
