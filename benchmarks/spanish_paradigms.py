"""Write the simple tenses of Spanish verbs in UniMorph's layout, from the verbecc package's tables.

Usage: spanish_paradigms.py VERBECC_FOLDER OUT.tsv
"""

import sys
from pathlib import Path
from xml.etree import ElementTree

PERSONS = ["1;SG", "2;SG", "3;SG", "1;PL", "2;PL", "3;PL"]
TENSES = {
    "Indicativo/presente": "IND;PRS",
    "Indicativo/pretérito-imperfecto": "IND;IPFV",
    "Indicativo/pretérito-perfecto-simple": "IND;PFV",
    "Indicativo/futuro": "IND;FUT",
    "Condicional/presente": "COND",
    "Subjuntivo/presente": "SBJV;PRS",
    "Subjuntivo/pretérito-imperfecto-1": "SBJV;RA",
    "Subjuntivo/pretérito-imperfecto-2": "SBJV;SE",
}
CELLS = {
    f"{path}/p[{n}]": f"V;{tags};{person}"
    for path, tags in TENSES.items()
    for n, person in enumerate(PERSONS, 1)
} | {"Infinitivo/infinitivo/p": "V;NFIN", "Gerundio/gerundio/p": "V;GER"}

xml = Path(sys.argv[1], "data", "xml")
templates = {
    t.get("name"): t for t in ElementTree.parse(xml / "conjugations/conjugations-es.xml").getroot()
}
with Path(sys.argv[2]).open("w", encoding="utf-8") as out:
    for verb in ElementTree.parse(xml / "verbs/verbs-es.xml").getroot():
        lemma, name = verb.findtext("i"), verb.findtext("t")
        if name not in templates or lemma.endswith("se"):  # a reflexive repeats the plain verb
            continue
        stem = lemma.removesuffix(name.partition(":")[2])
        for path, tags in CELLS.items():
            ending = templates[name].findtext(f"{path}/i")  # the first: a second is the voseo
            if ending and ending != "-":
                print(lemma, stem + ending, tags, sep="\t", file=out)
