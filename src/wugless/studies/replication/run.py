"""Run every study of both papers, and judge every claim."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wugless import runner
from wugless.data.catalogue import load
from wugless.seeds import SEEDS, resolve_seed
from wugless.simulate.gap_generations.runs import sweep
from wugless.simulate.gap_generations.settings import Learning
from wugless.simulate.gap_generations.sweep_result import Sweep
from wugless.studies.daland2007 import corpus as gap_corpus
from wugless.studies.daland2007.persistence import KAPPAS, paper_grid, table3
from wugless.studies.kapatsinski2010 import (
    artificial_grammars,
    gla_tables,
    loan_adaptation,
    loan_rules,
)
from wugless.studies.replication.claim import Claim, Tables, judge
from wugless.studies.replication.constraints import constraint_claims
from wugless.studies.replication.corpus import corpus_claims
from wugless.studies.replication.generations import simulation_claims, table3_cells
from wugless.studies.replication.languages import language_claims, subject_claims
from wugless.studies.replication.lexicon import lexicon_claims
from wugless.studies.replication.loans import mgl_claims, web_claims
from wugless.studies.replication.verdicts import UNTESTABLE, VERDICTS

DALAND = "Daland, Sims & Pierrehumbert 2007"
KAPATSINSKI = "Kapatsinski 2010"
COLUMNS = ["paper", "claim", "published", "ours", "lower", "upper", "evidence", "verdict"]


class Effort(NamedTuple):
    """Bootstrap `draws` of the corpus, `runs` of a grammar learner, and `histories` of gaps."""

    draws: int
    runs: int
    histories: int


FULL = Effort(1000, 60, 10)
QUICK = Effort(100, 6, 3)

# Each study, and the field of `Effort` that it takes if it draws at random. Slow ones come first.
_STUDIES: dict[Callable[..., pd.DataFrame], str | None] = {
    artificial_grammars.learners_on_languages: "runs",
    artificial_grammars.removing_a: "runs",
    artificial_grammars.adding_affricates: "runs",
    artificial_grammars.palatalization_by_share: "runs",
    artificial_grammars.language_rules: "runs",
    gla_tables.constraint_generality: "runs",
    gla_tables.printed_tables: "runs",
    gla_tables.faithfulness_effect: "runs",
    gla_tables.context_in_stages: "runs",
    gap_corpus.corpus_draws: "draws",
    gap_corpus.share_histogram: "draws",
    loan_adaptation.failure_by_settings: None,
    loan_adaptation.learners_on_loans: None,
    loan_adaptation.backward_pairs_effect: None,
    loan_adaptation.schema_counts: None,
    loan_rules.example_rules: None,
    loan_rules.second_stage_confidence: None,
}
TABLES = ("claims", "table3", *(study.__name__ for study in _STUDIES))


@dataclass(frozen=True, eq=False, repr=False)
class Replication:
    """The result of `replicate`: the verdicts, and the results that they rest on.

    Parameters
    ----------
    claims : pandas.DataFrame
        A row for each claim: what was `published`, `ours` with its interval, and the `verdict`.
    studies : mapping of str to pandas.DataFrame
        The table of each study, by its name.
    sweep : Sweep
        The simulations of Table 3 of Daland, Sims & Pierrehumbert (2007).
    effort : tuple of int
        The bootstrap `draws`, the `runs` of a grammar learner, and the `histories` of gaps.
    quick : bool
        Whether the effort was the smaller one.
    """

    claims: pd.DataFrame
    studies: Tables
    sweep: Sweep
    effort: Effort
    quick: bool

    def __repr__(self) -> str:
        return self.tally().to_string()

    def tally(self) -> pd.DataFrame:
        """The number of claims with each verdict, by topic."""
        tally = pd.crosstab(self.claims["topic"], self.claims["verdict"])
        tally = tally.reindex(self.claims["topic"].unique(), columns=VERDICTS, fill_value=0)
        return tally.rename_axis(index=None, columns=None)

    def tables(self) -> dict[str, pd.DataFrame]:
        """The claims, Table 3 and every study's table, by name."""
        return {"claims": self.claims, "table3": table3(self.sweep), **self.studies}


