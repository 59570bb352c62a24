"""Groups featurised examples into batches."""

import random
from collections.abc import Sequence, Sized
from typing import TypeVar

from pydantic import NonNegativeFloat, PositiveInt

from matie.config import ConfigError, Registrable

Example = TypeVar("Example", bound=Sized)


def _split(examples: Sequence[Example], size: int) -> list[Sequence[Example]]:
    return [examples[start : start + size] for start in range(0, len(examples), size)]


class BatchSampler(Registrable):
    """Decides which examples share a batch."""

    def batches(self, examples: Sequence[Example], rng: random.Random) -> list[Sequence[Example]]:
        raise NotImplementedError


@BatchSampler.register("bucket")
class BucketBatchSampler(BatchSampler):
    """Batches examples of about the same size, so that little is padding."""

    def __init__(self, *, batch_size: PositiveInt, padding_noise: NonNegativeFloat = 0.1) -> None:
        self._batch_size = batch_size
        self._noise = padding_noise

    def batches(self, examples: Sequence[Example], rng: random.Random) -> list[Sequence[Example]]:
        ordered = sorted(examples, key=lambda e: len(e) * (1 + self._noise * rng.uniform(-1, 1)))
        batches = _split(ordered, self._batch_size)
        rng.shuffle(batches)
        return batches


class DataLoader(Registrable):
    """Takes either `batch_size` and `shuffle`, or a `batch_sampler`."""

    def __init__(
        self,
        *,
        batch_size: PositiveInt | None = None,
        shuffle: bool = False,
        batch_sampler: BatchSampler | None = None,
    ) -> None:
        if batch_sampler and (batch_size or shuffle):
            raise ConfigError("data_loader: batch_sampler replaces batch_size and shuffle.")
        self._batch_size = batch_size or 32
        self._shuffle = shuffle
        self._sampler = batch_sampler

    def batches(self, examples: Sequence[Example], rng: random.Random) -> list[Sequence[Example]]:
        """The batches of one epoch."""
        if self._sampler:
            return self._sampler.batches(examples, rng)
        order = rng.sample(list(examples), len(examples)) if self._shuffle else examples
        return _split(order, self._batch_size)
