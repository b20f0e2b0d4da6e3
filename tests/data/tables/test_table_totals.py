"""A row is dropped as a total only if it is one, and the output names it."""

import logging

import pandas as pd
import pytest

import wugless as wl

COUNTS = "lexeme,sg,du,pl\nOfen,7,0,2\nWald,5,0,6\n"
LONG = "lexeme,cell,count\nox,sg,7\nox,pl,2\nelk,sg,5\nelk,pl,6\n"


@pytest.fixture
def read(tmp_path, caplog):
    caplog.set_level(logging.INFO, "wugless.reading")

    def read(text):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return wl.data.read_table(tmp_path / "t.csv").frame

    return read


@pytest.mark.parametrize(
    "text",
    [
        COUNTS + "All,30,0,31\n",
        COUNTS + "All,12,0,31\n",
        COUNTS + "Total,3,0,1\n",
        COUNTS + "total,13,0,9\n",
        COUNTS + "'all,1,0,1\n",
        "lexeme,sg,pl\nOfen,0,0\nWald,0,0\nTotal,0,0\n",
        "subject,copy,y\n1,None,1\n1,Total,0\n2,None,0\n2,Total,1\n",
        "subject,copy,y\na,None,1\na,Total,1\nb,None,1\nb,Total,1\n",
        "copy,y\nNone,0\nTotal,1\nNone,0\nTotal,1\n",
        "copy,yes,n\nNone,3,20\nPartial,10,22\nTotal,19,25\n",
        "singular,plural\nOfen,Öfen\nTotal,Totale\n",
        LONG + "Total,sg,12\nTotal,pl,3\n",
    ],
)
def test_data_with_the_name_of_a_total_stays(read, caplog, text):
    assert read(text).to_csv(index=False, lineterminator="\n") == text
    assert not caplog.messages


@pytest.mark.parametrize(
    ("text", "kept", "named"),
    [
        (COUNTS + "Total,12,0,8\n", 2, "'Total' in row 4"),
        (COUNTS + "all,12,,8\n", 2, "'all' in row 4"),
        ("word,n\nSum,9\nof,5\nSum,4\n", 2, "'Sum' in row 2"),
        ("word,n,rate,floor\na,7,0.5,40\nb,5,0.1,40\nИтого:,12,0.3,40\n", 2, "'Итого:' in row 4"),
        ("word;n\na;1.200\nb;34\nTotal;1.234\n", 2, "'Total' in row 4"),
        (LONG + "Total,,20\n", 4, "'Total' in row 6"),
        (LONG + "Total,sg,12\nTotal,pl,8\n", 4, "'Total' in rows 6, 7"),
    ],
)
def test_totals_are_dropped_and_named(read, caplog, text, kept, named):
    assert len(read(text)) == kept
    assert caplog.messages == [f"t.csv: skipped the totals labelled {named}."]


def test_both_margins_of_a_long_table_are_dropped(read):
    data = read(LONG).astype({"count": int})
    wide = data.pivot_table("count", "lexeme", "cell", aggfunc="sum", margins=True)
    long = read(wide.stack().rename("count").to_csv())
    assert sorted(long.to_numpy().tolist()) == sorted(data.astype(str).to_numpy().tolist())


def test_a_total_that_is_out_of_date_is_refused_until_it_is_marked_as_data(read):
    with pytest.raises(wl.InputError, match=r"row 4: .* apostrophe: 'Total"):
        read(COUNTS + "Total,13,0,8\n")
    assert read(COUNTS + "'Total,13,0,8\n")["lexeme"].tolist() == ["Ofen", "Wald", "Total"]


def test_a_frame_keeps_a_lexeme_called_all():
    frame = pd.DataFrame({"lexeme": ["Ofen", "Wald", "All"], "sg": [7, 5, 40], "pl": [0, 0, 0]})
    assert wl.data.read_counts(frame).lexemes.tolist() == ["Ofen", "Wald", "All"]
