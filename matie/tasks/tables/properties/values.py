"""Reads the cells of a series as values of one property, in its canonical unit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from matie.chemistry.catalogue import Property
from matie.chemistry.quantities import Quantity, parse_cell
from matie.chemistry.units import Unit, parse_unit
from matie.schema import Source
from matie.tasks.tables.properties.glossary import Glossary
from matie.tasks.tables.properties.headings import Heading, read_heading
from matie.tasks.tables.properties.layout import Series

#: Units so far apart that the size of the values tells which one a heading left out.
_TOLD_BY_SIZE = {
    "density": ("g/cm3", "kg/m3"),
    "vickers_hardness": ("GPa", "HV"),
    "thermal_expansion_coefficient": ("1/K",),
}
_UNIT_IN_NOTE = re.compile(
    r"[(\[](?:in )?((?:[^()\[\]]|\([^()]*\)){1,40})[)\]]|\bin (\S{1,12}?)[,.;)]?(?= |$)"
)


@dataclass(frozen=True)
class Reading:
    """Values by row. `usual` tells whether most lie where the property's values usually do."""

    values: dict[int, Quantity]
    usual: bool
    unit_is_printed: bool
    #: True where the unit or the sense of a multiplier was inferred.
    inferred: bool = False
    context: tuple[Source, ...] = ()


@dataclass(frozen=True)
class _Scale:
    unit: Unit | None
    power: int | None = None
    inferred: bool = False
    context: tuple[Source, ...] = ()


def read_values(
    series: Series,
    headings: Sequence[Heading],
    found: Property,
    unit: Unit | None,
    block: Sequence[Series],
    glossary: Glossary,
) -> Reading | None:
    """None unless most of the series' numbers are plausible values of the property."""
    numeric = series.view.numeric
    texts = {row: series.text(row) for row in series.body if numeric[row][series.column]}
    commas = any(re.search(r"\d,(?:\d{1,2}|\d{4,})\b|\b0,\d", text) for text in texts.values())
    heading = _merged(headings)
    fallback = None
    for scale in _scales(heading, found, unit, series, block, glossary):
        for decimal_comma in (
            [commas] if commas or "," not in "".join(texts.values()) else [False, True]
        ):
            cells = {
                r: q for r, t in texts.items() if (q := parse_cell(t, decimal_comma=decimal_comma))
            }
            values = {r: v for r, q in cells.items() if (v := _value(q, heading, scale, found))}
            if len(values) < 0.6 * len(cells) or not values:
                continue
            low, high = found.definition.usual or found.definition.range
            usual = sum(low <= v.numbers[0] <= high for v in values.values()) >= 0.6 * len(values)
            in_cells = all(cells[row].unit for row in values)
            printed = in_cells or (scale.unit is not None and not scale.inferred)
            reading = Reading(
                values, usual, printed, scale.inferred and not in_cells, scale.context
            )
            if usual:
                return reading
            if not scale.inferred:
                fallback = fallback or reading
    return fallback


def _merged(headings: Sequence[Heading]) -> Heading:
    """The multiplier, logarithm and uncertainty of a stack, each from its lowest heading."""
    merged = Heading(label=" ".join(heading.label for heading in headings))
    for heading in headings:
        if heading.power is not None:
            scales_symbol = (
                heading.power_scales_symbol
                and bool(heading.label)
                and not (heading.splits and not heading.splits[0][0])
            )
            merged = replace(merged, power=heading.power, power_scales_symbol=scales_symbol)
        if heading.base:
            merged = replace(merged, base=heading.base)
        if heading.uncertainty or heading.relative_uncertainty:
            merged = replace(
                merged,
                uncertainty=heading.uncertainty,
                relative_uncertainty=heading.relative_uncertainty,
            )
    return merged


def _powers(heading: Heading) -> list[int | None]:
    """What a multiplier may mean, the likelier first. Authors use "× 10⁷" in both senses."""
    if not heading.power:
        return [None]
    power = -abs(heading.power) if heading.power_scales_symbol else heading.power
    return [power, -power]


def _scales(
    heading: Heading,
    found: Property,
    unit: Unit | None,
    series: Series,
    block: Sequence[Series],
    glossary: Glossary,
) -> Iterator[_Scale]:
    yield from (_Scale(unit, power) for power in _powers(heading))
    if unit is not None or found.definition.unit is None:
        return
    if re.search(r"[(\[/].*[/%\d]|%", heading.label):  # a unit that is unknown, not absent
        return
    table = series.view.table
    if noted := _units_in_notes(found, table.index, glossary):
        stated, source = noted
        for power in _powers(heading if heading.power else stated):
            yield _Scale(stated.splits[0][1], power, context=(source,))
    elif found.unit.is_temperature:
        others = {
            other.offset: other
            for neighbour in block
            for text in neighbour.headings
            if (other := read_heading(text).marked_unit) and other.is_temperature
        }
        if len(others) == 1:
            yield _Scale(*others.values(), inferred=True)
        elif not others and glossary.temperature_unit:
            yield _Scale(glossary.temperature_unit, inferred=True)
    else:
        for text in _TOLD_BY_SIZE.get(found.name, ()):
            yield from (_Scale(parse_unit(text), power, True) for power in _powers(heading))


def _units_in_notes(
    found: Property, table: int, glossary: Glossary
) -> tuple[Heading, Source] | None:
    """The one unit for this property in a table's caption or footnotes."""
    stated = {}
    for note in glossary.notes(table):
        for match in _UNIT_IN_NOTE.finditer(note.text):
            heading = read_heading(f"({match[1] or match[2]})")
            if heading.splits and found.accepts(unit := heading.splits[0][1]):
                source = glossary.document.cite(note.index, *match.span())
                stated[unit.scale, unit.offset, heading.power] = heading, source
    return next(iter(stated.values())) if len(stated) == 1 else None


def _value(quantity: Quantity, heading: Heading, scale: _Scale, found: Property) -> Quantity | None:
    printed = quantity.printed
    if quantity.unit is None:
        if quantity.uncertainty is None and quantity.value is not None:
            relative = heading.relative_uncertainty
            error = heading.uncertainty or (relative and abs(quantity.value) * relative)
            quantity = replace(quantity, uncertainty=error) if error else quantity
        if heading.base:
            if max(map(abs, quantity.numbers)) > 99:
                return None
            quantity = _raised(quantity, heading.base)
            printed = f"{'e' if 2 < max(heading.base, 1 / heading.base) < 3 else 10}^{'' if heading.base > 1 else '-'}({printed})"
        if scale.power and quantity.power is None:
            quantity = quantity.scaled(10.0**scale.power)
            printed += f" × 10^{scale.power}"
        if scale.unit is not None and not scale.inferred:
            printed += f" {scale.unit.text}"
        quantity = replace(quantity, unit=scale.unit, printed=printed)
    return found.convert(quantity)


def _raised(quantity: Quantity, base: float) -> Quantity:
    """Undoes a logarithm. Its uncertainty would be lopsided, so only `printed` keeps it."""
    value, low, high = (
        x if x is None else base**x for x in (quantity.value, quantity.min, quantity.max)
    )
    low, high = (low, high) if base > 1 else (high, low)
    return replace(quantity, value=value, min=low, max=high, uncertainty=None)
