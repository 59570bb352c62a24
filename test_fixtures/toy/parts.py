"""A network small enough to train in a blink: does a text hold a digit?"""

import os

import numpy as np
import torch

from matie.core import DatasetReader, Instance, Metric, Mistake, Model
from matie.core.neural import NeuralModel
from matie.modules.network import Network
from matie.schema import Document, Records
from matie.training.callbacks import TrainerCallback


class Answer(Records):
    has_digit: bool


@DatasetReader.register("toy")
class ToyReader(DatasetReader):
    def _read(self, path):
        for line in path.read_text().splitlines():
            yield Instance(Document.from_text(line, line), any(map(str.isdigit, line)))


@Metric.register("toy")
class Accuracy(Metric):
    def __call__(self, instances, predictions):
        wrong = len(self.mistakes(instances, predictions))
        return {"accuracy": 1 - wrong / (len(instances) or 1)}

    def mistakes(self, instances, predictions):
        return [
            Mistake(
                kind="miss" if i.gold else "false_alarm", document=i.document.path, what="digit"
            )
            for i, prediction in zip(instances, predictions, strict=True)
            if i.gold != prediction.has_digit
        ]


class ToyNetwork(Network):
    dynamic_axes = {"counts": 1}  # noqa: RUF012

    def __init__(self, dropout):
        super().__init__()
        self.first, self.second = torch.nn.Linear(3, 4), torch.nn.Linear(4, 1)
        self.dropout = torch.nn.Dropout(dropout)

    def forward(self, inputs):
        return {"logit": self.second(self.dropout(self.first(inputs["counts"]).tanh()))[:, 0]}

    def loss(self, outputs, targets):
        return torch.nn.functional.binary_cross_entropy_with_logits(outputs["logit"], targets["y"])


@Model.register("toy")
class ToyModel(NeuralModel):
    outputs = ("has_digit",)
    decoding_keys = ("threshold",)

    def __init__(self, *, threshold: float = 0.0, dropout: float = 0.2):
        self.threshold, self.dropout, self.metrics = threshold, dropout, [Accuracy()]

    def examples(self, instances):
        return [(i.document.blocks[0].text, i.gold) for i in instances]

    def collate(self, examples):
        tests = (str.isdigit, str.isalpha, str.isspace)
        counts = [[any(map(test, text)) for test in tests] for text, _ in examples]
        labels = np.array([label for _, label in examples], np.float32)
        return {"counts": np.array(counts, np.float32)}, {"y": labels}

    def export_example(self):
        return self.collate([("a", False), ("1", True)])[0]

    def build_network(self, examples):
        return ToyNetwork(self.dropout)

    def predict(self, papers):
        inputs, _ = self.collate([(paper.document.blocks[0].text, False) for paper in papers])
        return [Answer(has_digit=logit > self.threshold) for logit in self.run(inputs)["logit"]]


@TrainerCallback.register("toy_kill")
class Kill(TrainerCallback):
    """Ends the process on the spot at the epoch and batch in TOY_KILL, as a power cut would."""

    def on_batch(self, run, *, epoch, batch_number, loss):
        if os.environ.get("TOY_KILL") == f"{epoch} {batch_number}":
            os._exit(137)
