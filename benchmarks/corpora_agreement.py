"""Do the two embedded corpora agree on which verbs lack a 1sg? Draws docs/figures/corpora.png."""

from pathlib import Path

import numpy as np

import wugless as wl
from wugless.page.style import BLUE, RED, panels, plain_log_ticks, styled

fits = [
    wl.fit(wl.models.Gaps(), wl.data.load(name), seed=1)
    for name in ("rnc-verbs", "subtitles-verbs")
]
for fit in fits:
    print(fit.data.source, fit.diagnosis, *fit.check(), fit.table().head(8).iloc[:, :9], sep="\n")
both = fits[0].table().merge(fits[1].table(), on="lexeme", suffixes=("", "_b"))
both = both[(both["total"] > 36) & (both["total_b"] > 36)]
both = both[(both["verdict"] != "homograph") & (both["verdict_b"] != "homograph")]
for name in ("bayes_factor", "p_gap"):
    rho = both[name].corr(both[f"{name}_b"], "spearman")
    print(f"{len(both)} verbs; Spearman's rho of {name}: {rho:.2f}")
use, use_b = ((both[f"count{s}"] + 1) / (both[f"expected{s}"] + 1) for s in ("", "_b"))
print(f"Pearson's r of log(count / expected): {np.log(use).corr(np.log(use_b)):.2f}")
print(both.groupby(["verdict", "verdict_b"]).size().unstack(fill_value=0))


@styled
def draw():
    figure, axes = panels(height=5)
    gaps = (both["verdict"] == "gap") | (both["verdict_b"] == "gap")
    axes.scatter(use, use_b, c=np.where(gaps, RED, BLUE), s=np.where(gaps, 26, 6), linewidths=0)
    for at in both.index[gaps]:
        label = f"{both['lexeme'][at]} ({both['p_gap'][at]:.2f}, {both['p_gap_b'][at]:.2f})"
        axes.annotate(label, (use[at], use_b[at]), (5, -3), textcoords="offset points", fontsize=8)
    axes.set(xscale="log", yscale="log", xlabel="Russian National Corpus", ylabel="subtitles")
    axes.set_title(
        "1sg tokens over those expected; in red, gaps in either corpus, with p_gap in each"
    )
    plain_log_ticks(axes.xaxis, axes.yaxis)
    figure.savefig(Path(__file__).parents[1] / "docs/figures/corpora.png", dpi=110)


draw()
