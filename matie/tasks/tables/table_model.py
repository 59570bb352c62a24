"""What every table model does with a table's structure, and the model that has only rules."""

import json
from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from matie.core import Files, FittedModel, Instance, Metric, Model, Paper
from matie.schema import Document, DocumentBuilder, Table
from matie.tasks.tables import fitting
from matie.tasks.tables.compositions import wording
from matie.tasks.tables.compositions.cells import Grid, read_table
from matie.tasks.tables.compositions.decoder import Decoder, records
from matie.tasks.tables.compositions.mentions import PaperMentions
from matie.tasks.tables.compositions.structure import Structure
from matie.tasks.tables.compositions.text_records import text_compositions
from matie.tasks.tables.labels import PaperLabels
from matie.tasks.tables.metrics import TablePrediction, Verdict
from matie.tasks.tables.properties import extract_properties

Probability = Annotated[float, Field(ge=0, le=1)]
Instances = Sequence[Instance[PaperLabels]]
Row = list[str | int | float | None]


class TableModel(Model):
    """Finds the compositions of a paper's tables and text, and the properties in its tables."""

    outputs = ("compositions", "properties")
    decoding_keys = ("alpha", "threshold")
    decoder: Decoder

    @abstractmethod
    def structure(self, table: Table, grid: Grid) -> Structure: ...

    def structures(self, document: Document, grids: Sequence[Grid]) -> list[Structure | None]:
        """None for a table in which nothing could be a composition, which no network then sees."""
        return [
            self.structure(table, grid) if may_hold_compositions(grid) else None
            for table, grid in zip(document.tables, grids, strict=True)
        ]

    def predict(self, papers: Sequence[Paper]) -> list[TablePrediction]:
        return [self._predict(paper) for paper in papers]

    def _predict(self, paper: Paper) -> TablePrediction:
        document, decoder = paper.document, self.decoder
        grids = [read_table(table) for table in document.tables]
        structures, mentions = self.structures(document, grids), PaperMentions(document, grids)
        proposed = decoder.candidates(mentions, grids, structures)
        compositions, verdicts = [], []
        for table, structure, candidates in zip(document.tables, structures, proposed, strict=True):
            scored = decoder.scored(candidates)
            compositions += records(document, table, scored, self.label)
            kinds = Counter(candidate.kind for candidate, _ in scored)
            verdicts.append(
                Verdict(
                    type=max(kinds, key=kinds.__getitem__, default="NC"),
                    violations=structure.violations() if structure else 0,
                    lines=structure.labels() if structure else (),
                )
            )
        compositions += text_compositions(mentions, self.label)
        return TablePrediction(
            compositions=tuple(compositions),
            properties=tuple(extract_properties(paper, compositions, self.label)),
            tables=tuple(verdicts),
        )

    def document_from_json(self, line: Mapping[str, Any], path: str) -> Document:
        try:
            cells, caption = _LINE.validate_python((line.get("cells"), line.get("caption")))
        except ValidationError:
            raise ValueError('expected {"cells": [["...", ...], ...], "caption": "..."}') from None
        builder = DocumentBuilder()
        rows = [["" if cell is None else str(cell) for cell in row] for row in cells]
        builder.add_table(rows, caption=caption or "")
        return builder.build(path=path)

    def fit_decoder(self, training: Instances, validation: Instances) -> None:
        """Fits the partial-information classifier on `training`, and confidence on `validation`."""
        decoder = self.decoder
        decoder.partial_weights = decoder.partial_weights or fitting.fit_partial(training)
        decoder.confidence_weights = fitting.fit_confidence(decoder, self.structures, validation)

    def save(self) -> Files:
        decoder = self.decoder
        weights = {"partial": decoder.partial_weights, "confidence": decoder.confidence_weights}
        return {"decoder.json": json.dumps(weights, indent=1).encode()}

    def load(self, files: Files) -> None:
        weights = json.loads(files["decoder.json"])
        self.decoder.partial_weights = weights["partial"]
        self.decoder.confidence_weights = weights["confidence"]


_LINE: TypeAdapter[tuple[list[Row], str | None]] = TypeAdapter(tuple[list[Row], str | None])


def may_hold_compositions(grid: Grid) -> bool:
    corner = (cell for row in grid[:2] for cell in row[:2])
    return any(
        cell.is_label or cell.given or cell.expressions for row in grid for cell in row
    ) or any(cell.basis or wording.COMPOSITION.search(cell.text) for cell in corner)


@Model.register("discomat_rules")
class RuleBaseline(TableModel, FittedModel):
    """The decoder with no network and with its prior confidence weights."""

    def __init__(self, *, threshold: Probability = 0.5, metrics: Sequence[Metric] = ()) -> None:
        self.decoder, self.metrics = Decoder(alpha=0.5, threshold=threshold), metrics

    def structure(self, table: Table, grid: Grid) -> Structure:
        return Structure.undecided(table.shape)

    def fit(self, instances: Instances) -> Mapping[str, float]:
        self.fit_decoder(instances, [])
        return {}
