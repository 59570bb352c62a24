"""From a paper's tables to property records."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matie.chemistry.catalogue import catalogue
from matie.core import Paper
from matie.schema import Cell, CompositionRecord, PropertyRecord, Source, Table
from matie.tasks.tables.properties.glossary import Glossary
from matie.tasks.tables.properties.layout import View, blocks
from matie.tasks.tables.properties.linking import Link, Linker, expression
from matie.tasks.tables.properties.naming import Named, Namer
from matie.tasks.tables.properties.samples import Describer, Surroundings, caption_conditions
from matie.tasks.tables.properties.vocabulary import vocabulary


@dataclass(frozen=True)
class Value:
    """One cell of a named series."""

    named: Named
    row: int
    describer: Describer


def extract_properties(
    paper: Paper, compositions: Sequence[CompositionRecord], extractor: str
) -> list[PropertyRecord]:
    """The property values in the paper's tables, linked to `compositions` where that is sure."""
    document = paper.document
    if not document.tables:
        return []
    glossary = Glossary(document, vocabulary(catalogue(paper.properties)))
    linker = Linker(document, compositions)
    return [
        record
        for table in document.tables
        for record in _records(table, glossary, linker, extractor)
    ]


def find_values(table: Table, glossary: Glossary) -> dict[Cell, Value]:
    """Reads the table both ways. Where both claim a cell, the better evidence wins."""
    values: dict[Cell, Value] = {}
    if not all(table.shape):
        return values
    for transposed in (False, True):
        view = View(table, transposed)
        for block in blocks(view):
            if not (found := Namer(block, glossary).named()):
                continue
            describer = Describer(block, found)
            for named in found:
                for row in named.reading.values:
                    cell = view.cell(row, named.series.column)
                    rival = values.get(cell)
                    if describer.is_statistic(row):
                        continue
                    if rival is None or rival.named.evidence.rank < named.evidence.rank:
                        values[cell] = Value(named, row, describer)
    return dict(sorted(values.items()))


def _records(
    table: Table, glossary: Glossary, linker: Linker, extractor: str
) -> Iterator[PropertyRecord]:
    general: dict[str, dict[str, float]] = {}
    for cell, value in find_values(table, glossary).items():
        named, series = value.named, value.named.series
        found, quantity = named.property, named.reading.values[value.row]
        around = value.describer.describe(named, value.row)
        link = linker.link(series, value.row, around)
        if found.name not in general:
            general[found.name] = caption_conditions(table.caption, found, glossary.vocabulary)
        conditions: dict[str, float | str] = {**general[found.name], **around.conditions}
        if treatments := [*filter(None, [link.treatment]), *around.treatments]:
            conditions["treatment"] = "; ".join(dict.fromkeys(treatments))
        material, naming = _material(link, around)
        headings = [series.view.cell(row, series.column) for row in series.headings.values()]
        context: list[Source] = [table.cite(headings)] if headings else []
        context += [table.cite([other]) for other in dict.fromkeys([*naming, *around.cells])]
        yield PropertyRecord(
            document=glossary.document.path,
            confidence=named.evidence.precision,
            extractor=extractor,
            source=table.cite([cell]),
            context=(*context, *named.context, *named.reading.context),
            property=found.name,
            value=quantity.value,
            min=quantity.min,
            max=quantity.max,
            uncertainty=quantity.uncertainty,
            unit=found.definition.unit,
            printed=quantity.printed,
            material=material,
            composition_id=link.composition.id if link.composition else None,
            conditions=conditions,
        )


def _material(link: Link, around: Surroundings) -> tuple[str | None, list[Cell]]:
    """The sample's name or expression as printed, and the cell that holds it."""
    if link.label and (link.label.is_name or not link.label.heading):
        return link.label.text, [link.label.cell]
    if link.composition and (name := link.composition.sample or expression(link.composition)):
        return name, []
    for label in around.labels:
        if label.is_name and label.text != link.treatment:
            return label.text, [label.cell]
    for label in around.labels:
        if variable := re.match(r"[xyzXYZ]\b", label.heading):
            return f"{variable[0]} = {label.text}", [label.cell]
    return None, []
