"""The sizes of the experiments to simulate, and the share of them that succeed."""

from collections.abc import Sequence
from itertools import product

from scipy import stats

from wugless.data.experiments.design import paper_design
from wugless.errors import InputError

MAX_RUNS = 100_000
MAX_TRIALS = 100_000


def check_sizes(subjects: Sequence[int], items: Sequence[int], runs: int) -> list[tuple[int, int]]:
    sizes = list(product(sorted(set(subjects)), sorted(set(items))))
    if not sizes or min(subjects) < 2 or min(items) < 6:
        raise InputError("An experiment needs at least 2 subjects a language and 6 items.")
    if 2 * max(subjects) * max(items) > MAX_TRIALS:
        raise InputError(f"The largest design has more than the limit of {MAX_TRIALS:,} trials.")
    if not 1 <= runs * len(sizes) <= MAX_RUNS:
        raise InputError(f"There must be from 1 to {MAX_RUNS:,} runs in all.")
    paper_design(max(items))  # refuses more items than there are stems
    return sizes


def share(successes: int, runs: int) -> tuple[float, float, float]:
    """The share, and its 95% Jeffreys interval."""
    lower, upper = stats.beta.interval(0.95, successes + 0.5, runs - successes + 0.5)
    if successes == 0:
        lower = 0.0
    if successes == runs:
        upper = 1.0
    return successes / runs, lower, upper
