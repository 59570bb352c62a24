"""Findings as records: canonical units, the material's full name, sources and links."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from matie.chemistry.formula import parse_formula
from matie.chemistry.materials import Material
from matie.chemistry.materials_lexicon import kind_of
from matie.chemistry.materials_variables import SETTING, holds_variable, listed_values, member_name
from matie.schema import PropertyRecord
from matie.tasks.properties.findings import Finding, Mention
from matie.tasks.properties.sentences import LongForm, Reading

_SETTING_AFTER = re.compile(rf" ?(?:\(|(?:for|at|with|when) (?:\w+ ){{0,3}}){SETTING}")
_MEMBER_AFTER = re.compile(r" ?(?:\(|for )([A-Z][a-z]?)\b(?! ?=)")


def as_records(findings: Sequence[Finding], extractor: str) -> Iterator[PropertyRecord]:
    """The records of one sentence's findings."""
    series = defaultdict(list)
    for finding in findings:
        series[finding.specifier.property, finding.mention and finding.mention.material].append(
            finding
        )
    for finding in findings:
        sentence, value, mention = finding.sentence, finding.value, finding.mention
        reading, name = sentence.reading, finding.specifier.property
        if finding.specifier.kind == "onset" and value.value is None:
            value = value.but(value=value.max, max=None)
        converted = reading.catalogue[name].convert(value)
        assert converted is not None
        context = [sentence.cite(finding.specifier.start, finding.specifier.end)]
        material = link = None
        if mention:
            context.append(mention.sentence.cite(mention.material.start, mention.material.end))
            material = _member(finding, mention, series[name, mention.material])
            link = _composition(reading, mention.material, material)
            if definition := _formula_behind(reading, material):
                link = _composition(reading, mention.material, definition.text)
                material = f"{definition.text} ({material})"
                context.append(definition.source)
        conditions: dict[str, float | str] = {}
        for condition, quantity in finding.conditions.items():
            if (setting := quantity.to(condition.target)) and setting.value is not None:
                conditions[condition.name] = setting.value
                context.append(sentence.cite(quantity.start, quantity.end))
        yield PropertyRecord(
            document=reading.paper.document.path,
            confidence=round(finding.confidence, 4),
            extractor=extractor,
            source=sentence.cite(value.start, value.end),
            context=tuple(context),
            property=name,
            value=converted.value,
            min=converted.min,
            max=converted.max,
            uncertainty=converted.uncertainty,
            unit=reading.catalogue[name].definition.unit,
            printed=_printed(finding),
            material=material,
            composition_id=link,
            conditions=conditions,
        )


def _printed(finding: Finding) -> str:
    """The stored text of the value, and the unit that it shares with the rest of its list."""
    value = finding.value
    shared = value.printed[value.end - value.start :]
    if value.unit and not shared and not value.printed.endswith(value.unit.text):
        shared = "" if value.unit.text in value.printed else f" {value.unit.text}"
    return finding.sentence.cite(value.start, value.end).quote + shared


def _member(finding: Finding, mention: Mention, series: Sequence[Finding]) -> str:
    """The material's name, with its variable filled in where the text pairs it with the value."""
    material, text = mention.material, finding.sentence.text
    variable, listed = (
        material.variable,
        [f for f in series if f.value.group == finding.value.group],
    )
    if (after := _SETTING_AFTER.match(text, listed[-1].value.end)) and holds_variable(
        material.head, after[1]
    ):
        values = listed_values(after[2])
        if len(values) == len(listed) or (len(listed) == 1 and "respectively" not in text):
            return member_name(material.name, after[1], values[listed.index(finding)])
    if variable is None:
        return material.name
    if (
        (named := _MEMBER_AFTER.match(text, finding.value.end))
        and named[1] in variable.values
        and len(listed) == 1
    ):
        return member_name(material.name, variable.name, named[1])
    if len(variable.values) in (1, len(series)):
        value = variable.values[series.index(finding) % len(variable.values)]
        return member_name(material.name, variable.name, value)
    return material.name


def _formula_behind(reading: Reading, name: str) -> LongForm | None:
    """The formula that the paper abbreviates as `name`, unless a table uses `name`."""
    if name in reading.samples or not (long := reading.abbreviation(name)):
        return None
    return long if " " not in long.text and kind_of(long.text) == "formula" else None


def _composition(reading: Reading, material: Material, name: str) -> str | None:
    """The one composition that has this sample ID, or else this formula."""
    compositions = reading.paper.found.compositions
    if material.attached or not compositions:
        return None
    # A doped material, or one member of a series, is not the composition of its head.
    bare = material.synonym and material.name.startswith((material.head, material.synonym))
    names = [name, material.head, material.synonym] if bare and not material.variable else [name]
    if material.kind == "sample":
        names += [name[0].upper() + name[1:]]
    if ids := next((reading.samples[label] for label in names if label in reading.samples), None):
        matches = [c for c in compositions if c.id in ids]
    elif shares := next(filter(None, map(_shares, names)), None):
        matches = [c for c in compositions if c.basis != "wt" and _agree(shares, c.constituents)]
    else:
        return None
    # A sample may be listed as nominal and as analysed, or again in a second table.
    matches = [c for c in matches if c.determination == "nominal"] or matches
    same = all(_agree(c.constituents, matches[0].constituents) for c in matches)
    return matches[0].id if matches and same else None


def _shares(name: str) -> dict[str, float] | None:
    atoms = parse_formula(name)
    total = sum(atoms.values()) if atoms else 0
    return {element: 100 * n / total for element, n in atoms.items()} if atoms and total else None


def _agree(a: dict[str, float], b: dict[str, float]) -> bool:
    return a.keys() == b.keys() and all(math.isclose(a[k], b[k], abs_tol=0.01) for k in a)
