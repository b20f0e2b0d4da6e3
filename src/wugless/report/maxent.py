"""The report of MaxEnt weights that were not sampled."""

import pandas as pd

from wugless.data.tableaux.tableaux import Tableaux
from wugless.models.maxent.findings import GOLDWATER, answer_lines, caveats
from wugless.page.descriptions import GENERATED
from wugless.page.document import Listing, Report, Section


def of_map(data: Tableaux, weights: pd.DataFrame) -> Report:
    """The report of `MaxEnt.map_table`."""
    answer = [*answer_lines(data, weights), *caveats(data, weights)]
    sections = [Section("Weights", [Listing(weights)]), Section("References", [GOLDWATER])]
    warnings = [GENERATED] * data.simulated
    return Report(f"Most probable MaxEnt weights: {data.source}", answer, sections, warnings)
