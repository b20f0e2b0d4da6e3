"""The options of every command that computes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from wugless.cli.options.groups import OptionGroup
from wugless.cli.results import Results


def _run(*names: str, help: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel="Run", **more)


Overwrite = Annotated[bool, _run("--overwrite", help="Replace earlier results.")]
Quiet = Annotated[bool, _run("--quiet", help="Print only warnings and errors.")]


@dataclass(frozen=True, kw_only=True)
class Run:
    out: Annotated[
        Path | None, _run(help="Folder for the results. Default: a new one in results/.")
    ] = None
    overwrite: Overwrite = False
    seed: Annotated[
        int | None, _run(min=0, help="Random seed. Default: a new one, which is recorded.")
    ] = None
    jobs: Annotated[int | None, _run(min=1, help="Cores to use. Default: all.")] = None
    quiet: Quiet = False

    def results(self, command: str, tables: Sequence[str], files: Sequence[str] = ()) -> Results:
        names = [*(f"{name}.csv" for name in tables), *files]
        return Results(command, names, self.out, self.overwrite, self.quiet)


@dataclass(frozen=True, kw_only=True)
class Batch(Run):
    """For a command whose runs go through the runner."""

    scheduler: Annotated[
        str | None, _run(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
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


with_run, with_batch = OptionGroup(Run).add_to, OptionGroup(Batch).add_to
