"""Tables of paradigms and Paralex data sets, in which every token is counted once."""

import json
import unicodedata

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from source_files import ranges, writer

import wugless as wl

CELLS = ("nom", "gen", "dat")


@pytest.fixture
def write(tmp_path):
    return writer(tmp_path)


def paralex(write, rows, columns="lexeme,cell,orth_form,frequency"):
    lines = [f"f{k},{row}\n" for k, row in enumerate(rows, 1)]
    return write(f"form_id,{columns}\n" + "".join(lines), "x_forms.csv")


@settings(max_examples=8)
@given(
    endings=st.lists(st.tuples(*[st.sampled_from("aeo")] * 3), min_size=1, max_size=4),
    seed=st.integers(1, 999),
)
def test_a_lexemes_total_is_that_of_its_spellings(tmp_path_factory, endings, seed):
    write = writer(tmp_path_factory.mktemp("lexicon"))
    forms = [
        (stem, cell, stem + ending)
        for stem, own in zip("bdfg", endings, strict=False)
        for cell, ending in zip(CELLS, own, strict=True)
    ]
    tokens = {form: seed + 7 * k for k, (_, _, form) in enumerate(forms)}
    totals = [sum(tokens[f] for f in tokens if f[0] == stem) for stem in "bdfg"[: len(endings)]]
    words = write("".join(f"{form} {count}\n" for form, count in tokens.items()))
    package = paralex(write, [",".join([*row, str(tokens[row[2]])]) for row in forms])
    table = pd.DataFrame(forms, columns=["lexeme", "cell", "form"])
    for counts in (
        wl.data.count(words, paradigms=table),
        wl.data.count(words, paradigms=package),
        wl.data.count(package),
        wl.data.count(package, paradigms=table),
    ):
        assert counts.total.tolist() == totals
        assert counts.pooled_lower.sum(axis=1).tolist() == totals
        assert counts.pooled_upper.sum(axis=1).tolist() == totals


def test_a_form_of_two_lexemes_is_a_homograph(write):
    rows = ["lex,nom,lex,9", "lex,gen,legis,40", "lego,nom,lego,5", "lego,gen,legis,40"]
    counts = wl.data.count(paralex(write, rows))
    assert ranges(counts)["lex", "gen"] == ranges(counts)["lego", "gen"] == (0, 40)
    assert counts.shared.tolist() == [[False, True], [False, True]]


def test_a_count_that_is_split_among_cells_stays_split(write):
    rows = ["via,gen,viae,60", "via,dat,viae,15", "ara,gen,arae,1", "ara,dat,arae,1"]
    assert wl.data.count(paralex(write, rows)).lower.tolist() == [[60, 15], [1, 1]]


def test_a_count_is_repeated_across_macrons(write):
    counts = wl.data.count(paralex(write, ["via,nom,via,70", "via,abl,viā,70", "via,acc,viam,9"]))
    assert counts.pooled_lower.tolist() == [[70, 0, 9]]


def test_a_cell_that_is_left_out_takes_its_share(write):
    rows = ["via,nom,via,70", "via,gen,viae,30", "via,dat,viae,30"]
    counts = wl.data.count(paralex(write, rows), cells="nom,gen")
    assert ranges(counts) == {("via", "nom"): 70, ("via", "gen"): (0, 30)}


def test_latinflexi_has_the_tokens_of_its_spellings(write, reference):
    table = pd.read_csv(reference / "corpora/latin-nouns.csv", keep_default_na=False)
    rows = (
        table[["lexeme", "PoSTag:features", "form", "freqTFTL"]].astype(str).agg(",".join, axis=1)
    )
    counts = wl.data.count(paralex(write, rows))
    table["form"] = [unicodedata.normalize("NFD", f).replace("\u0304", "") for f in table["form"]]
    spellings = table.drop_duplicates(["lexeme", "form"])
    unshared = spellings.drop_duplicates("form", keep=False)
    assert counts.pooled_upper.sum() == spellings["freqTFTL"].sum()
    assert counts.pooled_lower.sum() == unshared["freqTFTL"].sum()


