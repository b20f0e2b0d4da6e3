"""CoNLL-U treebanks, as specified at universaldependencies.org/format.html."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from unicodedata import normalize

import numpy as np
import pandas as pd

from wugless.data import limits
from wugless.data.counts import Counts
from wugless.data.sources.selection import (
    Conditions,
    Files,
    Where,
    cell_name,
    files_of,
    in_order,
    listed,
    name_of,
)
from wugless.data.text_file import File, blocks, log, nfc
from wugless.errors import InputError, unknown

SUFFIXES = (".conllu", ".conll")
_UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_FIELD = r"[^\t\n]*+"
TOKEN = rf"[0-9][0-9.-]*+(?:\t{_FIELD}){{9}}"
_MALFORMED = re.compile(rf"\n(?!{TOKEN}\s*?\n|#|[ \t]*+\n|\Z)")
# A word has a whole number for its ID: 1-2 is a multiword token, and 1.1 an empty node.
_FORM = re.compile(rf"\n[0-9]++\t({_FIELD})")

type Features = dict[str, str]


def count_treebank(
    sources: Files,
    *,
    pos: str = "VERB",
    cells: str | Sequence[str] | None = None,
    where: Conditions = (),
    attributes: Sequence[str] = (),
) -> Counts:
    """Count the lemmas of a part of speech by the features named in `cells`.

    These default to Person and Number for verbs, and else to Case and Number. `where` is as in
    'Mood=Ind,Tense=Pres,Fut', with _ for an absent feature. A token with several values, as in
    Case=Acc,Nom, raises only the upper bound of each cell. Each feature in `attributes` gives a
    column with the lemma's commonest value.
    """
    files, tags, conditions = files_of(sources), listed(pos.upper()), Where.parse(where)
    source = name_of(files)
    for tag in set(tags) - set(_UPOS.split()):
        raise unknown("part of speech", tag, _UPOS.split())
    if conditions.tags:
        raise InputError("For a treebank, --where takes a feature and its values: Mood=Ind.")
    tokens = _tokens(files, tags)
    bundles = {text: _features(text) for text in {text for _, text in tokens}}
    if not bundles:
        raise InputError(f"{source} has no {pos} with a lemma.")
    if cells is None:
        cells = ["Person" if tags[0] in ("VERB", "AUX") else "Case", "Number"]
    names = listed(cells)
    _check(bundles, [*names, *attributes], conditions, f"{pos} in {source}")
    chosen = {text: b for text, b in bundles.items() if _meets(b, conditions)}
    places = {text: _cells(bundle, names) for text, bundle in chosen.items()}
    if lacking := sum(n for (_, text), n in tokens.items() if places.get(text) == []):
        log.info(f"{source}: skipped {lacking:,} {pos} tokens that lack {' or '.join(names)}.")
    counted = {key: n for key, n in tokens.items() if places.get(key[1])}
    if not counted:
        raise InputError(f"{source}: no {pos} meets --where and has {' and '.join(names)}.")
    rows = {lemma: i for i, lemma in enumerate(sorted({lemma for lemma, _ in counted}))}
    columns = {cell: k for k, cell in enumerate(in_order(set().union(*places.values())))}
    limits.paradigm_size(len(rows), len(columns), source)
    lower, upper = np.zeros((2, len(rows), len(columns)), np.int64)
    values: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (lemma, text), n in counted.items():
        for cell in places[text]:
            upper[rows[lemma], columns[cell]] += n
            lower[rows[lemma], columns[cell]] += n * (len(places[text]) == 1)
        for name in attributes:
            values[lemma, name][bundles[text].get(name.casefold(), "_")] += n
    table = {
        name: [values[lemma, name].most_common(1)[0][0] for lemma in rows] for name in attributes
    }
    frame = pd.DataFrame(table, pd.Index(list(rows), name="lexeme"))
    return Counts.between(lower, upper, np.zeros(lower.shape, bool), list(columns), frame, source)


def word_forms(file: File) -> Iterator[Counter[str]]:
    """The tokens of each form, a part of the file at a time."""
    return (Counter(_FORM.findall(block)) for block in _checked(file))


def _checked(file: File) -> Iterator[str]:
    """Blocks that start with a line end, and have only comments, blank lines and ten fields."""
    row = 0
    for block in blocks(file):
        block = "\n" + block
        if bad := _MALFORMED.search(block):
            row += block.count("\n", 0, bad.end())
            raise InputError(
                f"{file.name}, row {row}: a line of CoNLL-U has a number and nine more fields, "
                "with tabs between."
            )
        row += block.count("\n") - 1
        yield block


def _tokens(files: list[File], tags: list[str]) -> Counter[tuple[str, str]]:
    """Tokens by lemma and FEATS. A tag edited by hand may be 'verb' or 'VERB '."""
    others = "|".join(tag for tag in _UPOS.split() if tag not in tags)
    word = re.compile(
        rf"\n[0-9]++\t{_FIELD}\t({_FIELD})\t(?!(?:{others}|_)\t)({_FIELD})\t{_FIELD}\t({_FIELD})"
    )
    found: Counter[tuple[str, str, str]] = Counter()
    for file in files:
        for block in _checked(file):
            found.update(word.findall(block))
            limits.within(limits.MAX_FORMS, len(found), "distinct forms", file)
    tokens: Counter[tuple[str, str]] = Counter()
    strange: Counter[str] = Counter()
    for (lemma, spelt, text), n in found.items():
        tag = normalize("NFKC", spelt).strip().rstrip(".").upper()
        if tag not in _UPOS.split():
            strange[spelt] += n
        elif tag in tags and (lemma := nfc(lemma).strip()) not in ("", "_"):
            tokens[lemma, text] += n
    if strange:
        names = ", ".join(repr(tag[:20]) for tag, _ in strange.most_common(5))
        log.warning(
            f"{name_of(files)}: skipped {strange.total():,} tokens whose part of speech is not "
            f"a universal one: {names}."
        )
    return tokens


def _features(text: str) -> Features:
    pairs = (item.partition("=") for item in text.casefold().split("|"))
    return {name.strip(): value.strip() for name, _, value in pairs if value.strip()}


def _check(bundles: dict[str, Features], names: list[str], where: Where, what: str) -> None:
    """A feature or value that never occurs is a slip."""
    spelt = {item.partition("=")[0] for text in bundles for item in text.split("|") if "=" in item}
    for name in (*names, *where.values):
        seen = {v for b in bundles.values() for v in b.get(name.casefold(), "_").split(",")}
        if seen == {"_"}:
            raise unknown(f"feature of {what}", name, sorted(spelt))
        for value in sorted(where.values.get(name, set()) - seen - {"_"}):
            raise unknown(f"{name} of {what}", value, sorted(seen))


def _meets(bundle: Features, where: Where) -> bool:
    return all(not v.isdisjoint(bundle.get(k, "_").split(",")) for k, v in where.values.items())


def _cells(bundle: Features, names: list[str]) -> list[str]:
    """The cells that a token may be in: none, if it lacks a feature."""
    if not all(name.casefold() in bundle for name in names):
        return []
    values = (bundle[name.casefold()].split(",") for name in names)
    return list({cell_name(combination) for combination in product(*values)})
