"""Hooks into a training run."""

import logging
from collections.abc import Mapping

from matie.config import Registrable
from matie.training.trainer import Run

logger = logging.getLogger(__name__)


class TrainerCallback(Registrable):
    """Override the hooks that you need. The `fit` trainer has one epoch and no batches."""

    def on_start(self, run: Run) -> None:
        """Before any learning."""

    def on_batch(self, run: Run, *, epoch: int, batch_number: int, loss: float) -> None:
        """After each training batch."""

    def on_epoch(self, run: Run, *, epoch: int, metrics: Mapping[str, float]) -> None:
        """After each epoch's validation."""

    def on_end(self, run: Run, *, metrics: Mapping[str, float]) -> None:
        """After the archive and `metrics.json` are written."""

    def close(self) -> None:
        """Last of all, even if training failed."""


@TrainerCallback.register("console_logger")
class ConsoleLogger(TrainerCallback):
    """Logs each epoch's loss and F1 figures; `metrics_epoch_N.json` has the rest."""

    def on_epoch(self, run: Run, *, epoch: int, metrics: Mapping[str, float]) -> None:
        shown = {k: v for k, v in metrics.items() if k.endswith(("loss", "f1", "accuracy"))}
        lines = (f"\n  {name:44} {value:.4f}" for name, value in (shown or metrics).items())
        logger.info("Epoch %d%s", epoch, "".join(lines))
