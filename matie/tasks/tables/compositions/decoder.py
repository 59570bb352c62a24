"""DiSCoMaT's pipeline (figure 3) for the tables of one paper."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from matie.schema import Cell, CompositionRecord, Document, Source, Table
from matie.tasks.tables.compositions.candidate import Candidate
from matie.tasks.tables.compositions.cells import Grid
from matie.tasks.tables.compositions.confidence import PRIOR
from matie.tasks.tables.compositions.given_cells import given_series, symbol_series
from matie.tasks.tables.compositions.logistic import probability
from matie.tasks.tables.compositions.mentions import PaperMentions
from matie.tasks.tables.compositions.multi_cell import Series, as_printed, read_series
from matie.tasks.tables.compositions.resolver import Resolver
from matie.tasks.tables.compositions.scene import Scene
from matie.tasks.tables.compositions.single_cell import single_cell_compositions
from matie.tasks.tables.compositions.structure import Structure


@dataclass
class Decoder:
    """`alpha` is the paper's threshold for an ID line, and `threshold` the least confidence kept."""

    alpha: float
    threshold: float
    partial_weights: dict[str, float] = field(default_factory=dict)
    confidence_weights: dict[str, float] = field(default_factory=lambda: dict(PRIOR))

    def confidence(self, candidate: Candidate) -> float:
        return probability(self.confidence_weights, candidate.evidence)

    def choose(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Those that pass the threshold. Where two read the same cells, the likelier wins."""
        best: dict[Cell, Candidate] = {}
        for candidate in sorted(candidates, key=self.confidence):
            best[candidate.cells[0]] = candidate
        return [
            c
            for c in candidates
            if self.confidence(c) >= self.threshold and c.kind == best[c.cells[0]].kind
        ]

    def candidates(
        self, paper: PaperMentions, grids: Sequence[Grid], structures: Sequence[Structure | None]
    ) -> list[list[Candidate]]:
        """All candidates of each table. Complete ones come first, as partial ones may cite them."""
        scenes = [
            Scene(table, grid, structure, paper) if structure else None
            for table, grid, structure in zip(paper.document.tables, grids, structures, strict=True)
        ]
        read = [self._complete(scene) if scene else ([], []) for scene in scenes]
        known = [
            (candidate, table.cite(candidate.cells))
            for table, (complete, _) in zip(paper.document.tables, read, strict=True)
            for candidate in complete
            if candidate.complete and probability(PRIOR, candidate.evidence) > 0.5
        ]
        return [
            _mark_twins(complete + self._partial(scene, complete, series, known)) if scene else []
            for scene, (complete, series) in zip(scenes, read, strict=True)
        ]

    def records(
        self, document: Document, table: Table, candidates: Sequence[Candidate], extractor: str
    ) -> list[CompositionRecord]:
        return [
            CompositionRecord(
                document=document.path,
                confidence=round(self.confidence(c), 3),
                extractor=extractor,
                source=table.cite(c.cells),
                context=(*dict.fromkeys([*_cited(table, c.place.context), *c.context]),),
                sample=c.sample,
                basis=c.basis,
                constituents=c.constituents,
                determination=c.determination,
                complete=c.complete,
                additions=c.additions,
                bounds=c.bounds,
                uncertainties=c.uncertainties,
            )
            for c in sorted(candidates, key=lambda c: c.cells[0])
        ]

    def _complete(self, scene: Scene) -> tuple[list[Candidate], list[Series]]:
        """The compositions that need nothing but the table, and the series of its likelier side."""
        sides = [list(read_series(scene, v, self.partial_weights, self.alpha)) for v in scene.views]
        series = max(sides, key=_support)
        complete = [candidate for one in series for candidate in one.complete]
        labels = {cell for one in series for row in one.rows for cell in row.place.context}
        single = single_cell_compositions(scene, self.alpha)
        return complete + [c for c in single if not _is_label(c, labels, complete)], series

    def _partial(
        self,
        scene: Scene,
        complete: list[Candidate],
        series: list[Series],
        known: list[tuple[Candidate, Source]],
    ) -> list[Candidate]:
        sure = [c for c in complete if probability(PRIOR, c.evidence) > 0.5]
        used = {cell for candidate in sure for cell in candidate.cells}
        resolver = Resolver(scene, [entry for entry in known if entry[0] not in complete])
        found: list[Candidate] = []
        series = [*series, *given_series(scene, used, self.alpha)]
        if not sure and not any(one.open for one in series):
            mentions = (group[0] for group in scene.paper.by_meaning)
            series += symbol_series(scene, {p for m in mentions for p in m.expression.placeholders})
        for one in series:
            if not one.open:
                continue
            # A sample whose composition is already known is not read again from another column.
            axis = int(one.open[0].view.transposed)
            taken = {cell[axis] for candidate in sure for cell in candidate.cells}
            one.open = [row for row in one.open if row.row not in taken or len(row.cells) > 2]
            resolved = resolver.resolve(one) if one.open else []
            kept = [c for c in resolved if probability(PRIOR, c.evidence) > 0.5]
            done = {candidate.cells[0] for candidate in kept}
            found += resolved
            found += [
                as_printed(scene, one, row, 0.0)
                for row in one.open
                if row.cells[0] not in done
                and len(row.cells) > 1
                and not _has_variables(row.values)
            ]
            if len({candidate.cells[0][axis] for candidate in kept}) > 1:
                sure += kept
        return found


def _support(side: list[Series]) -> float:
    """How much speaks for samples lying along this side's rows."""
    return sum(
        len(row.cells) * (row.belief + 0.01) + 3 * (len(row.cells) > 1 and not one.open)
        for one in side
        for row in one.rows
    )


def _is_label(candidate: Candidate, labels: set[Cell], complete: list[Candidate]) -> bool:
    """A formula that names a constituent or a sample of a multi-cell table is no composition."""
    return candidate.cells[0] in labels and (bool(complete) or "scc compound" in candidate.evidence)


def _has_variables(values: dict[str, float]) -> bool:
    return any(name in ("x", "y", "z") for name in values)


def _mark_twins(candidates: list[Candidate]) -> list[Candidate]:
    return [c for c in candidates if c.constituents or c.bounds]


def _cited(table: Table, cells: list[Cell]) -> list[Source]:
    return [table.cite([cell]) for cell in dict.fromkeys(cells)]
