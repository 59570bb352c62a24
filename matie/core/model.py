"""What `train` produces and `predict` runs."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from matie.config import Registrable
from matie.core.dataset_reader import Instance
from matie.core.metric import Metric, Mistake
from matie.core.paper import Paper
from matie.schema import Document, Records

Files = Mapping[str, bytes]


class Model(Registrable, ABC):
    """A featuriser, something learned and a decoder. Importing one must not import torch."""

    #: The fields of a prediction that the `predict` command prints.
    outputs: tuple[str, ...] = ("compositions", "properties", "highlights")
    #: What records give as their `extractor`; an archive sets its model's type and version.
    label: str = "unarchived"
    metrics: Sequence[Metric] = ()
    #: Constructor keys that only `predict` reads. A sweep changes them without training again.
    decoding_keys: tuple[str, ...] = ()

    @abstractmethod
    def predict(self, papers: Sequence[Paper]) -> Sequence[Records]:
        """One prediction per paper, whatever else is in the batch. Never changes the model."""

    def extract(self, papers: Sequence[Paper]) -> Sequence[Records]:
        """The records of `predict`. Override it to skip work that only `predict` prints."""
        return self.predict(papers)

    @abstractmethod
    def save(self) -> Files:
        """All that was learned, as plain data by file name: JSON, NumPy, ONNX or safetensors."""

    @abstractmethod
    def load(self, files: Files) -> None:
        """Restores what `save` gave, into a model built from the same config."""

    def prepare(self) -> None:
        """Starts what the first `predict` would, in a second thread while other models load."""

    def document_from_json(self, line: Mapping[str, Any], path: str) -> Document:
        """The document for one line of `predict`'s input. Raises ValueError for a bad line."""
        if not isinstance(text := line.get("text"), str):
            raise ValueError('expected {"text": "..."}')
        return Document.from_text(text, path)


class FittedModel(Model):
    """A model that learns in one call, under the `fit` trainer."""

    @abstractmethod
    def fit(self, instances: Sequence[Instance[Any]]) -> Mapping[str, float]:
        """Learns from the training set, and returns any figures worth keeping."""


def evaluate(model: Model, instances: Sequence[Instance[Any]]) -> dict[str, float]:
    """The model's metrics on `instances`, whose labels it does not see."""
    return score(model, instances, model.predict([Paper(i.document) for i in instances]))


def score(
    model: Model, instances: Sequence[Instance[Any]], predictions: Sequence[Records]
) -> dict[str, float]:
    return {k: v for metric in model.metrics for k, v in metric(instances, predictions).items()}


def mistakes(
    model: Model, instances: Sequence[Instance[Any]], predictions: Sequence[Records]
) -> list[Mistake]:
    return [m for metric in model.metrics for m in metric.mistakes(instances, predictions)]
