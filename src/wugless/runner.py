"""Seeded, resumable batches of independent runs, on local cores or a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from zipfile import is_zipfile

import joblib
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from wugless.errors import InputError
from wugless.files import whole_file

Result = Mapping[str, NDArray]
Progress = Callable[[int, int], object]  # takes the number of runs done, and their total

_VERSION = version("wugless")  # results saved by another version are not reused


@dataclass(frozen=True, eq=False)
class Task:
    """The call `function(*arguments, rng)`, which returns arrays by name.

    Its generator depends on `seed` and `stream` alone, and so not on where or when it runs.
    Arguments should be arrays and plain values, which hash alike in every process.
    """

    function: Callable[..., Result]
    arguments: tuple[object, ...]
    seed: int
    stream: int

    def __call__(self) -> Result:
        with threadpool_limits(1):
            return self.function(*self.arguments, np.random.default_rng([self.seed, self.stream]))


def run(
    tasks: Iterable[Task],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
) -> Iterator[Result]:
    """Yield each task's result in order, holding only a few at a time.

    Tasks run on `jobs` local cores (default: all), or on the Dask cluster at `scheduler`. Each
    result is saved in the folder `checkpoint`, if given, and a task found there is not run again.
    """
    jobs = cores(jobs)
    plan = [(task, _file(task, checkpoint)) for task in tasks]
    # A file that is absent or cut short is no zip file.
    saved = [file is not None and is_zipfile(file) for _, file in plan]
    pending = [task for (task, _), done in zip(plan, saved, strict=True) if not done]
    with _backend(scheduler, min(jobs, max(len(pending), 1))):
        fresh = joblib.Parallel(return_as="generator", batch_size=1)(
            joblib.delayed(task)() for task in pending
        )
        for (_, file), done in zip(plan, saved, strict=True):
            if done and file:
                with np.load(file) as arrays:
                    yield dict(arrays)
                continue
            result = next(fresh)
            if file:
                with whole_file(file, overwrite=True) as scratch, scratch.open("wb") as stream:
                    np.savez_compressed(stream, allow_pickle=False, **result)
            yield result
        next(fresh, None)  # lets joblib finish


def cores(jobs: int | None) -> int:
    """How many cores to use: as many as were asked for, up to all that there are."""
    if jobs is None:
        return joblib.cpu_count()
    if jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}.")
    return min(jobs, joblib.cpu_count())


def _file(task: Task, checkpoint: str | Path | None) -> Path | None:
    return None if checkpoint is None else Path(checkpoint, f"{joblib.hash((task, _VERSION))}.npz")


@contextmanager
def _backend(scheduler: str | None, jobs: int) -> Iterator[None]:
    if scheduler is None:
        with joblib.parallel_config(n_jobs=jobs):
            yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "Dask is not installed. In your copy of wugless, run pip install '.[cluster]'."
        ) from None
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    # Tasks travel whole. Data scattered to a worker would be lost with that worker.
    with client, joblib.parallel_config(backend="dask", n_jobs=-1, wait_for_workers_timeout=60):
        yield
