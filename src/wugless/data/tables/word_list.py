"""Words given one a line, or as a column of a table."""

import re

from wugless.data.tables.plain_text import read_rows, unicode_first
from wugless.data.tables.rows import WORKBOOKS
from wugless.data.tables.table import read_table
from wugless.data.tables.text_file import File, FileSource


def word_list(source: FileSource, column: str) -> dict[int, str]:
    """Each word, by its row."""
    file = unicode_first(File.of(source))
    rows = {} if file.suffix in WORKBOOKS else read_rows(file)
    first = "\t".join(next(iter(rows.values()), []))
    if file.suffix in WORKBOOKS or re.search(f'[,;\t]|^"?{column}"?$', first, re.IGNORECASE):
        return read_table(file).labels(column).to_dict()
    return {n: " ".join(row) for n, row in rows.items()}
