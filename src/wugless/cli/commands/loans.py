"""``wugless loans``, and ``wugless data forms``, which writes its sheet."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wugless as wl
from wugless.cli.options import shared as options
from wugless.cli.options.fitting import Fitting, Predict, with_fitting
from wugless.cli.options.run import Overwrite, Quiet
from wugless.cli.options.tables import table_file, with_table_options
from wugless.cli.results import write_file


@with_table_options
@with_fitting
def loans(
    table: Annotated[
        str, Argument(help="A table of stem, suffix, palatalized and count, or an embedded one.")
    ] = "simulated-loans",
    floor: options.Floor = 1,
    learner: Annotated[
        str | None,
        Option(
            help="Predict palatalization from this learner's output: mgl, schemas, …, or 'column' "
            "for the table's own column `prediction`."
        ),
    ] = None,
    predict: Predict = None,
    *,
    fitting: Fitting,
) -> None:
    """Model suffix choice and palatalization in counts of loanwords."""
    results = fitting.fit_results(
        "loans", ["effects", "rates", "tests", "words", "temperature", "predictions"]
    )
    model = wl.models.Loans(prediction=learner is not None, priors=fitting.priors)
    if options.is_embedded(table, "loans"):
        if floor != 1:
            raise wl.InputError(f"{table} has its own floor; --floor is for files.")
        data = wl.data.load(table)
    else:
        data = wl.data.read_loans(table_file(table), floor=floor)
    new = None if predict is None else wl.data.read_loans(table_file(predict))
    if learner and learner != "column":
        (speaker,) = wl.learners.named_learners([learner], None).values()
        data = wl.learners.with_predictions(data, speaker)
        new = None if new is None else wl.learners.with_predictions(new, speaker)
    fitting.publish(model, data, results, new)


@with_table_options
def forms(
    stems: Annotated[
        str,
        Argument(
            help="A list of Cyrillic stems, a table with a column `stem`, or an embedded one."
        ),
    ] = "english-loan-stems",
    out: Annotated[Path, Option(help="The .csv or .xlsx file to write.")] = Path("forms.csv"),
    word_class: Annotated[
        list[str] | None, Option(help="verb or noun. May be repeated. Default: both.")
    ] = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Write the competing forms of borrowed stems, as a sheet to fill with counts."""
    from wugless.data.tables.word_list import word_list

    if options.is_embedded(stems, "stems"):
        words = wl.data.load(stems)["input"]
    else:
        words = word_list(table_file(stems), "stem").values()
    sheet = wl.data.loan_forms(words, word_class or ("verb", "noun"))
    write_file(sheet, out if out.suffix else out / "forms.csv", overwrite, quiet)
