"""Checks for your own models, after AllenNLP's `ModelTestCase`. They raise AssertionError."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matie.config import load_config
from matie.core import Instance, Model, Paper, evaluate, load_archive
from matie.core.neural import NeuralModel
from matie.training.experiment import Experiment
from matie.training.serialization import RunFolder

#: Confidences are rounded to three places, so the last place may differ.
TOLERANCE = 2e-3


def ensure_model_can_train_save_and_load(
    config_path: str | Path,
    directory: Path,
    *,
    overrides: str = "",
    metric_to_check: str | None = None,
    metric_terminal_value: float = 1.0,
    gradients_to_ignore: Sequence[str] = (),
) -> tuple[Model, list[Instance[Any]]]:
    """Trains, reloads the archive, and returns the reloaded model and the data it was tried on.

    The reloaded model must predict what the trained one does. A network's export must agree with
    it, and every trainable parameter must get a gradient, except those whose names contain one of
    `gradients_to_ignore`. `metric_to_check` must reach `metric_terminal_value`.
    """
    config = load_config(config_path, overrides)
    experiment = Experiment.from_params(config)
    RunFolder(directory, config, force=False, recover=False).start()
    run, test = experiment.prepare(config, directory)
    experiment.train(run, test)
    instances = list(run.validation or run.training)
    papers = [Paper(instance.document) for instance in instances]
    loaded = load_archive(directory).model
    run.model.label = loaded.label
    _assert_same(_dumps(run.model.predict(papers)), _dumps(loaded.predict(papers)), "reloaded")
    if isinstance(run.model, NeuralModel):
        from matie.training.network_checks import check_network

        check_network(run.model, run.training, directory, gradients_to_ignore)
    if metric_to_check:
        value = evaluate(loaded, instances)[metric_to_check]
        assert value >= metric_terminal_value, f"{metric_to_check} is only {value}"
    return loaded, instances


def ensure_batch_predictions_are_consistent(
    model: Model, instances: Sequence[Instance[Any]]
) -> None:
    """A paper's prediction may depend neither on its batch nor on its place in it."""
    papers = [Paper(instance.document) for instance in instances]
    alone = _dumps([model.predict([paper])[0] for paper in papers])
    _assert_same(alone, _dumps(model.predict(papers)), "batched")
    _assert_same(alone, _dumps(model.predict(papers[::-1]))[::-1], "reversed")


def _dumps(predictions: Sequence[Any]) -> list[Any]:
    return [prediction.model_dump() for prediction in predictions]


def _assert_same(a: Any, b: Any, path: str) -> None:
    if isinstance(a, dict) and isinstance(b, dict) and a.keys() == b.keys():
        for key in a:
            _assert_same(a[key], b[key], f"{path}.{key}")
    elif isinstance(a, list | tuple) and isinstance(b, list | tuple) and len(a) == len(b):
        for index, pair in enumerate(zip(a, b, strict=True)):
            _assert_same(*pair, f"{path}.{index}")
    elif isinstance(a, float) and isinstance(b, float):
        assert math.isclose(a, b, abs_tol=TOLERANCE), f"{path}: {a} became {b}"
    else:
        assert a == b, f"{path}: {a!r} became {b!r}"
