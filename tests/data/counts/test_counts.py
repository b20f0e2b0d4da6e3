from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from count_tables import assert_same
from hypothesis import given
from hypothesis import strategies as st

import wugless as wl
from wugless.data.counts.reading import counts_frame
from wugless.data.counts.tally import Paradigm, tally

WIDE = "lexeme,stem_final,1sg,3sg\nпить,tʲ,4,10\nNA,dʲ,0,7\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "counts.csv").write_text(text, encoding="utf-8", newline="")
        return wl.data.read_counts(tmp_path / "counts.csv", **options)

    return read


def test_wide(read):
    counts = read(WIDE)
    assert counts.lexemes.tolist() == ["пить", "NA"]
    assert counts.cells == ("1sg", "3sg")
    assert counts.count.tolist() == [[4, 10], [0, 7]]
    assert counts.attribute("stem_final").tolist() == ["tʲ", "dʲ"]


@pytest.mark.parametrize(
    "text",
    [
        "lexeme,stem_final,cell,count,form\nпить,tʲ,1sg,4,пью\nпить,tʲ,3sg,10,пьёт\nNA,dʲ,3SG,7,x\n",
        WIDE.replace(",", ";"),
        WIDE.replace(",", "\t"),
        "\ufeff" + WIDE.replace("\n", "\r\n\r\n"),
        WIDE + "Total,,4,17\n",
        "Verbs,,,\n\n" + WIDE,
        "Counts of verbs, 2020\n" + WIDE.replace(",", ";"),
        " Lexeme ,STEM_FINAL,1sg,3sg,Total\nпить,tʲ,4.0,10,14\nNA,dʲ,0,7,7\n",
        '"","lexeme","stem_final","1sg","3sg"\n"1","пить","tʲ",4,10\n"2","NA","dʲ",0,7\n',
    ],
)
def test_other_spellings_of_a_table_read_the_same(read, text):
    assert_same(read(text), read(WIDE))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WIDE.replace("7", "-7"), "row 3: '-7' in column '3sg' is negative"),
        (WIDE.replace("7", "7.5"), "row 3: '7.5' in column '3sg' is fractional"),
        (WIDE.replace("7", "7.000"), "row 3: .* thousands"),
        (WIDE.replace("7", "many"), "row 3: 'many' in column '3sg' is not a number"),
        (WIDE.replace("7", "1e30"), "row 3: .* limit"),
        (WIDE.replace("NA", "пить"), "row 3: the lexeme 'пить' is repeated from row 2"),
        (WIDE.replace(",7", ""), "row 3: 3 fields"),
        (WIDE + "Total,,5,18\n", "row 4: .* is not the sum"),
        (WIDE.replace("lexeme", "verb"), "no column 'lexeme'"),
        ("lexeme,cell,count\na,x,1\na,y,2\na,X,3\n", "row 4: .* repeated from row 2"),
        (
            "lexeme,cell,count,lower,upper\na,x,9,0,2\na,y,1,,\n",
            "row 2: .* between lower and upper",
        ),
        ("lexeme,1sg\na,1\n", "at least two cells"),
        ("lexeme,1sg,3sg\n", "empty"),
        ("", "empty"),
    ],
)
def test_bad_tables_name_the_row_and_cause(read, text, message):
    with pytest.raises(wl.InputError, match=message):
        read(text)


def test_bookkeeping_columns_are_not_cells(read):
    counts = read("ID,lexeme,Stem final,sg,pl,Frequency\n1,a,dʲ,4,5,9\n")
    assert counts.cells == ("sg", "pl")
    assert "stem_final" in counts.attributes


def test_an_empty_count_is_unknown_not_zero(read):
    counts = read("lexeme,a,b\nx,10,90\ny,,180\nz,NA,9\n", floor=3)
    assert counts.unknown[:, 0].tolist() == [False, True, True]
    assert counts.count[:, 0].tolist() == [10, 20, 1]
    assert "2 unknown" in str(counts)
    assert_same(wl.data.read_counts(counts_frame(counts)), counts)


def test_a_floor_turns_small_counts_into_ranges(read):
    counts = read(WIDE, floor=5)
    assert counts.lower.tolist() == [[0, 10], [0, 7]]
    assert counts.upper.tolist() == [[4, 10], [4, 7]]


