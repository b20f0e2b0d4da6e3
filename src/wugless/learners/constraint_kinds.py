"""Telling faithfulness from markedness."""

import re

from wugless.data.tableaux.tableaux import Tableaux

_FAITHFULNESS = re.compile(r"(ident|id\b|max|dep|faith)", re.IGNORECASE)


def faithfulness(tableaux: Tableaux) -> tuple[bool, ...]:
    """For each constraint: what the source says, or else what the start of its name does."""
    by_name = tuple(bool(_FAITHFULNESS.match(name)) for name in tableaux.constraints)
    return tableaux.faithfulness or by_name
