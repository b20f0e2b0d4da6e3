"""UniMorph files (unimorph.github.io): a lemma, a form and its tags on each line."""

import re
from collections import Counter, defaultdict

import pandas as pd

from wugless.data import limits
from wugless.data.sources.notes import examples
from wugless.data.sources.selection import cell_name
from wugless.data.tables.rows import WORKBOOKS
from wugless.data.tables.text_file import COMMENTS, File, blocks, first_lines, log, nfc
from wugless.errors import InputError

_LINE = re.compile(r"[^\t]+\t[^\t]*\t[A-Z0-9][^\t;]*(?:[;|][^\t;]+)+(?:\t.*)?")
# The same, as a spreadsheet saves it.
_RESAVED = re.compile(r'(?:[^\t]+[,;]"?|.+\t")[A-Z][A-Z.]*+(?:;[A-Z0-9.+]++)++"?')
_VARIANTS = r"[^\s,/]+(?:\s*[,/]\s*[^\s,/]+)+"  # of one word each
_PART_OF_SPEECH = re.compile(r"N|PROPN|ADJ|PRO|CLF|ART|DET|V|V\.\w+|ADV|AUX|ADP|NUM")
_PERSON_OR_NUMBER = ("1", "2", "3", "SG", "DU", "PL")
_DIMENSIONS = {
    "gender": re.compile(r"MASC|FEM|NEUT|BANTU[\d-]+|NAKH\d"),
    "animacy": re.compile("ANIM|INAN|HUM|NHUM"),
    "aspect": re.compile("PFV|IPFV"),
}
OTHER_TAGS = "tags"


def is_unimorph(file: File) -> bool:
    if file.suffix in WORKBOOKS:
        return False
    head = first_lines(file)
    if head and all(map(_RESAVED.fullmatch, head)):
        raise InputError(
            f"{file.name} looks like a UniMorph file, but that has tabs between its lemma, form "
            "and tags, and no quotation marks. Save it so."
        )
    first = next((line for line in head if line.strip().count("\t") > 1), "")
    return _LINE.fullmatch(first) is not None


def read_rows(file: File) -> pd.DataFrame:
    """The columns lexeme, form and cell, with a row for each variant of a form."""
    parts: list[pd.DataFrame] = []
    start = 1
    for block in blocks(file, limits.MAX_TABLE_BYTES):
        entries: list[str] = []
        lines = nfc(block[:-1]).split("\n")
        for number, line in enumerate(lines, start):
            fields = line.split("\t")[:3]
            if len(fields) == 3 and fields[0].strip() and fields[2].strip():
                entries += map(str.strip, fields)
            elif line.strip() and (entries or parts) and not line.startswith(COMMENTS):
                raise InputError(f"{file.name}, row {number}: it needs a lemma, a form and tags.")
        start += len(lines)
        limits.within(limits.MAX_FORMS, start - 1, "rows", file)
        columns = {"lexeme": entries[0::3], "form": entries[1::3], "cell": entries[2::3]}
        parts.append(pd.DataFrame(columns, dtype=str))
    frame = pd.concat(parts, ignore_index=True)
    first: dict[frozenset[str], str] = {}  # the order of tags makes no difference
    same = {}
    for cell in frame["cell"].unique():
        tags = ["+".join(sorted(tag.split("+"))) for tag in re.split("[;|]", cell)]
        same[cell] = first.setdefault(frozenset(tags), ";".join(tags))
    frame["cell"] = frame["cell"].map(same)
    punctuated = frame[frame["form"].str.contains("[,/]")]
    several = punctuated[punctuated["form"].str.fullmatch(_VARIANTS)]
    variants = several.assign(form=several["form"].str.split(r"\s*[,/]\s*")).explode("form")
    return pd.concat([frame.drop(several.index), variants.astype(str)]).sort_index(kind="stable")


