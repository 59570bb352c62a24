"""Sample IDs, and what a row's other cells say about its sample."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from matie.chemistry.composition_meaning import placeholders_in
from matie.chemistry.formula import parse_formula
from matie.tasks.tables.compositions import wording
from matie.tasks.tables.compositions.candidate import Place
from matie.tasks.tables.compositions.cells import Reading
from matie.tasks.tables.compositions.headers import core_of
from matie.tasks.tables.compositions.mentions import PaperMentions
from matie.tasks.tables.compositions.structure import Line, View

_ID_HEADER = re.compile(
    r"\b(?:samples?|specimens?|glass(?:es)?|alloys?|steels?|codes?|ID|names?|labels?|no\b|^number"
    r"|designation|acronym|symbol|grade|materials?|notation|abbreviation|cements?|rocks?|points?|spots?)",
    re.I,
)
_NOT_ID_HEADER = re.compile(r"[(\[/%]|composition", re.I)
_HEADING = re.compile(
    r"(?:(?:sample|composition|glass|alloy|content|amount|value|number|code|name|no\.?)e?s? ?)+|%",
    re.I,
)
_MEASUREMENT = re.compile(r"[-+±]|\d+\.\d+(?!\.)|\d+ ?\S+ at ")
_TWO_LETTERS = re.compile("[A-Z][a-z](?![a-z])")
_LETTERS = re.compile("[A-Za-z]+")
_NOT_A_NAME = re.compile(r"\w{1,2}(?: \w+)? ?=.*|-*|(?:±|\+-).*")


def id_column(
    view: View, taken: Collection[int], rows: Sequence[int], scores: Sequence[float], alpha: float
) -> int | None:
    """The column of sample IDs, among those that the network (above `alpha`) or a header suggests.

    Of several, the one whose names differ most from row to row wins, and a mere count loses.
    """
    merits = {}
    first = min(taken, default=0)
    for column, score in enumerate(scores):
        if column in taken or (column > 3 and score <= alpha):
            continue
        cells = [view.grid[r][column] for r in rows[:20]]
        header = " ".join(view.grid[r][column].text for r in range(min(rows[0], 4)))
        named = bool(_ID_HEADER.search(header)) and not _NOT_ID_HEADER.search(header)
        # In a transposed table the heading may span the line before: "Sample number".
        named |= column > 0 and all(_HEADING.fullmatch(view.grid[r][column - 1].text) for r in rows)
        if not _may_name(cells, [view.grid[r][first] for r in rows[:20]], named=named):
            continue
        worded = column == 0 < first and not any(cell.is_amount or cell.given for cell in cells)
        if score > alpha or named or (worded and not wording.COMPOSITION.search(header)):
            distinct = len({cell.text for cell in cells} - {""}) / len(cells)
            counts = [cell.text.rstrip(".") for cell in cells] == [
                *map(str, range(1, len(cells) + 1))
            ]
            merits[column] = score / 2 + 0.5 * named + distinct - 0.6 * counts - 0.05 * column
    return max(merits, key=merits.__getitem__, default=None)


def _may_name(cells: Sequence[Reading], beside: Sequence[Reading], *, named: bool) -> bool:
    """False for measurements, headings, qualifiers, and a title repeated across the table."""
    filled = [cell for cell in cells if cell.text]
    unfit = sum(
        bool(
            wording.PHYSICAL_UNIT.search(cell.text)
            or _HEADING.fullmatch(cell.text)
            or ((cell.basis or cell.determination) and not core_of(cell.text).strip("- "))
            or (not named and _MEASUREMENT.match(cell.text))
        )
        for cell in filled
    )
    return 2 * unfit < len(filled) and cells != beside


def line_id_scores(view: View) -> list[float]:
    return [probabilities[Line.ID] for probabilities in view.columns]


class Sample(Protocol):
    sample: str | None
    place: Place


def name_sample(sample: Sample, view: View, row: int, column: int | None) -> None:
    """Gives `sample` the name in a cell of the view, unless that cell holds no name."""
    if column is None:
        return
    r, c = view.cell(row, column)
    text = view.table.cells[r][c]
    is_heading = (view.grid[row][column].basis and len(text) < 8) or _HEADING.fullmatch(text)
    if not is_heading and not _NOT_A_NAME.fullmatch(text):
        sample.sample, sample.place.id_cell = text.rstrip(">"), (r, c)


def bind_placeholders(
    view: View, row: int, names: Iterable[str], paper: PaperMentions
) -> dict[str, str]:
    """What R or M2O stands for in a row, from "M = Li", a column headed M, or the sample's name."""
    symbols: dict[str, str] = {}
    cells = view.grid[row]
    for name in names:
        for placeholder in placeholders_in(name):
            if value := _bound(view, row, placeholder, name):
                symbols[name if value[1] else placeholder] = value[0]
                continue
            options = paper.choices.get(placeholder, [])
            text = " ".join(cell.text for cell in cells[:3])
            named = [e for e in options if e in _TWO_LETTERS.findall(text)]
            named = named or [e for e in options if e in _LETTERS.findall(text)]
            if len(options) == 1 or len(named) == 1:
                symbols[placeholder] = (named or options)[0]
    return symbols


def _bound(view: View, row: int, placeholder: str, name: str) -> tuple[str, bool] | None:
    """(value, whether it replaces the whole constituent). A blank cell repeats the one above."""
    header = rf"(?<![A-Za-z])(?:{placeholder}|{re.escape(name)})(?![a-z])|\b(?:cation|ion)\b"
    for column in range(len(view.grid[row])):
        above = (view.grid[r][column] for r in range(row, max(row - 30, -1), -1))
        cell = next((cell for cell in above if cell.text), None)
        if cell is None:
            continue
        if value := dict(cell.symbols).get(placeholder):
            return value, False
        value = cell.constituent or _leading_ion(cell.text)
        headers = (view.grid[r][column].text for r in range(min(row, 3)))
        if value and not placeholders_in(value) and any(re.search(header, h) for h in headers):
            return value, len(parse_formula(value) or ()) > 1
    return None


def _leading_ion(text: str) -> str | None:
    match = re.match(r"([A-Z][a-z]?)(?:\d?\+|[²³⁴]?⁺)", text)
    return match[1] if match else None
