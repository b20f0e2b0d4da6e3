"""The tables of a `Paradigms` fit: the paper's MAP beside the posterior."""

import numpy as np
import pandas as pd

from wugless.data.counts.counts import Counts
from wugless.data.counts.gap_rule import GapRule
from wugless.data.counts.totals import fit_totals
from wugless.learners.paradigms.learner import PAPER_BETAS, map_paradigms, prior_counts
from wugless.models.core.draws import INTERVAL
from wugless.models.gaps.tables import by_rule
from wugless.models.paradigms.conjugate import Conjugate
from wugless.numerics import Floats, chunks

_BANDS = {"0–9": 0, "10–36": 10, "37–99": 37, "100–999": 100, "1000+": 1000}
_SWEEPS = 200


def paradigm_table(
    posterior: Conjugate, h0: Floats, beta: float, rng: np.random.Generator
) -> pd.DataFrame:
    counts = posterior.counts
    parts = []
    for at in chunks(len(counts)):
        part = posterior.take(at)
        completed = part.completed(rng)
        h = np.sort(part.draw(completed, rng).reshape(len(completed), -1).T)
        prior = (part.alpha / part.alpha.sum(axis=-1, keepdims=True)).mean(axis=0)[part.classes]
        ends = [h[:, round(q * (len(completed) - 1))] for q in INTERVAL]
        parts.append([part.mean(completed).ravel(), *ends, prior.ravel()])
    mean, lower, upper, prior_mean = np.hstack(parts)
    return pd.DataFrame(
        {
            "lexeme": counts.lexemes.repeat(len(counts.cells)),
            "cell": np.tile(counts.cells, len(counts)),
            "count": counts.count.ravel(),
            "total": counts.total.repeat(len(counts.cells)),
            "h0": h0.ravel(),
            "map": map_paradigms(counts.count, h0, beta).ravel(),
            "mean": mean,
            "lower": lower,
            "upper": upper,
            "prior_mean": prior_mean,
            "count_lower": counts.lower.ravel(),
            "count_upper": counts.upper.ravel(),
        }
    )


def paper_prior_tables(
    counts: Counts, h0: Floats, cell: int, rule: GapRule, rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    """The MAP against the posterior mean, under Dirichlet(β·h⁰ + 1) at the paper's four β.

    `distances` is by token count: the total variation distance ½·Σ|MAP − mean|, and how many
    lexemes each puts under the rule's share. `changes` lists those on which the two disagree; a
    change of gap status is one among the `eligible`.
    """
    totals = fit_totals(counts)
    frames = []
    eligible, _ = by_rule(counts, cell, rule)
    for beta in PAPER_BETAS:
        alpha = np.broadcast_to(prior_counts(h0, beta, "mode"), (_SWEEPS, *h0.shape))
        posterior = Conjugate(counts, alpha, np.arange(len(counts)), totals)
        parts = map(posterior.take, chunks(len(counts)))
        mean = np.vstack([part.mean(part.completed(rng)) for part in parts])
        mode = map_paradigms(counts.count, h0, beta)
        columns = {
            "beta": beta,
            "lexeme": counts.lexemes,
            "total": counts.total,
            "eligible": eligible,
            "map": mode[:, cell],
            "mean": mean[:, cell],
            "rare_by_map": mode[:, cell] < rule.max_share,
            "rare_by_mean": mean[:, cell] < rule.max_share,
            "distance": np.abs(mode - mean).sum(axis=1) / 2,
        }
        frames.append(pd.DataFrame(columns))
    table = pd.concat(frames, ignore_index=True)
    band = pd.cut(table["total"], [*_BANDS.values(), np.inf], right=False, labels=list(_BANDS))
    banded = table.assign(
        tokens=band,
        gaps_by_map=table["rare_by_map"] & table["eligible"],
        gaps_by_mean=table["rare_by_mean"] & table["eligible"],
    )
    groups = banded.groupby(["beta", "tokens"])
    distances = groups["distance"].agg(lexemes="size", mean_distance="mean", max_distance="max")
    tallies = groups[["rare_by_map", "rare_by_mean", "gaps_by_map", "gaps_by_mean"]].sum()
    changes = table[table["rare_by_map"] != table["rare_by_mean"]].drop(columns="distance")
    return {
        "distances": distances.join(tallies).reset_index().astype({"tokens": str}),
        "changes": changes.sort_values(
            ["eligible", "beta", "total"], ascending=[False, True, False], ignore_index=True
        ),
    }
