"""DiSCoMaT's pipeline (figure 3) for the tables of one paper."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter

from matie.schema import Cell, CompositionRecord, Document, Table
from matie.tasks.tables.compositions.candidate import Candidate
from matie.tasks.tables.compositions.cells import Grid
from matie.tasks.tables.compositions.confidence import PRIOR
from matie.tasks.tables.compositions.explanations import Completion
from matie.tasks.tables.compositions.given_cells import given_series, symbol_series, unnamed_series
from matie.tasks.tables.compositions.labelled_lines import read_labels
from matie.tasks.tables.compositions.listed_amounts import listed_compositions
from matie.tasks.tables.compositions.logistic import probability
from matie.tasks.tables.compositions.mentions import PaperMentions
from matie.tasks.tables.compositions.multi_cell import Series, as_printed, read_series
from matie.tasks.tables.compositions.resolver import Resolver
from matie.tasks.tables.compositions.scene import Scene
from matie.tasks.tables.compositions.single_cell import single_cell_compositions
from matie.tasks.tables.compositions.structure import Structure

#: Where one line gives several compositions, they match the labels less often than their evidence
#: suggests, as the labels mostly keep one. All are kept, but none counts as near certain.
TWIN_DISCOUNT = 0.85

Scored = list[tuple[Candidate, float]]


@dataclass
class Decoder:
    """`alpha` is the paper's threshold for an ID line, and `threshold` the least confidence kept.

    Which candidates are proposed depends on the prior weights alone, so that the fitted ones can
    be learned from them.
    """

    alpha: float
    threshold: float
    #: Decode as the paper does, from the networks' likeliest labels alone.
    labels_only: bool = False
    partial_weights: dict[str, float] = field(default_factory=dict)
    confidence_weights: dict[str, float] = field(default_factory=lambda: dict(PRIOR))

    def confidence(self, candidate: Candidate) -> float:
        return probability(self.confidence_weights, candidate.evidence)

    def scored(self, candidates: Sequence[Candidate]) -> Scored:
        """Those that pass the threshold, with the confidence that their records get.

        Where two kinds read one cell, the likelier wins.
        """
        chosen = [(candidate, self.confidence(candidate)) for candidate in candidates]
        if not self.labels_only:
            best = {c.cells[0]: c.kind for c, _ in sorted(chosen, key=itemgetter(1))}
            chosen = [
                (c, p) for c, p in chosen if p >= self.threshold and c.kind == best[c.cells[0]]
            ]
        lines = Counter(_line(c) for c, _ in chosen)
        return [(c, p * TWIN_DISCOUNT if lines[_line(c)] > 1 else p) for c, p in chosen]

    def candidates(
        self, paper: PaperMentions, grids: Sequence[Grid], structures: Sequence[Structure | None]
    ) -> list[list[Candidate]]:
        """All candidates of each table. Complete ones are read first: partial ones cite them."""
        tables = paper.document.tables
        scenes = [
            Scene(table, grid, structure, paper) if structure else None
            for table, grid, structure in zip(tables, grids, structures, strict=True)
        ]
        read = [self._complete(scene) if scene else ([], []) for scene in scenes]
        if not any(series for _, series in read):
            return [_filled(complete) for complete, _ in read]
        known = [
            (
                table,
                Completion(c.constituents, table.cite(c.cells), c.basis, c.sample, c.determination),
            )
            for table, (complete, _) in zip(tables, read, strict=True)
            for c in _likely(complete)
            if c.complete
        ]
        in_text = [
            Completion(amounts, mention.source, mention.basis)
            for mention in paper.in_text
            if mention.expression.whole and (amounts := mention.expression.amounts())
        ]
        found: list[list[Candidate]] = []
        for scene, (complete, series) in zip(scenes, read, strict=True):
            if scene and series:
                elsewhere = [entry for table, entry in known if table is not scene.table]
                complete += _partial(scene, Resolver(scene, elsewhere + in_text), complete, series)
            found.append(_filled(complete))
        return found

    def _complete(self, scene: Scene) -> tuple[list[Candidate], list[Series]]:
        """The compositions that need nothing but the table, and the series left to complete."""
        if self.labels_only:
            return read_labels(scene, self.partial_weights, self.alpha)
        sides = [list(read_series(scene, v, self.partial_weights, self.alpha)) for v in scene.views]
        series = max(sides, key=lambda side: _weight([c for one in side for c in one.complete]))
        if not _likely([c for one in series for c in one.complete]):
            series = sides[0] + sides[1]
        complete = [candidate for one in series for candidate in one.complete]
        labels = {cell for c in _likely(complete) for cell in (*c.place.context, *c.cells)}
        complete += single_cell_compositions(scene, self.alpha, labels)
        complete += listed_compositions(scene, self.alpha)
        used = {cell for candidate in _likely(complete) for cell in candidate.cells}
        stated = list(given_series(scene, used, self.alpha))
        complete += [candidate for one in stated for candidate in one.complete]
        series = series + stated + ([] if used else [*symbol_series(scene), *unnamed_series(scene)])
        return complete, [one for one in series if one.open]


def records(
    document: Document, table: Table, scored: Scored, extractor: str
) -> list[CompositionRecord]:
    cite = cache(lambda cell: table.cite([cell]))
    return [
        CompositionRecord(
            document=document.path,
            confidence=round(confidence, 3),
            extractor=extractor,
            source=table.cite(c.cells),
            context=tuple(dict.fromkeys([*map(cite, c.place.context), *c.context])),
            sample=c.sample,
            basis=c.basis,
            constituents=c.constituents,
            determination=c.determination,
            complete=c.complete,
            extras=c.extras,
            bounds=c.bounds,
            uncertainties=c.uncertainties,
        )
        for c, confidence in sorted(scored, key=lambda pair: pair[0].cells[0])
    ]


def _partial(
    scene: Scene, resolver: Resolver, complete: list[Candidate], series: list[Series]
) -> list[Candidate]:
    """Takes the series best first. A sample is read once, and all samples lie the same way."""
    sure, found = _Sure(scene.table), list[Candidate]()
    sure.add(complete)
    readings = (_read_open(scene, resolver, one) for one in series)
    for candidates in sorted(readings, key=_weight, reverse=True):
        new = [*filter(sure.allows, candidates)]
        found += new
        sure.add(new)
    return found


class _Sure:
    """Where a table's likely compositions stand."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._lines: set[tuple[bool, int]] = set()
        self._cells: set[Cell] = set()
        #: Whether multi-cell ones are transposed, and how far along their lines partial ones start.
        self._directions: set[bool] = set()
        self._starts: set[int] = set()
        self._last: Candidate | None = None

    def add(self, candidates: Sequence[Candidate]) -> None:
        for c in _likely(candidates):
            self._lines.add(_line(c))
            self._cells.update(c.cells)
            if c.kind != "SCC":
                self._directions.add(c.place.transposed)
            if c.kind == "MCC-PI":
                self._starts.add(c.cells[0][not c.place.transposed])
            self._last = c

    def allows(self, candidate: Candidate) -> bool:
        return (
            self._directions <= {candidate.place.transposed}
            and candidate.cells[0] not in self._cells
            and (_line(candidate) not in self._lines or self._is_side_by_side(candidate))
        )

    def _is_side_by_side(self, candidate: Candidate) -> bool:
        """Whether a row holds further samples, as under the headers x, Tg, x, Tg."""
        assert self._last
        pair = (candidate, self._last)
        headers = {self._table.cells[r][c] for r, c in (one.place.headers[0] for one in pair)}
        repeated = len(headers) == 1 or all(
            one.place.headers == one.cells and one.kind == "MCC-PI" for one in pair
        )
        own = candidate.cells[0][not candidate.place.transposed]
        apart = self._starts.isdisjoint((own - 1, own, own + 1))
        return len(candidate.cells) > 2 or (repeated and apart)


def _read_open(scene: Scene, resolver: Resolver, series: Series) -> list[Candidate]:
    """Rows that the paper completes, and as printed those that it does not."""
    resolved = resolver.resolve(series)
    done = {candidate.cells[0] for candidate in _likely(resolved)}
    return resolved + [
        as_printed(scene, series, row, 0.0)
        for row in series.open
        if row.cells[0] not in done and len(row.cells) > 1 and row.is_named
    ]


def _line(candidate: Candidate) -> tuple[bool, int]:
    transposed = candidate.place.transposed
    return transposed, candidate.cells[0][transposed]


def _filled(candidates: list[Candidate]) -> list[Candidate]:
    return [c for c in candidates if c.constituents or c.bounds]


def _likely(candidates: Sequence[Candidate]) -> list[Candidate]:
    return [c for c in candidates if c.prior > 0.5]


def _weight(candidates: Sequence[Candidate]) -> float:
    """How much of a table a reading explains, by how sure it is."""
    return sum(len(c.cells) * c.prior**4 for c in candidates)
