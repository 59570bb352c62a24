"""The SCC extractor: compositions written out in one cell (DiSCoMaT, section 6.2)."""

import re
from collections import Counter
from collections.abc import Iterator

from matie.chemistry.composition import Expression
from matie.chemistry.elements import NON_METALS
from matie.schema import Cell
from matie.tasks.tables.compositions.candidate import Candidate, Place, log_odds
from matie.tasks.tables.compositions.cells import Reading
from matie.tasks.tables.compositions.samples import bind_placeholders, id_column, sample_name
from matie.tasks.tables.compositions.scene import Scene
from matie.tasks.tables.compositions.structure import View

_PHASES = re.compile(r"phase|crystal|product|XRD|identif|assign|cluster|species|unit|mineral", re.I)
_SAMPLES = re.compile(r"composi|glass|alloy|sample|material|system|matrix|host", re.I)
_LABEL_BEFORE = re.compile(r"([\w.#-]{1,12}) ?[:=(] ?")
_LABEL_AFTER = re.compile(r" ?\(([A-Z][\w.-]{0,11})\)")
_RATIOS = re.compile(r"\d+(?:\.\d+)?(?: ?[-:/] ?\d+(?:\.\d+)?)+")


def single_cell_compositions(scene: Scene, alpha: float) -> list[Candidate]:
    found = {
        (r, c): expressions
        for r, row in enumerate(scene.grid)
        for c, cell in enumerate(row)
        if (expressions := [e for e in cell.expressions if _form(e, cell)])
    }
    if not found:
        return list(_ratio_cells(scene))
    rows, columns = (Counter(cell[axis] for cell in found) for axis in (0, 1))
    transposed = max(rows.values()) > max(columns.values()) or (len(found) == 1 and 0 in rows)
    view = scene.views[transposed]
    cells = {view.cell(*cell): expressions for cell, expressions in found.items()}
    lines = Counter(column for _, column in cells)
    telling = Counter(
        c for (r, c), listed in cells.items() if _form(listed[0], view.grid[r][c]) != "compound"
    )
    ids = id_column(view, lines, sorted({row for row, _ in cells}), view.id_columns, alpha)
    candidates = []
    for (row, column), expressions in cells.items():
        reading = view.grid[row][column]
        header = " ".join(
            view.grid[r][column].text for r in range(min(row, 3)) if (r, column) not in cells
        )
        for expression in expressions:
            symbols = (
                bind_placeholders(view, row, expression.names, scene.paper.choices)
                if expression.placeholders
                else {}
            )
            values = {name: x for cell in view.grid[row] for name, x in cell.given}
            if not (amounts := expression.amounts(values, symbols)):
                continue
            form = _form(expression, reading)
            evidence = {
                f"scc {form}": 1.0,
                "scc network": log_odds(scene.structure.scc),
                "scc phase header": float(bool(_PHASES.search(header))),
                "scc sample header": float(bool(_SAMPLES.search(header))),
                "scc among others": float(len(expressions) > 1),
                "scc partly read": float(_is_partly_read(expression, reading)),
                "scc compound in a list of blends": float(
                    form == "compound" and telling[column] > 0
                ),
            }
            at = view.cell(row, column)
            candidate = Candidate("SCC", Place(transposed, [at], [at]), amounts, evidence)
            candidate.additions = dict(expression.meaning.additions)
            _qualify(candidate, scene, view, (row, column), expression)
            if ids is not None and (name := sample_name(view, (row, ids))):
                candidate.sample = name
                candidate.place.id_cell = view.cell(row, ids)
            elif len(expressions) == 1:
                label = _LABEL_BEFORE.fullmatch(reading.text[: expression.start])
                label = label or _LABEL_AFTER.fullmatch(reading.text[expression.end :])
                candidate.sample = label[1] if label else None
            candidates.append(candidate)
    return candidates


def _form(expression: Expression, cell: Reading) -> str | None:
    """What sort of expression it is, or None for one that is no composition."""
    kind, names = expression.kind, expression.names
    counts = [share.amount.at({}) for share in expression.meaning.shares]
    if kind == "system" or (kind == "single" and counts != [100]):
        return None
    if kind == "single":
        return "pure" if expression.percent else None
    printed = cell.text[expression.start : expression.end]
    if not re.search("[a-z]|O", printed) and not expression.whole:
        return None
    if kind in ("alloy", "mixture"):
        return "whole" if expression.whole else "ratio" if sum(counts) < 30 else "unbalanced"
    if kind != "formula":
        return kind
    if any(count % 1 for count in counts) and len(names) > 2:
        return "formula"
    metals = [name for name in names if name not in NON_METALS]
    if len(metals) == len(names) > 3 and sum(len(name) == 2 for name in names) > 2:
        return "formula"
    if sum(counts) > 50 and len(names) > 2:
        return "unbalanced"
    return "compound" if cell.constituent or len(printed) > 0.6 * len(cell.text) else None


def _is_partly_read(expression: Expression, cell: Reading) -> bool:
    """Whether a sign joins the expression to more text, as in "...-1% dopant"."""
    after, before = cell.text[expression.end :], cell.text[: expression.start]
    return bool(
        re.match(r" ?[-+:·*/] ?\(?\d|[(\[]?\d", after) or re.search(r"[\w)][-+·*] ?$", before[2:])
    )


def _qualify(
    candidate: Candidate, scene: Scene, view: View, cell: Cell, expression: Expression
) -> None:
    row, column = cell
    above = [view.cell(r, column) for r in range(row - 1, max(row - 60, -1), -1)]
    above = [(r, c) for r, c in above if not any(e.whole for e in scene.grid[r][c].expressions)]
    if expression.percent and expression.basis:
        candidate.basis = expression.basis
    else:
        stated = scene.units.in_cells([view.cell(*cell), *above])
        if not stated and not expression.basis:
            stated = scene.units.in_notes() or scene.units.in_text(expression.names)
        candidate.basis = stated[0] if stated else expression.basis
        candidate.context += (
            [stated[1]] if stated and stated[1] != scene.table.cite(candidate.cells) else []
        )
    determinations = (scene.grid[r][c].determination for r, c in above)
    candidate.determination = next(filter(None, determinations), scene.units.determination)


def _ratio_cells(scene: Scene) -> Iterator[Candidate]:
    """Cells such as "70:20:10" under a header such as "SiO2:Na2O:CaO"."""
    for view in scene.views:
        for top, headers in enumerate(view.grid[:3]):
            for column, header in enumerate(headers):
                systems = [e for e in header.expressions if e.kind == "system"]
                if len(systems) != 1 or systems[0].placeholders:
                    continue
                names = systems[0].names
                for row in range(top + 1, len(view.grid)):
                    text = view.grid[row][column].text
                    parts = (
                        [*map(float, re.split("[-:/]", text))] if _RATIOS.fullmatch(text) else []
                    )
                    if len(parts) != len(names) or not (total := sum(parts)):
                        continue
                    amounts = {
                        n: round(100 * x / total, 6) for n, x in zip(names, parts, strict=True) if x
                    }
                    form = "listed whole" if abs(total - 100) < 1 else "listed ratio"
                    place = Place(
                        view.transposed, [view.cell(row, column)], [view.cell(top, column)]
                    )
                    candidate = Candidate("SCC", place, amounts, {f"scc {form}": 1.0})
                    _qualify(candidate, scene, view, (row, column), systems[0])
                    yield candidate
