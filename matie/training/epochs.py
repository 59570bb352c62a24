"""The training loop.

Every random draw is seeded from the run's seed, the epoch and the batch, so a checkpoint needs no
generator's state and a recovered run repeats an unbroken one exactly.
"""

import logging
import math
import os
import random
import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import safetensors.torch
import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list
from tqdm import tqdm

from matie.config import ConfigError
from matie.core import evaluate
from matie.core.files import replacing
from matie.core.neural import NeuralModel, OnnxRunner
from matie.modules.network import Network, Tensors, tensors
from matie.training.callbacks import TrainerCallback
from matie.training.checkpointer import Checkpointer
from matie.training.optimizers import Optimizer
from matie.training.schedulers import LearningRateScheduler
from matie.training.serialization import write_json
from matie.training.trainer import Run, merit, prefixed
from matie.training.warm_start import BEST_WEIGHTS, load_matching

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    """How to train, as `GradientDescentTrainer` describes it."""

    epochs: int
    patience: int | None
    validation_metric: str | Sequence[str]
    optimizer: Optimizer
    learning_rate: LearningRateScheduler
    accumulation: int
    grad_norm: float | None
    grad_clipping: float | None
    no_grad: Sequence[re.Pattern[str]]
    initial_weights: bytes | None
    checkpointer: Checkpointer


@dataclass
class Progress:
    """Where a run stands: `batch` batches of `epoch` are done."""

    epoch: int = 0
    batch: int = 0
    step: int = 0
    loss_sum: float = 0.0
    best_score: float = -math.inf
    best_weights: Tensors | None = None
    metrics: dict[str, float] = field(default_factory=dict)


