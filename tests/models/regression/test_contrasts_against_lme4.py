"""A contrast in real data, against one worked out in R from lme4's fit. It needs R with lme4.

The data come with lme4: 316 people said whether they would want to be verbally aggressive in
twelve situations, and whether they would do it (VerbAgg; De Boeck & Wilson 2004).
"""

import shutil
import subprocess

import pandas as pd
import pytest

import wugless as wl

FORMULA = "cbind(yes, no) ~ mode + (1 + mode | id)"
NO_LME4 = 9
SCRIPT = f"""
if (!require(lme4)) quit(status = {NO_LME4})
counts <- aggregate(cbind(yes = r2 == "Y", no = r2 == "N") ~ id + mode, VerbAgg, sum)
counts$mode <- as.character(counts$mode)
write.csv(counts, "counts.csv", row.names = FALSE)
fit <- glmer({FORMULA}, counts, binomial)
variances <- c(VarCorr(fit)$id[1, 1], sum(VarCorr(fit)$id))
rate <- function(mean, variance) {{
  integrate(function(z) plogis(mean + sqrt(variance) * z) * dnorm(z), -Inf, Inf)$value
}}
contrasts <- function(beta) c(
  log_odds = beta[2],
  difference = rate(sum(beta), mean(variances)) - rate(beta[1], mean(variances)),
  total_difference = rate(sum(beta), variances[2]) - rate(beta[1], variances[1])
)
beta <- unname(fixef(fit))
slopes <- sapply(1:2, function(k) (contrasts(beta + 1e-4 * (1:2 == k)) - contrasts(beta)) / 1e-4)
se <- sqrt(diag(slopes %*% as.matrix(vcov(fit)) %*% t(slopes)))  # the delta method
write.csv(data.frame(estimate = contrasts(beta), se), "lme4.csv")
"""
ENDS = {"log_odds": "log_odds_", "difference": "", "total_difference": "total_"}


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_a_contrast_with_a_random_slope_is_lme4s(tmp_path):
    (tmp_path / "script.R").write_text(SCRIPT)
    run = subprocess.run(["Rscript", "script.R"], cwd=tmp_path, check=False)
    if run.returncode == NO_LME4:
        pytest.skip("lme4 is not installed")
    run.check_returncode()
    lme4 = pd.read_csv(tmp_path / "lme4.csv", index_col=0)
    fit = wl.fit(wl.models.Rates(FORMULA), tmp_path / "counts.csv", seed=1, chains=2, jobs=1)
    ours = fit.table("contrasts").iloc[0]
    for name, prefix in ENDS.items():
        estimate, error = lme4.loc[name]
        width = ours[f"{prefix}upper"] - ours[f"{prefix}lower"]
        assert ours[name] == pytest.approx(estimate, abs=error / 2)
        assert width == pytest.approx(2 * 1.96 * error, rel=0.2)
