"""The one reader and writer of tables."""

import gzip
import unicodedata
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wugless as wl
from wugless.data import File, limits, read_table
from wugless.data.tables.text_file import blocks

CLEAN = "word,n,score\nмой,1200,0.5\nNA,34,1234.25\n"
FRAME = pd.DataFrame({"word": ["мой", "NA"], "n": [1200, 34], "score": [0.5, 1234.25]})


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "t.csv"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(File(path, **options))

    return read


def assert_clean(table):
    assert [name.lower() for name in table.frame] == ["word", "n", "score"]
    assert table.labels("word").tolist() == ["мой", "NA"]
    assert not table.missing("word").any()
    assert table.counts("n").tolist() == [1200, 34]
    assert table.numbers("score").tolist() == [0.5, 1234.25]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-8-sig"),
        gzip.compress(CLEAN.encode(), mtime=0),
        unicodedata.normalize("NFD", CLEAN),
        "word;n;score\nмой;1.200;0,5\nNA;34;1.234,25\n",
        "word\tn\tscore\nмой\t1\u00a0200\t0,5\nNA\t34\t1 234,25\n",
        'word,n,score\nмой,"1,200",.5\nNA,34,"1,234.25"\n',
        " Word , N ,SCORE,\n,,,\nмой, 1200, 5e-1,\nNA,34.0,1234.25,see notes\n",
        "sep=,\nWords, 2020\nExported:,today\n\nText,Values,\n" + CLEAN,
        CLEAN + "Итого:,1234,617.4\n",
        '"word" "n" "score"\n"1" "мой" 1200 0.5\n"2" "NA" 34 1234.25\n',
        FRAME.to_csv(),
    ],
    ids=range(15),
)
def test_a_table_as_people_save_it(read, content):
    assert_clean(read(content))


def verbs(words):
    return "lexeme;sg;pl\r\n" + "".join(f"{word};12;345\r\n" for word in words.split())


RUSSIAN = "победить убедить читать писать гулять стоять пить говорить думать"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_russian_excel_is_read_and_the_command_says_how(cli, pack):
    Path("v.csv").write_bytes(pack(verbs(RUSSIAN).encode("cp1251")))
    assert cli("data", "count", "v.csv").out.count("Read v.csv as Windows-1251") == 1
    assert set(wl.data.read_counts("counts.csv").lexemes) == set(RUSSIAN.split())


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("añadir soñar reír oír", "cp1252"),
        ("mówić pisać żyć mieć", "cp1250"),
        ("γράφω τρέχω λέω πίνω", "cp1253"),
        (RUSSIAN, "koi8-r"),
        (RUSSIAN, "cp866"),
    ],
)
def test_other_code_pages_are_named_not_guessed(read, words, encoding):
    words = f"{words} " * 20
    content = verbs(words).encode(encoding)
    with pytest.raises(wl.InputError, match="--encoding"):
        read(content)
    assert read(content, encoding=encoding).labels("lexeme").tolist() == words.split()


@pytest.mark.parametrize("copies", [1, 3000])
def test_a_file_in_two_encodings_is_refused(read, copies):
    with pytest.raises(wl.InputError, match="encoding"):
        read(verbs(f"{RUSSIAN} " * copies).encode("cp1251") + "жить;1;2\n".encode())


@given(st.text(st.characters(categories=["Ll", "Lu", "Lo", "Lm"]), min_size=1))
def test_utf8_is_never_taken_for_a_code_page(tmp_path_factory, word):
    path = tmp_path_factory.getbasetemp() / "word.txt"
    path.write_bytes(word.encode())
    assert list(blocks(path)) == [word + "\n"]


@pytest.mark.parametrize("encoding", ["cp1251", "mac_cyrillic"])
@pytest.mark.parametrize("words", [RUSSIAN, RUSSIAN.title(), "да нет " * 50, "ик ок ек " * 50])
def test_cyrillic_code_pages_are_found(read, words, encoding):
    assert read(verbs(words).encode(encoding)).labels("lexeme").tolist() == words.split()


