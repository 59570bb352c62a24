"""Tables as readers find them, and their way into a document."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from matie.ingest import limits, scripts
from matie.schema import BlockKind, DocumentBuilder, Mark

Note = tuple[str | None, str]

#: "Table 2.", "TABLE IV", "Supplementary Table S1:" and the like.
TABLE_LABEL = re.compile(
    r"\s*((?:(?:Supplementary|Supplemental|Supporting|Extended\s+Data|Appendix)\s+)?"
    r"(?:Table|TABLE|T\s?a\s?b\s?l\s?e|Tab\.)\s*"
    r"(?:[A-Z]{0,2}[.\-]?\s?\d{1,3}(?:[.\-]\d{1,2})?[a-z]?|[IVXL]{1,6})(?![^\W_]))[\s.:|–—\-]*"
)
FIGURE_LABEL = re.compile(
    r"\s*(?:Supplementary\s+)?(?:Fig(?:ure|\.)?|FIG(?:URE|\.)?|Scheme)\s*S?\d"
)
_RAISED_MARK = f"[{scripts.SUP}{scripts.NOTE}]([^{scripts.END}]{{1,4}}){scripts.END}"
_NOTE_START = re.compile(f"(?:^|(?<=[.;:,]\\s)|(?<=[.;]))\\s?{_RAISED_MARK}")
_TYPED_MARK = re.compile(
    r"\s*([*∗⁎†‡§¶#]{1,3}|[\[(]?[a-z][\])](?=\s)|[b-h](?=\s+[A-Z])|a(?=\s+[A-Z]))"
)


class Span(NamedTuple):
    """A cell of marked text. Without `column`, it takes the next free one."""

    text: str
    rows: int = 1
    columns: int = 1
    column: int | None = None


@dataclass
class RawTable:
    """A table whose texts are still marked."""

    rows: list[list[Span]] = field(default_factory=list)
    label: str | None = None
    caption: str = ""
    header_rows: int = 0
    notes: list[Note] = field(default_factory=list)
    page: int | None = None


class Assembler(DocumentBuilder):
    """A builder that takes marked text and spans, and holds a document to the cell limit."""

    def __init__(self) -> None:
        super().__init__()
        self._cells = 0
        self._characters = 0

    def add_marked(self, kind: BlockKind, text: str, page: int | None = None) -> None:
        self.add_text(kind, scripts.plain(text), page=page)

    def check_room(self, cells: int) -> None:
        limits.check(self._cells + cells, limits.CELLS, "table cells, counting spans")

    def add_raw(self, table: RawTable) -> None:
        label, caption = table.label, table.caption
        if found := TABLE_LABEL.match(caption):
            label, caption = label or found[1], caption[found.end() :]
        notes = [(scripts.bare_mark(mark or ""), scripts.plain(text)) for mark, text in table.notes]
        known = {mark for mark, _ in notes if mark}
        grid = self._expand(table.rows)
        self._characters += sum(len(text) for row in grid for text in row)
        limits.check(self._characters, limits.CELL_CHARACTERS, "characters in table cells")
        marks: list[Mark] = []
        for r, row in enumerate(grid):
            for c, text in enumerate(row):
                row[c], found_marks = scripts.resolve(text, known)
                marks += (Mark(cell=(r, c), mark=mark) for mark in found_marks)
        self.add_table(
            grid,
            label=" ".join(scripts.plain(label or "").split()).rstrip(".:") or None,
            caption=scripts.resolve(caption, known)[0],
            header_rows=min(table.header_rows, len(grid)),
            footnotes=notes,
            marks=marks,
            page=table.page,
        )

    def _expand(self, rows: Sequence[Sequence[Span]]) -> list[list[str]]:
        grid: list[list[str | None]] = [[] for _ in rows]
        width = covered = 0
        for r, row in enumerate(rows):
            c = 0
            for text, height, columns, column in row:
                c = c if column is None else column
                while c < len(grid[r]) and grid[r][c] is not None:
                    c += 1
                end = c + columns
                lines = grid[r : r + height]
                width, covered = max(width, end), covered + columns * len(lines)
                self.check_room(max(width * len(rows), covered))
                for line in lines:
                    line += [None] * (end - len(line))
                    line[c:end] = [text] * columns
                c = end
        self._cells += width * len(rows)
        return [[text or "" for text in line] for line in grid]


def split_notes(paragraphs: Iterable[str]) -> list[Note]:
    """The (mark, text) notes in the marked paragraphs under a table."""
    notes: list[Note] = []
    for paragraph in paragraphs:
        first, *rest = _NOTE_START.split(paragraph.strip())
        if typed := _TYPED_MARK.match(first):
            notes.append((typed[1], first[typed.end() :].lstrip(": ")))
        elif first.strip():
            notes.append((None, first))
        for mark, text in zip(rest[::2], rest[1::2], strict=True):
            if mark.isdecimal() and len(mark) > 1 and text[:1].isupper():  # a mass number
                previous = notes.pop() if notes else (None, "")
                notes.append((previous[0], f"{previous[1]} {scripts.sup(mark)}{text}"))
            else:
                notes.append((mark, text.lstrip(": ")))
    return notes
