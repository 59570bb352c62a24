"""Lets a sweep stop a poor trial early."""

from collections.abc import Callable, Mapping

from matie.training.callbacks import TrainerCallback
from matie.training.trainer import Run


@TrainerCallback.register("optuna_pruner")
class OptunaPruner(TrainerCallback):
    """Accepted for AllenNLP's configs. `tune` prunes with or without it."""


class ReportEpochs(TrainerCallback):
    """Hands each epoch's metrics to `report`, which may raise to end the run."""

    def __init__(self, report: Callable[[int, Mapping[str, float]], None]) -> None:
        self._report = report

    def on_epoch(self, run: Run, *, epoch: int, metrics: Mapping[str, float]) -> None:
        self._report(epoch, metrics)
