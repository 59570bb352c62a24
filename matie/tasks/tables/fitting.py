"""Fits the decoder's two logistic regressions."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from matie.core import Instance
from matie.schema import Document
from matie.tasks.tables.compositions import logistic
from matie.tasks.tables.compositions.cells import Grid, read_table
from matie.tasks.tables.compositions.confidence import PRIOR
from matie.tasks.tables.compositions.decoder import Decoder
from matie.tasks.tables.compositions.mentions import PaperMentions
from matie.tasks.tables.compositions.multi_cell import partial_features
from matie.tasks.tables.compositions.structure import Line, Structure
from matie.tasks.tables.labels import PaperLabels, TableLabels
from matie.tasks.tables.metrics import as_material, same_composition

#: The L2 penalty that holds confidence weights near their prior, in units of tables.
PRIOR_STRENGTH = 3.0

Structures = Callable[[Document, Sequence[Grid]], Sequence[Structure | None]]


def fit_partial(instances: Sequence[Instance[PaperLabels]]) -> dict[str, float]:
    """The partial-information predictor, from the labelled lines and edges of MCC tables."""
    examples = [
        (_gold_features(read_table(table), labels), labels.type == "MCC-PI", 1.0)
        for instance in instances
        for table, labels in zip(instance.document.tables, instance.gold, strict=True)
        if labels.lines and labels.edges
    ]
    return logistic.fit(examples, {"bias": 0.0}, 1.0)


def _gold_features(grid: Grid, labels: TableLabels) -> dict[str, float]:
    assert labels.lines
    axis = int(Line.COMPOSITION not in labels.lines[0])
    rows: dict[int, dict[str, float]] = defaultdict(dict)
    variables = set()
    for (r, c), (to_r, to_c) in labels.edges:
        header, quantity = grid[to_r][to_c], grid[r][c].quantity
        given = dict(header.given)
        name = header.constituent or header.variable or next(iter(given), header.text)
        rows[(r, c)[axis]][name] = given.get(name, (quantity and quantity.value) or 0.0)
        variables |= {name} & {"x", "y", "z"}
    lines = labels.lines[1 - axis].count(Line.CONSTITUENT)
    return partial_features(list(rows.values()), len(variables), lines)


def fit_confidence(
    decoder: Decoder, structures: Structures, instances: Sequence[Instance[PaperLabels]]
) -> dict[str, float]:
    """From whether each candidate is right. A table's rows share their fate, so n count as √n."""
    examples = []
    for instance in instances:
        document = instance.document
        grids = [read_table(table) for table in document.tables]
        found = decoder.candidates(
            PaperMentions(document, grids), grids, structures(document, grids)
        )
        for candidates, labels in zip(found, instance.gold, strict=True):
            if labels.materials is None:
                continue
            # Of a sample's nominal and analysed compositions, the labels keep only the second.
            if any(candidate.determination == "analysed" for candidate in candidates):
                candidates = [c for c in candidates if c.determination != "nominal"]
            for candidate in candidates:
                right = any(same_composition(as_material(candidate), m) for m in labels.materials)
                examples.append((candidate.evidence, right, len(candidates) ** -0.5))
    return logistic.fit(examples, PRIOR, PRIOR_STRENGTH)
