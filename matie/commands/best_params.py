"""`best-params`."""

import argparse

from matie.training.sweep import best_params


def run(args: argparse.Namespace) -> int:
    print(*(f"{key}={value}" for key, value in best_params(args.storage, args.study_name).items()))
    return 0
