"""Runs papers on this machine's cores."""

import gc
import os
import time
from collections.abc import Generator, Iterator
from multiprocessing.connection import wait

from matie.ingest import RawInput
from matie.pipeline.pipeline import Pipeline
from matie.pipeline.plan import Plan
from matie.pipeline.runtime import use_one_thread
from matie.pipeline.worker import Worker, can_fork
from matie.store.rows import Entry

#: Windows waits on no more pipes than this.
_MOST_ON_WINDOWS = 60


def usable_cores() -> int:
    """Those that this process may run on, which under Slurm are fewer than the machine's."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def run_locally(
    plan: Plan, inputs: Iterator[RawInput], *, workers: int
) -> Generator[Entry, None, None]:
    """Entries as they finish. A process starts only when a paper finds all the others busy."""
    limit = min(workers, _MOST_ON_WINDOWS) if os.name == "nt" else workers
    started: list[Worker] = []
    busy: list[Worker] = []
    try:
        waiting = next(inputs, None)
        pipeline = _shared_pipeline(plan) if waiting else None
        while waiting or busy:
            if waiting and len(busy) < limit:
                started.append(Worker(plan, pipeline))
                busy.append(started[-1])
                busy[-1].submit(waiting)
                waiting = next(inputs, None)
                continue
            patience = min(worker.deadline for worker in busy) - time.monotonic()
            ready = wait([worker.pipe for worker in busy], min(max(patience, 0), 60))
            for worker in [w for w in busy if w.pipe in ready or w.deadline <= time.monotonic()]:
                if not (entry := worker.advance()):
                    continue
                # The worker gets its next paper first, and works while this one is stored.
                if waiting:
                    worker.submit(waiting)
                else:
                    busy.remove(worker)
                    worker.stop()
                yield entry
                waiting = next(inputs, None)
    finally:
        for worker in started:
            worker.close()


def _shared_pipeline(plan: Plan) -> Pipeline | None:
    """Models loaded once for all forked workers.

    Users' own parts are loaded by each worker, since they may hold what does not survive a fork.
    """
    if plan.packages or not can_fork():
        return None
    use_one_thread()
    pipeline = Pipeline.from_params(plan.config)
    gc.freeze()  # A worker's collector would copy every page that it visits.
    return pipeline
