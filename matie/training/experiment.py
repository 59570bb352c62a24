"""A whole training config, from checking it to writing the archive."""

import logging
import random
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from matie.config import ConfigError, Registrable
from matie.core import DatasetReader, Model, evaluate, save_archive
from matie.core.archive import ARCHIVE_NAME
from matie.training.data_loader import DataLoader
from matie.training.serialization import check_directory, start_directory, write_json
from matie.training.trainer import Run, Trainer, prefixed

logger = logging.getLogger(__name__)

Paths = str | list[str]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Experiment(Registrable):
    """The top level of a training config. The keys are AllenNLP's."""

    def __init__(
        self,
        *,
        dataset_reader: DatasetReader,
        train_data_path: Paths,
        model: Model,
        trainer: Trainer,
        data_loader: DataLoader | None = None,
        validation_dataset_reader: DatasetReader | None = None,
        validation_data_path: Paths | None = None,
        test_data_path: Paths | None = None,
        evaluate_on_test: bool = False,
        random_seed: Seed = 13370,
        numpy_seed: Seed = 1337,
        pytorch_seed: Seed = 133,
    ) -> None:
        if not isinstance(model, trainer.trains):
            raise ConfigError(
                f"trainer.type: {type(trainer).__name__} trains a {trainer.trains.__name__}, "
                f"which {type(model).__name__} is not. Choose from: "
                f"{', '.join(Trainer.list_available())}."
            )
        if evaluate_on_test and not test_data_path:
            raise ConfigError("evaluate_on_test: needs test_data_path.")
        self._reader = dataset_reader
        self._validation_reader = validation_dataset_reader or dataset_reader
        self._training_paths = train_data_path
        self._validation_paths = validation_data_path or []
        self._test_paths = test_data_path if evaluate_on_test else None
        self._model = model
        self._trainer = trainer
        self._data_loader = data_loader or DataLoader()
        self._random_seed, self._numpy_seed, self._seed = random_seed, numpy_seed, pytorch_seed

    def run(
        self, config: Mapping[str, Any], directory: Path, *, force: bool, dry_run: bool
    ) -> dict[str, float]:
        check_directory(directory, force=force)
        started = time.perf_counter()
        random.seed(self._random_seed)
        np.random.seed(self._numpy_seed)
        training = self._reader.read(self._training_paths)
        if not training:
            raise ConfigError(f"train_data_path: {self._training_paths} holds no instances.")
        validation = self._validation_reader.read(self._validation_paths)
        test = self._validation_reader.read(self._test_paths or [])
        sizes = {"training_instances": len(training), "validation_instances": len(validation)}
        if dry_run:
            return dict(sizes)
        start_directory(directory, force=force)
        write_json(directory / "config.json", config)
        with _logging_to(directory / "out.log"):
            logger.info("Training on %d instances, validating on %d", *sizes.values())
            run = Run(
                config, directory, self._model, training, validation, self._data_loader, self._seed
            )
            metrics = self._trainer.train(run)
            save_archive(directory / ARCHIVE_NAME, config, self._model)
            if test:
                metrics |= prefixed("test", evaluate(self._model, test))
            metrics["training_duration"] = round(time.perf_counter() - started, 1)
            write_json(directory / "metrics.json", metrics)
            logger.info("Wrote %s", directory / ARCHIVE_NAME)
        return metrics


def train(
    config: Mapping[str, Any], directory: Path, *, force: bool = False, dry_run: bool = False
) -> dict[str, float]:
    """Trains an evaluated config into `directory`, and returns its `metrics.json`."""
    return Experiment.from_params(config).run(config, directory, force=force, dry_run=dry_run)


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    handler = logging.FileHandler(path, encoding="utf-8")
    root = logging.getLogger("matie")
    root.addHandler(handler)
    try:
        yield
    finally:
        root.removeHandler(handler)
        handler.close()