def with_named_cells(rows: pd.DataFrame, source: str) -> pd.DataFrame:
    """Cells named by the tags that differ within paradigms, and the lexemes' own tags as columns.

    V;IND;PRS;1;SG is 1sg among the present indicatives, and N;FEM;GEN;PL is gen.pl with the
    `gender` fem.
    """
    tags = {cell: cell.split(";") for cell in rows["cell"].unique()}
    parts = {cell: _part_of_speech(own) for cell, own in tags.items()}
    paradigms = defaultdict(set)
    for lexeme, cell in zip(rows["lexeme"].tolist(), rows["cell"].tolist(), strict=True):
        paradigms[lexeme, parts[cell]].add(cell)
    lexical = _lexical_tags(Counter(map(frozenset, paradigms.values())), tags)
    own = {cell: [tag for tag in tags[cell] if (cell, tag) not in lexical] for cell in tags}
    names = _short_names(own)
    if len(set(names.values())) == len(tags):  # no two cells would become one
        return rows.assign(cell=rows["cell"].map(_short_names(tags)))

    values: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for (lexeme, _), cells in paradigms.items():
        for tag in {tag for cell in cells for tag in tags[cell] if (cell, tag) in lexical}:
            values[_dimension(tag)][lexeme].update(tag.lower().split("+"))
    columns = {}
    for dimension, by_lexeme in values.items():
        joined = {lexeme: "+".join(sorted(own)) for lexeme, own in by_lexeme.items()}
        columns[dimension] = rows["lexeme"].map(joined).fillna("")
        log.info(
            f"{source}: tags that are constant within lexemes make the attribute {dimension}: "
            f"{examples(sorted(set(joined.values())))}."
        )
    return rows.assign(cell=rows["cell"].map(names), **columns)


def _part_of_speech(tags: list[str]) -> str:
    return next(filter(_PART_OF_SPEECH.fullmatch, tags), "")


def _dimension(tag: str) -> str:
    for dimension, pattern in _DIMENSIONS.items():
        if all(map(pattern.fullmatch, tag.split("+"))):
            return dimension
    return OTHER_TAGS


def _lexical_tags(
    paradigms: Counter[frozenset[str]], tags: dict[str, list[str]]
) -> set[tuple[str, str]]:
    """The cells and tags where the tag describes the lexeme.

    In each part of speech, a gender, an animacy or an aspect does so if it is in every cell of
    most lexemes that have it. Any other tag must be so in all of them.
    """
    present: Counter[tuple[str, str]] = Counter()
    constant: Counter[tuple[str, str]] = Counter()
    for cells, lexemes in paradigms.items():
        if len(cells) > 1:
            bundles = [set(tags[cell]) for cell in cells]
            part = _part_of_speech(tags[min(cells)])
            for tag in set.union(*bundles):
                present[part, _kind(tag)] += lexemes
            for tag in set.intersection(*bundles):
                constant[part, _kind(tag)] += lexemes
    lexical = set()
    for cell, own in tags.items():
        part = _part_of_speech(own)
        for tag in set(own).difference(_PERSON_OR_NUMBER, [part]):
            share = constant[part, _kind(tag)] / max(present[part, _kind(tag)], 1)
            if share == 1 or (share > 0.5 and _dimension(tag) != OTHER_TAGS):
                lexical.add((cell, tag))
    common = set.intersection(*map(set, tags.values()))
    return {(cell, tag) for cell, tag in lexical if tag not in common}


def _kind(tag: str) -> str:
    """The values of a known dimension are judged together."""
    return tag if _dimension(tag) == OTHER_TAGS else _dimension(tag)


def _short_names(tags: dict[str, list[str]]) -> dict[str, str]:
    """Without the tags that all cells have."""
    common = set.intersection(*map(set, tags.values())) - {"SG", "DU", "PL"}
    first: dict[frozenset[str], str] = {}
    names = {}
    for cell, own in tags.items():
        name = cell_name([tag for tag in own if tag not in common] or own)
        names[cell] = first.setdefault(frozenset(own), name)
    return names
