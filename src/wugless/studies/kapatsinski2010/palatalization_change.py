"""Three questions that Kapatsinski (2010) raises about change, put to simulated generations."""

from collections.abc import Iterator
from itertools import product

import pandas as pd

from wugless.errors import InputError
from wugless.studies.replication.estimates import Estimate

EXCEPTIONS = "Is productivity lost before exceptions come?"
SUFFIXES = "Do -i and -ik part from -ok and -ek?"
LOOP = "Does avoiding the suffix close the loop?"

LAG = "failure on new stems less the lexicon's share of exceptions"
CONTROL = "change in productivity, with no velar loans"
GAP = "last difference in productivity"
WIDENING = "change in that difference"
DEEPENING = "avoidance's effect on the suffix's share of velars, from generation 1 to the last"
FEEDBACK = "avoidance's effect on the last productivity"

_FEWEST_RUNS = 3
_ROUNDING = 1e-12

type _Contrast = tuple[str, str, str, str, pd.Series]


def palatalization_claims(history: pd.DataFrame) -> pd.DataFrame:
    """Put three questions about change to simulated generations, by contrasts paired by run.

    Is productivity lost before exceptions come? Do -i and -ik part from -ok and -ek? Does avoiding
    the suffix close the loop? A question is left out if the conditions that it needs were not run.

    Parameters
    ----------
    history : pandas.DataFrame
        From `wl.simulate.palatalization`, with conditions that differ only in `avoidance` and
        `velar_loans`.

    Returns
    -------
    pandas.DataFrame
        A row for each contrast, with its `mean` over runs and a 95% t interval. `sign` is + or −
        where that leaves out 0, and otherwise 0; it is ? with under three runs.

    References
    ----------
    Kapatsinski (2010).
    """
    rows = []
    for *labels, by_run in _contrasts(history):
        values = by_run.dropna()
        if values.empty:
            continue
        n = len(values)
        ours = Estimate.around(values.mean(), values.sem(), n, "mean of runs")
        rows.append((*labels, ours.value, ours.lower, ours.upper, _sign(ours, n), n))
    labels = ["question", "lexicon", "suffix", "quantity"]
    table = pd.DataFrame(rows, columns=[*labels, "mean", "lower", "upper", "sign", "runs"])
    return table.assign(simulated=True)


def _sign(ours: Estimate, runs: int) -> str:
    if runs < _FEWEST_RUNS:
        return "?"
    if ours.lower <= _ROUNDING and ours.upper >= -_ROUNDING:
        return "0"
    return "+" if ours.value > 0 else "−"


def _contrasts(history: pd.DataFrame) -> Iterator[_Contrast]:
    labels = ["lexicon", "suffix", "avoidance", "velar_loans", "run", "generation"]
    if history.duplicated(labels).any():
        raise InputError("The conditions may differ only in avoidance and velar_loans.")
    history = history.query("not fitted")  # the step from a fit to a grammar is no change over time
    history = history.eval("lag = 1 - productivity - exceptions / velar_words")

    def paths(rows: pd.DataFrame, measure: str) -> pd.DataFrame:
        return rows.pivot(index="run", columns="generation", values=measure)

    def change(by_generation: pd.DataFrame) -> pd.Series:
        return by_generation.iloc[:, -1] - by_generation.iloc[:, 0]

    productivity = {}
    loops = []
    for (lexicon, suffix), rows in history.groupby(["lexicon", "suffix"], sort=False):
        key = (str(lexicon), f"-{suffix}")
        strongest = rows["avoidance"].max()
        plain = rows.query("avoidance == 0 and velar_loans")
        control = rows.query("avoidance == 0 and not velar_loans")
        avoiding = rows[(rows["avoidance"] == strongest) & rows["velar_loans"]]
        if len(plain):
            productivity[key] = paths(plain, "productivity")
            yield EXCEPTIONS, *key, f"{LAG}, at first", paths(plain, "lag").iloc[:, 0]
            yield EXCEPTIONS, *key, f"{LAG}, at last", paths(plain, "lag").iloc[:, -1]
        if len(control):
            yield EXCEPTIONS, *key, CONTROL, change(paths(control, "productivity"))
        if len(plain) and len(avoiding) and strongest:
            share = paths(avoiding, "velar_share") - paths(plain, "velar_share")
            rate = paths(avoiding, "productivity") - paths(plain, "productivity")
            loops.append((LOOP, *key, DEEPENING, change(share.loc[:, 1:])))
            loops.append((LOOP, *key, FEEDBACK, rate.iloc[:, -1]))
    for weak, strong in product(productivity, repeat=2):
        if weak[1] in ("-i", "-ik") and strong[1] in ("-ok", "-ek"):
            key = " and ".join(dict.fromkeys([strong[0], weak[0]])), f"{strong[1]} less {weak[1]}"
            gap = productivity[strong] - productivity[weak]
            yield SUFFIXES, *key, GAP, gap.iloc[:, -1]
            yield SUFFIXES, *key, WIDENING, change(gap)
    yield from loops
