"""How large an input may be. docs/tables.md lists these."""

from wugless.errors import InputError

MAX_COUNT = 10**12  # tokens of one form
MAX_LEXEMES = 200_000
MAX_CELLS = 500
MAX_COUNTS = 5_000_000  # lexemes × cells
MAX_ROWS = 2_000_000  # of a table: trials, or the forms of paradigms
MAX_COLUMNS = 2_500
MAX_ENTRIES = 20_000_000  # rows × columns
MAX_DESIGN = 50_000_000  # a regression's rows × predictors
MAX_LINE = 1_000_000  # characters
MAX_TABLE_BYTES = 300_000_000  # unpacked. Corpora are streamed, and may have any size.
MAX_PACKING = 200  # how many times its own size a gzip file may unpack to, past FREELY_UNPACKED
FREELY_UNPACKED = 20_000_000
MAX_FORMS = 5_000_000  # distinct ones kept from a corpus
MAX_DRAWS = 10_000_000  # in a chain; so too its tuning steps
MAX_CHAINS = 1_000


def within(limit: int, size: int, what: str, source: object) -> None:
    if size > limit:
        raise InputError(f"{source} is over the limit of {limit:,} {what}.")


def paradigm_size(lexemes: int, cells: int, source: object) -> None:
    within(MAX_LEXEMES, lexemes, "lexemes", source)
    within(MAX_CELLS, cells, "cells", source)
    within(MAX_COUNTS, lexemes * cells, "lexemes × cells", source)
