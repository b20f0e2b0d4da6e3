"""``wugless replicate``"""

from typing import Annotated

from typer import Option

import wugless as wl
from wugless.cli import options
from wugless.cli.results import Results


def replicate(
    quick: Annotated[
        bool, Option("--quick", help="The same claims from fewer runs, with wider intervals.")
    ] = False,
    out: options.Out = None,
    overwrite: options.Overwrite = False,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    quiet: options.Quiet = False,
) -> None:
    """Which of the two papers' claims reproduce? Takes minutes, and resumes if interrupted."""
    from wugless.studies.replication import TABLES

    results = Results("replicate", [f"{name}.csv" for name in TABLES], out, overwrite, quiet)
    checkpoint, seed = results.checkpoint(quick, seed)
    with results.progress("Replicating") as progress:
        replication = wl.studies.replicate(
            quick=quick, seed=seed, jobs=jobs, scheduler=scheduler, checkpoint=checkpoint,
            progress=progress,
        )  # fmt: skip
    with results.working("Writing the report"):
        report = wl.report.of_replication(replication)
    results.publish(report, {f"{name}.csv": t for name, t in replication.tables().items()})
