"""Facts: the property values of a sample, each once however often the paper states it."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from matie.schema import CellSource, Document, Frozen, PropertyRecord, Source
from matie.store.statements import digest
from matie.text.sentences import split_sentences

#: Two values are one, rounded differently, only while they differ by less than this share.
MAX_ROUNDING = 0.04

_NUMBER = re.compile(r"\d+(?:\.(\d+))?")
_sentences = lru_cache(maxsize=64)(split_sentences)

#: A table, or a block and the start of one of its sentences.
Place = tuple[int, ...]


class Fact(Frozen):
    """The numbers are those of the most precise record, which is first in `record_ids`."""

    id: str
    document: str
    sample_id: str | None
    material: str | None
    property: str
    value: float | None
    min: float | None
    max: float | None
    uncertainty: float | None
    unit: str | None
    conditions: dict[str, float | str]
    confidence: float
    record_ids: tuple[str, ...]
    sources: tuple[Source, ...]
    conflicts_with: tuple[str, ...]


class _Group:
    def __init__(self, first: PropertyRecord, place: Place) -> None:
        self.id = digest("fact", first.id)
        self.first, self.records, self.places = first, [first], {place}
        self.conflicts: list[str] = []


def gather_facts(
    records: Sequence[PropertyRecord], sample_id: str | None, document: Document
) -> Iterator[Fact]:
    """The facts in the records of one sample. Without a sample, nothing is known to repeat."""
    by_property: dict[str, list[PropertyRecord]] = {}
    for record in records:
        by_property.setdefault(record.property if sample_id else record.id, []).append(record)
    for alike in by_property.values():
        for group in _groups(alike, document) if alike[1:] else [_Group(alike[0], ())]:
            first = group.first
            uncertainties = (r.uncertainty for r in group.records if r.uncertainty is not None)
            yield Fact(
                id=group.id,
                document=first.document,
                sample_id=sample_id,
                material=first.material,
                property=first.property,
                value=first.value,
                min=first.min,
                max=first.max,
                uncertainty=next(uncertainties, None),
                unit=first.unit,
                conditions=first.conditions,
                confidence=max(record.confidence for record in group.records),
                record_ids=tuple(record.id for record in group.records),
                sources=tuple(record.source for record in group.records),
                conflicts_with=tuple(group.conflicts),
            )


def _groups(records: Sequence[PropertyRecord], document: Document) -> list[_Group]:
    """Values within one table or sentence are set apart on purpose: they neither join nor clash."""
    order = {record.id: index for index, record in enumerate(records)}
    groups: list[_Group] = []
    by_place: dict[Place, list[_Group]] = {}
    for record in sorted(records, key=lambda r: (-len(r.conditions), _rounding(r))):
        place = _place(record.source, document)
        same = [
            group
            for other, found in by_place.items()
            if other != place
            for group in found
            if place not in group.places and _restates(record, group.first)
        ]
        same = [group for group in same if _numbers(group.first) == _numbers(record)] or same
        if len(same) == 1:
            same[0].records.append(record)
            same[0].places.add(place)
        else:
            groups.append(_Group(record, place))
            by_place.setdefault(place, []).append(groups[-1])
    for ours, theirs in combinations(by_place.values(), 2):
        for a in ours:
            for b in theirs:
                if a.places.isdisjoint(b.places) and _contradict(a.first, b.first):
                    a.conflicts.append(b.id)
                    b.conflicts.append(a.id)
    return sorted(groups, key=lambda group: order[group.first.id])


def _place(source: Source, document: Document) -> Place:
    if isinstance(source, CellSource):
        return (source.table,)
    starts = (start for start, _ in _sentences(document.blocks[source.block].text))
    return source.block, max((start for start in starts if start <= source.start), default=0)


def _numbers(record: PropertyRecord) -> tuple[float | None, ...]:
    return record.value, record.min, record.max


def _rounding(record: PropertyRecord) -> float:
    """Half of the last printed digit, in the canonical unit."""
    size = abs(next((x for x in _numbers(record) if x is not None), 0))
    printed = _NUMBER.search(record.printed)
    if not printed or not float(printed[0]):
        return 0
    half_digit = 0.5 * 10.0 ** -len(printed[1] or "")
    # Degrees Celsius differ from kelvin by an offset, and other units by a factor.
    rounding = half_digit if record.unit == "K" else half_digit * size / float(printed[0])
    return min(rounding, MAX_ROUNDING * size)


def _restates(record: PropertyRecord, fuller: PropertyRecord) -> bool:
    if not record.conditions.items() <= fuller.conditions.items():
        return False
    slack = max(_rounding(record), _rounding(fuller)) * (1 + 1e-9)
    return all(
        a is b if a is None or b is None else math.isclose(a, b, abs_tol=slack)
        for a, b in zip(_numbers(record), _numbers(fuller), strict=True)
    )


def _contradict(a: PropertyRecord, b: PropertyRecord) -> bool:
    if a.conditions != b.conditions:
        return False
    (a_low, a_high), (b_low, b_high) = _interval(a), _interval(b)
    slack = max(_rounding(a), _rounding(b)) * (1 + 1e-9)
    return a_low > b_high + slack or b_low > a_high + slack


def _interval(record: PropertyRecord) -> tuple[float, float]:
    if record.value is not None:
        return record.value - (record.uncertainty or 0), record.value + (record.uncertainty or 0)
    return (
        -math.inf if record.min is None else record.min,
        math.inf if record.max is None else record.max,
    )
