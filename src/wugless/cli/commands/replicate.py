"""``wugless replicate``"""

from typing import Annotated

from typer import Option

import wugless as wl
from wugless.cli.options.run import Batch, with_batch


@with_batch
def replicate(
    quick: Annotated[
        bool, Option("--quick", help="The same claims from fewer runs, with wider intervals.")
    ] = False,
    *,
    run: Batch,
) -> None:
    """Which of the two papers' claims reproduce? Takes minutes, and resumes if interrupted."""
    from wugless.studies.replication.run import TABLES

    results = run.results("replicate", TABLES)
    running = run.running(results, quick)
    with results.progress("Replicating") as progress:
        replication = wl.studies.replicate(quick=quick, progress=progress, **running)
    with results.working("Writing the report"):
        report = wl.report.of_replication(replication)
    results.publish(report, {f"{name}.csv": t for name, t in replication.tables().items()})
