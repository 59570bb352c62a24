"""The labels of a table."""

from dataclasses import dataclass

from matie.schema import Basis, Cell
from matie.tasks.tables.compositions.candidate import TableType


@dataclass(frozen=True)
class Material:
    sample: str | None
    basis: Basis
    constituents: dict[str, float]
    cell: Cell | None = None

    def __str__(self) -> str:
        amounts = ", ".join(f"{name} {x:g}" for name, x in self.constituents.items())
        return f"{self.sample or 'unnamed'} ({self.basis}): {amounts}"


@dataclass(frozen=True)
class TableLabels:
    """None is "not labelled". Pairs hold the rows' labels, then the columns'."""

    type: TableType | None
    lines: tuple[tuple[int, ...], tuple[int, ...]] | None = None
    ids: tuple[tuple[int, ...], tuple[int, ...]] | None = None
    #: (amount, the cell that names its constituent or variable)
    edges: tuple[tuple[Cell, Cell], ...] = ()
    materials: tuple[Material, ...] | None = None


#: An instance is a paper, and its gold has one entry per table.
PaperLabels = tuple[TableLabels, ...]
