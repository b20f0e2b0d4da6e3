"""``wugless experiment``"""

from typing import Annotated

from typer import Argument, Option

import wugless as wl
from wugless.cli.options import shared as options
from wugless.cli.options.fitting import Fitting, Predict, with_fitting
from wugless.cli.options.groups import panel
from wugless.cli.options.tables import table_file, with_table_options

_exclude = panel("Exclusions")


@with_table_options
@with_fitting
def experiment(
    trials: Annotated[
        str, Argument(help="A table of subject, language, item and response, or an embedded one.")
    ] = "simulated-experiment",
    suffix: Annotated[str, Option(help="The suffix that triggers palatalization.")] = "i",
    max_errors: Annotated[
        float,
        _exclude("Exclude subjects with a larger share of perception errors. The paper: 0.05."),
    ] = 1.0,
    min_uses: Annotated[
        int, _exclude("Exclude subjects with fewer uses of the suffix on velars. The paper: 10.")
    ] = 0,
    predict: Predict = None,
    *,
    fitting: Fitting,
) -> None:
    """Model the subjects of an artificial-grammar experiment."""
    from wugless.data.experiments.reading import read_test_trials

    results = fitting.fit_results(
        "experiment", ["effects", "rates", "statistics", "subjects", "outcomes", "predictions"]
    )
    model = wl.models.Experiment(
        suffix=suffix, max_errors=max_errors, min_uses=min_uses, priors=fitting.priors
    )
    data = options.trials_from(trials)
    to_predict = None
    if predict and options.is_embedded(str(predict), "trials"):
        to_predict = wl.data.load(str(predict))
    elif predict:
        to_predict = read_test_trials(table_file(str(predict)), data)
    fitting.publish(model, data, results, to_predict)
