"""`tune`."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from matie.training.search_space import OptunaParts, Parameter, read_json
from matie.training.sweep import Sweep
from matie.training.sweep_plots import write_plots


def run(args: argparse.Namespace) -> int:
    name = args.study_name or args.hparams.stem
    directory = args.serialization_dir or Path("runs", f"{name}_sweep")
    space = read_json(args.hparams, list[Parameter])
    parts = (
        read_json(args.optuna_param_path, OptunaParts) if args.optuna_param_path else OptunaParts()
    )
    sweep = Sweep(args.config, args.overrides, space, directory, name, args.metrics, args.direction)
    study = sweep.run(args.storage, parts, args.n_trials, args.timeout)
    states = Counter(trial.state.name.lower() for trial in study.trials)
    print(f"{name}: {', '.join(f'{n} {state}' for state, n in states.items())}", file=sys.stderr)
    if not states["complete"]:
        return 1
    write_plots(study, directory)
    print(f"Best: trial {study.best_trial.number}, {study.best_value:.4f}", file=sys.stderr)
    print(*(f"{key}={value}" for key, value in study.best_params.items()))
    return 0
