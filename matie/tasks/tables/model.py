"""DiSCoMaT as two models, one for each network. Either runs the whole pipeline."""

import json
from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from matie.config import ConfigError
from matie.core import Files, Instance, Metric, Model, Paper, load_archive
from matie.core.archive import locate_archive, read_archive
from matie.core.neural import Arrays, NeuralModel
from matie.schema import Document, DocumentBuilder, Table
from matie.tasks.tables import features, fitting, stages
from matie.tasks.tables.compositions.cells import Grid, read_table
from matie.tasks.tables.compositions.decoder import Decoder, records
from matie.tasks.tables.compositions.mentions import PaperMentions
from matie.tasks.tables.compositions.structure import Structure
from matie.tasks.tables.compositions.text_records import text_compositions
from matie.tasks.tables.design import Design, Losses
from matie.tasks.tables.encoders import CellEncoder
from matie.tasks.tables.labels import PaperLabels, TableLabels
from matie.tasks.tables.metrics import TablePrediction, Verdict
from matie.tasks.tables.properties import extract_properties

if TYPE_CHECKING:
    from matie.modules.network import Network

Probability = Annotated[float, Field(ge=0, le=1)]
PARTNER_FILE = "partner.tar.gz"


class Discomat(NeuralModel):
    """One network of DiSCoMaT, and the decoder.

    `partner` is the archive of the other network; one of your own is copied into this model's
    archive. Without a partner, that network's evidence is left out. `alpha` is the least
    probability for an ID line, and `threshold` the least confidence of a record.
    """

    outputs = ("compositions", "properties")

    def __init__(
        self,
        *,
        encoder: CellEncoder,
        design: Design,
        partner: str | None,
        losses: Losses = Losses(),  # noqa: B008
        alpha: Probability = 0.5,
        threshold: Probability = 0.5,
        metrics: Sequence[Metric] = (),
    ) -> None:
        self.encoder, self.design, self.losses, self.metrics = encoder, design, losses, metrics
        self.decoder = Decoder(alpha=alpha, threshold=threshold)
        self._partner_name = partner
        self._partner_archive: bytes | None = None

    @abstractmethod
    def _read_outputs(self, structure: Structure, outputs: stages.Outputs) -> Structure: ...

    @abstractmethod
    def _learns_from(self, labels: TableLabels) -> bool: ...

    @cached_property
    def partner(self) -> "Discomat | None":
        if not (name := self._partner_name):
            return None
        if name.startswith("pretrained:"):
            model = load_archive(name).model
        else:
            self._partner_archive = self._partner_archive or locate_archive(name).read_bytes()
            model = read_archive(self._partner_archive, name).model
        if not isinstance(model, Discomat) or type(model) is type(self):
            raise ConfigError(f"model.partner: {name} does not hold the other DiSCoMaT network.")
        return model

    def structures(self, document: Document, grids: Sequence[Grid]) -> list[Structure | None]:
        """None for a table in which nothing could be a composition, which no network then sees."""
        return [
            self._structure(table, grid) if _may_hold_compositions(grid) else None
            for table, grid in zip(document.tables, grids, strict=True)
        ]

    def _structure(self, table: Table, grid: Grid) -> Structure:
        structure = Structure.undecided(table.shape)
        for model in filter(None, (self, self.partner)):
            windows = features.windows(table, grid, model.encoder)
            outputs = [(window, model.run(features.inputs([window]))) for window in windows]
            structure = model._read_outputs(structure, outputs)
        return structure

    def predict(self, papers: Sequence[Paper]) -> list[TablePrediction]:
        return [self._predict(paper) for paper in papers]

    def _predict(self, paper: Paper) -> TablePrediction:
        document, decoder = paper.document, self.decoder
        grids = [read_table(table) for table in document.tables]
        structures = self.structures(document, grids)
        mentions = PaperMentions(document, grids)
        compositions, verdicts = [], []
        for table, structure, candidates in zip(
            document.tables,
            structures,
            decoder.candidates(mentions, grids, structures),
            strict=True,
        ):
            kept = decoder.choose(candidates)
            compositions += records(
                document, table, [(c, decoder.confidence(c)) for c in kept], self.label
            )
            kinds = Counter(candidate.kind for candidate in kept)
            violations = structure.violations() if structure else 0
            verdicts.append(
                Verdict(type=max(kinds, key=kinds.__getitem__, default="NC"), violations=violations)
            )
        compositions += text_compositions(mentions, self.label)
        return TablePrediction(
            compositions=tuple(compositions),
            properties=tuple(extract_properties(paper, compositions, self.label)),
            tables=tuple(verdicts),
        )

    def document_from_json(self, line: Mapping[str, Any], path: str) -> Document:
        try:
            cells = _CELLS.validate_python(line.get("cells"))
            caption = _CAPTION.validate_python(line.get("caption"))
        except ValidationError:
            raise ValueError('expected {"cells": [["...", ...], ...], "caption": "..."}') from None
        builder = DocumentBuilder()
        rows = [["" if cell is None else str(cell) for cell in row] for row in cells]
        builder.add_table(rows, caption=caption or "")
        return builder.build(path=path)

    def examples(self, instances: Sequence[Instance[PaperLabels]]) -> list[features.Window]:
        self.partner  # noqa: B018 (a wrong partner is refused before training)
        return [
            window
            for instance in instances
            for table, labels in zip(instance.document.tables, instance.gold, strict=True)
            if self._learns_from(labels) and _may_hold_compositions(grid := read_table(table))
            for window in features.windows(table, grid, self.encoder, labels)
        ]

    def collate(self, examples: Sequence[features.Window]) -> tuple[Arrays, Arrays]:
        return features.inputs(examples), features.targets(examples)

    def export_example(self) -> Arrays:
        builder = DocumentBuilder()
        builder.add_table(
            [["Glass code", "SiO2", "CaO"], *[["A", "70", "30"]] * 4],
            caption="Batch compositions in mol%",
        )
        (table,) = builder.build().tables
        return features.inputs([*features.windows(table, read_table(table), self.encoder)] * 2)

    def fit_decoder(
        self, training: Sequence[Instance[PaperLabels]], validation: Sequence[Instance[PaperLabels]]
    ) -> None:
        """Fits the partial-information classifier on training data, and confidence on validation."""
        if not self.decoder.partial_weights:
            self.decoder.partial_weights = fitting.fit_partial(training)
        self.decoder.confidence_weights = fitting.fit_confidence(
            self.decoder, self.structures, validation
        )

    def save(self) -> Files:
        weights = {
            "partial": self.decoder.partial_weights,
            "confidence": self.decoder.confidence_weights,
        }
        files = {
            **super().save(),
            **self.encoder.save(),
            "decoder.json": json.dumps(weights, indent=1).encode(),
        }
        return files | ({PARTNER_FILE: self._partner_archive} if self._partner_archive else {})

    def load(self, files: Files) -> None:
        super().load(files)
        self.encoder.load(files)
        weights = json.loads(files["decoder.json"])
        self.decoder.partial_weights = weights["partial"]
        self.decoder.confidence_weights = weights["confidence"]
        self._partner_archive = files.get(PARTNER_FILE)


