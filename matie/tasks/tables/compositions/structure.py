"""What the networks say about one table, and the table seen from either side."""

from collections.abc import Callable
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from matie.schema import Cell, Table
from matie.tasks.tables.compositions.cells import Grid, Reading

Floats = NDArray[np.float32]


class Line(IntEnum):
    """The label of a row or column (DiSCoMaT, section 6.3)."""

    OTHER = 0
    COMPOSITION = 1
    CONSTITUENT = 2
    ID = 3


class SingleCells(NamedTuple):
    """GNN1's probabilities: that it is an SCC table, and that each row and column holds IDs."""

    scc: float
    ids: tuple[Floats, Floats]

    @staticmethod
    def without_ids(shape: tuple[int, int], scc: float) -> "SingleCells":
        return SingleCells(scc, (np.zeros(shape[0], np.float32), np.zeros(shape[1], np.float32)))


class Lines(NamedTuple):
    """GNN2's probabilities [N, 4] for the rows and for the columns, and its logit for an edge."""

    probabilities: tuple[Floats, Floats]
    edge: Callable[[Cell, Cell], float] = lambda amount, label: 0.0

    def labels(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The likeliest label of each row and of each column."""
        rows, columns = (tuple(p.argmax(-1).tolist()) for p in self.probabilities)
        return rows, columns

    def violations(self) -> int:
        """How often the likeliest labels break the four constraints of section 6.4."""
        rows, columns = (np.bincount(p.argmax(-1), minlength=len(Line)) for p in self.probabilities)
        ids = rows[Line.ID] + columns[Line.ID]
        return int(
            rows[1] * columns[1]
            + rows[2] * columns[2]
            + rows[1] * rows[3]
            + columns[1] * columns[3]
            + rows[2] * columns[3]
            + rows[3] * columns[2]
            + ids * (ids - 1) // 2
        )


class Structure:
    """Runs each network when the decoder first asks for it, which for many tables is never.

    A network that is absent is undecided.
    """

    def __init__(
        self,
        shape: tuple[int, int],
        *,
        gnn1: Callable[[], SingleCells] | None = None,
        gnn2: Callable[[], Lines] | None = None,
    ) -> None:
        self._shape, self._gnn1, self._gnn2 = shape, gnn1, gnn2

    @cached_property
    def single_cells(self) -> SingleCells:
        return self._gnn1() if self._gnn1 else SingleCells.without_ids(self._shape, 0.5)

    @cached_property
    def lines(self) -> Lines:
        if self._gnn2:
            return self._gnn2()
        rows, columns = (np.full((n, len(Line)), 0.25, np.float32) for n in self._shape)
        return Lines((rows, columns))


class View:
    """A table with samples in rows: as printed, or transposed."""

    def __init__(self, table: Table, grid: Grid, structure: Structure, *, transposed: bool) -> None:
        self.table, self.transposed, self._structure = table, transposed, structure
        self.grid = [list(column) for column in zip(*grid, strict=True)] if transposed else grid

    @cached_property
    def rows(self) -> list[list[float]]:
        return list(self._structure.lines.probabilities[self.transposed].tolist())

    @cached_property
    def columns(self) -> list[list[float]]:
        return list(self._structure.lines.probabilities[not self.transposed].tolist())

    @cached_property
    def id_columns(self) -> list[float]:
        """GNN1's probability that each column holds the IDs."""
        return list(self._structure.single_cells.ids[not self.transposed].tolist())

    def cell(self, row: int, column: int) -> Cell:
        """The printed position of a cell of this view, and the reverse."""
        return (column, row) if self.transposed else (row, column)

    def edge(self, amount: Cell, label: Cell) -> float:
        return self._structure.lines.edge(self.cell(*amount), self.cell(*label))

    def at(self, cell: Cell) -> Reading:
        return self.grid[cell[0]][cell[1]]

    def belief(self, row: int, column: int) -> float:
        """How likely it is that a cell is where a composition and a constituent cross."""
        return float(min(self.rows[row][Line.COMPOSITION], self.columns[column][Line.CONSTITUENT]))
