"""Three questions that Kapatsinski (2010) raises about change, put to simulated generations."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

from wugless.errors import InputError

EXCEPTIONS = "Is productivity lost before exceptions come?"
SUFFIXES = "Do -i and -ik part from -ok and -ek?"
LOOP = "Does avoiding the suffix close the loop?"

LAG = "failure on new stems less the lexicon's share of exceptions"
CONTROL = "change in productivity, with no velar loans"
GAP, WIDENING = "last difference in productivity", "change in that difference"
DEEPENING = "avoidance's effect on the suffix's share of velars, from generation 1 to the last"
FEEDBACK = "avoidance's effect on the last productivity"

type _Contrast = tuple[str, str, str, str, pd.Series]


def palatalization_claims(history: pd.DataFrame) -> pd.DataFrame:
    """Contrasts in the table from `wl.simulate.palatalization`, paired by run.

    `lower` and `upper` are a 95% t interval for the mean over runs. `sign` is + or − where it
    leaves out 0, and otherwise 0; it is ? with under three runs. A question is left out if the
    conditions that it needs were not run.
    """
    rows = []
    for *labels, by_run in _contrasts(history):
        values = by_run.dropna()
        if n := len(values):
            mean = values.mean()
            half = stats.t.ppf(0.975, n - 1) * values.sem() if n > 1 else np.nan
            sign = "?" if n < 3 else "0" if abs(mean) <= half + 1e-12 else "−+"[int(mean > 0)]
            rows.append((*labels, mean, mean - half, mean + half, sign, n))
    labels = ["question", "lexicon", "suffix", "quantity"]
    table = pd.DataFrame(rows, columns=[*labels, "mean", "lower", "upper", "sign", "runs"])
    return table.assign(simulated=True)


def _contrasts(history: pd.DataFrame) -> Iterator[_Contrast]:
    if history.duplicated(
        ["lexicon", "suffix", "avoidance", "velar_loans", "run", "generation"]
    ).any():
        raise InputError("The conditions may differ only in avoidance and velar_loans.")
    history = history.query("not fitted")  # the step from a fit to a grammar is no change over time
    history = history.eval("lag = 1 - productivity - exceptions / velar_words")

    def paths(rows: pd.DataFrame, measure: str) -> pd.DataFrame:
        return rows.pivot(index="run", columns="generation", values=measure)

    def change(by_generation: pd.DataFrame) -> pd.Series:
        return by_generation.iloc[:, -1] - by_generation.iloc[:, 0]

    productivity, loops = {}, []
    for (lexicon, suffix), rows in history.groupby(["lexicon", "suffix"], sort=False):
        key, strongest = (str(lexicon), f"-{suffix}"), rows["avoidance"].max()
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
            share, rate = (
                paths(avoiding, m) - paths(plain, m) for m in ("velar_share", "productivity")
            )
            loops += [
                (LOOP, *key, DEEPENING, change(share.loc[:, 1:])),
                (LOOP, *key, FEEDBACK, rate.iloc[:, -1]),
            ]
    for weak, strong in product(productivity, repeat=2):
        if weak[1] in ("-i", "-ik") and strong[1] in ("-ok", "-ek"):
            key = " and ".join(dict.fromkeys([strong[0], weak[0]])), f"{strong[1]} less {weak[1]}"
            gap = productivity[strong] - productivity[weak]
            yield SUFFIXES, *key, GAP, gap.iloc[:, -1]
            yield SUFFIXES, *key, WIDENING, change(gap)
    yield from loops
