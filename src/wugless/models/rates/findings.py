"""What the report says of a `Rates` fit."""

from wugless.models.core.fitted import Fitted
from wugless.models.formulas.matrices import INTERCEPT
from wugless.models.rates.model import Rates
from wugless.models.regression.wording import averaged_over
from wugless.page.document import Findings, Listing, Plot, Section
from wugless.page.intervals import LKJ, forest_figure, number, percent

_NAMED = 8
_SPREAD = (
    " `difference` holds the spread between groups the same at both values, so it is 0 if the "
    "effect is. `total_difference` is that of the two mean rates, which varying slopes can move "
    "with no effect on average."
)


def findings(model: Rates, fit: Fitted) -> Findings:
    effects, rates, contrasts, groups = fit.tables().values()
    design, success = model.design(fit.data), model.response(fit.data)[2]
    slopes = effects[effects["term"].isin(set(design.fixed.names) - {INTERCEPT})]
    clear = slopes[(slopes["lower"] > 0) | (slopes["upper"] < 0)]
    whom = averaged_over(rates, design)
    mean = f"The mean rate of {success} is {percent(rates.iloc[0])}"
    answer = [f"{mean} in these {len(fit.data):,} rows{whom}."]
    if fit.data.missing:
        answer.append(f"{fit.data.missing:,} rows with missing values were left out.")
    if len(slopes):
        named = "; ".join(f"{row.term} {number(row)}" for _, row in clear.head(_NAMED).iterrows())
        answer.append(
            f"{len(clear)} of {len(slopes)} effects have a 95% interval that excludes 0"
            + (f". In log-odds: {named}{'; …' * (len(clear) > _NAMED)}." if named else ".")
        )
    labels = [
        f"{row.predictor} {row.value}" + (f" | {row.given}" if row.given else "")
        for row in rates.itertuples()
    ]
    figures = (
        forest_figure(
            effects, effects["term"], "mean", "log-odds; cor_ is a correlation", fit.simulated
        ),
        forest_figure(rates, labels, "rate", f"rate of {success}"[:80], fit.simulated),
    )
    key = (
        "As lme4 names them. A factor's levels are set against its first; an effect of a number "
        "is for one unit. p_positive is the probability that the effect is above 0."
    )
    meaning = (
        f"The mean rate if every row had this value and kept its other predictors{whom}. "
        "A number is shown at its 10th, 50th and 90th percentiles."
    )
    sections = [
        Section("Effects", [Listing(effects, key), Plot(figures[0], "Means and 95% intervals.")]),
        Section("Rates", [Plot(figures[1], meaning), Listing(rates)]),
    ]
    if len(contrasts):
        caption = f"The rate at `value` less that at `against`, and the same in log-odds{whom}."
        if "total_difference" in contrasts:
            caption += _SPREAD
        sections.append(Section("Contrasts", [Listing(contrasts, caption)]))
    if len(groups):
        caption = "Each level's departure from the population, in log-odds."
        sections.append(Section("Groups", [Listing(groups, caption)]))
    methods = (
        f"We fitted the Bayesian logistic regression {model.equations()[0]} to {fit.data}. Weakly "
        "informative priors applied to centred and scaled predictors, with an LKJ prior on "
        "correlations (Lewandowski et al. 2009); effects are given in the predictors' own units."
    )
    title = f"Rates of {success}: {fit.data.source}"
    return Findings(title, [*answer, *design.notes], sections, methods, [LKJ])