def replicate(
    *,
    quick: bool = False,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
    progress: runner.Progress = lambda done, total: None,
) -> Replication:
    """Test the quantitative claims of both papers, under the rule in docs/replication.md.

    Parameters
    ----------
    quick : bool
        Takes the same claims with fewer runs, so the intervals are wider.
    seed : int, optional
        Makes the result repeatable.
    jobs : int, optional
        The number of cores to use. The default is all.
    scheduler : str, optional
        The address of a Dask scheduler, to run on its cluster.
    checkpoint : str or Path, optional
        A folder for finished runs. With the same seed, an interrupted call goes on from there.
    progress : callable, optional
        Called with the number of runs done, and their total.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007); Kapatsinski (2010).
    """
    seed = resolve_seed(seed)
    effort = QUICK if quick else FULL
    where: dict[str, Any] = {"jobs": jobs, "scheduler": scheduler, "checkpoint": checkpoint}
    grid = paper_grid()
    unnormalised = paper_grid("unnormalised")
    unnormalised = [c for c in unnormalised if (c.analogy, c.kappa) == ("unnormalised", KAPPAS[0])]
    total = len(_STUDIES) + effort.histories * (len(grid) + len(unnormalised))

    tasks = [
        runner.Task(_study, (study, {size: getattr(effort, size)} if size else {}), seed, stream)
        for stream, (study, size) in enumerate(_STUDIES.items())
    ]
    studies = {}
    progress(0, total)
    for study, columns in zip(_STUDIES, runner.run(tasks, **where), strict=True):
        studies[study.__name__] = pd.DataFrame(columns)
        progress(len(studies), total)

    def simulate(conditions: list[Learning], before: int) -> Sweep:
        return sweep(
            load(gap_corpus.CORPUS), conditions, runs=effort.histories, seed=seed,
            threshold="literal", progress=lambda done, _: progress(before + done, total), **where,
        )  # fmt: skip

    main = simulate(grid, len(studies))
    rescaled = simulate(unnormalised, len(studies) + effort.histories * len(grid))
    claims = _judge_all(studies, main, rescaled).assign(seed=seed, quick=quick)
    return Replication(claims, studies, main, effort, quick)


def _study(
    study: Callable[..., pd.DataFrame], size: Mapping[str, int], rng: np.random.Generator
) -> runner.Result:
    table = study(**size, seed=int(rng.integers(SEEDS))) if size else study()
    return {name: np.array(column.tolist()) for name, column in table.items()}


def _judge_all(tables: Tables, grid: Sweep, unnormalised: Sweep) -> pd.DataFrame:
    # Paper, topic, evidence, whether our numbers (notes included) are simulated, and the claims.
    topics: list[tuple[str, str, str, bool, Iterable[Claim]]] = [
        (DALAND, "Gaps in the corpus", "corpus", False, corpus_claims(tables)),
        (DALAND, "Generations", "learner", True, simulation_claims(grid, unnormalised)),
        (DALAND, "Lifetimes in Table 3", "learner", True, table3_cells(grid)),
        (KAPATSINSKI, "The lexicon", "lexicon", False, lexicon_claims(tables)),
        (KAPATSINSKI, "Loans on the web", "unavailable", True, web_claims(tables)),
        (KAPATSINSKI, "The MGL on loans", "learner", True, mgl_claims(tables)),
        (KAPATSINSKI, "The subjects", "unavailable", True, subject_claims(tables)),
        (KAPATSINSKI, "Learners on the languages", "learner", True, language_claims(tables)),
        (KAPATSINSKI, "Constraint weights", "learner", True, constraint_claims(tables)),
    ]
    table = pd.concat(
        [
            judge(claims).assign(paper=paper, topic=topic, evidence=evidence, simulated=simulated)
            for paper, topic, evidence, simulated, claims in topics
        ],
        ignore_index=True,
    )
    table.loc[table["verdict"] == UNTESTABLE, "evidence"] = "unavailable"
    return table[[*COLUMNS, "topic", "where", "interval", "note", "simulated"]]
