"""The report of a sweep of the gap simulator."""

from importlib.metadata import version

import pandas as pd

from wugless.page.descriptions import DALAND, describe_counts, describe_rule
from wugless.page.document import Block, Listing, Plot, Report, Section, display
from wugless.page.style import styled
from wugless.report.generation_plots import beta_figure, curves_figure, drawn, labels, paths_figure
from wugless.simulate.gap_generations.sweep_result import Sweep
from wugless.studies.daland2007.persistence import table3
from wugless.studies.replication.generations import table3_claims
from wugless.studies.replication.verdicts import RULE

_ORIGINS = {
    "draw": "Each run drew the ranged counts within their ranges.",
    "point": "Ranged counts were taken at their point values.",
    "posterior": "Each run started from a posterior draw of the paradigms.",
}
_OBSERVED = {
    "output": "the adults' pooled output",
    "input": "each child's input",
    "speaker": "each adult's output",
}
_SETTINGS = ["beta", "kappa", "analogy", "learner", "centre"]
_LIFETIMES = ["mean_lifetime", "tau_regression", "r_squared", "survival_mean"]
_OLD_AND_NEW = [
    f"{kind}_{what}" for kind in ("initial", "new") for what in ("gaps", "left", "lifetime")
]
_STEPS = 10  # a lexeme's row shows its start, and so many later generations


@styled
def of_sweep(sweep: Sweep, *, paper: bool = False) -> Report:
    """The report of how long gaps last over simulated generations.

    Parameters
    ----------
    sweep
        The result of `wl.simulate.sweep`.
    paper
        Whether to judge the paper's claims, and set the lifetimes against its Table 3. The sweep
        must then be of the conditions from `wl.studies.paper_grid`.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), Much ado about nothing: a social network model of Russian
    paradigmatic gaps.
    """
    table = table3(sweep) if paper else sweep.lifetimes()
    constant = [name for name in _SETTINGS if table[name].nunique() == 1]

    def listing(frame: pd.DataFrame, caption: str) -> Listing:
        return Listing(frame.drop(columns=[*constant, "simulated"], errors="ignore"), caption)

    shown = len(drawn(sweep))
    total = len(sweep.conditions)
    some = f" Of the {total} conditions, {shown} are drawn." if shown < total else ""
    other = sweep.readings[1].threshold
    key = (
        "mean_lifetime: the generations in which a lexeme is a gap, among those that ever are. "
        "tau_regression: the paper's log-linear estimate, inf where the histogram does not "
        "fall. survival_mean: generations in a row, with gaps that outlive the run censored. "
        f"The last column takes the token threshold as {other}. Brackets hold 95% intervals "
        "over runs."
    )
    histogram = f"The paper's Figure 1. Initial gaps are those of the seed corpus.{some}"
    survival = f"Kaplan–Meier curves, with 95% intervals over runs.{some}"
    lifetimes: list[Block] = [
        listing(_with_intervals(table, [*_LIFETIMES, f"{other}_mean_lifetime"]), key),
        Plot(curves_figure(sweep, "histogram"), histogram),
        Plot(curves_figure(sweep, "survival"), survival),
    ]
    if table["beta"].nunique() > 1:
        caption = "Persistence by β." + (" Crosses are the paper's τ." if paper else "")
        lifetimes.insert(1, Plot(beta_figure(sweep, table), caption))

    kinds = _with_intervals(table, _OLD_AND_NEW).drop(columns="paper_tau", errors="ignore")
    cells = (
        "Gaps in every cell, by the same rule. A cell that is rare in all lexemes has many from "
        "the start."
    )
    spread = "rate: the share of eligible lexemes with no gap at first that ever get one."
    old_and_new = [
        listing(kinds, "left: still a gap in the last generation."),
        listing(sweep.cells(), cells),
        listing(sweep.spread(), spread),
    ]

    paths = f"The mean share over runs. The dotted line is the rule's.{some}"
    chances = "The probability of a gap in each generation, for lexemes that ever have one."
    lexemes: list[Block] = [Plot(paths_figure(sweep), paths), listing(_persistence(sweep), chances)]
    sections = [
        Section("Lifetimes", lifetimes),
        Section("Old gaps and new", old_and_new),
        Section("Lexemes", lexemes),
        Section("Methods", [_methods(sweep), DALAND]),
    ]
    answer = _answer(sweep, table)
    if paper:
        claims = table3_claims(sweep)
        judged = listing(claims.drop(columns="interval"), "With 95% intervals over runs.")
        sections.insert(0, Section("The paper's claims", [judged, " ".join(RULE[1:])]))
        answer += _claims(claims, table)
    warning = "SIMULATED: these results show what the model does, not what any language did."
    return Report(f"Simulated generations: {sweep.counts.source}", answer, sections, [warning])


