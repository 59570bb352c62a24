"""Partial information that cells state themselves: "x = 0.2", "15 Nb2O5", or only "Li"."""

from collections import defaultdict
from collections.abc import Iterator

from matie.schema import Cell
from matie.tasks.tables.compositions.candidate import Place
from matie.tasks.tables.compositions.multi_cell import Series
from matie.tasks.tables.compositions.rows import Amounts
from matie.tasks.tables.compositions.samples import id_column, line_id_scores, sample_name
from matie.tasks.tables.compositions.scene import Scene
from matie.tasks.tables.compositions.structure import View


def given_series(scene: Scene, used: set[Cell], alpha: float) -> Iterator[Series]:
    """One series for each line of such cells, leaving out the cells in `used`."""
    cells = [
        (r, c)
        for r, row in enumerate(scene.grid)
        for c, cell in enumerate(row)
        if cell.given and (r, c) not in used
    ]
    if not cells:
        return
    rows, columns = ({cell[axis] for cell in cells} for axis in (0, 1))
    view = scene.views[len(rows) < len(columns)]
    by_row: dict[int, list[Amounts]] = defaultdict(list)
    for row, column in sorted(view.cell(*cell) for cell in cells):
        given, earlier = dict(view.grid[row][column].given), by_row[row]
        if not earlier or earlier[-1].values.keys() & given.keys():
            earlier.append(_start(scene, view, row, column))
        earlier[-1].place.add(view.cell(row, column), view.cell(row, column))
        earlier[-1].values |= given
    taken = {view.cell(*cell)[1] for cell in cells}
    ids = id_column(view, taken, sorted(by_row), line_id_scores(view), alpha)
    by_column: dict[int, list[Amounts]] = defaultdict(list)
    for row, samples in by_row.items():
        for amounts in samples:
            if ids is not None and len(samples) == 1 and (name := sample_name(view, (row, ids))):
                amounts.sample = name
                amounts.place.id_cell = view.cell(row, ids)
            by_column[view.cell(*amounts.cells[0])[1]].append(amounts)
    for column, samples in by_column.items():
        yield Series(samples, view.grid[0][column].text, open=samples)


def symbol_series(scene: Scene, placeholders: set[str]) -> Iterator[Series]:
    """A column headed R whose cells are elements, for a template such as 25R2O-75SiO2."""
    for view in scene.views:
        for column, header in enumerate(view.grid[0]):
            if not placeholders.intersection(
                header.text.replace("(", " ").replace(")", " ").split()
            ):
                continue
            rows = [r for r in range(1, len(view.grid)) if view.grid[r][column].constituent]
            samples = [_start(scene, view, row, column) for row in rows]
            for amounts in samples:
                amounts.place.add(view.cell(amounts.row, column), view.cell(0, column))
            if samples:
                yield Series(samples, header.text, open=samples)


def _start(scene: Scene, view: View, row: int, column: int) -> Amounts:
    amounts = Amounts(view, row, Place(view.transposed), belief=view.belief(row, column))
    above = [view.cell(r, column) for r in (row, *range(min(row, 3)))]
    if stated := scene.units.in_cells(above):
        amounts.basis = stated[0]
        amounts.context.append(stated[1])
    return amounts
