"""Points a value to its composition: by line, by sample ID, or as the table's only material."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from matie.chemistry.units import LEVELLED
from matie.schema import CellSource, CompositionRecord, Document, Table, TextSource
from matie.tasks.tables.properties.conditions import TREATMENT
from matie.tasks.tables.properties.headings import read_heading
from matie.tasks.tables.properties.layout import Series, View, numbers_in
from matie.tasks.tables.properties.samples import SAMPLE_WORDS, Label, Surroundings

_AFFIX = re.compile(
    rf"^(?:(?:{SAMPLE_WORDS})\b\.? ?|# ?)+(?=\S)|(?<=\S) (?:glass|sample|alloy|steel|film)$"
    r"| ?\[[\d,; -]+\]$|[*†‡#]+$",
    re.IGNORECASE,
)
_FORMULA = re.compile(r"[A-Z][a-z]?[\d.]*[A-Z][a-z]?\d|[A-Z][a-z]\d[\d.]*[A-Z]")


class Link(NamedTuple):
    """`label` is the cell that named the sample. `treatment` is what else that cell said."""

    composition: CompositionRecord | None = None
    label: Label | None = None
    treatment: str | None = None


class _Placed(NamedTuple):
    position: int
    record: CompositionRecord


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    """A sample's name without "Glass", spaces or hyphens, except those between digits."""
    name = _AFFIX.sub("", name.translate(LEVELLED))
    return re.sub(r"[\s_]|(?<!\d)-|-(?!\d)", "", name)


def _same_amounts(a: CompositionRecord, b: CompositionRecord) -> bool:
    x, y = a.constituents, b.constituents
    return x.keys() == y.keys() and all(abs(x[name] - y[name]) < 0.06 for name in x)


def _is_spelled_out(record: CompositionRecord) -> bool:
    return isinstance(record.source, CellSource) and len(record.source.cells) > 1


def choose(records: Sequence[CompositionRecord]) -> CompositionRecord | None:
    """The record that stands for one sample, or None if `records` are of several samples.

    Twins differ in basis, determination or form (columns, or an expression). Among them the first
    in the paper's tables stands for the sample.
    """
    if len(records) == 1:
        return records[0]
    kinds: dict[object, CompositionRecord] = {}
    for record in records:
        kind = (record.basis, record.determination, _is_spelled_out(record), type(record.source))
        if not _same_amounts(kinds.setdefault(kind, record), record):
            return None
    return min(records, key=_place, default=None)


def _place(record: CompositionRecord) -> tuple[int, ...]:
    source = record.source
    if isinstance(source, TextSource):
        return (1, source.block, source.start)
    return (0, source.table, not _is_spelled_out(record), *source.cells[0])


