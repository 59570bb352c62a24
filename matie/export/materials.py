"""`materials.csv`: one row per sample, with its composition and properties side by side."""

import csv
from collections import defaultdict
from typing import TextIO

from matie.schema import CellSource, CompositionRecord, InputReport, PropertyRecord, Records

LEADING = ("document", "doi", "sample", "treatment", "basis", "determination", "composition_id")

Row = dict[str, str | float | None]


def spreadsheet_text(text: str) -> str:
    """Keeps a spreadsheet from running paper text as a formula."""
    return f"'{text}" if text.lstrip()[:1] in ("=", "+", "-", "@") else text


class MaterialsSheet:
    """Gathers rows paper by paper; the columns are known only at the end."""

    def __init__(self) -> None:
        self._rows: list[Row] = []
        self._constituents: set[str] = set()
        self._properties: set[str] = set()

    def add(self, report: InputReport, records: Records) -> None:
        for row, composition, properties in _samples(records):
            values: dict[str, list[float | str]] = defaultdict(list)
            for record in properties:
                values[_column(record)].append(_value(record))
            for column, found in values.items():
                first, *rest = dict.fromkeys(found)
                row[column] = "; ".join(map(str, [first, *rest])) if rest else first
            if composition:
                row |= composition.constituents
                self._constituents.update(composition.constituents)
            self._properties.update(values)
            self._rows.append({"document": report.document, "doi": report.doi, **row})

    def write(self, stream: TextIO) -> None:
        columns = [*LEADING, *sorted(self._constituents), *sorted(self._properties)]
        writer = csv.writer(stream)
        for row in [columns, *([row.get(column) for column in columns] for row in self._rows)]:
            writer.writerow(spreadsheet_text(x) if isinstance(x, str) else x for x in row)


def _samples(records: Records) -> list[tuple[Row, CompositionRecord | None, list[PropertyRecord]]]:
    """Groups a paper's records by sample.

    Compositions with the same name and content are one sample. Unnamed ones stay apart within a
    table, where a repeat is another treatment, and join across tables. Properties without a
    composition are grouped by their material.
    """
    first_of: dict[str, CompositionRecord] = {}
    seen: dict[object, CompositionRecord] = {}
    repeats: dict[object, int] = defaultdict(int)
    for record in records.compositions:
        key: object = (record.sample, record.basis, record.determination, *_content(record))
        if record.sample is None and isinstance(record.source, CellSource):
            repeats[key, record.source.table] += 1
            if (count := repeats[key, record.source.table]) > 1:
                key = (key, record.source.table, count)
        first_of[record.id] = seen.setdefault(key, record)

    groups: dict[tuple[str, str | None], list[PropertyRecord]] = defaultdict(list)
    for value in records.properties:
        linked = first_of.get(value.composition_id or "")
        if owner := (linked.id if linked else value.material and f"material {value.material}"):
            treatment = value.conditions.get("treatment")
            groups[owner, None if treatment is None else str(treatment)].append(value)

    rows: dict[str, list[tuple[str | None, list[PropertyRecord]]]] = {
        record.id: [] for record in seen.values()
    }
    for (owner, name), values in groups.items():
        rows.setdefault(owner, []).append((name, values))
    samples = []
    for owner, treatments in rows.items():
        composition = first_of.get(owner)
        for name, values in treatments or [(None, [])]:
            row: Row = {"treatment": name, "sample": values[0].material if values else None}
            if composition:
                row["sample"] = composition.sample or row["sample"]
                row |= composition.model_dump(include={"basis", "determination"})
                row["composition_id"] = composition.id
            samples.append((row, composition, values))
    return samples


def _content(record: CompositionRecord) -> list[tuple[str, float]]:
    return sorted((name, round(amount, 3)) for name, amount in record.constituents.items())


def _column(record: PropertyRecord) -> str:
    return f"{record.property} ({record.unit})" if record.unit else record.property


def _value(record: PropertyRecord) -> float | str:
    if record.value is not None:
        return record.value
    if record.min is not None and record.max is not None:
        return f"{record.min} to {record.max}"
    return f"<{record.max}" if record.min is None else f">{record.min}"
