"""What the report says of a `Gaps` fit."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from wugless.data.counts.counts import Counts
from wugless.models.core.fitted import Fitted
from wugless.models.gaps.attributes import holds_numbers
from wugless.models.gaps.labels import label_sentence, label_table
from wugless.models.gaps.model import Gaps
from wugless.models.gaps.tables import (
    GAP,
    HOMOGRAPH,
    LABELLED,
    NO_GAP,
    STRONG,
    SUSPECT,
    SYNCRETIC,
    TOO_FEW,
    UNKNOWN,
)
from wugless.page.descriptions import DALAND, describe_counts, describe_rule
from wugless.page.document import Findings, Listing, Plot, Section
from wugless.page.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, panels, plain_log_ticks

_COLOURS = {
    TOO_FEW: GREY,
    NO_GAP: BLUE,
    HOMOGRAPH: PURPLE,
    SYNCRETIC: GREEN,
    SUSPECT: ORANGE,
    GAP: RED,
}
_NAMED = 10
_NAMED_SUSPECTS = 3
_MOST_GROUPS = 30  # in the plot of rates
_ANNOTATED = 6


def findings(model: Gaps, fit: Fitted) -> Findings:
    table = fit.table()
    rates = fit.table("rates")
    use = Plot(
        _use_figure(model, table, fit.simulated),
        f"Left: each lexeme's {model.cell} against its expected count, on the solid line for "
        f"average use and the dashed one for a gap. Right: the paper's rule, which sees only the "
        "share, against the model, for the lexemes eligible under the rule.",
    )
    by_group = Plot(
        _rate_figure(rates.nlargest(_MOST_GROUPS, "lexemes").sort_index(), fit.simulated),
        "The two rates, with 95% intervals. The rule can also count forms that are merely rare.",
    )
    caption = (
        "The threshold columns are the paper's Table 1: the share of eligible lexemes under its "
        "rule, with a Jeffreys interval. rate is the model's share of gaps among all lexemes."
    )
    heading = f"Rate of gaps by {model.by}" if model.by else "Rate of gaps"
    sections = [
        Section("Lexemes", [Listing(shown(table).drop(columns="cell"), key(model)), use]),
        Section(heading, [by_group, Listing(rates, caption)]),
    ]
    title = f"Gaps in the {model.cell}: {fit.data.source}"
    labels, label_sections = label_findings(table)
    text = methods(model, fit.data, f"{model.cell} count")
    answer = [*_answer(model, table), *labels]
    return Findings(title, answer, [*sections, *label_sections], text, [DALAND])


def label_findings(table: pd.DataFrame) -> tuple[list[str], list[Section]]:
    """The score against the source's own labels, if it has any."""
    if LABELLED not in table:
        return [], []
    listing = Listing(label_table(table), "The model's verdicts, by the source's own labels.")
    return [label_sentence(table)], [Section("Against the source's labels", [listing])]


def key(model: Gaps) -> str:
    return (
        f"expected is the count under normal use, and bayes_factor says how much better a gap "
        f"explains the count. Verdicts: {GAP} (a factor of {STRONG} or more, and p_gap above 0.5), "
        f"{SUSPECT} (that factor alone), {NO_GAP} (a factor under 1/{STRONG}), and {TOO_FEW}, "
        f"{HOMOGRAPH} or {SYNCRETIC} where the count cannot tell. threshold_gap is the paper's "
        f"rule: {describe_rule(model.rule)}."
    )


def shown(table: pd.DataFrame) -> pd.DataFrame:
    """The table with each range in one column."""
    ranged = (table["count_lower"] < table["count_upper"]).fillna(False)
    span = table["count_lower"].astype(str) + "–" + table["count_upper"].astype(str)
    ends = ["count_lower", "count_upper", "expected_lower", "expected_upper"]
    short = table.drop(columns=["eligible", *ends])
    short.insert(3, "count range", span.where(ranged, ""))
    return short


