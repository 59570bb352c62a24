"""From files to records."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from matie.chemistry.catalogue import catalogue
from matie.config import Registrable, apply_overrides, load_config
from matie.core import Extractor, Paper
from matie.core.archive import PRETRAINED
from matie.core.extractor import ArchiveExtractor
from matie.ingest import read_inputs
from matie.schema import Document, InputReport, PropertyDefinition, Records

#: The shipped archives in running order: sentences link to samples that the tables name, and
#: highlights list the properties found in their sentence.
SHIPPED = ("tables", "snowball", "polymer_tg", "band_gap_screen")
PAPERS_PER_BATCH = 32


@dataclass(frozen=True)
class Result:
    """What became of one input."""

    report: InputReport
    records: Records


class Pipeline(Registrable):
    """The config of `extract`: `extractors` replace the shipped ones, `properties` are added."""

    def __init__(
        self,
        *,
        extractors: Sequence[Extractor] | None = None,
        properties: Sequence[PropertyDefinition] = (),
    ) -> None:
        self._properties = tuple(properties)
        catalogue(self._properties)  # Refuses a wrong definition before any paper is read.
        if extractors is None:
            extractors = [
                ArchiveExtractor(archive=f"pretrained:{name}")
                for name in SHIPPED
                if (PRETRAINED / f"{name}.tar.gz").exists()
            ]
        self._extractors = extractors

    @classmethod
    def from_file(cls, config: str | Path | None, overrides: str = "") -> "Pipeline":
        return cls.from_params(
            load_config(config, overrides) if config else apply_overrides({}, overrides)
        )

    def run(self, paths: Iterable[str | Path], exclude: Path | None = None) -> Iterator[Result]:
        """One result per input, in order. An input that fails does not stop the others."""
        inputs = read_inputs(paths, exclude=exclude)
        while batch := list(islice(inputs, PAPERS_PER_BATCH)):
            yield from self._results(batch)

    def extract(self, documents: Sequence[Document]) -> list[Records]:
        found = [Records() for _ in documents]
        for extractor in self._extractors:
            papers = [Paper(d, f, self._properties) for d, f in zip(documents, found, strict=True)]
            new = extractor.extract(papers)
            found = [Records.join(pair) for pair in zip(found, new, strict=True)]
        return found

    def _results(self, batch: Sequence[tuple[InputReport, Document | None]]) -> list[Result]:
        try:
            found = iter(self.extract([document for _, document in batch if document]))
        except Exception as error:
            if len(batch) > 1:
                return [result for one in batch for result in self._results([one])]
            failure = {"status": "failed", "reason": f"Extraction failed: {error!r}"}
            return [Result(batch[0][0].model_copy(update=failure), Records())]
        return [
            Result(report, next(found) if document else Records()) for report, document in batch
        ]
