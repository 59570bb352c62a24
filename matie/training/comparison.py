"""Trains configs over several seeds, as the papers' tables do."""

import json
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matie.config import ConfigError
from matie.config.errors import suggest
from matie.training.experiment import Experiment, train
from matie.training.serialization import RunFolder

Metrics = Mapping[str, float]


def run_seeds(
    configs: Mapping[str, Mapping[str, Any]], seeds: int, directory: Path
) -> dict[str, list[Metrics]]:
    """Each config's `metrics.json` for each seed. Finished runs are kept and others recovered."""
    for config in configs.values():
        Experiment.check(config)
    results: dict[str, list[Metrics]] = {name: [] for name in configs}
    for seed in range(seeds):
        for name, config in configs.items():
            seeded = {
                **config,
                **dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), seed),
            }
            folder = directory / name / f"seed_{seed}"
            RunFolder(folder, seeded, force=False, recover=True)  # Refuses another config's run.
            if not (folder / "metrics.json").exists():
                train(seeded, folder, recover=True)
            results[name].append(json.loads((folder / "metrics.json").read_bytes()))
    return results


def summary(results: Mapping[str, Sequence[Metrics]], keys: Sequence[str] | None) -> str:
    """A Markdown table of mean ± sample deviation. By default, of the test F1s or the best ones."""
    known = list(dict.fromkeys(key for runs in results.values() for key in runs[0]))
    prefix = "test_" if any(key.startswith("test_") for key in known) else "best_validation_"
    keys = keys or [key for key in known if key.startswith(prefix) and key.endswith("f1")] or known
    if unknown := [key for key in keys if key not in known]:
        raise ConfigError(f"--metrics: no {unknown[0]!r}. {suggest(unknown[0], known)}")
    rows = [["config", *keys], ["---"] * (len(keys) + 1)]
    for name, runs in results.items():
        rows.append([name, *(_spread([run[key] for run in runs if key in run]) for key in keys)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _spread(values: Sequence[float]) -> str:
    mean = f"{statistics.fmean(values):.3f}" if values else ""
    return f"{mean} ± {statistics.stdev(values):.3f}" if len(values) > 1 else mean
