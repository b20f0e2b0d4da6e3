"""Telling faithfulness from markedness."""

import re

from wugless.data.tableaux.tableaux import Tableaux

_FAITHFULNESS = re.compile(r"(ident|id\b|max|dep|faith)", re.IGNORECASE)


def faithfulness(tableaux: Tableaux) -> tuple[bool, ...]:
    """For each constraint: what the source says, or else what the start of its name does."""
    return tableaux.faithfulness or tuple(
        bool(_FAITHFULNESS.match(n)) for n in tableaux.constraints
    )
