"""The options that say how to count a treebank, a list or a lexicon."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from wugless.cli.options.groups import OptionGroup, panel, specified
from wugless.cli.options.tables import with_table_options

_option = panel("Counting a corpus")


@dataclass(frozen=True, kw_only=True)
class SourceOptions:
    pos: Annotated[str | None, _option("Part of speech. Default in a treebank: VERB.")] = None
    where: Annotated[
        list[str] | None,
        _option("Count only these: Mood=Ind,Tense=Pres,Fut, or tags such as IND,PRS."),
    ] = None
    paradigms: Annotated[
        str | None,
        _option(
            "Whose forms to count in a frequency list, concordance or Google Ngram file: "
            "russian-verbs, russian-nouns, or a UniMorph, Paralex or other table."
        ),
    ] = None
    spelling: Annotated[
        Literal["exact", "loose"] | None,
        _option("Heed all diacritics of the forms, or none. Default: those that the list writes."),
    ] = None
    years: Annotated[str | None, _option("Of Google Books Ngrams, as in 1990-2019.")] = None
    corpus_size: Annotated[
        float | None, _option("Words in the corpus, if frequencies are per million.")
    ] = None
    per: Annotated[
        float | None, _option("If they are per another number of words; 1 for proportions.")
    ] = None


_GROUP = OptionGroup(SourceOptions)


def given() -> dict[str, Any]:
    """The options that the running command was given."""
    return specified(_GROUP.given())


def with_source_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add these and the table options to a command that calls `options.counts_from`."""
    return with_table_options(_GROUP.add_to(command))


def with_corpus_options(command: Callable[..., None]) -> Callable[..., None]:
    """The same for a command that counts word forms, not paradigms."""
    return with_table_options(_GROUP.add_to(command, without=("pos", "where", "paradigms")))
