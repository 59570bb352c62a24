"""The trainer for neural models."""

import copy
import logging
import math
import os
import random
import re
from collections.abc import Sequence
from typing import Annotated, Any

import safetensors.torch
import torch
from pydantic import Field, PositiveFloat, PositiveInt
from tqdm import tqdm

from matie.config import ConfigError
from matie.core import evaluate
from matie.core.files import replacing
from matie.core.neural import NeuralModel, OnnxRunner
from matie.modules.network import Network, tensors
from matie.training.callbacks import ConsoleLogger, TrainerCallback
from matie.training.optimizers import Adam, Optimizer
from matie.training.schedulers import ConstantWithWarmup, LearningRateScheduler
from matie.training.serialization import write_json
from matie.training.trainer import Run, SignedName, Trainer, merit, prefixed

logger = logging.getLogger(__name__)


@Trainer.register("gradient_descent")
class GradientDescentTrainer(Trainer):
    """Trains for `num_epochs`, or until `patience` runs out, and keeps the best epoch.

    Without validation data the last epoch is the best. Ctrl-C stops training and archives the
    best epoch so far.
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
        callbacks: Sequence[TrainerCallback] = (ConsoleLogger(),),
    ) -> None:
        if cuda_device is None:
            cuda_device = 0 if torch.cuda.is_available() else -1
        if cuda_device >= torch.cuda.device_count():
            raise ConfigError(f"trainer.cuda_device: there is no GPU {cuda_device}; -1 is the CPU.")
        self._device = torch.device("cpu" if cuda_device < 0 else f"cuda:{cuda_device}")
        self._epochs, self._patience = num_epochs, patience or math.inf
        self._validation_metric = validation_metric
        self._optimizer = optimizer or Adam()
        self._schedule = learning_rate_scheduler or ConstantWithWarmup(warmup_steps=0)
        self._accumulation = num_gradient_accumulation_steps
        self._grad_norm, self._grad_clipping, self._no_grad = grad_norm, grad_clipping, no_grad
        self._callbacks = callbacks

    def train(self, run: Run) -> dict[str, float]:
        model = run.model
        assert isinstance(model, NeuralModel)
        if run.validation:
            names = [*(name for metric in model.metrics for name in metric([], [])), "loss"]
            merit(self._validation_metric, dict.fromkeys(names, 0.0))
        torch.manual_seed(run.seed)
        examples, held_out = model.examples(run.training), model.examples(run.validation)
        if not examples:
            raise ConfigError("train_data_path: none of the data has labels for this model.")
        network = model.build_network(examples).to(self._device)
        model.run = network.run
        for name, parameter in network.named_parameters():
            parameter.requires_grad &= not any(pattern.search(name) for pattern in self._no_grad)
        optimizer = self._optimizer.build(network.named_parameters())
        rng = random.Random(random.getrandbits(64))
        per_epoch = math.ceil(len(run.data_loader.batches(examples, rng)) / self._accumulation)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: self._schedule.factor(step, per_epoch * self._epochs)
        )
        for callback in self._callbacks:
            callback.on_start(run)

        metrics: dict[str, float] = {}
        best, best_weights = -math.inf, None
        try:
            for epoch in range(self._epochs):
                batches = run.data_loader.batches(examples, rng)
                loss = self._train_epoch(run, network, batches, schedule, epoch)
                figures = self._validate(run, network, held_out)
                metrics |= {"epoch": epoch, "training_loss": loss}
                metrics |= prefixed("validation", figures)
                score = merit(self._validation_metric, figures) if run.validation else epoch
                if score > best or best_weights is None:
                    best, best_weights = score, copy.deepcopy(network.state_dict())
                    metrics |= {"best_epoch": epoch, **prefixed("best_validation", figures)}
                    with replacing(run.directory / "best.safetensors") as scratch:
                        safetensors.torch.save_model(network, str(scratch))
                write_json(run.directory / f"metrics_epoch_{epoch}.json", metrics)
                for callback in self._callbacks:
                    shown = {k: v for k, v in metrics.items() if not k.startswith("best_")}
                    callback.on_epoch(run, epoch=epoch, metrics=shown)
                if epoch - metrics["best_epoch"] >= self._patience:
                    logger.info("No improvement in %d epochs: stopping", self._patience)
                    break
        except KeyboardInterrupt:
            if best_weights is None:
                raise
            logger.info("Interrupted: archiving epoch %d", metrics["best_epoch"])

        assert best_weights is not None
        network.load_state_dict(best_weights)
        logger.info("Exporting the network to ONNX")
        model.run = OnnxRunner(network.export(model.export_example()))
        model.fit_decoder(run.training, run.validation)
        for callback in self._callbacks:
            callback.on_end(run, metrics=metrics)
        return metrics

    def _train_epoch(
        self,
        run: Run,
        network: Network,
        batches: Sequence[Sequence[Any]],
        schedule: torch.optim.lr_scheduler.LRScheduler,
        epoch: int,
    ) -> float:
        network.train()
        total, quiet = 0.0, bool(os.environ.get("TQDM_DISABLE")) or None
        progress = tqdm(batches, desc=f"Epoch {epoch}", leave=False, disable=quiet)
        for index, batch in enumerate(progress):
            first = index - index % self._accumulation
            together = min(self._accumulation, len(batches) - first)
            loss = self._loss(run, network, batch)
            if not math.isfinite(value := loss.item()):
                raise ConfigError(f"The loss became {value}. Lower trainer.optimizer.lr.")
            (loss / together).backward()
            if index + 1 == first + together:
                if self._grad_clipping:
                    torch.nn.utils.clip_grad_value_(network.parameters(), self._grad_clipping)
                if self._grad_norm:
                    torch.nn.utils.clip_grad_norm_(network.parameters(), self._grad_norm)
                schedule.optimizer.step()
                schedule.step()
                schedule.optimizer.zero_grad()
            total += value
            progress.set_postfix(loss=f"{total / (index + 1):.4f}", refresh=False)
            for callback in self._callbacks:
                callback.on_batch(run, epoch=epoch, batch_number=index + 1, loss=value)
        return total / len(batches)

    def _validate(self, run: Run, network: Network, examples: Sequence[Any]) -> dict[str, float]:
        assert isinstance(run.model, NeuralModel)
        if not run.validation:
            return {}
        network.eval()
        with torch.inference_mode():
            batches = run.data_loader.batches(examples, random.Random(0))
            losses = [self._loss(run, network, batch).item() for batch in batches]
        run.model.fit_decoder(run.training, run.validation)
        return {"loss": sum(losses) / (len(losses) or 1), **evaluate(run.model, run.validation)}

    def _loss(self, run: Run, network: Network, batch: Sequence[Any]) -> torch.Tensor:
        assert isinstance(run.model, NeuralModel)
        inputs, targets = run.model.collate(batch)
        return network.loss(network(tensors(inputs, self._device)), tensors(targets, self._device))
