"""The trainer for models that need no gradients."""

from collections.abc import Sequence

from matie.core import FittedModel, evaluate
from matie.training.callbacks import ConsoleLogger, TrainerCallback
from matie.training.trainer import Run, SignedName, Trainer, merit, prefixed


@Trainer.register("fit")
class FitTrainer(Trainer):
    """Calls `model.fit` once, then validates."""

    trains = FittedModel

    def __init__(
        self,
        *,
        validation_metric: SignedName | tuple[SignedName, ...] = (),
        callbacks: Sequence[TrainerCallback] = (ConsoleLogger(),),
    ) -> None:
        self.validation_metric = validation_metric
        self.callbacks = callbacks

    def train(self, run: Run) -> dict[str, float]:
        assert isinstance(run.model, FittedModel)
        for callback in self.callbacks:
            callback.on_start(run)
        metrics = prefixed("training", run.model.fit(run.training))
        figures = evaluate(run.model, run.validation) if run.validation else {}
        if run.validation:
            merit(self.validation_metric, figures)
        metrics |= prefixed("validation", figures)
        for callback in self.callbacks:
            callback.on_epoch(run, epoch=0, metrics=metrics)
        return metrics | {"best_epoch": 0, **prefixed("best_validation", figures)}
