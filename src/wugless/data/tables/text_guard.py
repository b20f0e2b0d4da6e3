"""The apostrophe that keeps text in a CSV or TSV file from being taken for a formula.

Text that needs a guard still needs one with apostrophes before it, so `guarded` and `unguarded`
undo each other exactly: -ik is written as '-ik, and '-ik as ''-ik. A word such as 'okina needs
none, and neither function changes it.
"""

import re

APOSTROPHE = "'"

# A sign by itself, as in a table of features, is no formula. East Asian Excel takes wide signs too.
_FORMULA = r"\s*[-+=@－＋＝＠]\s*\S"
_NUMBER = r"\s*[-+](?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?\s*\Z"
# Excel obeys a line that starts with sep=, and our reader skips it, as it does a Markdown fence.
_DIRECTIVE = "sep=|```"
_NEEDS_GUARD = re.compile(f"{APOSTROPHE}*(?!{_NUMBER})(?:{_FORMULA}|{_DIRECTIVE})")


def guarded(text: str) -> str:
    """The text as it is written: with an apostrophe before it, if it needs one."""
    if _NEEDS_GUARD.match(text):
        return APOSTROPHE + text
    return text


def unguarded(text: str) -> str:
    """The text as it is read: without the apostrophe that `guarded` adds."""
    if text.startswith(APOSTROPHE) and _NEEDS_GUARD.match(text):
        return text[1:]
    return text