def _persistence(sweep: Sweep) -> pd.DataFrame:
    """The lexemes that ever have a gap. Those likeliest to end with one come first."""
    table = sweep.persistence()
    ever = table.filter(like="p_gap").any(axis=1)
    last = sweep.community.generations
    steps = dict.fromkeys(f"p_gap_{round(last * k / _STEPS)}" for k in range(_STEPS + 1))
    table = table.loc[ever, [*_SETTINGS, "lexeme", *steps]]
    return table.sort_values(f"p_gap_{last}", ascending=False)


def _interval(table: pd.DataFrame, name: str) -> list[str]:
    rows = table[[name, f"{name}_lower", f"{name}_upper"]].map(display).to_numpy()
    return [f"{mean} ({low}–{high})" if low else mean for mean, low, high in rows]


def _with_intervals(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    return table.filter([*_SETTINGS, "paper_tau"]).assign(**{n: _interval(table, n) for n in names})


def _answer(sweep: Sweep, table: pd.DataFrame) -> list[str]:
    criteria, other = sweep.readings
    head = (
        f"Gaps in the {criteria.cell} over {sweep.community.generations} generations, in "
        f"{_OBSERVED[criteria.observe]}, with a {criteria.threshold} threshold and "
        f"{sweep.runs} runs."
    )
    if len(table) > 1:
        columns = {
            "mean lifetime": _interval(table, "mean_lifetime"),
            "regression τ": list(table["tau_regression"].map(display)),
            "R²": list(table["r_squared"].map(display)),
            f"{other.threshold} lifetime": _interval(table, f"{other.threshold}_mean_lifetime"),
        }
        frame = pd.DataFrame(columns, labels(sweep))
        if "paper_tau" in table:
            frame.insert(0, "paper's τ", list(table["paper_tau"].map(display)))
        return [head, frame.to_string()]
    row = table.iloc[0]
    if not row["gaps_ever"]:
        return [head, "No lexeme is a gap in any generation."]
    lifetime, tau, fit, survival = (_interval(table, name)[0] or "undefined" for name in _LIFETIMES)
    return [
        head,
        f"At {labels(sweep)[0]}, a gap's mean lifetime is {lifetime} generations, and its "
        f"mean survival {survival}. The paper's regression gives τ = {tau}, with R² = {fit}.",
        f"Of {row['initial_gaps']:.0f} gaps in the corpus, {row['initial_left']:.0f} are left at "
        f"the end. {row['new_gaps']:.0f} new ones arise, and {row['new_left']:.0f} of those are "
        "left.",
    ]


def _claims(claims: pd.DataFrame, table: pd.DataFrame) -> list[str]:
    asked = claims[claims["threshold"] == claims["threshold"].iloc[0]]
    lines = "\n".join(asked["verdict"].str.ljust(16) + asked["claim"])
    error = (table["mean_lifetime"] - table["paper_tau"])[1:] ** 2
    errors = error.groupby(table["analogy"], sort=False).mean() ** 0.5
    distance = " and ".join(f"{value:.2f} ({name})" for name, value in errors.items())
    summary = f"Mean lifetime differs from the paper's τ by {distance}, as root mean squares."
    return [lines, summary]


def _methods(sweep: Sweep) -> str:
    community = sweep.community
    criteria = sweep.readings[0]
    heard = "its neighbours in a given network"
    if community.links is None:
        heard = f"each adult with probability {community.p:g}"
    where = _OBSERVED[criteria.observe]
    if criteria.threshold == "scaled":
        where += ", with the token threshold scaled to the size of those counts"
    return (
        f"{describe_counts(sweep.counts)} {_ORIGINS[sweep.origin]} We simulated the model of "
        f"Daland, Sims & Pierrehumbert (2007) with wugless {version('wugless')} (seed "
        f"{sweep.seed}), in {sweep.runs} runs a condition. The first {community.agents} adults "
        f"each learned from {community.seed_tokens:,} tokens of the corpus. In each of "
        f"{community.generations} generations every adult said {community.tokens:,} tokens, and "
        f"each child heard {heard}. A gap had {describe_rule(criteria.rule)}, in {where}."
    )
