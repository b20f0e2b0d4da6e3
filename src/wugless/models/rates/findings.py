"""What the report says of a `Rates` fit."""

import pandas as pd

from wugless.models.core.fitted import Fitted
from wugless.models.formulas.matrices import INTERCEPT
from wugless.models.rates.model import Rates
from wugless.models.regression.design import Regressors
from wugless.models.regression.population import OVER_NEW
from wugless.page.descriptions import LKJ
from wugless.page.document import Findings, Listing, Plot, Section
from wugless.page.intervals import forest_figure, number, percent

_NAMED = 8
_SPREAD = (
    " `difference` holds the spread between groups the same at both values, so it is 0 if the "
    "effect is. `total_difference` is that of the two mean rates, which varying slopes can move "
    "with no effect on average."
)


def findings(model: Rates, fit: Fitted) -> Findings:
    effects, rates, contrasts, groups = fit.tables().values()
    design = model.design(fit.data)
    _, _, success = model.response(fit.data)
    slopes = effects[effects["term"].isin(set(design.fixed.names) - {INTERCEPT})]
    clear = slopes[(slopes["lower"] > 0) | (slopes["upper"] < 0)]
    whom = _averaged_over(rates, design)
    mean = f"The mean rate of {success} is {percent(rates.iloc[0])}"
    answer = [f"{mean} in these {len(fit.data):,} rows{whom}."]
    if fit.data.missing:
        answer.append(f"{fit.data.missing:,} rows with missing values were left out.")
    if len(slopes):
        named = [f"{row.term} {number(row)}" for _, row in clear.head(_NAMED).iterrows()]
        if len(clear) > _NAMED:
            named.append("…")
        answer.append(f"{len(clear)} of {len(slopes)} effects have a 95% interval that excludes 0.")
        if named:
            answer[-1] += f" In log-odds: {'; '.join(named)}."
    labels = [
        f"{row.predictor} {row.value}" + (f" | {row.given}" if row.given else "")
        for row in rates.itertuples()
    ]
    unit = "log-odds; cor_ is a correlation"
    effect_figure = forest_figure(effects, effects["term"], "mean", unit, fit.simulated)
    rate_figure = forest_figure(rates, labels, "rate", f"rate of {success}"[:80], fit.simulated)
    key = (
        "As lme4 names them. A factor's levels are set against its first; an effect of a number "
        "is for one unit. p_positive is the probability that the effect is above 0."
    )
    meaning = (
        f"The mean rate if every row had this value and kept its other predictors{whom}. "
        "A number is shown at its 10th, 50th and 90th percentiles."
    )
    sections = [
        Section(
            "Effects", [Listing(effects, key), Plot(effect_figure, "Means and 95% intervals.")]
        ),
        Section("Rates", [Plot(rate_figure, meaning), Listing(rates)]),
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
        f"We fitted the Bayesian logistic regression {model.equations()[0]} to {fit.data}. The "
        "priors applied to centred and scaled predictors, with an LKJ prior on "
        "correlations (Lewandowski et al. 2009); effects are given in the predictors' own units."
    )
    title = f"Rates of {success}: {fit.data.source}"
    return Findings(title, [*answer, *design.notes], sections, methods, [LKJ])


def _averaged_over(table: pd.DataFrame, design: Regressors) -> str:
    """Whom the rates are about. It is read from the table, which a saved fit brings with it."""
    new = str(table[OVER_NEW].iloc[0]) if OVER_NEW in table else ""
    groupings = dict.fromkeys(group.name for group in design.groups)
    kept = [name for name in groupings if f", {name}," not in f", {new},"]
    words = ""
    if new:
        words += f", averaged over new levels of {new}"
    if kept:
        words += f", for the fitted levels of {', '.join(kept)} only and not for their population"
    return words
