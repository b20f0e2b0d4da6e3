"""The options of every command that computes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from wugless.cli.options.groups import OptionGroup, panel
from wugless.cli.results import Results

_MOST_DRAWS = 200
_run = panel("Run")


Overwrite = Annotated[bool, _run("Replace earlier results.", "--overwrite")]
Quiet = Annotated[bool, _run("Print only warnings and errors.", "--quiet")]


@dataclass(frozen=True, kw_only=True)
class Run:
    out: Annotated[Path | None, _run("Folder for the results. Default: a new one in results/.")] = (
        None
    )
    overwrite: Overwrite = False
    seed: Annotated[
        int | None, _run("Random seed. Default: a new one, which is recorded.", min=0)
    ] = None
    jobs: Annotated[int | None, _run("Cores to use. Default: all.", min=1)] = None
    quiet: Quiet = False

    def results(self, command: str, tables: Sequence[str], files: Sequence[str] = ()) -> Results:
        names = [*(f"{name}.csv" for name in tables), *files]
        return Results(command, names, self.out, self.overwrite, self.quiet)


@dataclass(frozen=True, kw_only=True)
class Batch(Run):
    """For a command whose runs go through the runner."""

    scheduler: Annotated[
        str | None, _run("Run on the Dask cluster with this scheduler.", metavar="ADDRESS")
    ] = None

    def running(self, results: Results, settings: object) -> dict[str, Any]:
        """The runner's arguments and the seed. Interrupted runs with these `settings` go on."""
        checkpoint, seed = results.checkpoint(settings, self.seed)
        return {
            "seed": seed,
            "jobs": self.jobs,
            "scheduler": self.scheduler,
            "checkpoint": checkpoint,
        }


def draws_for(runs: int) -> int:
    """How many of a fit's draws the runs start from. Further runs use them again."""
    return min(max(runs, 1), _MOST_DRAWS)


with_run = OptionGroup(Run).add_to
with_batch = OptionGroup(Batch).add_to