_CELLS = TypeAdapter(list[list[str | int | float | None]])
_CAPTION: TypeAdapter[str | None] = TypeAdapter(str | None)


def _may_hold_compositions(grid: Grid) -> bool:
    return any(cell.is_label or cell.given or cell.expressions for row in grid for cell in row)


def _label_counts(examples: Sequence[features.Window]) -> dict[str, list[float]]:
    """How often each label occurs, for weighting the losses."""
    counts = {name: np.zeros(4) for name in ("scc", "id_lines", "lines", "edges")}
    for example in examples:
        targets = features.targets([example])
        targets["edges"] = targets["edges"][targets["edges"].any(-1)]
        for name, labels in targets.items():
            counts[name] += np.bincount(labels[labels >= 0].astype(int), minlength=4)
    return {
        name: count.tolist() if name == "lines" else count[:2].tolist()
        for name, count in counts.items()
    }


@Model.register("discomat_gnn1")
class DiscomatGnn1(Discomat):
    """Finds single-cell composition tables and their IDs (section 6.2)."""

    def _read_outputs(self, structure: Structure, outputs: stages.Outputs) -> Structure:
        return stages.with_gnn1(structure, outputs)

    def _learns_from(self, labels: TableLabels) -> bool:
        return labels.type is not None

    def build_network(self, examples: Sequence[features.Window]) -> "Network":
        from matie.tasks.tables.networks import Gnn1

        return Gnn1(self.encoder.module(), self.design, self.losses, _label_counts(examples))


@Model.register("discomat_gnn2")
class DiscomatGnn2(Discomat):
    """Labels the rows, columns and edges of all other tables (section 6.3)."""

    def _read_outputs(self, structure: Structure, outputs: stages.Outputs) -> Structure:
        return stages.with_gnn2(structure, outputs)

    def _learns_from(self, labels: TableLabels) -> bool:
        return labels.lines is not None

    def build_network(self, examples: Sequence[features.Window]) -> "Network":
        from matie.tasks.tables.networks import Gnn2

        return Gnn2(self.encoder.module(), self.design, self.losses, _label_counts(examples))
