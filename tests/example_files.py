"""Small made-up files under the names that the manual mentions.

A page gets each file whose name occurs in its code. Where pages mean different things by one name,
`PAGE:NAME` comes first.
"""

import gzip
import re
import shutil
from pathlib import Path

import numpy as np
from reduced import ROOT

import wugless as wl

EXAMPLES = ROOT / "notebooks/examples"
VERBS = {
    "ходить": "хожу ходишь ходит ходим ходите ходят",
    "говорить": "говорю говоришь говорит говорим говорите говорят",
}
NOUNS = "мечта книга лампа карта школа газета машина работа комната минута дорога страна"


def _text(text, encoding="utf-8"):
    return lambda path: path.write_text(text, encoding=encoding)


def _table(make):
    return lambda path: wl.data.write_table(make(), path)


def _frequencies(words):
    counts = np.random.default_rng(1).integers(3, 300, len(words))
    return _text("".join(f"{n}\t{word}\n" for n, word in zip(counts, words, strict=True)))


def _ngrams(*words):
    text = "".join(f"{word}\t1990,50,9\t2010,70,8\n" for word in words)
    return lambda path: path.write_bytes(gzip.compress(text.encode()))


def _treebank(path):
    rng, lines = np.random.default_rng(1), []
    for lemma, person, number in rng.integers([0, 1, 0], [20, 4, 2], (2000, 3)):
        features = f"Mood=Ind|Number={('Sing', 'Plur')[number]}|Person={person}"
        lines.append(
            f"1\tv{lemma}{person}{number}\tv{lemma}\tVERB\t_\t{features}\t0\troot\t_\t_\n\n"
        )
    path.write_text("".join(lines))


def _fit(model, name):
    return lambda path: wl.fit(model(), wl.data.load(name), seed=1).save(path)


def _trials():
    design = wl.data.paper_design(12)
    table = wl.simulate.experiment(wl.learners.MGL(), design, subjects=4, seed=1).table()
    return table.assign(language=table["language"].map({"I": "A", "II": "B"}))


def _pairs(name):
    return _table(lambda: wl.data.load(name).frame())


def _verbs():
    return wl.data.counts_frame(wl.data.load("rnc-verbs")).rename(columns={"lexeme": "verb"})


def _workbook(path):
    wl.data.write_workbook({"2020": _verbs()}, path)


_SPANISH = {"1;SG": "o", "2;SG": "as", "3;SG": "a", "1;PL": "amos"}
_STEMS = ("cant", "habl", "mir")
_PAIRS = "pak\tpatʃi\ntak\ttatʃi\ntap\ttapi\nkat\tkati\n"
_SEGMENTS = {"p": "0 1", "t": "0 2", "tʃ": "0 3", "k": "0 4", "a": "1 5", "i": "1 6"}
_FEATURES = "ASCII\tSeg.\tsyllabic\tplace\n\t\tsyl\tplace\n" + "".join(
    "\t".join([str(k), segment, *values.split()]) + "\n"
    for k, (segment, values) in enumerate(_SEGMENTS.items())
)
_IN = (
    "Phonological Learner File\nMorphological categories:\n\tPresent\tPast\n"
    "Input forms:\nwæk\twækt\npæk\tpækt\nbæn\tbænd\nTest forms:\nnæk\nend\n"
)
_OTSOFT = "\t\t\t*ki\tIdent\n\t\t\t*ki\tIdent\nki\tki\t1\t1\t\n\ttʃi\t3\t\t1\n"
_RUSSIAN_VERBS = _frequencies(" ".join(VERBS.values()).split())

FILES = {
    "gaps:mine.csv": lambda path: shutil.copy(EXAMPLES / "simulated-nouns.csv", path),
    "compare:mine.csv": _table(_trials),
    "mine.csv": _text("input\toutput\n" + _PAIRS),
    "mine.fea": _text(_FEATURES),
    "wugs.txt": _text("kak\npat\n"),
    "english.in": _text(_IN, "mac_roman"),
    "mine.txt": _text(_OTSOFT),
    "mine.OTGrammar": lambda path: wl.data.write_ot_grammar(wl.data.load("table-2"), path),
    "mine.PairDistribution": lambda p: wl.data.write_pair_distribution(wl.data.load("table-2"), p),
    "taught-a.csv": _pairs("language-1"),
    "taught-b.csv": _pairs("language-2"),
    "treebank.conllu": _treebank,
    "verbs.xlsx": _workbook,
    "RNC_1grams-3.txt": _RUSSIAN_VERBS,
    "ru_full.txt": _RUSSIAN_VERBS,
    "1grams-3.txt": _frequencies(
        [noun[:-1] + ending for noun in NOUNS.split() for ending in ("а", "е", "у", "", "ам", "ах")]
    ),
    "es_full.txt": _frequencies([stem + ending for stem in _STEMS for ending in _SPANISH.values()]),
    "spa.tsv": _text(
        "".join(
            f"{s}ar\t{s}{e}\tV;IND;PRS;{cell}\n" for s in _STEMS for cell, e in _SPANISH.items()
        )
    ),
    "sources:forms.csv": _table(lambda: wl.data.loan_forms(["блог"])),
    "1-00000-of-00002.gz": _ngrams("блогить"),
    "1-00001-of-00002.gz": _ngrams("бложить"),
    "results/one/fit.nc": _fit(lambda: wl.models.MaxEnt(), "table-2"),
    "results/other/fit.nc": _fit(lambda: wl.models.MaxEnt(faithful=()), "table-2"),
    "results/loans/fit.nc": _fit(lambda: wl.models.Loans(), "simulated-loans"),
}


def supply(page, code):
    """Write the files that this code names, in the current folder."""
    for name in dict.fromkeys(re.findall(r"[\w./-]+", code)):
        if write := FILES.get(f"{page}:{name}") or FILES.get(name):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            write(Path(name))
