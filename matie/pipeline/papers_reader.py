"""Papers without labels, as a dataset."""

from collections.abc import Iterator
from pathlib import Path

from matie.config import ConfigError
from matie.core import DatasetReader, Instance
from matie.ingest import read_inputs


@DatasetReader.register("papers")
class PapersReader(DatasetReader):
    """Reads a file or folder as `extract` does, for models that learn from unlabelled text."""

    def _read(self, path: Path) -> Iterator[Instance[None]]:
        for report, document in read_inputs([path]):
            if report.status == "failed":
                raise ConfigError(f"{report.document}: {report.reason}")
            if document:
                yield Instance(document, None)
