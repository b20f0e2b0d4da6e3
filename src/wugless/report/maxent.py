"""The report of MaxEnt weights that were not sampled."""

import pandas as pd

from wugless.data.tableaux.tableaux import Tableaux
from wugless.models.maxent.findings import answer_lines, caveats
from wugless.page.descriptions import GENERATED, GOLDWATER
from wugless.page.document import Listing, Report, Section


def of_map(data: Tableaux, weights: pd.DataFrame) -> Report:
    """The report of the most probable MaxEnt weights, which have no intervals.

    Parameters
    ----------
    data
        The tableaux that the weights were fitted to.
    weights
        The table from `MaxEnt.map_table`.
    """
    answer = [*answer_lines(data, weights), *caveats(data, weights)]
    sections = [Section("Weights", [Listing(weights)]), Section("References", [GOLDWATER])]
    warnings = [GENERATED] if data.simulated else []
    return Report(f"Most probable MaxEnt weights: {data.source}", answer, sections, warnings)
