"""`read`."""

import argparse
import sys

from matie.config import ConfigError
from matie.ingest import ReadError, read


def run(args: argparse.Namespace) -> int:
    if not args.file.is_file():
        raise ConfigError(f"No file {args.file}.")
    try:
        print(read(args.file).model_dump_json(indent=2))
    except ReadError as error:
        print(f"{args.file}: {error}", file=sys.stderr)
        return 1
    return 0