def test_one_word_is_too_little_to_tell_a_code_page(read):
    with pytest.raises(wl.InputError, match="Name its encoding"):
        read(verbs("הרשמי").encode("cp1255"))


def test_frames_and_workbooks(tmp_path):
    assert_clean(read_table(FRAME))
    assert_clean(read_table(FRAME.set_index("word")))
    with pd.ExcelWriter(tmp_path / "t.xlsx", engine="openpyxl") as book:
        pd.DataFrame({"about": ["my words"]}).to_excel(book, sheet_name="Notes")
        FRAME.to_excel(book, sheet_name="Words", startrow=2, startcol=1, index=False)
    table = read_table(File(tmp_path / "t.xlsx", sheet="words"))
    assert_clean(table)
    assert table.frame.index.tolist() == [4, 5]
    with pytest.raises(wl.InputError, match="Notes, Words"):
        read_table(File(tmp_path / "t.xlsx", sheet="verbs"))
    (tmp_path / "cut.xlsx").write_bytes((tmp_path / "t.xlsx").read_bytes()[:900])
    with pytest.raises(wl.InputError, match="not a whole workbook"):
        read_table(tmp_path / "cut.xlsx")


def test_columns_are_mapped_and_the_error_says_how(read, cli):
    with pytest.raises(wl.InputError, match="--column word=NAME"):
        read(CLEAN.replace("word", "lemma")).column("word")
    assert_clean(read(CLEAN.replace("word", "lemma"), columns={"word": "Lemma"}))
    Path("v.csv").write_text("Verbs\nverb;lexeme;sg;pl\nпить;x;1;2\n", encoding="cp1251")
    options = ("--column", "lexeme=verb", "--encoding", "cp1251")
    assert "skipped 1 row above" in cli("data", "export", "v.csv", "v.xlsx", *options).out
    assert wl.data.read_counts("v.xlsx").lexemes.tolist() == ["пить"]


def test_an_ambiguous_number_is_refused_until_the_mark_is_named(read):
    text = "a;b\nx;1,234\ny;2,500\n"
    with pytest.raises(wl.InputError, match=r"row 2: '1,234' .* --decimal"):
        read(text).numbers("b")
    assert read(text, decimal="comma").numbers("b").tolist() == [1.234, 2.5]
    assert read(text, decimal="point").numbers("b").tolist() == [1234, 2500]
    assert read(text + "z;0,25\n").numbers("b").tolist() == [1.234, 2.5, 0.25]
    assert read("a,b\nx,1.234\n").numbers("b").tolist() == [1.234]


def test_na_is_missing_among_numbers_and_where_r_leaves_it_unquoted(read):
    table = read("w,x,y\nnull,NA,TRUE\nnan,2,NA\nwug,,FALSE\n")
    assert [table.missing(name).tolist() for name in "wxy"] == [[0, 0, 0], [1, 0, 1], [0, 1, 0]]
    np.testing.assert_array_equal(table.numbers("x"), [np.nan, 2, np.nan])
    assert read('"w","x"\n"NA",1\nNA,"2"\n"a",3\n').missing("w").tolist() == [0, 1, 0]


@given(st.binary(max_size=30) | st.text('a1,;.\t"\n\r \0', max_size=30).map(str.encode))
def test_no_file_gives_a_traceback(read, content):
    with suppress(wl.InputError):
        table = read(content)
        for name in table.frame:
            assert len(table.missing(name)) == len(table.counts(name, empty=0))


@pytest.mark.parametrize(
    ("limit", "message"),
    [("ROWS", "rows"), ("COLUMNS", "columns"), ("ENTRIES", "entries"), ("LINE", "in a line"),
     ("TABLE_BYTES", "bytes")],
)  # fmt: skip
def test_limits(read, monkeypatch, limit, message):
    monkeypatch.setattr(limits, f"MAX_{limit}", 2)
    with pytest.raises(wl.InputError, match=f"over the limit of 2 .*{message}"):
        read(CLEAN + "x,1,2\n")


def test_a_cut_off_gzip_file_is_refused(read):
    with pytest.raises(wl.InputError, match="cut off"):
        read(gzip.compress(CLEAN.encode())[:-9])
