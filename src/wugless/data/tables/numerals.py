"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5 and 1 234,5."""

import numpy as np
import pandas as pd

from wugless.numerics import Bools, Floats

NOT_AVAILABLE = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none")
MARKS = ("point", "comma")  # the names of the decimal marks
_SPACES = "[ \u00a0\u202f\u2009'’]"


def _pattern(decimal: str, thousands: str) -> str:
    grouped = "|".join(f"[1-9][0-9]{{0,2}}(?:{mark}[0-9]{{3}})+" for mark in (thousands, _SPACES))
    digits = f"(?:(?:[0-9]+|{grouped})(?:{decimal}[0-9]*)?|{decimal}[0-9]+)"
    return f"[-+−]?{digits}(?:[eE][-+]?[0-9]+)?"


_PATTERNS = {"point": _pattern(r"\.", ","), "comma": _pattern(",", r"\.")}


def parse(text: pd.Series, decimal: str) -> Floats:
    """The values with a decimal `point` or `comma`; NaN where an entry cannot be read so."""
    valid = text.str.fullmatch(_PATTERNS[decimal]).to_numpy(bool)
    thousands = r"\." if decimal == "comma" else ","
    plain = text[valid].str.replace(f"{_SPACES}|{thousands}", "", regex=True)
    values = np.full(len(text), np.nan)
    values[valid] = plain.str.replace(",", ".").str.replace("−", "-").to_numpy(object).astype(float)
    return np.where(np.isfinite(values), values, np.nan)


def numeric(text: pd.Series) -> Bools:
    """Which entries are numbers, by either convention."""
    return text.str.fullmatch("|".join(f"(?:{p})" for p in _PATTERNS.values())).to_numpy(bool)


def mostly_numeric(text: pd.Series) -> bool:
    """Whether more than half of the entries are numbers."""
    return bool(2 * numeric(text).sum() > len(text))


def absent(text: pd.Series) -> Bools:
    """Which entries are empty, or spell a missing value."""
    return text.str.lower().isin(NOT_AVAILABLE).to_numpy(bool)


def conventions(text: pd.Series) -> set[str]:
    """Those that some entry demands: 0.5 and 1,234,567 a point, 0,5 a comma, and 1,234 neither."""
    point, comma = (text.str.fullmatch(pattern) for pattern in _PATTERNS.values())
    demands = {"point": point & ~comma, "comma": comma & ~point}
    return {mark for mark, entries in demands.items() if entries.any()}