def _answer(model: Gaps, table: pd.DataFrame) -> list[str]:
    tally = table["verdict"].value_counts().reindex([*_COLOURS, UNKNOWN], fill_value=0)
    gaps = table[table["verdict"] == GAP]
    suspects = table[table["verdict"] == SUSPECT]
    top = gaps.head(_NAMED) if len(gaps) else suspects.head(_NAMED_SUSPECTS)
    named = ", ".join(f"{row.lexeme} ({row.p_gap:.2f})" for row in top.itertuples())
    if len(gaps):
        more = f", and {len(gaps) - _NAMED} more" if len(gaps) > _NAMED else ""
        first = f"Probable gaps in the {model.cell}, with their probabilities: {named}{more}."
    else:
        first = f"No lexeme is shown to have a gap in the {model.cell}."
        if named:
            first += f" The nearest, with their probabilities: {named}."
    flagged = table[table["threshold_gap"]]
    others = {
        SYNCRETIC: "the cell is spelt like another, so that only their sum is known",
        UNKNOWN: "the cell was not counted",
    }
    return [
        first,
        f"Of {len(table):,} lexemes, {tally[GAP]:,} probably have a gap, {tally[SUSPECT]:,} are "
        f"suspect and {tally[NO_GAP]:,} have none. For {tally[TOO_FEW]:,} there are too few "
        f"tokens to say, and for {tally[HOMOGRAPH]:,} a homograph leaves it open."
        + "".join(f" In {tally[name]:,} {why}." for name, why in others.items() if tally[name]),
        f"The paper's {100 * model.rule.max_share:g}% rule flags {len(flagged):,} of "
        f"{table['eligible'].sum():,} eligible lexemes; {(flagged['verdict'] == GAP).sum():,} of "
        "those are probable gaps.",
    ]


def methods(model: Gaps, counts: Counts, what: str) -> str:
    pooled = f" and whose rate was partially pooled by {model.by}" if model.by else ""
    gap = f", mixed with a gap component that has {100 * model.depth:g}% of that mean{pooled}"
    mixture = gap if model.mixture else ""
    names = [f"{a} as a number" if holds_numbers(counts, a) else a for a in model.attributes]
    attributes = f" (the mean also on {', '.join(names)})" if names else ""
    return (
        f"{describe_counts(counts)} Each lexeme's {what} was modelled as "
        "Poisson-lognormal, with a mean and a spread regressed on the total and the shares of its "
        f"other cells{attributes}{mixture}. For comparison we applied the criteria of "
        f"Daland, Sims & Pierrehumbert (2007): {describe_rule(model.rule)}."
    )


def _use_figure(model: Gaps, table: pd.DataFrame, simulated: bool) -> Figure:
    figure, (use, rule) = panels(1, 2, height=3.9, simulated=simulated)
    table = table.astype({"count": float})
    share = 100 * table["count"] / table["total"].clip(lower=1)
    for verdict, colour in _COLOURS.items():
        rows = table["verdict"] == verdict
        if not rows.any():
            continue
        style = {"color": colour, "linewidths": 0, "s": 22 if verdict in (GAP, SUSPECT) else 6}
        use.scatter(table["expected"][rows] + 1, table["count"][rows] + 1, label=verdict, **style)
        rows &= table["eligible"]
        rule.scatter(share[rows], table["p_gap"][rows], **style)
    line = np.geomspace(0.01, max(table["expected"].max(), 10))
    use.plot(line + 1, line + 1, "k", line + 1, model.depth * line + 1, "k--", linewidth=0.7)
    use.set(xscale="log", yscale="log", xlabel="expected count + 1", ylabel="count + 1")
    use.legend(markerscale=1.5, handletextpad=0)
    plain_log_ticks(use.xaxis, use.yaxis)
    rule.axvline(100 * model.rule.max_share, color="k", linestyle=":", linewidth=0.8)
    rule.set_xscale("symlog", linthresh=1, linscale=0.5)
    ticks = [0, 1, 2, 5, 10, 20, 50, 100]
    rule.set_xticks(ticks, ticks)
    rule.set(xlabel=f"share of the {model.cell}, %", ylabel="p_gap")
    rule.set(xlim=(-0.1, 100), ylim=(-0.03, 1.05))
    pointer = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "relpos": (0, 0.5)}
    height = 1.05
    for row in table[(table["verdict"] == GAP) & table["eligible"]].head(_ANNOTATED).itertuples():
        height = min(height - 0.06, row.p_gap)  # keeps the labels apart
        point = (share[row.Index], row.p_gap)
        rule.annotate(row.lexeme[:20], point, (8, height), va="center", arrowprops=pointer)
    return figure


def _rate_figure(rates: pd.DataFrame, simulated: bool) -> Figure:
    height = 1.2 + 0.17 * len(rates)
    figure, both = panels(1, 2, height=height, simulated=simulated, sharey=True)
    at = np.arange(len(rates))[::-1]
    views = (("", "the model: gaps, %", RED), ("threshold_", "the paper's rule: flagged, %", BLUE))
    for axes, (prefix, label, colour) in zip(both, views, strict=True):
        axes.hlines(at, 100 * rates[f"{prefix}lower"], 100 * rates[f"{prefix}upper"], color=colour)
        axes.scatter(100 * rates[f"{prefix}rate"], at, color=colour, s=16)
        axes.set(xlabel=label, xlim=(0, None))
    both[0].set_yticks(at, [label[:20] for label in rates["group"]])
    return figure
