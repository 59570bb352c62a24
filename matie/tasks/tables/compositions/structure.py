"""What the networks say about one table, and the table seen from either side."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from matie.schema import Cell, Table
from matie.tasks.tables.compositions.cells import Grid

Floats = NDArray[np.float32]


class Line(IntEnum):
    """The label of a row or column (DiSCoMaT, section 6.3)."""

    OTHER = 0
    COMPOSITION = 1
    CONSTITUENT = 2
    ID = 3


@dataclass(frozen=True)
class Structure:
    """Probabilities from GNN1 (`scc`, `ids`) and GNN2 (`lines`, and `edge` as a logit).

    `ids` and `lines` are pairs: one array for the rows and one for the columns.
    """

    scc: float
    ids: tuple[Floats, Floats]
    lines: tuple[Floats, Floats]
    edge: Callable[[Cell, Cell], float] = field(default=lambda amount, label: 0.0)

    @staticmethod
    def undecided(shape: tuple[int, int]) -> "Structure":
        """What stands in for a network that is absent."""
        rows, columns = (np.full((n, len(Line)), 0.25, np.float32) for n in shape)
        return Structure(0.5, (rows[:, 0] * 0, columns[:, 0] * 0), (rows, columns))

    def labels(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The likeliest label of each row and of each column."""
        rows, columns = (tuple(p.argmax(-1).tolist()) for p in self.lines)
        return rows, columns

    def violations(self) -> int:
        """How often the likeliest labels break the four constraints of section 6.4."""
        rows, columns = (np.bincount(p.argmax(-1), minlength=len(Line)) for p in self.lines)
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


class View:
    """A table with samples in rows: as printed, or transposed."""

    def __init__(self, table: Table, grid: Grid, structure: Structure, *, transposed: bool) -> None:
        self.table, self.transposed, self._structure = table, transposed, structure
        self.grid = [list(column) for column in zip(*grid, strict=True)] if transposed else grid
        order = slice(None, None, -1 if transposed else 1)
        self.rows, self.columns = (p.tolist() for p in structure.lines[order])
        self.id_columns = structure.ids[order][1].tolist()

    def cell(self, row: int, column: int) -> Cell:
        """The printed position of a cell of this view, and the reverse."""
        return (column, row) if self.transposed else (row, column)

    def edge(self, amount: Cell, label: Cell) -> float:
        return self._structure.edge(self.cell(*amount), self.cell(*label))

    def belief(self, row: int, column: int) -> float:
        """How likely it is that a cell is where a composition and a constituent cross."""
        return float(min(self.rows[row][Line.COMPOSITION], self.columns[column][Line.CONSTITUENT]))
