"""Counting the lemmas of a treebank by their features."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from unicodedata import normalize

import pandas as pd

from wugless.data import limits
from wugless.data.counts.counts import Counts
from wugless.data.counts.tally import tally_forms
from wugless.data.sources import conllu
from wugless.data.sources.notes import number_of
from wugless.data.sources.selection import (
    Conditions,
    Files,
    Where,
    files_of,
    in_order,
    layered_cell_name,
    listed,
    name_of,
)
from wugless.data.tables.text_file import File, log, nfc
from wugless.errors import InputError, unknown

_UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"

type Features = dict[str, str]
type Tokens = Counter[tuple[str, str]]  # by lemma and FEATS


def count_treebank(
    sources: Files,
    *,
    pos: str = "VERB",
    cells: str | Sequence[str] | None = None,
    where: Conditions = (),
    attributes: Sequence[str] = (),
) -> Counts:
    """Count the lemmas of a part of speech in CoNLL-U or CoNLL-U Plus files.

    A token with several values, as in Case=Acc,Nom, counts once, toward the sum of those cells.

    Parameters
    ----------
    sources
        The files.
    pos
        Universal parts of speech, with commas between.
    cells
        The features that make a cell. By default Person and Number for verbs, and else Case and
        Number.
    where
        As in 'Mood=Ind,Tense=Pres,Fut', with _ for an absent feature.
    attributes
        Features, each of which gives a column with the lemma's commonest value.

    References
    ----------
    The formats are described at universaldependencies.org/format.html and /ext-format.html.
    """
    files = files_of(sources)
    source = name_of(files)
    tags = listed(pos.upper())
    conditions = Where.parse(where)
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
    lacking = sum(n for (_, text), n in tokens.items() if places.get(text) == ())
    if lacking:
        log.info(f"{source}: skipped {lacking:,} {pos} tokens that lack {' or '.join(names)}.")
    counted = Counter({key: n for key, n in tokens.items() if places.get(key[1])})
    if not counted:
        raise InputError(f"{source}: no {pos} meets --where and has {' and '.join(names)}.")
    return _tallied(counted, places, _commonest(counted, bundles, attributes), source)


def _tallied(
    tokens: Tokens, places: dict[str, tuple[str, ...]], attributes: pd.DataFrame, source: str
) -> Counts:
    """Tokens that may be in the same cells count as one form of those cells."""
    cells = in_order(set().union(*places.values()))
    limits.paradigm_size(len(attributes), len(cells), source)
    sums: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for (lemma, text), count in tokens.items():
        sums[lemma, places[text]] += count
    rows = [
        (lemma, cell, "|".join(own), count) for (lemma, own), count in sums.items() for cell in own
    ]
    attested = pd.DataFrame(rows, columns=["lexeme", "cell", "form", "tokens"])
    every = pd.MultiIndex.from_product([attributes.index, cells], names=["lexeme", "cell"])
    zeros = every.to_frame(index=False).assign(form=every.get_level_values("cell"), tokens=0)
    forms = pd.concat([attested, zeros]).drop_duplicates(["lexeme", "cell", "form"])
    return tally_forms(forms.assign(homograph=False), cells, attributes, source=source)


def _commonest(tokens: Tokens, bundles: dict[str, Features], names: Sequence[str]) -> pd.DataFrame:
    """Each lemma's commonest value of these features."""
    values: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (lemma, text), count in tokens.items():
        for name in names:
            values[lemma, name][bundles[text].get(name.casefold(), "_")] += count
    lemmas = sorted({lemma for lemma, _ in tokens})
    table = {name: [values[lemma, name].most_common(1)[0][0] for lemma in lemmas] for name in names}
    return pd.DataFrame(table, pd.Index(lemmas, name="lexeme"))


def _tokens(files: list[File], tags: list[str]) -> Tokens:
    """The tokens of these parts of speech. A tag edited by hand may be 'verb' or 'VERB '."""
    others = "|".join(tag for tag in _UPOS.split() if tag not in tags)
    not_another = rf"(?!(?:{others}|_)[\t\n]){conllu.FIELD}"
    fields = {"LEMMA": conllu.FIELD, "UPOS": not_another, "FEATS": conllu.FIELD}
    found: Counter[tuple[str, ...]] = Counter()
    for file in files:
        for part in conllu.words(file, fields):
            found.update(part)
            limits.within(limits.MAX_FORMS, len(found), "distinct forms", file)
    tokens: Tokens = Counter()
    strange: Counter[str] = Counter()
    without_lemma = 0
    for (spelt_lemma, spelt_tag, text), count in found.items():
        lemma = nfc(spelt_lemma).strip()
        tag = normalize("NFKC", spelt_tag).strip().rstrip(".").upper()
        if tag not in _UPOS.split():
            strange[spelt_tag] += count
        elif tag in tags and lemma in ("", "_"):
            without_lemma += count
        elif tag in tags:
            tokens[lemma, text] += count
    if without_lemma:
        log.info(f"{name_of(files)}: skipped {number_of(without_lemma, 'token')} with no lemma.")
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
        seen = {value for bundle in bundles.values() for value in _values(bundle, name)}
        if seen == {"_"}:
            raise unknown(f"feature of {what}", name, sorted(spelt))
        for value in sorted(where.values.get(name, set()) - seen - {"_"}):
            raise unknown(f"{name} of {what}", value, sorted(seen))


def _meets(bundle: Features, where: Where) -> bool:
    return all(allowed & _values(bundle, name) for name, allowed in where.values.items())


def _values(bundle: Features, name: str) -> set[str]:
    """A token's values of a feature, with _ if it has none."""
    return set(bundle.get(name.casefold(), "_").split(","))


def _cells(bundle: Features, names: list[str]) -> tuple[str, ...]:
    """The cells that a token may be in: none, if it lacks a feature."""
    if not all(name.casefold() in bundle for name in names):
        return ()
    values = (bundle[name.casefold()].split(",") for name in names)
    return tuple(sorted({layered_cell_name(names, own) for own in product(*values)}))
