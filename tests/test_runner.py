import os
import socket
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from distributed import Client

import wugless as wl
from wugless import runner


def noise(size, rng):
    return {"x": rng.random(size)}


def results(tasks, **options):
    return [result["x"].tolist() for result in runner.run(tasks, jobs=1, **options)]


def test_saved_results_serve_only_the_same_task_and_only_if_whole(tmp_path):
    tasks = [runner.Task(noise, (2,), 1, stream) for stream in range(3)]
    first = results(tasks, checkpoint=tmp_path)
    assert first[1] == np.random.default_rng([1, 1]).random(2).tolist()
    cut = next(tmp_path.iterdir())
    cut.write_bytes(cut.read_bytes()[:40])
    assert results(tasks, checkpoint=tmp_path) == first
    others = [runner.Task(noise, (3,), 1, 0), runner.Task(noise, (2,), 2, 0)]
    assert results(others, checkpoint=tmp_path) == results(others)


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers, on loopback."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--no-nanny", "--nthreads", "1", "--local-directory", tmp_path]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *role, *local], stderr=subprocess.DEVNULL)
        for role in (["scheduler", "--port", str(port)], worker, worker)
    ]
    try:
        with Client(address, timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_sweep_survives_the_death_of_a_worker(cluster, rnc):
    client, workers = cluster
    busy = []

    def kill(done, total):
        if done == 4:
            busy.extend(keys for keys in client.processing().values() if keys)
            workers[0].kill()

    def sweep(**options):
        conditions = [wl.simulate.Learning(beta=beta) for beta in (0.25, 6.25)]
        return wl.simulate.sweep(rnc, conditions, runs=10, seed=1, agents=10, **options).tables()

    remote = sweep(scheduler=client.scheduler.address, progress=kill)
    assert len(busy) == 2
    time.sleep(0.5)
    assert len(client.nthreads()) == 1
    for name, table in sweep(jobs=1).items():
        pd.testing.assert_frame_equal(remote[name], table)


def test_jobs_stop_at_the_number_of_cores():
    assert runner.cores(10**9) == runner.cores(None) <= os.cpu_count()