@given(st.data())
def test_any_table_survives_export(data):
    word = st.text("aя=,\"'tʃ1-", min_size=1, max_size=5)
    lexemes = data.draw(st.lists(word, min_size=1, max_size=6, unique=True))
    rng = np.random.default_rng(data.draw(st.integers(0, 999)))
    count = rng.integers(0, 10 ** rng.integers(1, 12), (len(lexemes), 3))
    table = wl.data.Counts.exact(count, cells=["a", "b c", "gen.pl"], lexemes=lexemes)
    ranged = rng.random(count.shape) < 0.3
    table = replace(
        table,
        lower=np.where(ranged, count // 2, count),
        upper=count + 5 * ranged,
        shared=ranged & (rng.random(count.shape) < 0.5),
        simulated=data.draw(st.booleans()),
    ).floored(data.draw(st.integers(1, 10)))
    assert_same(wl.data.read_counts(counts_frame(table)), table)
    assert_same(wl.data.Counts.from_dataset(table.to_dataset()), table)


@pytest.mark.parametrize("name", ["rnc-verbs", "subtitles-verbs"])
def test_embedded_sets_survive_export(cli, name):
    assert name in cli("data", "list").out
    assert cli("data", "export", name, "copy.csv").status == 0
    assert_same(wl.data.read_counts("copy.csv"), wl.data.load(name))
    assert "--overwrite" in cli("data", "export", name, "copy.csv").err


def test_a_shared_count_takes_the_value_that_other_cells_predict():
    lower = np.array([[10, 90], [20, 180], [0, 450], [0, 450], [5, 0]])
    upper = np.array([[10, 90], [20, 180], [9000, 450], [3, 450], [5, 70000]])
    counts = wl.data.Counts.between(
        lower, upper, lower < upper, "ab", pd.DataFrame(index=[*"vwxyz"]), ""
    )
    assert counts.count[2:].tolist() == [[50, 450], [3, 450], [5, 45]]


def test_a_form_in_two_paradigms_bounds_both():
    paradigms = [Paradigm(name, {}, {"a": ["same"], "b": [name]}) for name in ("x", "y")]
    counts = tally(paradigms, ["a", "b"], {"same": 50, "x": 8}, floor=3, source="list")
    assert counts.lower.tolist() == [[0, 8], [0, 0]]
    assert counts.upper.tolist() == [[50, 8], [50, 2]]


@pytest.mark.parametrize("line", ["{count}\t{form}", "{form} {count}"])
def test_counting_russian_verbs(cli, tmp_path, line):
    tokens = {
        "1990": 7, "ходит": 100, "Ходит": 20, "хожу": 30, "ходю": 3, "ХОДЯТ": 5,
        "дерзит": 9, "держу": 1252, "извинит": 12, "извините": 7041,
        "тошнит": 40, "бежит": 80, "делает": 500, "пылесосит": 16, "пылесосю": 4, "пылесошу": 3,
        "объёмистый": 3,
    }  # fmt: skip
    lines = [line.format(form=form, count=count) for form, count in tokens.items()]
    (tmp_path / "list.txt").write_text("\n".join(lines), encoding="utf-8")
    assert cli("data", "count", "list.txt", "--paradigms", "russian-verbs").status == 0
    counts = wl.data.read_counts("counts.csv")

    def bounds(lexeme, cell):
        at = counts.lexemes.get_loc(lexeme), counts.cell_index(cell)
        return counts.lower[at], counts.upper[at]

    assert counts.floor == 3
    assert bounds("ходить", "3sg") == (120, 120)
    assert bounds("ходить", "1sg") == (33, 33)
    assert bounds("ходить", "2sg") == (0, 2)
    assert bounds("пылесосить", "1sg") == (7, 7)
    assert bounds("дерзить", "1sg") == bounds("держать", "1sg") == (0, 1252)
    assert bounds("извинить", "2pl") == (0, 7041)
    assert bounds("тошнить", "3sg") == (40, 40)
    assert not {"бежать", "делать"} & set(counts.lexemes)
    assert counts.attributes.loc["ходить"].tolist() == ["dʲ", "imperfective", "no"]


def test_the_papers_rule_at_its_edges():
    count = np.array([[0, 7, 30], [0, 6, 30], [2, 18, 80], [1, 19, 80], [0, 15, 85]])
    gaps = wl.data.GapRule().gaps(count, ["1sg", "2sg", "3sg"], 0)
    assert gaps.tolist() == [True, False, False, True, False]


def test_homographs_make_no_gaps_under_the_rule(rnc):
    gaps = set(rnc.lexemes[wl.data.GapRule().gaps(rnc.count, rnc.cells, 0)])
    assert "победить" in gaps
    assert not {"значить", "извинить", "держать", "лечить"} & gaps
