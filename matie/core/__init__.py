"""The parts that every task implements, and the archives that hold trained models."""

from matie.core.archive import Archive, load_archive, save_archive
from matie.core.dataset_reader import DatasetReader, Instance, read_json_lines
from matie.core.extractor import Extractor
from matie.core.metric import F1, Metric, Mistake
from matie.core.model import Files, FittedModel, Model, evaluate
from matie.core.paper import Paper

__all__ = [
    "F1",
    "Archive",
    "DatasetReader",
    "Extractor",
    "Files",
    "FittedModel",
    "Instance",
    "Metric",
    "Mistake",
    "Model",
    "Paper",
    "evaluate",
    "load_archive",
    "read_json_lines",
    "save_archive",
]
