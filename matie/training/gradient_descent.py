"""The trainer for neural models: its options. `epochs.py` runs the loop."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field, PositiveFloat, PositiveInt

from matie.core.neural import NeuralModel
from matie.training.callbacks import ConsoleLogger, TrainerCallback
from matie.training.checkpointer import Checkpointer
from matie.training.devices import check_device, make_accelerator
from matie.training.epochs import EpochLoop, Schedule
from matie.training.optimizers import Adam, Optimizer
from matie.training.schedulers import ConstantWithWarmup, LearningRateScheduler
from matie.training.trainer import Run, SignedName, Trainer
from matie.training.warm_start import read_weights


@Trainer.register("gradient_descent")
class GradientDescentTrainer(Trainer):
    """Trains for `num_epochs`, or until `patience` runs out, and keeps the best epoch.

    Without validation data the last epoch is the best. Ctrl-C stops training and archives the
    best epoch so far. `initial_weights` names a run or archive to fine-tune, and
    `archive_weights` keeps the torch weights in this archive for that purpose.
    """

    trains = NeuralModel

    def __init__(
        self,
        *,
        num_epochs: PositiveInt = 20,
        patience: PositiveInt | None = None,
        validation_metric: SignedName | tuple[SignedName, ...] = "-loss",
        optimizer: Optimizer | None = None,
        learning_rate_scheduler: LearningRateScheduler | None = None,
        num_gradient_accumulation_steps: PositiveInt = 1,
        grad_norm: PositiveFloat | None = None,
        grad_clipping: PositiveFloat | None = None,
        no_grad: Sequence[re.Pattern[str]] = (),
        cuda_device: Annotated[int, Field(ge=-1)] | None = None,
        use_amp: bool | None = None,
        initial_weights: str | None = None,
        archive_weights: bool = True,
        checkpointer: Checkpointer | None = None,
        callbacks: Sequence[TrainerCallback] = (ConsoleLogger(),),
    ) -> None:
        if cuda_device is not None:
            check_device(cuda_device, "trainer.cuda_device")
        self._cuda_device, self._use_amp = cuda_device, use_amp
        self._archive_weights = archive_weights
        self.validation_metric, self.callbacks = validation_metric, callbacks
        self._schedule = Schedule(
            epochs=num_epochs,
            patience=patience,
            validation_metric=validation_metric,
            optimizer=optimizer or Adam(),
            learning_rate=learning_rate_scheduler or ConstantWithWarmup(warmup_steps=0),
            accumulation=num_gradient_accumulation_steps,
            grad_norm=grad_norm,
            grad_clipping=grad_clipping,
            no_grad=no_grad,
            initial_weights=read_weights(initial_weights) if initial_weights else None,
            checkpointer=checkpointer or Checkpointer(),
        )

    def train(self, run: Run) -> dict[str, float]:
        accelerator = make_accelerator(self._cuda_device, self._use_amp)
        loop = EpochLoop(run, self._schedule, accelerator, self.callbacks)
        metrics = loop.train()
        if run.is_primary:
            loop.export(keep_weights=self._archive_weights)
        return metrics
