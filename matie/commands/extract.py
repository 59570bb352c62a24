"""`extract`."""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from matie.config import ConfigError
from matie.export.files import refresh, restore_corrections
from matie.export.folder import OutputFolder
from matie.ingest import count_files, list_inputs
from matie.pipeline.corpus import Executor, Tally, run_corpus
from matie.pipeline.local import run_locally, usable_cores
from matie.pipeline.pipeline import pipeline_config
from matie.pipeline.plan import Plan
from matie.store.database import Store
from matie.store.statements import KINDS

FAILURES_SHOWN = 30
LOG_SECONDS = 60


def run(args: argparse.Namespace) -> int:
    if not any(Path(path).exists() for path in args.paths):
        raise ConfigError(f"No file or folder {', '.join(args.paths)}.")
    plan = Plan.of(pipeline_config(args.config, args.overrides), args.include_package, args.timeout)
    executor: Executor = partial(run_locally, workers=args.workers or usable_cores())
    if args.scheduler:
        from matie.pipeline.cluster import run_on_cluster

        executor = partial(run_on_cluster, address=args.scheduler)
    with (
        OutputFolder(args.out).claimed() as folder,
        Store.open(args.out, write=True, create=True) as store,
    ):
        restore_corrections(store, folder)
        with _progress(args) as advance:
            inputs = list_inputs(args.paths, exclude=args.out)
            tally = run_corpus(plan, inputs, store, executor, advance)
        refresh(store, folder)
        counts = store.counts()
        for report in islice(store.reports("failed"), FAILURES_SHOWN):
            print(f"{report.document}: {report.reason}", file=sys.stderr)
    print(*_summary(counts, tally, args.out), sep="\n", file=sys.stderr)
    return int(counts["failed"] > 0)


@contextmanager
def _progress(args: argparse.Namespace) -> Iterator[Callable[[], object]]:
    """A bar on a terminal, and in a log a line each minute."""
    if sys.stderr.isatty() and not args.file_friendly_logging:
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # Its thread would rule out forking the workers.
        total = count_files(args.paths, exclude=args.out)
        with tqdm(total=total, unit=" papers", leave=False, miniters=1) as bar:
            yield bar.update
        return
    done, logged = 0, time.monotonic()

    def advance() -> None:
        nonlocal done, logged
        done += 1
        if time.monotonic() - logged > LOG_SECONDS:
            logged = time.monotonic()
            print(f"{done:,} inputs done", file=sys.stderr, flush=True)

    yield advance


def _summary(counts: dict[str, int], tally: Tally, out: Path) -> Iterator[str]:
    if counts["failed"] > FAILURES_SHOWN:
        yield f"... and {counts['failed'] - FAILURES_SHOWN:,} more, in documents.jsonl."
    found = ", ".join(f"{counts[kind]:,} {kind}" for kind in KINDS)
    yield (
        f"{counts['ok']:,} read, {counts['failed']:,} failed, {counts['skipped']:,} skipped: "
        f"{found} in {out}"
    )
    notes = {
        "Unchanged since an earlier run": tally.unchanged,
        "Skipped as another copy of a paper": counts["duplicates"],
        "Values that conflict with another": counts["conflicts"],
        "Corrections applied": counts["corrections"] - counts["dormant"],
        "Corrections kept for text that is not among these inputs": counts["dormant"],
        "Left out, as only an earlier run named them (name them too to have both)": tally.gone,
    }
    yield from (f"{note}: {count:,}" for note, count in notes.items() if count)
    yield f"To browse, open {out / 'report.html'}"
