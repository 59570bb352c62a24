"""Splits a block's columns into groups, each of which holds one composition per row."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from matie.chemistry.composition_meaning import whole
from matie.chemistry.elements import ELEMENTS
from matie.tasks.tables.compositions.blocks import Block, Column
from matie.tasks.tables.compositions.structure import Line, View

#: Rows that are summed to test a grouping.
SAMPLE_ROWS = 24
#: More columns than this are not searched for runs that make a whole.
MAX_SEARCHED_COLUMNS = 40


def group_columns(view: View, block: Block) -> list[list[Column]]:
    """Twin columns (nominal and analysed, mol% and wt%, one sample and the next) part here."""
    usable = [column for column in block.columns if column.measure in ("", "ppm")]
    variables = [
        column for column in usable if column.label.variable and not column.label.constituent
    ]
    constituents = [column for column in usable if column not in variables]
    groups = [
        part
        for qualified in _by_qualifiers(constituents)
        for repeat in _by_repeats(qualified)
        for part in _by_totals(view, block, repeat)
    ]
    return [*groups, variables] if variables else groups


def share_whole(
    view: View, block: Block, columns: Sequence[Column], tolerance: float = 0.02
) -> float:
    """The share of rows in which `columns` add up to 100 or to 1."""
    indices = [column.index for column in columns if column.measure != "ppm"] + block.rest
    rows = [[view.grid[r][c] for c in indices] for r in block.rows[:SAMPLE_ROWS]]
    totals = [
        100
        if any(cell.balance for cell in row)
        else sum(cell.quantity.value or 0 for cell in row if cell.quantity)
        for row in rows
    ]
    totals = [total for total in totals if total]
    return sum(bool(whole(total, tolerance)) for total in totals) / (len(totals) or 1)


def _by_qualifiers(columns: list[Column]) -> list[list[Column]]:
    """A column that states no basis or determination goes with its neighbours, if they agree."""
    bases = {column.basis for column in columns} - {None}
    names = Counter((column.label.constituent, column.basis) for column in columns)
    twinned = max(names.values(), default=0) > 1
    groups: dict[object, list[Column]] = defaultdict(list)
    for column in columns:
        basis = column.basis if len(bases) > 1 else None
        if column.measure == "ppm" and "wt" in bases and len(bases) > 1:
            basis = "wt"
        groups[basis, column.determination if twinned else None].append(column)
    return list(groups.values())


def _by_repeats(columns: list[Column]) -> list[list[Column]]:
    names = [column.label.constituent for column in columns]
    if len(set(names)) == len(names):
        return [columns]
    by_parent: dict[str, list[Column]] = defaultdict(list)
    for column in columns:
        by_parent[column.parent_text].append(column)
    if len(by_parent) > 1 and all(
        len({column.label.constituent for column in group}) == len(group)
        for group in by_parent.values()
    ):
        return list(by_parent.values())
    if any(a == b for a, b in zip(names, names[1:], strict=False)):
        if len(set(Counter(names).values())) > 1 or len(set(names)) == 1:
            return [[column] for column in columns]
        interleaved: dict[int, list[Column]] = defaultdict(list)
        for index, column in enumerate(columns):
            interleaved[names[:index].count(names[index])].append(column)
        return list(interleaved.values())
    runs: list[list[Column]] = [[]]
    for column in columns:
        if any(column.label.constituent == other.label.constituent for other in runs[-1]):
            runs.append([])
        runs[-1].append(column)
    return runs


def _by_totals(view: View, block: Block, columns: list[Column]) -> list[list[Column]]:
    """Leaves out columns that only look like constituents, such as K for the bulk modulus."""
    believed = [c for c in columns if view.columns[c.index][Line.CONSTITUENT] > 0.5]
    if len(columns) < 2 or share_whole(view, block, columns) >= 0.5:
        return [columns]
    compounds = [c for c in columns if c.label.constituent not in ELEMENTS]
    by_parent: dict[str, list[Column]] = defaultdict(list)
    for column in columns:
        by_parent[column.parent_text].append(column)
    options = [*by_parent.values(), compounds, believed]
    if len(columns) <= MAX_SEARCHED_COLUMNS and share_whole(view, block, columns, 0.12) < 0.5:
        for size in range(len(columns) - 1, 1, -1):
            options += [columns[:size], columns[-size:]]
    for option in options:
        if 1 < len(option) < len(columns) and share_whole(view, block, option, 0.005) >= 0.5:
            others = [column for column in columns if column not in option]
            if len(others) > 1 and share_whole(view, block, others) >= 0.5:
                return [option, others]
            if option is not compounds and all(_is_dopant(view, block, c, option) for c in others):
                return [columns]
            return [option]
    adjacent = columns[-1].index - columns[0].index < len(columns)
    return [columns if adjacent or not believed else believed]


def _is_dopant(view: View, block: Block, column: Column, base: list[Column]) -> bool:
    """A compound next to the base's columns and under the same heading is added in excess."""
    beside = base[0].index - 4 <= column.index <= base[-1].index + 4
    same_kind = (column.label.constituent in ELEMENTS) == (base[0].label.constituent in ELEMENTS)
    return beside and same_kind and column.parent_text == base[0].parent_text