class Linker:
    """The compositions of one paper, indexed by place and by name."""

    def __init__(self, document: Document, compositions: Sequence[CompositionRecord]) -> None:
        self._document, self._compositions = document, compositions
        self._subjects: dict[int, CompositionRecord | None] = {}

    @cached_property
    def _lines(self) -> dict[tuple[int, int, int], list[_Placed]]:
        """Compositions by table, axis (0 for rows) and line."""
        sources = [(r, r.source) for r in self._compositions if isinstance(r.source, CellSource)]
        starts = defaultdict(set)
        for _, source in sources:
            for axis in (0, 1):
                starts[source.table, axis, source.cells[0][axis]].add(source.cells[0])
        lines = defaultdict(list)
        for record, source in sources:
            for axis in (0, 1):
                own = {cell[axis]: cell[1 - axis] for cell in reversed(source.cells)}
                # Amounts down a column belong to its rows only where samples share the column.
                shared = len(starts[source.table, 1 - axis, source.cells[0][1 - axis]]) > 1
                if len(own) == 1 or shared or len(set(own.values())) > 1:
                    for line, position in own.items():
                        lines[source.table, axis, line].append(_Placed(position, record))
        return dict(lines)

    @cached_property
    def _line_numbers(self) -> dict[tuple[int, int], list[int]]:
        numbers = defaultdict(list)
        for table, axis, line in sorted(self._lines):
            numbers[table, axis].append(line)
        return dict(numbers)

    @cached_property
    def _names(self) -> dict[str, list[CompositionRecord]]:
        names = defaultdict(list)
        for record in self._compositions:
            for name in {record.sample, expression(record)}:
                if name:
                    names[_key(name)].append(record)
        return dict(names)

    @cached_property
    def _values(self) -> dict[tuple[str | None, str], list[CompositionRecord]]:
        """Compositions by the first cell of their row and its heading, as for "x" and "0.2"."""
        values: dict[tuple[str | None, str], list[CompositionRecord]] = defaultdict(list)
        for (index, axis, line), records in self._lines.items():
            table = self._document.tables[index]
            first, corner = (
                (table.cells[0][line] if axis else table.cells[line][0]),
                table.cells[0][0],
            )
            # A name needs no heading, and stands in where a composition lacks its `sample`.
            title = _title(corner) if numbers_in(first) else None
            if (
                first
                and not TREATMENT.search(first)
                and not any(_key(first) in map(_key, record.constituents) for _, record in records)
            ):
                values[title, _key(first)] += [record for _, record in records]
        return dict(values)

    def link(self, series: Series, row: int, around: Surroundings) -> Link:
        view = series.view
        table, axis = view.table.index, int(view.transposed)
        lines = self._line_numbers.get((table, axis), [])
        if (at := bisect_right(lines, row)) and lines[at - 1] >= around.row:
            return Link(_in_line(series, self._lines[table, axis, lines[at - 1]]))
        for label in around.labels:
            if label.heading is None:  # a heading over the value, or a title across the table
                line, position = view.cell(*label.cell)
                placed = self._lines.get((table, axis, line), [])
                if records := [record for own, record in placed if own == position]:
                    return Link(choose(records))
        for label in around.labels if self._compositions else ():
            if (link := self._by_name(label)) is not None:
                return link
        return self._only_material(view, around)

    def _by_name(self, label: Label) -> Link | None:
        key = _key(label.text)
        if label.heading is not None and not label.is_name:
            records = self._values.get((_title(label.heading), key), [])
            return Link(choose(records), label) if records else None
        if not label.is_name and len(key) < 2:
            return None
        if records := self._names.get(key, []):
            return Link(choose(records), label)
        if label.is_name and (records := self._values.get((None, key), [])):
            return Link(choose(records), label)
        # "G1 annealed", "G1 (600 °C)" and "G1 (x = 0.1)" are G1; "G1-2" is another sample.
        for cut in re.finditer(r"[ ,_-]+\(?|\(", label.text):
            name, rest = label.text[: cut.start()], label.text[cut.end() :]
            rest = rest.removesuffix(")") if "(" in cut[0] else rest
            treated = TREATMENT.search(rest) or re.match(r"\d+ ?(?:°C|degC|K|h|min)\b", rest)
            if (treated or cut[0] == " (") and (records := self._names.get(_key(name), [])):
                return Link(choose(records), label._replace(text=name), rest if treated else None)
        return None

    def _only_material(self, view: View, around: Surroundings) -> Link:
        """The table's one material, if its rows and columns are no samples of their own."""
        table = view.table
        labels = [label for label in around.labels if label.is_name or label.heading is not None]
        if not all(TREATMENT.search(label.text) for label in labels):
            return Link()
        if table.index not in self._subjects:
            self._subjects[table.index] = self._subject(table)
        return Link(self._subjects[table.index], None, labels[0].text if labels else None)

    def _subject(self, table: Table) -> CompositionRecord | None:
        """The one composition in the table, in its caption, or else in all the paper's tables."""
        tabled = [
            (r, r.source.table) for r in self._compositions if isinstance(r.source, CellSource)
        ]
        words = {_key(word.strip(",.;:()")) for word in table.caption.split()[1:]}
        caption = _key(table.caption)
        records = [record for record, index in tabled if index == table.index] + [
            record
            for record in self._compositions
            if (
                isinstance(record.source, TextSource) and record.source.block == table.caption_block
            )
            or (record.sample and not record.sample.isdigit() and _key(record.sample) in words)
            or ((spelled := expression(record)) and len(spelled) > 5 and _key(spelled) in caption)
        ]
        if not records and not _FORMULA.search(table.caption):
            records = [record for record, _ in tabled]
        if len({record.sample for record in records} - {None}) > 1:
            return None
        alike = all(r.constituents.keys() == records[0].constituents.keys() for r in records)
        return choose(records) if alike else None


def _in_line(series: Series, placed: list[_Placed]) -> CompositionRecord | None:
    """The sample of a value among the compositions of its row."""
    if found := choose([record for _, record in placed]):
        return found
    view = series.view
    above = {view.cell(*place) for place in series.headings.values()}
    headed = [
        record
        for _, record in placed
        for source in (record.source, *record.context)
        if isinstance(source, CellSource)
        and source.table == view.table.index
        and above.intersection(source.cells)
    ]
    if headed:
        return choose(headed)
    # Blocks side by side repeat their headings, and each starts with its composition.
    last = view.rows[series.head[-1]]
    twins = [c for c, text in enumerate(last) if text == last[series.column]]
    start = max((c + 1 for c in twins if c < series.column), default=0)
    if len(twins) > 1 and min(at for at, _ in placed) < twins[0] < max(at for at, _ in placed):
        return choose([record for at, record in placed if start <= at < series.column])
    return None


def _title(heading: str) -> str:
    read = read_heading(heading)
    return _key(read.splits[0][0] if read.splits else read.label)


def expression(record: CompositionRecord) -> str | None:
    """The composition as printed, if it stands in one piece."""
    quote = record.source.quote
    spelled = not _is_spelled_out(record) and all(
        name in quote.replace(" ", "") for name in record.constituents
    )
    return quote if spelled else None
