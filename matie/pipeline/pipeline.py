"""From one file to its records."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from matie.config import Registrable, apply_overrides, load_config
from matie.core import Extractor, Model, Paper
from matie.core.archive import load_models
from matie.ingest import RawInput, read_input
from matie.schema import Document, InputReport, PropertyDefinition, Records

#: The shipped archives in running order: recipes and sentences link to samples that the tables
#: name, and highlights list the properties found in their sentence.
SHIPPED = ("tables", "synthesis", "snowball", "polymer_tg", "band_gap_screen")


@dataclass(frozen=True)
class Result:
    """What became of one input. A failure is `lasting` if it lies in the file's bytes."""

    report: InputReport
    document: Document | None = None
    records: Records = field(default_factory=Records)
    lasting: bool = True


class Pipeline(Registrable):
    """The config of `extract`: `extractors` replace the shipped ones, `properties` are added."""

    def __init__(
        self,
        *,
        extractors: Sequence[Extractor] | None = None,
        properties: Sequence[PropertyDefinition] = (),
    ) -> None:
        self._properties = tuple(properties)
        check_properties(properties)
        self._extractors: Sequence[Extractor | Model] = (
            load_models([f"pretrained:{name}" for name in SHIPPED])
            if extractors is None
            else extractors
        )

    @classmethod
    def from_file(cls, config: str | Path | None, overrides: str = "") -> "Pipeline":
        return cls.from_params(pipeline_config(config, overrides))

    def process(self, raw: RawInput | InputReport) -> Result:
        """Reads and extracts one input. Whatever goes wrong is in the report."""
        report, document = read_input(raw)
        if document is None:
            return Result(report)
        try:
            return Result(report, document, self.extract([document])[0])
        except Exception as error:
            return Result(failure(report, error), lasting=False)

    def extract(self, documents: Sequence[Document]) -> list[Records]:
        found = [Records() for _ in documents]
        for extractor in self._extractors:
            papers = [Paper(d, f, self._properties) for d, f in zip(documents, found, strict=True)]
            new = extractor.extract(papers)
            found = [Records.join(pair) for pair in zip(found, new, strict=True)]
        return found


def pipeline_config(path: str | Path | None, overrides: str = "") -> dict[str, Any]:
    return load_config(path, overrides) if path else apply_overrides({}, overrides)


def check_properties(properties: Sequence[PropertyDefinition]) -> None:
    """Refuses a wrong definition before any paper is read."""
    if properties:
        from matie.chemistry.catalogue import catalogue

        catalogue(tuple(properties))


def failure(report: InputReport, error: Exception) -> InputReport:
    return report.model_copy(update={"status": "failed", "reason": f"Extraction failed: {error!r}"})
