"""A model that is made of other archives."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from matie.core import Files, FittedModel, Instance, Metric, Model
from matie.core.archive import locate_archive, read_archive


class CombinedModel(FittedModel):
    """Fitting copies `archives`, by key, into this model's own, which then needs none of them."""

    def __init__(self, archives: Mapping[str, str], metrics: Sequence[Metric]) -> None:
        self.archives, self.metrics = archives, metrics

    @abstractmethod
    def combine(self, models: Mapping[str, Model]) -> None:
        """Takes the loaded models, by key."""

    def fit(self, instances: Sequence[Instance[Any]]) -> Mapping[str, float]:
        self.load({key: locate_archive(name).read_bytes() for key, name in self.archives.items()})
        return {}

    def save(self) -> Files:
        return self._files

    def load(self, files: Files) -> None:
        self._files = files
        self.combine({k: read_archive(files[k], name).model for k, name in self.archives.items()})
