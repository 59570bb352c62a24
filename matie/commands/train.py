"""`train`."""

import argparse
import json
from pathlib import Path

from matie.config import load_config
from matie.training.experiment import train


def run(args: argparse.Namespace) -> int:
    config = load_config(args.config, args.overrides)
    directory = args.serialization_dir or Path("runs", args.config.stem)
    metrics = train(config, directory, force=args.force, recover=args.recover, dry_run=args.dry_run)
    print(json.dumps(metrics, indent=2))
    return 0
