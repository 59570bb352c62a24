"""From a paper's tables to property records."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from matie.chemistry.catalogue import catalogue
from matie.core import Paper
from matie.schema import Cell, CompositionRecord, PropertyRecord, Source, Table
from matie.tasks.tables.properties.conditions import caption_conditions, in_compression
from matie.tasks.tables.properties.evidence import Named, confidence
from matie.tasks.tables.properties.glossary import Glossary
from matie.tasks.tables.properties.layout import blocks, views
from matie.tasks.tables.properties.linking import Link, Linker, expression
from matie.tasks.tables.properties.naming import Namer
from matie.tasks.tables.properties.samples import VARIABLE, Describer, Surroundings
from matie.tasks.tables.properties.vocabulary import vocabulary

_CITATION = re.compile(r"(?<=\S) \[\d[\d,;– -]*\]$")


class Value(NamedTuple):
    """One cell of a named series."""

    named: Named
    row: int
    describer: Describer


def extract_properties(
    paper: Paper, compositions: Sequence[CompositionRecord], extractor: str
) -> list[PropertyRecord]:
    """The property values in the paper's tables, linked to `compositions` where that is sure."""
    document = paper.document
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
    for block in (block for view in views(table) for block in blocks(view)):
        if not (series := Namer(block, glossary).named()):
            continue
        describer = Describer(block, series)
        for named in series:
            for row in named.reading.values:
                cell = named.series.view.cell(row, named.series.column)
                rival = values.get(cell)
                if not rival or rival.named.evidence.rank < named.evidence.rank:
                    values[cell] = Value(named, row, describer)
    return dict(sorted(values.items()))


def _records(
    table: Table, glossary: Glossary, linker: Linker, extractor: str
) -> Iterator[PropertyRecord]:
    shared: dict[int, tuple[dict[str, float], list[Source]]] = {}
    cite = cache(lambda cell: table.cite([cell]))
    for cell, value in find_values(table, glossary).items():
        named, series, found = value.named, value.named.series, value.named.property
        if id(named) not in shared:
            headings = table.cite(series.view.cell(*place) for place in series.headings.values())
            shared[id(named)] = (
                caption_conditions(table.caption, found, glossary.vocabulary),
                [headings, *named.context, *named.reading.context],
            )
        general, context = shared[id(named)]
        around = value.describer.describe(named, value.row)
        link = linker.link(series, value.row, around)
        conditions: dict[str, float | str] = {**general, **around.conditions}
        if found.name == "yield_strength" and in_compression(f"{table.caption} {series.title}"):
            conditions["loading"] = "compression"
        if treatments := [*filter(None, [link.treatment]), *around.treatments]:
            conditions["treatment"] = "; ".join(dict.fromkeys(treatments))
        material, naming = _material(link, around)
        material = material and _CITATION.sub("", material)
        others = dict.fromkeys([*naming, *around.cells])
        for quantity in named.reading.values[value.row]:
            yield PropertyRecord(
                document=glossary.document.path,
                confidence=confidence(named),
                extractor=extractor,
                source=table.cite([cell]),
                context=(*context, *map(cite, others)),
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
    if link.label and (link.label.is_name or link.label.heading is None):
        return link.label.text, [link.label.cell]
    if link.composition and (name := link.composition.sample or expression(link.composition)):
        return name, []
    for label in around.labels:
        if label.is_name and label.text != link.treatment:
            return label.text, [label.cell]
    numbers = [label for label in around.labels if label.heading and not label.is_name]
    variables = [label for label in numbers if VARIABLE.match(label.heading or "")]
    settings = [f"{str(label.heading)[0]} = {label.text}" for label in variables]
    if not variables and numbers and not link.composition:
        variables = numbers[:3]
        settings = [f"{label.heading} = {label.text}" for label in variables]
    return ", ".join(settings) or None, [label.cell for label in variables]
