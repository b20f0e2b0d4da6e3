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


@styled
def of_sweep(sweep: Sweep, *, paper: bool = False) -> Report:
    """The report of a sweep. With `paper`, of a sweep of `paper_grid` against Table 3."""
    table = table3(sweep) if paper else sweep.lifetimes()
    constant = [name for name in _SETTINGS if table[name].nunique() == 1]

    def listing(frame: pd.DataFrame, caption: str) -> Listing:
        return Listing(frame.drop(columns=[*constant, "simulated"], errors="ignore"), caption)

    shown, total = len(drawn(sweep)), len(sweep.conditions)
    some = f" Of the {total} conditions, {shown} are drawn." if shown < total else ""
    other = sweep.readings[1].threshold
    main = [
        "mean_lifetime",
        "tau_regression",
        "r_squared",
        "survival_mean",
        f"{other}_mean_lifetime",
    ]
    lifetimes: list[Block] = [
        listing(
            _with_intervals(table, main),
            "mean_lifetime: the generations in which a lexeme is a gap, among those that ever are. "
            "tau_regression: the paper's log-linear estimate, inf where the histogram does not "
            "fall. survival_mean: generations in a row, with gaps that outlive the run censored. "
            f"The last column takes the token threshold as {other}. Brackets hold 95% intervals "
            "over runs.",
        ),
        Plot(
            curves_figure(sweep, "histogram"),
            "The paper's Figure 1. Initial gaps are those of the seed corpus." + some,
        ),
        Plot(
            curves_figure(sweep, "survival"),
            "Kaplan–Meier curves, with 95% intervals over runs." + some,
        ),
    ]
    if table["beta"].nunique() > 1:
        caption = "Persistence by β." + (" Crosses are the paper's τ." if paper else "")
        lifetimes.insert(1, Plot(beta_figure(sweep, table), caption))
    kinds = [
        f"{kind}_{what}" for kind in ("initial", "new") for what in ("gaps", "left", "lifetime")
    ]
    persistence = sweep.persistence()
    ever = persistence.filter(like="p_gap").any(axis=1)
    last = f"p_gap_{sweep.community.generations}"
    steps = list(
        dict.fromkeys(f"p_gap_{round(sweep.community.generations * g / 10)}" for g in range(11))
    )
    persistence = persistence.loc[ever, [*_SETTINGS, "lexeme", *steps]].sort_values(
        last, ascending=False
    )
    sections = [
        Section("Lifetimes", lifetimes),
        Section(
            "Old gaps and new",
            [
                listing(
                    _with_intervals(table.drop(columns="paper_tau", errors="ignore"), kinds),
                    "left: still a gap in the last generation.",
                ),
                listing(
                    sweep.cells(),
                    "Gaps in every cell, by the same rule. A cell that is rare in all lexemes "
                    "has many from the start.",
                ),
                listing(
                    sweep.spread(),
                    "rate: the share of eligible lexemes with no gap at first that ever get one.",
                ),
            ],
        ),
        Section(
            "Lexemes",
            [
                Plot(
                    paths_figure(sweep),
                    "The mean share over runs. The dotted line is the rule's." + some,
                ),
                listing(
                    persistence,
                    "The probability of a gap in each generation, for lexemes that ever have one.",
                ),
            ],
        ),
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
        shown = {
            "paper's τ": table["paper_tau"].map(display) if "paper_tau" in table else None,
            "mean lifetime": _interval(table, "mean_lifetime"),
            "regression τ": table["tau_regression"].map(display),
            "R²": table["r_squared"].map(display),
            f"{other.threshold} lifetime": _interval(table, f"{other.threshold}_mean_lifetime"),
        }
        frame = pd.DataFrame({k: list(v) for k, v in shown.items() if v is not None}, labels(sweep))
        return [head, frame.to_string()]
    row = table.iloc[0]
    if not row["gaps_ever"]:
        return [head, "No lexeme is a gap in any generation."]
    lifetime, tau, fit, survival = (
        _interval(table, name)[0] or "undefined"
        for name in ("mean_lifetime", "tau_regression", "r_squared", "survival_mean")
    )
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
    return [
        lines,
        f"Mean lifetime differs from the paper's τ by {distance}, as root mean squares.",
    ]


def _methods(sweep: Sweep) -> str:
    community, criteria = sweep.community, sweep.readings[0]
    heard = f"each adult with probability {community.p:g}"
    heard = heard if community.links is None else "its neighbours in a given network"
    scaled = ", with the token threshold scaled to the size of those counts"
    return (
        f"{describe_counts(sweep.counts)} {_ORIGINS[sweep.origin]} We simulated the model of "
        f"Daland, Sims & Pierrehumbert (2007) with wugless {version('wugless')} (seed "
        f"{sweep.seed}), in {sweep.runs} runs a condition. The first {community.agents} adults "
        f"each learned from {community.seed_tokens:,} tokens of the corpus. In each of "
        f"{community.generations} generations every adult said {community.tokens:,} tokens, and "
        f"each child heard {heard}. "
        f"A gap had {describe_rule(criteria.rule)}, in {_OBSERVED[criteria.observe]}"
        f"{scaled if criteria.threshold == 'scaled' else ''}."
    )
