"""Reports on rival models: their ranking, and how often the true learner wins."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from wugless import studies
from wugless.page.descriptions import SIMULATED
from wugless.page.document import Listing, Plot, Report, Section
from wugless.page.response_coding import coding_section
from wugless.page.style import BLUE, GREY, panels, styled

_LEAST_LEAD = 4  # under this, the standard error of a difference is unreliable
_LOO = (
    "Vehtari, A., A. Gelman & J. Gabry. 2017. Practical Bayesian model evaluation using "
    "leave-one-out cross-validation and WAIC. Statistics and Computing 27: 1413–1432."
)


@styled
def of_ranking(ranking: studies.Ranking) -> Report:
    """The report of rival models, ranked by how well they predict what is held out.

    A rival is not ruled out if it lies less than 4 below the best in elpd, or within the 95%
    interval of that difference.

    Parameters
    ----------
    ranking
        The result of `wl.studies.compare_learners` or `wl.studies.rank_fits`.

    References
    ----------
    Vehtari, Gelman & Gabry (2017), Statistics and Computing 27: 1413–1432.
    """
    fits = ranking.fits
    table = ranking.table
    first = next(iter(fits.values()))
    best = table["model"].iloc[0]
    warnings = [f"{name}: {fit.diagnosis}" for name, fit in fits.items() if not fit.diagnosis.ok]
    if first.simulated:
        warnings.append(SIMULATED)
    checks = {name: fit.check() for name, fit in fits.items()}
    failed = "; ".join(check.name for check in checks[best] if not check.passed)
    answer = [_verdict(str(unit), rows) for unit, rows in table.groupby("held_out", sort=False)]
    if failed:
        answer.append(f"Even {best} fails these posterior predictive checks: {failed}.")
    else:
        answer.append(f"{best} passes its posterior predictive checks.")
    if ranking.stand_ins:
        answer.append(
            f"The words that were taught are unknown, so each learner is averaged over "
            f"{ranking.stand_ins} sets of generated stems. Give the real ones with --training."
        )
    key = (
        "elpd is the expected log-probability of what is held out, and elpd_diff the distance "
        "below the best, with standard error dse and a 95% interval of ± margin. These allow for "
        "responses that share a subject, an item or another group. "
        "unreliable counts Pareto k above ArviZ's limit, which is at most 0.7."
    )
    caption = "Distance below the best, with its 95% interval."
    plot = Plot(_distances(table, first.simulated), caption)
    sections = [Section("Ranking", [plot, Listing(table, key)])]
    if "subject" in set(table["held_out"]):
        responses = {name: fit.table("responses") for name, fit in fits.items()}
        caption = "Grey bars are the observed shares; lines hold 95% of each learner's replicates."
        terms = pd.concat({name: fit.table() for name, fit in fits.items()}, names=["learner"])
        plot = Plot(_shares(responses, first.simulated), caption)
        sections.append(Section("Responses", [plot, Listing(terms.reset_index(0))]))
        sections.append(coding_section(first.data.trials))
    lines = [f"{name}. {check}" for name, own in checks.items() for check in own]
    methods = [
        "Held-out predictions are by Pareto-smoothed importance sampling (Vehtari, Gelman & Gabry "
        f"2017), with seed {first.seed}.",
        *dict.fromkeys(str(fit.model) for fit in fits.values()),
        f"Data: {first.data}.",
        _LOO,
    ]
    sections += [
        Section("Checks", lines),
        Section("Diagnostics", [f"{name}. {fit.diagnosis}" for name, fit in fits.items()]),
        Section("Methods", methods),
    ]
    return Report("Comparison", answer, sections, warnings)


def of_recovery(table: pd.DataFrame, settings: str = "") -> Report:
    """The report of how often each learner wins the experiments that were simulated from it.

    Parameters
    ----------
    table
        The result of `wl.studies.learner_recovery`.
    settings
        A sentence on how it was run, for the methods.
    """
    answer = [
        f"When {row['true']} is true, it wins {row[row['true']]:.0%} of {row['runs']} experiments."
        for _, row in table.iterrows()
    ]
    caption = "Each row's learner made the experiments; each column gives the share that one won."
    method = (
        "The winner has the highest likelihood with its lapse rate and temperature integrated out, "
        f"and all subjects taken to be alike. {settings}"
    )
    sections = [Section("Winners", [Listing(table, caption)]), Section("Methods", [method])]
    return Report("How often the true learner wins", answer, sections, [SIMULATED])


def _verdict(unit: str, rows: pd.DataFrame) -> str:
    best, *others = rows.to_dict("records")
    behind = ", ".join(f"{r['model']} by {-r['elpd_diff']:.1f} ± {r['dse']:.1f}" for r in others)
    close = [r["model"] for r in others if -r["elpd_diff"] < max(r["margin"], _LEAST_LEAD)]
    text = f"Holding out each {unit}, {best['model']} leads {behind}."
    if close:
        text += f" That is too close to rule out {' or '.join(close)}."
    worst = rows["unreliable"].max()
    if worst:
        units = unit if worst == 1 else f"{unit}s"
        text += f" The estimate is unreliable for {worst} {units}."
    return text


def _distances(table: pd.DataFrame, simulated: bool) -> Figure:
    units = table.groupby("held_out", sort=False)
    names = table["model"].unique()[::-1]
    height = 1.3 + 0.3 * len(names)
    figure, axes = panels(
        1, len(units), height=height, simulated=simulated, squeeze=False, sharex=True, sharey=True
    )
    for panel, (unit, rows) in zip(axes[0], units, strict=True):
        own = rows.set_index("model").loc[names]
        panel.axvline(0, color=GREY, linewidth=0.8)
        panel.errorbar(own["elpd_diff"], names, xerr=own["margin"], fmt="o", color=BLUE)
        panel.set(title=f"by {unit}", xlabel="elpd", ymargin=0.25)
    return figure


def _shares(responses: Mapping[str, pd.DataFrame], simulated: bool) -> Figure:
    observed = next(iter(responses.values()))
    languages = observed["language"].unique().tolist()
    kinds = observed["stems"].unique().tolist()
    height = 0.6 + 2 * len(languages)
    figure, axes = panels(
        len(languages), len(kinds), height=height, simulated=simulated, squeeze=False, sharey=True
    )
    shifts = np.linspace(-0.3, 0.3, len(responses))
    for (language, kind), rows in observed.groupby(["language", "stems"]):
        panel = axes[languages.index(language), kinds.index(kind)]
        at = np.arange(len(rows))
        panel.bar(at, rows["observed"], color=GREY, alpha=0.35)
        for k, (name, table) in enumerate(responses.items()):
            ends = table.loc[rows.index, ["lower", "upper"]].to_numpy().T
            panel.vlines(at + shifts[k], *ends, color=f"C{k}", linewidth=3, label=name)
        panel.set_xticks(at, [text.replace(" + ", "\n+ ") for text in rows["candidate"]])
        panel.set_title(f"Language {language}, {kind} stems", loc="left", fontsize=9)
    figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure
