"""One table with all that its extractors need."""

from matie.schema import Table
from matie.tasks.tables.compositions.cells import Grid
from matie.tasks.tables.compositions.mentions import PaperMentions
from matie.tasks.tables.compositions.structure import Structure, View
from matie.tasks.tables.compositions.unit_search import UnitSearch


class Scene:
    def __init__(
        self, table: Table, grid: Grid, structure: Structure, paper: PaperMentions
    ) -> None:
        self.table, self.grid, self.structure, self.paper = table, grid, structure, paper
        self.views = tuple(View(table, grid, structure, transposed=t) for t in (False, True))
        self.units = UnitSearch(table, grid, paper)