@pytest.mark.parametrize("floor", [None, 1])
def test_frequencies_of_forms_and_of_cells_in_one_table(write, floor):
    rows = ["ox,sg,ox", "ox,pl,oxen", "ox,pl,oxes", "cow,sg,cow", "cow,pl,cows", "cow,pl,kine"]
    path = paralex(write, rows, "lexeme,cell,orth_form")
    write(
        "freq_id,form,lexeme,cell,frequency\n1,f2,,,8\n2,f3,,,1\n3,,ox,sg,30\n4,,cow,pl,44\n"
        "5,f4,,,61\n6,,cow,,105\n",
        "x_frequencies.csv",
    )
    assert wl.data.count(path, floor=floor).lower.tolist() == [[30, 9], [61, 44]]


def test_two_analyses_describe_the_same_tokens(write):
    rows = ["kot,sg,k o t,broad,12", "kot,sg,k ɔ t,narrow,12", "kot,pl,k o t i,broad|narrow,5"]
    path = paralex(write, rows, "lexeme,cell,phon_form,analysis_tag,frequency")
    assert ranges(wl.data.count(path)) == {("kot", "sg"): 12, ("kot", "pl"): 5}


def test_a_row_may_have_several_tags(write):
    rows = ["a,sg,a,north|south,4,0", "a,pl,as,north,6,0", "a,pl,an,south,9,0"]
    path = paralex(write, rows, "lexeme,cell,orth_form,variants_tag,frequency,value")
    assert wl.data.count(path, where="variants_tag=north").lower.tolist() == [[4, 6]]


def test_the_table_of_forms_is_known_by_its_columns(write):
    path = write("form_id,lexeme,cell,frequency\n1,a,sg,4\n2,a,pl,6\n", "nouns.csv")
    assert wl.data.count(path.parent).lower.tolist() == [[4, 6]]
    resources = [{"name": "readme", "path": "README.md"}, {"name": "nouns", "path": "nouns.csv"}]
    package = write(json.dumps({"resources": resources}), "n.package.json")
    assert wl.data.count(package).lower.tolist() == [[4, 6]]


@pytest.mark.parametrize(
    "table",
    [
        "lexeme,cell,form,defective\nsoler,1sg,suelo,fut\nir,1sg,voy,\nir,fut,ire,\n",
        "lexeme,cell,form,defective\nsoler,1sg,suelo,no\nsoler,fut,solere,yes\nir,fut,ire,no\n",
        "lexeme,1sg,fut,defective\nsoler,suelo,solere,fut\nir,voy,ire,\n",
        "lexeme,1sg,fut\nsoler,suelo,#DEF#\nir,voy,ire\n",
        "soler\tsuelo\tV;1;SG\nsoler\t—\tV;FUT\nir\tvoy\tV;1;SG\nir\tire\tV;FUT\n",
    ],
    ids=range(5),
)
def test_labels_of_defective_cells_are_kept(write, table):
    counts = wl.data.count(write("suelo 9\nvoy 50\nire 7\n"), paradigms=write(table, "table.txt"))
    assert counts.attributes["defective"].to_dict() == {"ir": "", "soler": "fut"}


def test_a_tag_that_is_constant_within_a_lexeme_is_an_attribute(write):
    rows = [
        ("mesa", "mesa", "N;FEM;SG"), ("mesa", "mesas", "N;FEM;PL"),
        ("sol", "sol", "N;MASC;SG"), ("sol", "soles", "N;PL;MASC"),
        ("alto", "alto", "ADJ;MASC;SG"), ("alto", "alta", "ADJ;FEM;SG"),
    ]  # fmt: skip
    table = write("".join("\t".join(row) + "\n" for row in rows), "spa")
    words = write("mesa 9\nmesas 3\nsol 8\nsoles 1\nalto 5\nalta 4\n")
    nouns = wl.data.count(words, paradigms=table, pos="N")
    assert nouns.cells == ("sg", "pl")
    assert nouns.count.tolist() == [[9, 3], [8, 1]]
    assert nouns.attribute("gender").tolist() == ["fem", "masc"]
    assert wl.data.count(words, paradigms=table, pos="ADJ").cells == ("masc.sg", "fem.sg")


@pytest.mark.parametrize("line", ["ir,voy,V;1;SG", 'ir;voy;"V;1;SG"', '"ir"\t"voy"\t"V;1;SG"'])
def test_unimorph_saved_by_a_spreadsheet_is_named(write, line):
    with pytest.raises(wl.InputError, match="looks like a UniMorph file"):
        wl.data.count(write("voy 5\nva 9\n"), paradigms=write(f"{line}\n" * 2, "spa.csv"))
