"""Finds the series of a table: runs of values under one stack of headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from matie.chemistry.quantities import parse_cell
from matie.schema import Cell, Table

_PLACEHOLDER = re.compile(r"[\W_]*(?:n\.? ?[./]? ?[adm]\.?|none|nil)?[\W_]*", re.IGNORECASE)
_STARTS_AS_NUMBER = re.compile(r"[(<>≤≥~∼≈+−–-]{0,2} ?\.?\d|ca\.? ?\d")


@lru_cache(maxsize=8192)
def is_blank(text: str) -> bool:
    """True for an empty cell and for "–" or "n.d." in place of a value."""
    return bool(_PLACEHOLDER.fullmatch(text))


def is_number(text: str) -> bool:
    return bool(_STARTS_AS_NUMBER.match(text)) and parse_cell(text) is not None


@dataclass(frozen=True, eq=False)
class View:
    """A table, turned if need be so that samples run down and each quantity has a column."""

    table: Table
    transposed: bool

    @cached_property
    def rows(self) -> tuple[tuple[str, ...], ...]:
        return tuple(zip(*self.table.cells, strict=True)) if self.transposed else self.table.cells

    @cached_property
    def numeric(self) -> list[list[bool]]:
        return [list(map(is_number, row)) for row in self.rows]

    def cell(self, row: int, column: int) -> Cell:
        """Turns a position in the view into one in the table, and back."""
        return (column, row) if self.transposed else (row, column)

    def is_band(self, row: int) -> bool:
        """True for a title across the table, such as "Series A"."""
        cells = self.rows[row]
        filled = set(cells) - {""}
        if len(cells) < 2 or len(filled) != 1 or not cells[0] or is_blank(cells[0]):
            return False
        return not self.numeric[row][0] and (cells[1] != "" or not any(cells[1:]))

    @cached_property
    def depth(self) -> int:
        """How many rows at the top are headings."""
        rows = self.rows
        for r, row in enumerate(rows):
            values = [
                text
                for text, numeric in zip(row, self.numeric[r], strict=True)
                if numeric and not _has_unit(text)
            ]
            if r == 0:
                continue
            spanned = any(a == b != "" for a, b in zip(rows[r - 1], rows[r - 1][1:], strict=False))
            under_corner = row[0] == rows[0][0] and spanned and (row[0] or _are_settings(values))
            declared = not self.transposed and r < self.table.header_rows < len(rows)
            if under_corner or declared:
                continue
            labelled = row[0] not in ("", rows[0][0]) and not self.is_band(r)
            if values or (labelled and any(self.numeric[r][1:])):
                return self._without_data(r)
        return 1

    def _without_data(self, depth: int) -> int:
        """Hands back rows that name a sample and have no values, and a title before the data."""
        while depth > 1 and (
            self.is_band(depth - 1) or all(map(is_blank, self.rows[depth - 1][1:]))
        ):
            depth -= 1
        return depth


def _has_unit(text: str) -> bool:
    quantity = parse_cell(text)
    return quantity is not None and quantity.unit is not None


def _are_settings(values: list[str]) -> bool:
    """Heating rates or wavelengths under a heading are distinct round numbers in order."""
    return all(map(str.isdecimal, values)) and all(int(x) % 5 == 0 or int(x) < 5 for x in values)


@dataclass(frozen=True, eq=False)
class Series:
    """The cells of one column of a view that share the headings in rows `head`."""

    view: View
    column: int
    head: tuple[int, ...]
    body: tuple[int, ...]

    @cached_property
    def headings(self) -> dict[str, int]:
        """The distinct headings from the top down, each with its row."""
        texts: dict[str, int] = {}
        for row in self.head:
            if text := self.view.rows[row][self.column]:
                texts.setdefault(text, row)
        return texts

    def text(self, row: int) -> str:
        return self.view.rows[row][self.column]


def _restarts(view: View, row: int) -> bool:
    """True for a second header row in the body of the table."""
    cells = view.rows[row]
    if any(view.numeric[row]):
        return False
    above = (
        any(view.numeric[r][c] for r in range(max(row - 3, 0), row))
        for c, text in enumerate(cells)
        if c and not is_blank(text) and text != cells[0]
    )
    return sum(above) >= max(1, (len(cells) - 1) / 2) and any(
        map(any, view.numeric[row + 1 : row + 3])
    )


def blocks(view: View) -> Iterator[list[Series]]:
    """The series of each block of the table, from left to right."""
    head, body = list(range(view.depth)), []
    spans = []
    for row in range(view.depth, len(view.rows)):
        if not view.transposed and _restarts(view, row):
            if body:
                spans.append((head, body))
                head, body = [], []
            head.append(row)
        else:
            body.append(row)
    for head, body in [*spans, (head, body)]:
        if body:
            yield [Series(view, c, tuple(head), tuple(body)) for c in range(len(view.rows[0]))]
