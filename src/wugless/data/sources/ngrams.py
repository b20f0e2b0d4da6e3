"""Google Books Ngram files.

Version 1 has a line for each n-gram and year: `ngram TAB year TAB matches TAB pages TAB volumes`.
Version 2 has the same without the pages.
Version 3 has a line for each n-gram: `ngram TAB year,matches,volumes TAB …`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from wugless.data.tables.text_file import File, blocks
from wugless.errors import InputError

FLOOR = 40  # n-grams with fewer matches in all years together are left out
_LAST_YEAR = 9999
_LETTERS = 26  # version 2 has a part for each initial letter
_YEAR = r"\t[12][0-9]{3}(?:,[0-9]{1,12}+,[0-9]++|\t[0-9]{1,12}+(?:\t[0-9]++){1,2}+)"
LINE = rf"[^\t\n]++(?:{_YEAR})++"
_RUN = re.compile(r"([^\t\n]*+)(.*+\n(?:\1\t.*+\n)*+)")  # the lines of one n-gram
_WELL_FORMED = re.compile(rf"(?:[^\t\n]*+(?:{_YEAR})++[ \t]*+\n)++")
_MATCHES = re.compile(r"\t([0-9]++)[\t,]([0-9]++)(?:,|\t.*+)")
_TAGGED = re.compile(
    r"_(?:NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|ROOT|START|END|\.)(?:[_ ]|$)"
)

type Years = str | tuple[int, int]


def year_range(years: Years | None) -> range:
    """From '1990-2019', '1990-', '-1917' or '2005'. Both ends are included."""
    if isinstance(years, str):
        first, last = _ends(years)
    else:
        first, last = years or (0, _LAST_YEAR)
    if last < first or last <= 0:
        raise InputError(f"Write the years as in 1990-2019, not '{years}'.")
    return range(first, last + 1)


def _ends(years: str) -> tuple[int, int]:
    """Both are 0 if the text is no range of years."""
    found = re.fullmatch(r"(\d{4})?\s*([-–:])?\s*(\d{4})?", years.strip())
    if found is None or (found[3] and not found[2]):
        return 0, 0
    first = int(found[1] or 0)
    if not found[2]:
        return first, first
    return first, int(found[3] or _LAST_YEAR)


def ngram_counts(
    file: File, choose: Callable[[list[str]], list[str]], years: range
) -> Iterator[Counter[str]]:
    """The matches of the chosen n-grams in these years, a part of the file at a time.

    An n-gram tagged with a part of speech repeats matches of the untagged one, and is passed over.
    One that occurs only in other years has 0 matches.
    """
    row = 1
    for block in blocks(file):
        runs = list(_RUN.finditer(block))
        _check(runs[-1], file, row)  # a file that was cut off shows it here
        untagged = [run for run in runs if run[1] and not _TAGGED.search(run[1])]
        found: Counter[str] = Counter()
        for run, word in zip(untagged, choose([run[1] for run in untagged]), strict=True):
            if word:
                _check(run, file, row)
                matches = _MATCHES.findall(run[2])
                found[word] += sum(int(count) for year, count in matches if int(year) in years)
        row += block.count("\n")
        yield found


def _check(run: re.Match[str], file: File, first_row: int) -> None:
    if run[0].strip() and not _WELL_FORMED.fullmatch(run[2]):
        row = first_row + run.string.count("\n", 0, run.start())
        raise InputError(
            f"{file.name}, from row {row}: '{run[1][:40]}' is not followed by years, each with its "
            "matches and volumes."
        )


def refuse_absent_parts(files: Sequence[File]) -> None:
    """Google cuts a corpus into parts. A form in a part that is not given would count as rare."""
    numbered = list(filter(None, (re.match(r"\d-\d{5}-of-(\d{5})", file.name) for file in files)))
    if numbered and len(numbered) < int(numbered[0][1]):
        parts = f"{len(numbered)} of the corpus's {int(numbered[0][1])} parts"
    elif len(files) < _LETTERS and re.search(r"gram-20120701-", files[0].name):
        parts = "the parts for some initial letters"
    elif len(files) == 1 and re.search(r"gram-20090715-", files[0].name):
        parts = "the words of one part"
    else:
        return
    raise InputError(
        f"Only {parts} are given, so forms in the others would count as absent. Give all the "
        f"parts or, if these are all that could hold your forms, --floor {FLOOR}."
    )
