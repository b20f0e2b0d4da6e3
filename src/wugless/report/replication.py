"""The report of a replication of both papers."""

from importlib.metadata import version

import pandas as pd

from wugless.data.catalogue import DATASETS
from wugless.page.descriptions import DALAND, KAPATSINSKI, describe_counts
from wugless.page.document import Block, Listing, Plot, Report, Section, display
from wugless.page.style import styled
from wugless.report import replication_plots as plots
from wugless.report.generation_plots import beta_figure
from wugless.studies.daland2007.persistence import table3
from wugless.studies.kapatsinski2010.loan_adaptation import VERBS
from wugless.studies.replication.run import Replication
from wugless.studies.replication.verdicts import RULE, UNTESTABLE, VERDICTS

_QUICK = "QUICK: few runs give wide intervals, so verdicts may differ from those of a full run."
_UNPUBLISHED = (
    "The {} are unpublished, so these claims cannot be tested. A note says which learners predict "
    "each result for {}, by the same rule as the verdicts, and gives their values. A prediction is "
    "no evidence that a claim is true."
)


@styled
def of_replication(replication: Replication) -> Report:
    """The report of both papers: every claim with its verdict, and the figures redrawn.

    Parameters
    ----------
    replication
        The result of `wl.studies.replicate`.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), Much ado about nothing: a social network model of Russian
    paradigmatic gaps.

    Kapatsinski (2010), Velar palatalization in Russian and artificial grammar: constraints on
    models of morphophonology.
    """
    claims = replication.claims
    tally = replication.tally()
    illustrations = _illustrations(replication)
    caption = "Claims on one topic share data and runs, so the tally is not a score."
    sections = [Section("The rule", [*RULE, Plot(plots.tally_figure(tally), caption)])]
    for (paper, topic), rows in claims.groupby(["paper", "topic"], sort=False):
        heading = f"{paper.split()[0].rstrip(',')}: {topic[0].lower()}{topic[1:]}"
        sections.append(Section(heading, [*illustrations[topic], _listing(rows)]))
    sections.append(Section("Methods", [_methods(replication), DALAND, KAPATSINSKI]))
    answer = []
    for paper, rows in claims.groupby("paper", sort=False):
        counted = (f"{(rows['verdict'] == verdict).sum()} {verdict}" for verdict in VERDICTS)
        answer.append(f"{paper}, {len(rows)} claims: {', '.join(counted)}.")
    answer.append("Claims about the papers' models are tested on SIMULATED runs of those models.")
    warnings = [_QUICK] if replication.quick else []
    return Report("Both papers, replicated", [*answer, tally.to_string()], sections, warnings)


def _listing(rows: pd.DataFrame) -> Listing:
    value, lower, upper = (rows[name].map(_number) for name in ("ours", "lower", "upper"))
    spread = (" (" + lower + " to " + upper + ")").where(lower != upper, "")
    shown = rows[["where", "claim", "published", "ours", "verdict", "note"]]
    shown = shown.assign(ours=value + spread)
    if (rows["verdict"] == UNTESTABLE).all():
        return Listing(shown.drop(columns="ours"))
    label = "SIMULATED. " if rows["simulated"].any() else ""
    return Listing(shown, f"{label}Brackets hold 95% intervals.")


def _number(value: float) -> str:
    return display(int(value) if value.is_integer() else value)


def _illustrations(replication: Replication) -> dict[str, list[Block]]:
    """What stands before each topic's claims."""
    tables = replication.studies
    sweep = replication.sweep
    return {
        "Gaps in the corpus": [
            "The paper's table is unpublished. Ours is from a later RNC, which is 2.5 times as "
            "large. Intervals come from redrawing the ranged counts and resampling the verbs.",
            Plot(plots.corpus_figure(tables), "The distribution of §2.2, and Table 1."),
        ],
        "Generations": [
            "The paper's simulation, seeded from our corpus. Gaps are judged in the adults' pooled "
            "output with the literal threshold of 36 tokens, unless a note says otherwise.",
            Plot(
                plots.lifetimes_figure(sweep),
                "Figure 1, at the β of its caption and at a strong one. Gaps that outlive the "
                "run pile up in the last bar.",
            ),
        ],
        "Lifetimes in Table 3": [
            "The paper defines τ as the mean number of generations as a gap, and estimates it by a "
            "log-linear regression. The two need not agree, so each cell is judged both ways.",
            Plot(beta_figure(sweep, table3(sweep)), "Table 3, against our lifetimes as defined."),
        ],
        "The lexicon": [
            "The paper used two printed dictionaries. Ours are paired by form from another, and "
            "hold some pairs that are unrelated or run backwards."
        ],
        "Loans on the web": [
            _UNPUBLISHED.format("Google counts", "our loan stems, which a language model wrote"),
            "Figure 3 plots each verb's counts, and cannot be redrawn.",
        ],
        "The MGL on loans": [
            "What the paper says that its model predicts, against our MGL on the rebuilt lexicons "
            "and model-written stems. Failure is a velar left unchanged, given the suffix.",
            Plot(plots.suffix_i_figure(tables), "Figure 1, predicted instead of observed."),
            Plot(plots.contexts_figure(tables), "Figure 2's predictions, without rescaling."),
            Plot(plots.diminutives_figure(tables), "Figure 4's predictions. The rest is -tʃik."),
        ],
        "The subjects": [
            _UNPUBLISHED.format("subjects' trials", "generated stems"),
            "The paper gives its GLA no way to choose at random. Ours draws by harmony at a "
            "temperature of 10, so only the directions of its results mean anything.",
        ],
        "Learners on the languages": [
            "What the paper says that each learner does with its languages, on generated stems.",
            Plot(
                plots.languages_figure(tables),
                "Figure 6 for learners. Each point is a language in which from 1/8 to 7/8 of the "
                "non-velars take -i.",
            ),
        ],
        "Constraint weights": [
            "The paper prints one run of the GLA for each table. Differences are in harmony.",
            Plot(plots.weights_figure(tables), "Tables 2–5, over many runs."),
        ],
    }


def _methods(replication: Replication) -> str:
    effort = replication.effort
    sweep = replication.sweep
    return (
        f"We used wugless {version('wugless')} with seed {sweep.seed}: {effort.draws:,} bootstrap "
        f"draws of the corpus, {effort.histories} runs of each condition of the simulation, and "
        f"{effort.runs} runs of each grammar learner. {describe_counts(sweep.counts)} "
        f"The lexicons' source: {DATASETS[VERBS].credit}."
    )
