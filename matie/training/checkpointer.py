"""Checkpoints, from which `--recover` continues."""

import time
from pathlib import Path
from typing import Any

import torch
from pydantic import PositiveFloat, PositiveInt

from matie.config import ConfigError, Registrable
from matie.core.files import replacing


class Checkpointer(Registrable):
    """Saves after each epoch, and within one as often as asked. A checkpoint is one whole file."""

    def __init__(
        self,
        *,
        keep_most_recent_by_count: PositiveInt = 2,
        save_every_num_batches: PositiveInt | None = None,
        save_every_num_seconds: PositiveFloat | None = 600,
    ) -> None:
        self._keep = keep_most_recent_by_count
        self._every_batches, self._every_seconds = save_every_num_batches, save_every_num_seconds
        self._saved_batch, self._saved_time = 0, time.monotonic()

    def is_due(self, batch: int) -> bool:
        """Whether to save now that `batch` batches of the epoch are done."""
        return bool(
            (self._every_batches and batch - self._saved_batch >= self._every_batches)
            or (self._every_seconds and time.monotonic() - self._saved_time >= self._every_seconds)
        )

    def save(self, directory: Path, epoch: int, batch: int, state: dict[str, Any]) -> None:
        with replacing(directory / f"training_state_e{epoch:04}_b{batch:08}.th") as scratch:
            torch.save(state, scratch)
        self._saved_batch, self._saved_time = batch, time.monotonic()
        for old in _checkpoints(directory)[: -self._keep]:
            old.unlink()

    def latest(self, directory: Path) -> dict[str, Any] | None:
        """The newest checkpoint. Only tensors and plain data are loaded."""
        if not (paths := _checkpoints(directory)):
            return None
        try:
            return dict(torch.load(paths[-1], map_location="cpu", weights_only=True))
        except Exception as error:
            raise ConfigError(
                f"{paths[-1]} is damaged ({type(error).__name__}). Delete it to recover from the "
                "checkpoint before it."
            ) from error


def _checkpoints(directory: Path) -> list[Path]:
    return sorted(directory.glob("training_state_e*.th"))
