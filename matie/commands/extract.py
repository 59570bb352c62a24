"""`extract`."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from matie.config import ConfigError
from matie.export.folder import OutputFolder
from matie.pipeline.pipeline import Pipeline
from matie.schema import Records


def run(args: argparse.Namespace) -> int:
    if not any(Path(path).exists() for path in args.paths):
        raise ConfigError(f"No file or folder {', '.join(args.paths)}.")
    pipeline = Pipeline.from_file(args.config, args.overrides)
    results = pipeline.run(args.paths, exclude=args.out)
    if sys.stderr.isatty() and not args.file_friendly_logging:
        from tqdm import tqdm

        results = iter(tqdm(results, unit=" papers", leave=False))
    statuses: Counter[str] = Counter()
    found: Counter[str] = Counter()
    with OutputFolder(args.out).writing() as write:
        for result in results:
            write(result.report, result.records)
            statuses[result.report.status] += 1
            found.update({k: len(getattr(result.records, k)) for k in Records.model_fields})
            if result.report.status == "failed":
                print(f"{result.report.document}: {result.report.reason}", file=sys.stderr)
    print(
        f"{statuses['ok']} read, {statuses['failed']} failed, {statuses['skipped']} skipped: "
        f"{', '.join(f'{found[kind]} {kind}' for kind in Records.model_fields)} in {args.out}",
        file=sys.stderr,
    )
    return int(statuses["failed"] > 0)
