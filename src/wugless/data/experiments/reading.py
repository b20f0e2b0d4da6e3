"""Reading a table of trials, and coding its responses."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from wugless.data.experiments.alignment import Division, final_of
from wugless.data.experiments.responses import Response, divide_responses
from wugless.data.experiments.trials import COLUMNS, Trials, Unaligned
from wugless.data.phonology.segments import Word
from wugless.data.phonology.sound_classes import is_velar, is_vowel
from wugless.data.phonology.transcriptions import transcribed
from wugless.data.tables import numerals
from wugless.data.tables.flags import flags, is_simulated
from wugless.data.tables.missing import missing_entries
from wugless.data.tables.table import Table, TableSource, read_table
from wugless.data.tables.text_file import log
from wugless.errors import InputError
from wugless.numerics import Bools

MAX_UNALIGNED = 0.1  # the share of responses that may be left out

_NAMED = 10  # responses in one message
_QUOTED = 80  # characters of each
_LOST = "∅"


def read_trials(source: TableSource) -> Trials:
    """Read the trials of a wug test, and code their responses.

    Each response is aligned with its item to find its suffix and what became of the item's last
    consonant. Those that cannot be aligned are left out; more than a tenth is an error.

    Parameters
    ----------
    source
        A file or DataFrame with the columns `subject`, `language`, `item` and `response`, the last
        two in IPA or Russian Cyrillic. Columns `suffix` and `palatalized` replace the coding, and
        `final` the item's last segment. `perception_errors` (a subject's share) and `simulated` are
        optional.
    """
    whole = read_table(source)
    coded = bool(whole.find("suffix") and whole.find("palatalized"))
    table = _complete_rows(whole, coded)
    frame = pd.DataFrame({name: table.column(name) for name in ("subject", "language", "item")})
    _constant(table, frame["language"], "subject", "Give each subject a label of their own.")
    frame["final"] = _finals(table)
    frame["velar"] = frame["final"].map(is_velar).astype(bool)
    frame["perception_errors"] = _perception_errors(table)
    frame["response"] = table.column("response") if table.find("response") else ""
    unaligned: tuple[Unaligned, ...] = ()
    if coded:
        frame["outcome"] = ""
        frame["suffix"] = table.column("suffix").str.lstrip("-–").str.lower()
        frame["palatalized"] = flags(table, "palatalized")
    else:
        items = _words(table, table.column("item"))
        coding = _coding(frame, items)
        unaligned = _unaligned(frame.drop(index=coding.index), table)
        frame["item"] = ["".join(item) for item in items]
        frame = frame.join(coding, how="inner")
    frame = frame[list(COLUMNS)].reset_index(drop=True)
    missing = len(whole.frame) - len(table.frame)
    trials = Trials(frame, table.source, is_simulated(table), missing, unaligned)
    for sentence in trials.coding():
        log.info(sentence)
    return trials


def read_test_trials(source: TableSource, fitted: Trials) -> Trials:
    """Trials to predict: a table of `subject`, `language`, `item` and maybe `final`.

    Items are named as in the `fitted` trials, and responses are not read. An item that cannot be
    read is named and left out.
    """
    table = read_table(source)
    frame = pd.DataFrame({name: table.labels(name) for name in ("subject", "language", "item")})
    causes: dict[str, InputError] = {}
    finals = {}
    for row, text in _final_texts(table).items():
        try:
            finals[row] = final_of(transcribed(text))
        except InputError as error:
            causes.setdefault(text, table.error(row, _unreadable("item", error)))
    if not finals:
        raise next(iter(causes.values()))
    for cause in causes.values():
        log.warning(f"{cause} It is not predicted.")
    frame = frame.join(pd.Series(finals, name="final"), how="inner")
    as_written = frame["item"].isin(fitted.frame["item"])
    frame["item"] = frame["item"].where(as_written, frame["item"].map(_label))
    frame["velar"] = frame["final"].map(is_velar).astype(bool)
    frame = frame.assign(response="", outcome="", suffix="", palatalized=False)
    frame = frame.reindex(columns=COLUMNS).reset_index(drop=True)
    return Trials(frame, table.source, is_simulated(table))


def _label(item: str) -> str:
    """An item as `read_trials` names it. With a `final`, it may be any label."""
    try:
        return "".join(transcribed(item))
    except InputError:
        return item


def _complete_rows(table: Table, coded: bool) -> Table:
    absent = {name: missing_entries(table, name) for name in ("subject", "language", "item")}
    if coded:
        absent["suffix"] = missing_entries(table, "suffix", remedy="write ∅ for no suffix")
        absent["palatalized"] = numerals.absent(table.column("palatalized"))
    else:
        absent["response"] = _no_response(table)
    incomplete = np.any(list(absent.values()), axis=0)
    if incomplete.all():
        raise InputError(f"{table.source}: every row lacks one of {', '.join(absent)}.")
    if incomplete.any():
        log.warning(f"{table.source}: left out {incomplete.sum():,} rows with a missing value.")
    return replace(table, frame=table.frame[~incomplete])


def _no_response(table: Table) -> Bools:
    """Any spelling of a missing value, unless it is the item and a suffix, as none is of non."""
    responses = table.column("response")
    from_item = np.strings.startswith(responses.to_numpy(str), table.column("item").to_numpy(str))
    return numerals.absent(responses) & ~from_item


def _coding(frame: pd.DataFrame, items: list[Word]) -> pd.DataFrame:
    """The outcome, suffix and palatalization in each row whose response can be aligned."""
    forms: dict[str, Word] = {}
    for text in frame["response"].unique():
        with suppress(InputError):
            forms[text] = transcribed(text)
    finals = frame["final"].tolist()
    stems = list(map(_stem, items, finals, strict=True))
    responses = [forms.get(text, ()) for text in frame["response"]]
    divisions = divide_responses(stems, responses)
    coded = {}
    for row, final, division in zip(frame.index, finals, divisions, strict=True):
        if division:
            coded[row] = (_outcome(final, division), *Response.of(final, division))
    return pd.DataFrame(coded.values(), list(coded), ["outcome", *Response._fields])


def _stem(item: Word, final: str) -> Word:
    """An item like ruka, whose final is given as k, loses its ending."""
    while len(item) > 1 and is_vowel(item[-1]) and not is_vowel(final):
        item = item[:-1]
    return item


def _outcome(final: str, division: Division) -> str:
    if not division.outcome:
        return _LOST
    return "".join(division.outcome) if division.new_sound else final


def _unaligned(rows: pd.DataFrame, table: Table) -> tuple[Unaligned, ...]:
    """Name the rows that are left out, or refuse if there are many."""
    numbers = rows.index.tolist()
    unaligned = tuple(map(Unaligned, numbers, rows["item"], rows["response"], strict=True))
    if not unaligned:
        return ()
    total = len(table.frame)
    named = ", ".join(str(response)[:_QUOTED] for response in unaligned[:_NAMED])
    if len(unaligned) > _NAMED:
        named += ", …"
    share = f"{len(unaligned):,} of {total:,}"
    problem = f"{table.source}: {share} responses cannot be aligned with their items"
    if len(unaligned) == total or len(unaligned) > max(1, MAX_UNALIGNED * total):
        raise InputError(
            f"{problem}, which is too many to leave out: {named}. A response must be the item and "
            "a suffix, in IPA or Russian Cyrillic. If items have an ending of their own, name "
            "their last consonant in a column 'final'. Or code the responses yourself, in columns "
            "'suffix' and 'palatalized'."
        )
    log.warning(f"{problem}, and are left out: {named}.")
    return unaligned


def _words(table: Table, text: pd.Series) -> list[Word]:
    words = {}
    for row, written in text.drop_duplicates().items():
        try:
            words[written] = transcribed(written)
        except InputError as error:
            raise table.error(row, _unreadable(str(text.name), error)) from None
    return [words[written] for written in text]


def _unreadable(column: str, error: InputError) -> str:
    """The cause, without the advice on feature tables, which trials do not take."""
    cause = str(error).partition(". ")[0].rstrip(".")
    return f"column '{column}' must be in IPA or Russian Cyrillic. {cause}."


def _final_texts(table: Table) -> pd.Series:
    """For each row, the text that ends in the item's final."""
    if not table.find("final"):
        return table.column("item")
    given = table.column("final")
    return given.where(~numerals.absent(given), table.column("item"))


def _finals(table: Table) -> pd.Series:
    text = _final_texts(table)
    finals = pd.Series(map(final_of, _words(table, text)), text.index, name=text.name)
    _constant(table, finals, "item", "An item has one final consonant.")
    return finals


def _perception_errors(table: Table) -> pd.Series | float:
    if not table.find("perception_errors"):
        return np.nan
    text = table.column("perception_errors")
    given = replace(table, frame=text.str.rstrip("% ").to_frame()).numbers("perception_errors")
    share = given / text.str.endswith("%").map({True: 100, False: 1})
    table.refuse((share < 0) | (share > 1), text, "is not a share from 0 to 1.")
    _constant(table, share, "subject", "It is the share of all that subject's training trials.")
    return share.groupby(table.column("subject")).transform("first")


def _constant(table: Table, values: pd.Series, within: str, advice: str) -> None:
    first = values.groupby(table.column(within)).transform("first")
    cause = f"differs from an earlier row of the same {within}. {advice}"
    table.refuse(values.notna() & (values != first), values, cause)
