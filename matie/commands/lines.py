"""Output that `predict` and `evaluate` share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from matie.config import ConfigError
from matie.core import Archive, DatasetReader, Model
from matie.core.files import replacing
from matie.schema import Records

_to_json = json.JSONEncoder(ensure_ascii=False).encode


def validation_reader(archive: Archive) -> DatasetReader:
    key = "dataset_reader"
    if archive.config.get(f"validation_{key}"):
        key = f"validation_{key}"
    return DatasetReader.from_params(archive.config[key], (key,))


def prediction_line(model: Model, prediction: Records, **leading: Any) -> str:
    fields = prediction.model_dump(mode="json", include=set(model.outputs))
    return _to_json(leading | fields) + "\n"


@contextmanager
def output_file(path: Path | None, *inputs: str | Path) -> Iterator[TextIO | None]:
    """A file that appears once it is whole. It may not be one of the command's inputs."""
    if path is None:
        yield None
        return
    if path.exists() and any(Path(i).exists() and path.samefile(i) for i in inputs):
        raise ConfigError(f"{path} is also an input. Choose another output file.")
    if path.exists() and not path.is_file():  # A device or a pipe cannot be replaced.
        with path.open("w", encoding="utf-8") as stream:
            yield stream
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        yield stream