class _Objective(torch.nn.Module):
    """Forward pass and loss as one module, so that accelerate's wrappers cover both."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, inputs: Tensors, targets: Tensors) -> torch.Tensor:
        return self.network.loss(self.network(inputs), targets)


class EpochLoop:
    def __init__(
        self,
        run: Run,
        schedule: Schedule,
        accelerator: Accelerator,
        callbacks: Sequence[TrainerCallback],
    ) -> None:
        assert isinstance(run.model, NeuralModel)
        self._run, self._model = run, run.model
        self._schedule, self._accelerator = schedule, accelerator
        self._callbacks = callbacks if run.is_primary else ()
        if run.validation:
            names = [*(name for metric in run.model.metrics for name in metric([], [])), "loss"]
            merit(schedule.validation_metric, dict.fromkeys(names, 0.0))
        torch.manual_seed(run.seed)
        self._shuffle_seed = random.getrandbits(32)
        self._examples = run.model.examples(run.training)
        self._held_out = run.model.examples(run.validation)
        if not self._examples:
            raise ConfigError("train_data_path: none of the data has labels for this model.")
        self._network = network = run.model.build_network(self._examples)
        if schedule.initial_weights:
            load_matching(network, schedule.initial_weights)
        network.to(accelerator.device)
        run.model.run = network.run
        for name, parameter in network.named_parameters():
            parameter.requires_grad &= not any(p.search(name) for p in schedule.no_grad)
        optimizer = schedule.optimizer.build(network.named_parameters())
        self._rates = [group["lr"] for group in optimizer.param_groups]
        self._objective, self._optimizer = accelerator.prepare(_Objective(network), optimizer)
        self._steps = schedule.epochs * math.ceil(len(self._batches(0)) / schedule.accumulation)
        self._progress = Progress()

    def train(self) -> dict[str, float]:
        """Leaves the best epoch's weights in the network."""
        self._restore()
        progress = self._progress
        for callback in self._callbacks:
            callback.on_start(self._run)
        try:
            while progress.epoch < self._schedule.epochs and not self._is_out_of_patience():
                self._finish_epoch(self._train_epoch())
        except KeyboardInterrupt:
            if progress.best_weights is None:
                raise
            logger.info("Interrupted: archiving epoch %d", progress.metrics["best_epoch"])
        assert progress.best_weights is not None
        self._network.load_state_dict(progress.best_weights)
        return progress.metrics

    def export(self, *, keep_weights: bool) -> None:
        logger.info("Exporting the network to ONNX")
        model = self._model
        model.weights = safetensors.torch.save(self._weights()) if keep_weights else None
        model.run = OnnxRunner(self._network.export(model.export_example()))
        model.fit_decoder(self._run.training, self._run.validation)

    def _batches(self, epoch: int) -> list[Sequence[Any]]:
        """This process's share. All get as many, so the first few may be used twice."""
        rng = random.Random(f"{self._shuffle_seed} {epoch}")
        batches = self._run.data_loader.batches(self._examples, rng)
        rank, processes = self._accelerator.process_index, self._accelerator.num_processes
        count = math.ceil(len(batches) / processes)
        return [batches[(rank + i * processes) % len(batches)] for i in range(count)]

    def _train_epoch(self) -> float:
        progress, accumulation = self._progress, self._schedule.accumulation
        batches = self._batches(progress.epoch)
        self._objective.train()
        quiet = bool(os.environ.get("TQDM_DISABLE")) or not self._run.is_primary or None
        bar = tqdm(
            range(progress.batch, len(batches)),
            f"Epoch {progress.epoch}",
            leave=False,
            disable=quiet,
        )
        for index in bar:
            first = index - index % accumulation
            together = min(accumulation, len(batches) - first)
            is_last = index + 1 == first + together
            self._seed(index)
            with nullcontext() if is_last else self._accelerator.no_sync(self._objective):
                loss = self._loss(self._objective, batches[index])
                self._accelerator.backward(loss / together)
            if not math.isfinite(value := loss.item()):
                raise ConfigError(f"The loss became {value}. Lower trainer.optimizer.lr.")
            progress.batch, progress.loss_sum = index + 1, progress.loss_sum + value
            if is_last:
                self._step()
                if self._schedule.checkpointer.is_due(progress.batch):
                    self._checkpoint()
            bar.set_postfix(loss=f"{progress.loss_sum / progress.batch:.4f}", refresh=False)
            for callback in self._callbacks:
                callback.on_batch(
                    self._run, epoch=progress.epoch, batch_number=index + 1, loss=value
                )
        return progress.loss_sum / len(batches)

    def _seed(self, batch: int) -> None:
        where = f"{self._run.seed} {self._progress.epoch} {batch} {self._accelerator.process_index}"
        random.seed(where)
        np.random.seed(random.getrandbits(32))
        torch.manual_seed(random.getrandbits(63))

    def _step(self) -> None:
        schedule, parameters = self._schedule, list(self._network.parameters())
        if schedule.grad_clipping or schedule.grad_norm:
            self._accelerator.unscale_gradients()
        if schedule.grad_clipping:
            torch.nn.utils.clip_grad_value_(parameters, schedule.grad_clipping)
        if schedule.grad_norm:
            torch.nn.utils.clip_grad_norm_(parameters, schedule.grad_norm)
        factor = schedule.learning_rate.factor(self._progress.step, self._steps)
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * factor
        self._optimizer.step()
        self._optimizer.zero_grad()
        self._progress.step += 1

    def _finish_epoch(self, loss: float) -> None:
        run, progress = self._run, self._progress
        (figures,) = broadcast_object_list([self._validate() if run.is_primary else None])
        epoch, metrics = progress.epoch, progress.metrics
        metrics |= {"epoch": epoch, "training_loss": loss, **prefixed("validation", figures)}
        score = merit(self._schedule.validation_metric, figures) if run.validation else epoch
        if is_best := score > progress.best_score or progress.best_weights is None:
            progress.best_score, progress.best_weights = score, self._weights()
            metrics |= {"best_epoch": epoch, **prefixed("best_validation", figures)}
        if run.is_primary:
            write_json(run.directory / f"metrics_epoch_{epoch}.json", metrics)
        if run.is_primary and is_best:
            with replacing(run.directory / BEST_WEIGHTS) as scratch:
                safetensors.torch.save_file(self._weights(), scratch)
        progress.epoch, progress.batch, progress.loss_sum = epoch + 1, 0, 0.0
        self._checkpoint()
        latest = {name: value for name, value in metrics.items() if not name.startswith("best_")}
        for callback in self._callbacks:
            callback.on_epoch(run, epoch=epoch, metrics=latest)

    def _is_out_of_patience(self) -> bool:
        metrics, patience = self._progress.metrics, self._schedule.patience
        if out := bool(
            patience and metrics and metrics["epoch"] - metrics["best_epoch"] >= patience
        ):
            logger.info("No improvement in %s epochs: stopping", patience)
        return out

    def _validate(self) -> dict[str, float]:
        run = self._run
        if not run.validation:
            return {}
        objective = _Objective(self._network).eval()
        with torch.inference_mode():
            batches = run.data_loader.batches(self._held_out, random.Random(0))
            losses = [self._loss(objective, batch).item() for batch in batches]
        self._model.fit_decoder(run.training, run.validation)
        return {"loss": sum(losses) / (len(losses) or 1), **evaluate(run.model, run.validation)}

    def _loss(self, objective: torch.nn.Module, batch: Sequence[Any]) -> torch.Tensor:
        device = self._accelerator.device
        loss: torch.Tensor = objective(*(tensors(a, device) for a in self._model.collate(batch)))
        return loss

    def _weights(self) -> Tensors:
        state = self._network.state_dict()
        return {name: x.detach().to("cpu", copy=True).contiguous() for name, x in state.items()}

    def _checkpoint(self) -> None:
        if self._run.is_primary:
            progress, scaler = self._progress, self._accelerator.scaler
            state = {
                "progress": vars(progress),
                "network": self._network.state_dict(),
                "optimizer": self._optimizer.state_dict(),
                "scaler": scaler.state_dict() if scaler else None,
            }
            self._schedule.checkpointer.save(
                self._run.directory, progress.epoch, progress.batch, state
            )

    def _restore(self) -> None:
        if state := self._schedule.checkpointer.latest(self._run.directory):
            self._progress = progress = Progress(**state["progress"])
            self._network.load_state_dict(state["network"])
            self._optimizer.load_state_dict(state["optimizer"])
            if self._accelerator.scaler and state["scaler"]:
                self._accelerator.scaler.load_state_dict(state["scaler"])
            logger.info("Recovering after %d batches of epoch %d", progress.batch, progress.epoch)
