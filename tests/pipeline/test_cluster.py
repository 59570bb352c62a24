import json
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from corpus_kit import Corpus, jats, until

pytest.importorskip("distributed")

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def cluster(corpus):
    """A real scheduler's address, and its two workers."""
    started = []

    def dask(*arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        env = corpus.env | {"DASK_TEMPORARY_DIRECTORY": str(corpus.root)}
        started.append(psutil.Popen(command, env=env, stderr=subprocess.DEVNULL))
        return started[-1]

    def address():
        with suppress(OSError, ValueError):
            return json.loads((corpus.root / "scheduler.json").read_text())["address"]

    try:
        file = "--scheduler-file", corpus.root / "scheduler.json"
        dask("scheduler", "--port", 0, *file)
        workers = [dask("worker", *file, "--nthreads", 1, *more) for more in ([], ["--no-nanny"])]
        yield until(address), workers
    finally:
        for process in started:
            with suppress(psutil.NoSuchProcess):
                for one in (*process.children(recursive=True), process):
                    one.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_writes_the_same_bytes(corpus: Corpus, cluster):
    address, (_, doomed) = cluster
    corpus.fill(40)
    corpus.write("039CRASH.xml", jats("CRASH"))
    run = corpus.start(*corpus.arguments("--scheduler", address, pause=0.2))
    until(lambda: len(corpus.logged("load")) == 2 and len(corpus.logged("paper")) >= 4, 100)

    doomed.kill()
    done_then = len(corpus.logged("paper"))
    _, said = run.communicate(timeout=100)

    assert run.returncode == 1, said
    assert done_then < 40
    assert len(corpus.logged("load")) <= 4  # One for each worker, and two after the crashes.
    corpus.extract(out="local", status=1)
    assert corpus.exports() == corpus.exports("local")


def test_only_a_few_papers_are_in_flight(corpus, monkeypatch):
    from distributed import LocalCluster
    from toy_extractor import Toy

    from matie.ingest import list_inputs
    from matie.pipeline.cluster import PAPERS_PER_THREAD, run_on_cluster
    from matie.pipeline.plan import Plan

    corpus.fill(20)
    monkeypatch.setenv("PYTHONPATH", corpus.env["PYTHONPATH"])
    plan = Plan.of({"extractors": ["toy"]}, [Toy.__module__], 60)
    taken = []
    inputs = (taken.append(raw) or raw for raw in list_inputs([corpus.root / "papers"]))
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "processes": True}

    with LocalCluster(n_workers=1, threads_per_worker=1, **local) as dask:
        entries = run_on_cluster(plan, inputs, address=dask.scheduler_address)
        ahead = [len(taken) - done for done, _ in enumerate(entries)]

    assert len(ahead) == 20 and max(ahead) == PAPERS_PER_THREAD
