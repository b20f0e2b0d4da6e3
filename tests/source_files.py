"""What the tests of sources share."""

import gzip


def writer(folder):
    """A function that saves text in this folder, and gives its path."""

    def write(text, name="file.txt"):
        data = text.encode()
        (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return folder / name

    return write


def ranges(counts):
    """Each cell as a count, a range, or None if unknown."""
    return {
        (lexeme, cell): None if unknown else low if low == high else (low, high)
        for lexeme, *rows in zip(
            counts.lexemes, counts.lower, counts.upper, counts.unknown, strict=True
        )
        for cell, low, high, unknown in zip(counts.cells, *rows, strict=True)
    }


def attested(counts):
    return {key: value for key, value in ranges(counts).items() if value}
