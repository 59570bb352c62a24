"""`compare`."""

import argparse
from pathlib import Path

from matie.config import ConfigError, load_config
from matie.training.comparison import run_seeds, summary


def run(args: argparse.Namespace) -> int:
    configs = {path.stem: load_config(path, args.overrides) for path in args.configs}
    if len(configs) < len(args.configs):
        raise ConfigError("Two of the configs have the same file name.")
    results = run_seeds(configs, args.seeds, args.serialization_dir or Path("runs", "compare"))
    print(summary(results, args.metrics))
    return 0
