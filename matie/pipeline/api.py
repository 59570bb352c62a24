"""`matie.extract` and `matie.read`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from matie.ingest import read
from matie.pipeline.pipeline import Pipeline
from matie.schema import InputReport, Records

__all__ = ["Extraction", "extract", "read"]


class Extraction(Records):
    """The records of all inputs, and in `documents` what became of each input."""

    documents: tuple[InputReport, ...] = ()


@cache
def _shipped() -> Pipeline:
    return Pipeline()


def extract(
    paths: str | Path | Iterable[str | Path], *, config: str | Path | Pipeline | None = None
) -> Extraction:
    """Extracts from files or folders, like `matie extract`, and writes nothing.

    `config` is a Jsonnet pipeline, or a `Pipeline` to reuse between calls. The shipped models
    are loaded once per process.
    """
    if not isinstance(config, Pipeline):
        config = Pipeline.from_file(config) if config else _shipped()
    results = list(config.run([paths] if isinstance(paths, str | Path) else paths))
    records = Records.join([result.records for result in results])
    return Extraction(documents=tuple(result.report for result in results), **dict(records))
