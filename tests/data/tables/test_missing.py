"""A missing value is never a level, and a level is never taken for a missing value."""

import pandas as pd
import pytest

import wugless as wl
from wugless.data.tables.missing import missing_entries
from wugless.data.tables.table import read_table


def missing(entries, **options):
    table = read_table(pd.DataFrame({"a": entries, "b": "x"}))
    return list(pd.Series(entries)[missing_entries(table, "a", **options)])


@pytest.mark.parametrize("code", ["NA", "None", "null", "NULL", "NaN", "N/A", "n/a", "#N/A"])
@pytest.mark.parametrize("others", [["ši", "xi"], ["Yes", "No"], ["S1", "S2"]])
def test_what_programs_write_is_missing_and_is_named(code, others, caplog):
    assert missing([*others, code, ""]) == [code, ""]
    assert f"'{code}' in column 'a' is read as a missing value" in caplog.text


@pytest.mark.parametrize("others", [[], ["up"], ["up", "down"], ["t", "f"]])
def test_a_word_that_no_program_writes_is_a_level(others, caplog):
    assert missing([*others, "none", "na", "Nan"]) == []
    assert not caplog.text


def test_nan_is_a_word_with_a_message_unless_it_stands_among_answers_or_numbers(caplog):
    assert missing(["wug", "nan", "blick"]) == []
    assert "'nan' in column 'a' is read as a word" in caplog.text
    assert missing(["yes", "nan", "no", "none"]) == ["nan", "none"]
    assert missing(["1", "nan", "2", "none", "None"]) == ["nan", "None"]


@pytest.mark.parametrize("entries", [["Up", "None", "Down"], ["overt", "null"]])
def test_a_column_that_can_be_read_either_way_is_refused(entries):
    with pytest.raises(wl.InputError, match=r"row 2: .* may be a missing value, or a level like"):
        missing(entries)
    assert missing(entries, levels=[entries[1]]) == []
